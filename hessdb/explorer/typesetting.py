"""What templates use to write formulas, rows and addresses."""

import re
from typing import Any
from urllib.parse import quote, urlencode

from flask import request
from markupsafe import Markup, escape

from hessdb.database.naming import products
from hessdb.explorer.units import DEFAULT_UNIT, number
from hessdb.molar import UNITS
from hessdb.output import records_of
from hessdb.schema.chemistry.conditions import STANDARD_K
from hessdb.tables import shown

_COUNT = re.compile(r"(?<=[A-Za-z)\]])([0-9]+(?:[./][0-9]+)?)")


def chemical(text: str | None) -> Markup:
    """With subscripts and a real arrow. Browsers and plotly.js read the same markup."""
    parts = _COUNT.split((text or "").replace(" -> ", " → ").replace(" - ", " − "))
    return Markup().join(
        Markup("<sub>{}</sub>").format(part) if place % 2 else part for place, part in enumerate(parts)
    )


def sentence(text: str) -> Markup:
    """A command's message, with its `code`."""
    first_word = text.partition(" ")[0]
    text = text[:1].upper() + text[1:] if first_word.isalpha() and first_word.islower() else text
    escaped = str(escape(text if text.endswith((".", "?")) else f"{text}."))
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", escaped))


def percent(probability: float | None) -> str:
    """Never rounded to a certainty."""
    if probability is None:
        return ""
    return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else f"{probability:.0%}"


def here(**changes: str) -> str:
    """This page's address, with other parameters. Werkzeug has reduced the slashes at its start to one."""
    return f"{quote(request.path)}?{urlencode(request.args.to_dict() | changes)}"


FILTERS: dict[str, Any] = {each.__name__: each for each in (chemical, number, percent, products, sentence, shown)}
FILTERS["records"] = records_of
GLOBALS = {"here": here, "UNITS": UNITS, "DEFAULT_UNIT": DEFAULT_UNIT, "STANDARD_K": STANDARD_K}
