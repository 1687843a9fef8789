"""The address of a compound that a page names."""

import re

from flask import url_for

from hessdb.schema.chemistry.formula import counts_of, parse_formula
from hessdb.schema.chemistry.typos import likely_typo

_NAME_AND_PHASE = re.compile(r"(\S+?)(\([slg]\)| \(.*\)|)")


def compound_url(text: str) -> str:
    """A true name that looks like a slip, as COCl2 does for CoCl2, has its counts written out."""
    if (parts := _NAME_AND_PHASE.fullmatch(text)) and likely_typo(parts[1]):
        formula = parse_formula(parts[1], typed=False)
        text = "".join(f"{symbol}{formula.amounts[symbol]}" for symbol in counts_of(formula.key)) + parts[2]
    return url_for("pages.compound", text=text)
