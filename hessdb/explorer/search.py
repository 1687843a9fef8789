"""Where the text in the search box leads."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

from flask import url_for

from hessdb.database.systems import is_among
from hessdb.database.version import Version
from hessdb.reactions.equation import ARROW, read_mixture, symbols_in
from hessdb.schema.chemistry.formula import FormulaError
from hessdb.schema.chemistry.periodic import ATOMIC_NUMBER, parse_system
from hessdb.schema.plumbing.errors import HessdbError

MOST_GUESSES = 5
MOST_RECASED, MOST_READINGS = 30, 200  # characters and their readings, which multiply with each letter

_MEASURED = "SELECT composition AS formula FROM phases"
_REPORTED = f"{_MEASURED} UNION ALL SELECT formula FROM compounds"
_AT_KELVIN = re.compile(r"(.+) (?:at|@) ?([0-9.]+) ?K", re.IGNORECASE)
_SYMBOLS = re.compile(r"[A-Z][a-z]?(?:\s*[-–−,]\s*[A-Z][a-z]?)+")
_SHORT_WORDS = re.compile(r"[A-Za-z]{1,2}(?:[-–−,\s]+[A-Za-z]{1,2})+")


def destination(version: Version, text: str) -> str:
    """`c-Si` is a phase of silicon and `C-Si` a system; `TiN` is a nitride and `tin` an element."""
    temperature = None
    if heated := _AT_KELVIN.fullmatch(text):
        text, temperature = heated[1].strip(), heated[2]
    if ARROW.search(text):
        return url_for(".reaction", q=text, temperature=temperature)
    if "+" in text:
        symbols = symbols_in(species.named.formula for species in read_mixture(version.vocabulary, text))
        return url_for(".system", text="-".join(symbols), mixture=text, temperature=temperature)
    if _SYMBOLS.fullmatch(text) or (_SHORT_WORDS.fullmatch(text) and not _key_of(version, text)):
        parse_system(text)
        return url_for(".system", text="-".join(re.findall("[A-Za-z]+", text.title())), temperature=temperature)
    return url_for(".compound", text=_compound_meant(version, text), temperature=temperature)


def suggestions(version: Version, text: str) -> list[str]:
    """Formulas and minerals that may have been meant by a text that is neither."""
    if _key_of(version, text):
        return []
    minerals = get_close_matches(text.lower(), version.vocabulary.minerals, cutoff=0.75)
    return [*_with_capitals(version, text), *minerals][:MOST_GUESSES]


def _compound_meant(version: Version, text: str) -> str:
    """Capitals are supplied only where one reading stands out: `fe2o3` has one, and `co` has two."""
    try:
        version.vocabulary.read(text)
        return text
    except FormulaError:
        elements = dict(version.connection.execute("SELECT lower(name), symbol FROM elements").fetchall())
        if text.lower() in elements:
            return str(elements[text.lower()])
        if text.islower() and len(readings := _with_capitals(version, text)) == 1:
            return readings[0]
        raise


def _with_capitals(version: Version, text: str) -> list[str]:
    """The formulas that differ from the text only in case. If some are known substances, only those.

    A word with no count is taken only for a measured one, since `water` and `silica` can be spelt in symbols too.
    """
    if len(text) > MOST_RECASED:
        return []
    keys = {each: key for each in islice(_readings(text), MOST_READINGS) if (key := _key_of(version, each))}
    among, others = (_MEASURED, []) if text.isalpha() else (_REPORTED, list(keys))
    reported = version.connection.execute(f"FROM ({among}) WHERE {is_among('formula', keys.values())}")
    known = {key for (key,) in reported.fetchall()}
    return [each for each, key in keys.items() if key in known or each in ATOMIC_NUMBER] or others


def _readings(text: str) -> Iterator[str]:
    """Each way to divide its letters into the symbols of elements."""
    if not text:
        yield ""
    for start in dict.fromkeys([text[:2].capitalize(), text[:1].upper()]):
        if start in ATOMIC_NUMBER or (len(start) == 1 and not start.isalpha()):
            yield from (start + rest for rest in _readings(text[len(start) :]))


def _key_of(version: Version, text: str) -> str | None:
    try:
        return version.vocabulary.read(text).formula
    except HessdbError:
        return None
