"""A reaction or a mixture as it is typed."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from hessdb.database.naming import Named, Vocabulary
from hessdb.model.thermo.equilibria.balance import Term
from hessdb.schema.chemistry.formula import counts_of, parse_formula
from hessdb.schema.plumbing.errors import HessdbError

MOST_SPECIES = 30
ARROW = re.compile(r"<?[-=]+>|[=→⟶⇌⇄↔]")
# The 2 of 2H-MoS2 belongs to the polytype.
_COEFFICIENT = re.compile(
    r"(?![0-9]+[HRC]-)([0-9]{1,9}(?:\.[0-9]{1,9}|/[1-9][0-9]{0,8})?|\.[0-9]{1,9}|½)(\s*)(.+)", re.DOTALL
)


class Species(NamedTuple):
    named: Named
    is_solid: bool  # whether it was labelled as one
    term: Term


def read_reaction(vocabulary: Vocabulary, text: str) -> list[Species]:
    if len(sides := ARROW.split(text)) != 2:
        raise HessdbError("it needs one arrow, as in 'CaCO3 -> CaO + CO2'")
    return read_mixture(vocabulary, sides[0], -1) + read_mixture(vocabulary, sides[1], 1)


def read_mixture(vocabulary: Vocabulary, text: str, side: int = 1) -> list[Species]:
    if len(parts := [part.strip() for part in text.split("+")]) > MOST_SPECIES:
        raise HessdbError(f"it has more than {MOST_SPECIES} species on a side")
    if not all(parts):
        raise HessdbError("a species is missing beside a + or the arrow; ions are not supported")
    return [_species(vocabulary, part, side) for part in parts]


def _species(vocabulary: Vocabulary, part: str, side: int) -> Species:
    coefficient, text = _split(part)
    named = vocabulary.read(text)
    is_solid = named.phase is None and parse_formula(text).phase is not None
    return Species(named, is_solid, Term(named.name, parse_formula(named.name, typed=False).amounts, side, coefficient))


def symbols_in(keys: Iterable[str]) -> list[str]:
    return sorted({symbol for key in keys for symbol in counts_of(key)})


def written(terms: Iterable[tuple[float, str]]) -> str:
    return " + ".join(label if abs(moles - 1) < 1e-9 else f"{moles:.6g} {label}" for moles, label in terms)


def _split(part: str) -> tuple[Fraction | None, str]:
    if not (found := _COEFFICIENT.fullmatch(part)):
        return None, part
    number, space, formula = found.groups()
    # 2CuSO4·5H2O is two of the hydrate, but 3CaO·Al2O3 is one of the aluminate.
    if not space and re.search(r"[·•∙⋅・*]|\.\s*[0-9]*[A-Z]", formula):
        raise HessdbError(
            f"the {number} of {part} could count all of it, or only its first part; "
            "put a space after a coefficient, and 1 before a formula that starts with a number"
        )
    if not (coefficient := Fraction(number.replace("½", "1/2"))):
        raise HessdbError(f"the coefficient of {formula} is zero")
    return coefficient, formula
