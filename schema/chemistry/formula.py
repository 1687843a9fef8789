"""The formula parser: from any spelling to the composition's key."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import Any, NamedTuple

from hessdb.schema.chemistry.periodic import BY_ELECTRONEGATIVITY
from hessdb.schema.chemistry.phases import GREEK_NAMES, is_phase_label, state_of
from hessdb.schema.chemistry.typos import likely_typo, recased
from hessdb.schema.plumbing.errors import HessdbError

Amounts = dict[str, int | Fraction]

MAX_LENGTH = 200
MAX_KEY_COUNT = 10**9
# Patterns for columns of keys.
BINARY = "(?:[A-Z][a-z]?[0-9]*){2}"
HYDROGEN = "H(?:[^a-z]|$)"

_RANK = {symbol: rank for rank, symbol in enumerate(BY_ELECTRONEGATIVITY)}
_PLAIN = re.compile(r"(?:[A-Z][a-z]?(?:[1-9][0-9]*)?)+")
_PLAIN_TERM = re.compile(r"([A-Z][a-z]?)([0-9]*)")
_COUNT = r"[0-9]+(?:\.[0-9]+|/[1-9][0-9]*)?"
_TOKEN = re.compile(rf"\s*(?:([A-Z][a-z]?)|([(\[{{])|([)\]}}]))\s*({_COUNT})?\s*")
_ADDUCT_DOT = re.compile(r"[·•∙⋅・*]|\.(?=\s*[A-Z(\[])")
_PHASE_PREFIX = re.compile(rf"([α-ω]['′]*|(?i:{GREEK_NAMES})|[a-z]|[0-9]+[HRC])\s*[-–−‐]\s*")
_PHASE_SUFFIX = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]$")
_MARKUP = re.compile(r"\$_\{?(?=[0-9])|(?<=[0-9])\}?\$|</?sub>")  # subscripts in LaTeX and HTML
_HALF = re.compile(r"(?<![0-9])½")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_IDLE = re.compile(r" |(?<=[A-Za-z])1(?![0-9./])")  # spaces, and counts of one
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_TYPOGRAPHY = str.maketrans("₀₁₂₃₄₅₆₇₈₉⁄\u00a0\u2009\u202f\t\n", "0123456789/     ", "\u200b\ufeff")


class FormulaError(HessdbError):
    """Text that names no definite solid."""


class Formula(NamedTuple):
    key: str
    amounts: Amounts  # as written: Li2O2 has two of each
    phase: str | None
    body: str  # the text in plain characters, without the phase

    @property
    def spelling(self) -> str:
        """As written, tidied for use as a name."""
        return _IDLE.sub("", _DECIMAL_COMMA.sub(".", self.body))

    @property
    def atoms(self) -> float:
        """Atoms in the formula as written, which a value per formula is divided by."""
        return float(sum(self.amounts.values()))


def parse_formula(text: str, *, typed: bool = True) -> Formula:
    """Read a solid's formula. Published sources pass `typed=False`, since their `B105` is no typo."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"a formula has at most {MAX_LENGTH} characters")
    body, phase = text, None
    try:
        if _PLAIN.fullmatch(text):
            amounts: Amounts = {}
            for symbol, count in _PLAIN_TERM.findall(text):
                amounts[symbol] = amounts.get(symbol, 0) + int(count or 1)
        else:
            body, phase = _split_phase(_HALF.sub("1/2", _MARKUP.sub("", text).translate(_TYPOGRAPHY)).strip())
            amounts = _read_adducts(_DECIMAL_COMMA.sub(".", body))
        key = key_of(amounts)
    except FormulaError as error:
        suggestion = recased(body)
        hint = f"; did you mean {suggestion}?" if suggestion and suggestion != body else ""
        raise FormulaError(f"cannot read the formula {text!r}: {error}{hint}") from None
    if phase and (state := state_of(phase)) != "solid":
        raise FormulaError(f"{text!r} is a {state}, not a solid")
    if typed and (doubt := likely_typo(body)):
        raise FormulaError(f"cannot read the formula {text!r}: {doubt}")
    return Formula(key, amounts, phase, body)


@lru_cache(2**14)
def atoms_in(name: str) -> float:
    """Of a formula that is known to be sound, as it is written: Li2O2 has four."""
    return parse_formula(name, typed=False).atoms


def key_of(amounts: Mapping[str, int | Fraction]) -> str:
    """Smallest whole counts, by rising electronegativity."""
    try:
        symbols = sorted(amounts, key=_RANK.__getitem__)
    except KeyError as error:
        raise FormulaError(f"{error.args[0]} is not an element") from None
    counts: list[Any] = [amounts[symbol] for symbol in symbols]
    if Fraction in map(type, counts):
        scale = lcm(*[count.denominator for count in counts])
        counts = [int(count * scale) for count in counts]
    divisor = gcd(*counts)
    if max(counts) > MAX_KEY_COUNT * divisor:
        raise FormulaError("its counts have too many digits")
    return "".join([s if n == divisor else f"{s}{n // divisor}" for s, n in zip(symbols, counts, strict=True)])


def counts_of(key: str) -> dict[str, int]:
    """The counts of a key, in its order."""
    return {symbol: int(count or 1) for symbol, count in _PLAIN_TERM.findall(key)}


def _split_phase(text: str) -> tuple[str, str | None]:
    labels = []
    if prefix := _PHASE_PREFIX.match(text):
        labels.append("graphitic" if text == "g-C3N4" else prefix[1])
        text = text[prefix.end() :]
    while (suffix := _PHASE_SUFFIX.search(text)) and _is_label(suffix[1].strip()):
        labels.append(suffix[1].strip())
        text = text[: suffix.start()]
    return text, ", ".join(labels) or None


def _is_label(text: str) -> bool:
    """`t` and `m` abbreviate a crystal system. `NCSe` is spelt like a word, but only a group has such capitals."""
    is_group = re.fullmatch(r"(?:[A-Z][a-z]?){2,}", text) and not text.isupper()
    return bool(re.fullmatch("[a-w]", text)) or (is_phase_label(text) and not is_group)


def _read_adducts(text: str) -> Amounts:
    """Add up the parts of `3CaO·Al2O3·6H2O`."""
    if re.search(r"[0-9][-–−+±][xyzδ]|[0-9a-zA-Z)][xδ]|[·*]\s*[xn]", text):
        raise FormulaError("it has no definite composition")
    if doubt := re.search(r"[(\[]([A-Z][a-z]?[0-9]*|[IVX]+)[)\]](?![0-9])", text):
        raise FormulaError(f"{doubt[0]} could be atoms or a label; drop the brackets, or write a phase as (cr, label)")
    parts = _ADDUCT_DOT.split(text)
    total: Amounts = {}
    for part in map(str.strip, parts):
        multiplier = re.match(_COUNT, part) if len(parts) > 1 else None
        group = _read_groups(part[multiplier.end() :] if multiplier else part)
        _add(total, group, _count(multiplier and multiplier[0]))
    return total


def _read_groups(text: str) -> Amounts:
    groups: list[Amounts] = [{}]
    awaited: list[str] = []
    position = 0
    while position < len(text):
        token = _TOKEN.match(text, position)
        if not token or (token[2] and token[4]):
            raise FormulaError(f"{text[position:]!r} is neither an element nor a count")
        symbol, opening, closing, count = token.groups()
        if symbol:
            _add(groups[-1], {symbol: 1}, _count(count))
        elif opening:
            groups.append({})
            awaited.append(_CLOSING[opening])
        elif awaited and awaited.pop() == closing:
            inner = groups.pop()
            _add(groups[-1], inner, _count(count))
        else:
            raise FormulaError("its brackets do not match")
        position = token.end()
    if awaited:
        raise FormulaError("its brackets do not match")
    if not groups[0]:
        raise FormulaError("it names no element")
    return groups[0]


def _count(text: str | None) -> int | Fraction:
    if not text:
        return 1
    count = int(text) if text.isdigit() else Fraction(text)
    if not count:
        raise FormulaError("a count is zero; is that zero meant to be an O?")
    return count


def _add(total: Amounts, group: Amounts, times: int | Fraction) -> None:
    for symbol, amount in group.items():
        total[symbol] = total.get(symbol, 0) + amount * times
