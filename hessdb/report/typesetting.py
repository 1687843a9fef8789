"""Names, numbers and formulas, as a reader expects them."""

import re
import unicodedata
from functools import cache
from typing import Any

import pandas as pd
from latex2mathml.converter import convert
from markupsafe import Markup, escape

TITLES = {
    "paper_1d": "Rebuilt descriptor, one term",
    "paper_2d": "Rebuilt descriptors, two terms",
    "sisso_1d": "SISSO, one term",
    "sisso_2d": "SISSO, two terms",
    "sisso_3d": "SISSO, three terms",
    "sisso_best": "Bonding formula",
    "svr": "Support vector regression",
    "kernel_ridge": "Kernel ridge",
    "random_forest": "Random forest",
    "forest_with_structure": "Forest with structure",
    "forest_without_structure": "Forest without structure",
    "cgcnn": "Pretrained CGCNN",
    "multifidelity": "Multifidelity model",
    "mp": "Materials Project",
    "oqmd": "OQMD",
}

WORD = re.compile(r"[A-Za-z_]\w*")
_GREEK = re.compile(r"(?<![A-Za-z])(chi|eta|phi|pi|rho|sigma|tau|Delta|Gamma|Omega)(?![A-Za-z])")


def title_of(model: str) -> str:
    return TITLES.get(model, model)


def unit_text(unit: str | None) -> str:
    return (unit or "").replace("eV^0.5", "√eV").replace("^2", "²").replace("^3", "³")


def _spaced(latex: str) -> str:
    """With a thin space between factors, since a symbol can have several letters."""
    return re.sub(r"(?<=[}A-Za-z])(?<!\\cdot) (?=[A-Za-z]|\\(?!cdot))", r" \\, ", latex)


def with_minus(text: str) -> str:
    return text.replace("-", "−")


def number(value: Any, decimals: int = 3) -> str:
    if pd.isna(value):
        return "–"
    return with_minus(f"{value:,}" if isinstance(value, int) else f"{value:z,.{decimals}f}")


def scientific(value: float, digits: int = 6) -> str:
    """In LaTeX."""
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}".removeprefix(r"1 \times ") if exponent else mantissa


@cache
def math(latex: str) -> Markup:
    # Without this a name such as EN would be set as the product of E and N.
    parts = re.split(r"(\\text\{.*?\})", latex)
    parts[::2] = [re.sub(r"(?<![\\A-Za-z])([A-Za-z]{2,})", r"\\text{\1}", _spaced(part)) for part in parts[::2]]
    mathml = convert(rf"\displaystyle {''.join(parts)}")
    return Markup(mathml.replace(' xmlns="http://www.w3.org/1998/Math/MathML"', ""))  # HTML implies it


def plain(term: str) -> str:
    """A term over the symbols' names, with Greek letters."""

    def letter(name: re.Match[str]) -> str:
        return unicodedata.lookup(f"GREEK {'SMALL' if name[0].islower() else 'CAPITAL'} LETTER {name[0]}")

    return _GREEK.sub(letter, term).replace(" * ", " ").replace(" - ", " − ").replace("^2", "²").replace("^3", "³")


def subscripted(text: str) -> Markup:
    """For SVG, with what follows each underscore lowered."""
    lowered = r'<tspan dy="3" font-size="10">\1</tspan><tspan dy="-3">\2</tspan>'
    return Markup(re.sub(r"_([^\W_]+)([^_]*)", lowered, str(escape(text))))
