"""A system's phases for pymatgen."""

from pymatgen.core import Composition
from pymatgen.core.entries import ComputedEntry

from hessdb.database.version import open_version
from hessdb.reactions.hull import equilibrium_of
from hessdb.schema.chemistry.formula import parse_formula


def entries(
    system: str, *, source: str | None = None, temperature: float | None = None, rev: str | None = None
) -> list[ComputedEntry]:
    """The phases that `hessdb.hull` compares, elements and gases included, ready for `PhaseDiagram`.

    An entry's energy is its energy of formation in eV, which needs no correction. Its `entry_id` is a label such as
    `CaCO3(s)`, and its `data` has `state` and `basis`.
    """
    with open_version(rev) as version:
        equilibrium = equilibrium_of(version, system, source, temperature)
    found = []
    for form, energy in zip(equilibrium.forms, equilibrium.phases.energies, strict=True):
        formula = parse_formula(form.name, typed=False)
        composition = Composition({symbol: float(amount) for symbol, amount in formula.amounts.items()})
        kelvin = equilibrium.system.kelvin
        data = {"state": form.state, "basis": form.basis_at(kelvin) if kelvin else form.enthalpy_basis}
        found.append(ComputedEntry(composition, float(energy) * formula.atoms, data=data, entry_id=form.label))
    return found
