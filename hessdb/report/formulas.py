"""The fitted formulas as numbered equations, and the symbols that they use."""

import re
from functools import cached_property
from typing import Any, NamedTuple

from hessdb.report.definitions import equation_lines
from hessdb.report.reader import Reader
from hessdb.report.typesetting import WORD, scientific, with_minus

_ROLE = re.compile(r"^[AB]: ")  # how the description of an element's property starts


class Symbol(NamedTuple):
    """A quantity of a compound, or a property of an element without its A or B."""

    name: str
    latex: str
    meaning: str
    unit: str | None
    definition: str  # SQL over other symbols
    ranges: list[str]


class Equation(NamedTuple):
    number: int
    model: str
    dataset: str
    summands: list[str]  # LaTeX, with their signs
    symbols: list[tuple[str, Symbol]]  # each as the formula writes it
    order_by: Symbol
    terms: list[dict[str, Any]]


class Glossary:
    def __init__(self, data: Reader) -> None:
        self.data = data
        self.latex_of: dict[str, str] = {}
        self.symbols: dict[str, Symbol] = {}  # under `chi`, `chi_A` and `chi_B` alike
        rows = data.rows("FROM symbols ORDER BY symbol")
        defined_as = {row["definition"]: row["symbol"][:-2] for row in rows if _ROLE.match(row["description"])}
        for row in rows:
            name, latex, span = row["symbol"], row["latex"], ""
            if role := _ROLE.match(row["description"]):
                name, latex, span = name[:-2], re.sub(r"_\{[AB]\}$", "", latex), f"of {name[-1]} "
            definition = _over_symbols(row["definition"], name, defined_as) if role else row["definition"]
            symbol = Symbol(name, latex, _ROLE.sub("", row["description"]), row["unit"], definition, [])
            self.symbols[row["symbol"]] = symbol = self.symbols.setdefault(name, symbol)
            self.latex_of |= {row["symbol"]: row["latex"], name: latex}
            if row["minimum"] is not None:
                symbol.ranges.append(span + with_minus(f"{row['minimum']:z.4g} to {row['maximum']:z.4g}"))

    @cached_property
    def equations(self) -> list[Equation]:
        return [self._equation(number, *fitted) for fitted, number in self.data.equation_numbers.items()]

    @property
    def entries(self) -> list[Symbol]:
        """Those that the page shows, and all that their definitions rest on."""
        shown = self.data.frame(
            "SELECT feature FROM importances WHERE is_selected UNION SELECT quantity FROM design_rules"
        )["feature"]
        waiting = {symbol.name for equation in self.equations for _, symbol in equation.symbols}
        waiting |= {self.symbols[name].name for name in shown if name in self.symbols}
        found: set[str] = set()
        while waiting:
            found |= waiting
            words = (word for name in waiting for word in self._names_in(self.symbols[name].definition))
            waiting = {self.symbols[word].name for word in words} - found
        return [self.symbols[name] for name in sorted(found, key=lambda name: (name.lower(), name))]

    def definition_of(self, symbol: Symbol) -> list[str]:
        """Lines of LaTeX; none for a symbol that is only looked up."""
        return [] if WORD.fullmatch(symbol.definition) else equation_lines(symbol.definition, self.latex_of)

    def _equation(self, number: int, model: str, dataset: str) -> Equation:
        terms = self.data.terms(model, dataset)
        summands = [rf"{_signed(term['coefficient'])} \, {term['latex']}" for term in terms]
        summands += [_signed(intercept)] if (intercept := terms[0]["intercept_ev_atom"]) else []
        summands[0] = summands[0].removeprefix("{}+")
        names = dict.fromkeys(name for term in terms for name in self._names_in(term["term"]))
        symbols = [(self.latex_of[name], self.symbols[name]) for name in sorted(names, key=str.lower)]
        order_by = self.symbols[self.data.params(model, dataset)["order_by"]]
        return Equation(number, model, dataset, summands, symbols, order_by, terms)

    def _names_in(self, text: str) -> list[str]:
        return [word for word in WORD.findall(re.sub("'.*?'", "", text)) if word in self.symbols]


def _over_symbols(definition: str, name: str, defined_as: dict[str, str]) -> str:
    """A property's definition over `elements`, with other properties' names for the parts that define them."""
    for part in sorted(defined_as, key=len, reverse=True):
        if defined_as[part] != name and part in definition:
            definition = re.sub(rf"\b{re.escape(part)}\b", defined_as[part], definition)
    return definition


def _signed(value: float) -> str:
    return f"{{}}{'-' if value < 0 else '+'} {scientific(abs(value), 4)}"
