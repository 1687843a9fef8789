"""The unit converter: every formation energy becomes eV/atom here."""

import re
import unicodedata
from typing import NamedTuple

from hessdb.schema.plumbing.errors import HessdbError

JOULES_PER_MOLE_IN_EV = 96485.33212331001  # the Faraday constant, exact in the SI
GAS_CONSTANT = 8.314462618  # J/K a mole
JOULES_IN_CALORIE = 4.184  # the thermochemical calorie
NORMAL_90, NORMAL_95 = 1.645, 1.96  # half of a prediction's interval and of a measurement's, in standard deviations

_MOLAR = {"j": 1.0, "kj": 1e3, "cal": JOULES_IN_CALORIE, "kcal": 1e3 * JOULES_IN_CALORIE}
_ATOMIC = {"ev": 1.0, "mev": 1e-3}
_ENERGY = re.compile(r"(kj|j|kcal|cal|mev|ev)(.*)")
_FORMULA = r"(?:fu|formula(?:unit)?s?|compound)"
_ATOM = r"(?:at|atoms?)"
EXAMPLES = "kJ/mol, kcal/mol, kJ/mol-atom, eV/atom, meV/atom or eV/formula"


class UnitError(HessdbError):
    """Text that is not a whole unit of formation energy."""


class Unit(NamedTuple):
    ev: float
    per_atom: bool  # otherwise per formula as written


def parse_unit(text: str) -> Unit:
    """Read `kJ/mol`, `kJ·mol⁻¹`, `kcal/g-atom`, `eV per f.u.` and the like. A bare `kJ` or `eV` is ambiguous."""
    plain = unicodedata.normalize("NFKC", text).lower()
    plain = re.sub(r"[-−–]\s*1|\bper\b|\bof\b|[\W_]", "", plain.replace("_", " "))
    plain = re.sub("oules?|(?<=cal)ories?|(?<=k)ilo", "", plain)
    if match := _ENERGY.fullmatch(plain):
        energy, basis = match.groups()
        if not basis:
            raise UnitError(f"the unit {text!r} does not say per atom or per formula; use one like {EXAMPLES}")
        if energy in _ATOMIC and re.fullmatch(f"{_ATOM}|{_FORMULA}", basis):
            return Unit(_ATOMIC[energy], basis.startswith("at"))
        if energy in _MOLAR and re.fullmatch(f"g?mole?(?:{_ATOM}|{_FORMULA})?|g(?:ram)?{_ATOM}|{_ATOM}mole?", basis):
            return Unit(_MOLAR[energy] / JOULES_PER_MOLE_IN_EV, "at" in basis)
    raise UnitError(f"{text!r} is not a unit of formation energy; use one like {EXAMPLES}")
