"""Slips of the hand that still parse, and so would silently give another compound."""

import re

from hessdb.schema.periodic import ATOMIC_NUMBER

_TERM = re.compile(r"([A-Z][a-z]?)([0-9.]*)")
_ZERO_FOR_OXYGEN = re.compile(r"(?<=[A-Za-z])([0-9]?)0([0-9]{1,2})(?![0-9.,])")
_WATER_WITH_ZERO = re.compile(r"(?:^|(?<=[·•∙⋅*.(]))([0-9./ ]*H2)0(?=\)|$)")
_ONE_FOR_CHLORINE = re.compile(r"((?:[A-Z][a-z]?[2-3]?){1,2}C)1([2-6]?)")
_DOT_FOR_ADDUCT = re.compile(r"([A-Z][a-z]?|\))[1-9][0-9]*(\.)[0-9]+(?=\s*\(?(?:H2O|NH3)|[^.]*\1(?![a-z]))")
# Symbols that also read as two elements when typed in capitals.
_SHOUTED = re.compile(r"(?:SI|NI|CU|PB|SN|BI|HF|CS|SC|IN|NB|SB|CO(?=[0-9]*O))[0-9]*[A-Z][A-Z0-9]*")
_MOST_ATOMS_BESIDE_A_TYPO = 20


def likely_typo(text: str) -> str | None:
    """Why a formula that parses is probably not the one that was meant."""
    if "0" in text and (meant := _with_oxygen(text)):
        return f"a zero seems to stand for an O; did you mean {meant}?"
    if "C1" in text and (match := _ONE_FOR_CHLORINE.fullmatch(text)):
        return f"a one seems to stand for an l; did you mean {match[1]}l{match[2]}?"
    if "." in text and (match := _DOT_FOR_ADDUCT.search(text)):
        meant = f"{text[: match.start(2)]}·{text[match.end(2) :]}"
        return f"the dot could be a decimal point or join two parts; did you mean {meant}?"
    if _SHOUTED.fullmatch(text):
        return f"did you mean {text[0]}{text[1].lower()}{text[2:]}? If not, write {text[0]}1{text[1:]}"
    return None


def recased(text: str) -> str | None:
    """The text with the capitals that make it a formula, preferring common two-letter elements."""
    if not text or not text[0].isalpha():
        rest = text and recased(text[1:])
        return None if rest is None else text[:1] + rest
    for width in (2, 1):
        symbol = text[:width].capitalize()
        is_common = 0 < ATOMIC_NUMBER.get(symbol, 0) <= 94 and symbol != "Po"
        if is_common and (rest := recased(text[width:])) is not None:
            return symbol + rest
    return None


def _with_oxygen(text: str) -> str | None:
    if _WATER_WITH_ZERO.search(text):
        return _WATER_WITH_ZERO.sub(r"\1O", text)
    for match in _ZERO_FOR_OXYGEN.finditer(text):
        others = _TERM.findall(text[: match.start()] + text[match.end() :])
        # Rounded percentages, such as Ga91Fe409, have other large counts or a round total.
        atoms_beside = sum(int(count) if count.isdigit() else 1 for _, count in others) - 1
        is_lopsided = atoms_beside <= _MOST_ATOMS_BESIDE_A_TYPO and (atoms_beside + int(match[0])) % 100 != 0
        if not match[1] or (is_lopsided and not match[2].startswith("0")):
            return f"{text[: match.start()]}{match[1]}O{match[2]}{text[match.end() :]}"
    return None
