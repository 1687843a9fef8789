"""The tables of a snapshot."""

from typing import Literal

from hessdb.schema.table import ENERGY_LIMIT_EV_ATOM, FormulaKey, Table, column


class Version(Table):
    """This version of the data."""

    table = "snapshot"
    key = ("snapshot_id",)

    snapshot_id: str = column("A hash of the content of the snapshot's tables")
    format_version: int = column("The version of the snapshot's layout", ge=1)


class Source(Table):
    """A source of formation energies, with what to cite."""

    table = "sources"
    key = ("source",)

    source: str = column("The source's name; a lab file is lab:<file name>")
    method: Literal["experiment", "dft"] = column("How its values were obtained")
    version: str = column("The release that was read")
    citation: str = column("Who measured or computed the values")
    bibtex: str | None = column("The citations as BibTeX")
    licence: str = column("What is known of the terms of use")
    sha256: str = column("The hash of the file that was read")


class Element(Table):
    """An element: its free atom in the local density approximation, and the properties that pymatgen tabulates."""

    table = "elements"
    key = ("symbol",)

    symbol: str = column("The element's symbol")
    z: int = column("Atomic number", ge=1, le=103)
    name: str = column("The element's name")
    period: int = column("Row of the periodic table", ge=1, le=7)
    group_number: int = column("Column of the periodic table; 3 for the f block", ge=1, le=18)
    block: Literal["s", "p", "d", "f"] = column("Block of the periodic table")
    is_metal: bool = column("Whether the element is a metal")
    mendeleev_number: int = column("Place on Pettifor's chemical scale", ge=1, le=103)
    mass_amu: float = column("Atomic mass", gt=0, le=300)
    en_pauling: float | None = column("Pauling's electronegativity", gt=0, le=4)
    s_electrons: int = column("s electrons outside the noble-gas core", ge=0, le=2)
    p_electrons: int = column("p electrons outside the noble-gas core", ge=0, le=6)
    d_electrons: int = column("d electrons outside the noble-gas core", ge=0, le=10)
    f_electrons: int = column("f electrons outside the noble-gas core", ge=0, le=14)
    min_oxidation_state: int | None = column("Lowest common oxidation state", ge=-4, le=8)
    max_oxidation_state: int | None = column("Highest common oxidation state", ge=-4, le=8)
    ionization_energy_ev: float | None = column("Measured first ionization energy, positive", gt=0, le=30)
    electron_affinity_ev: float | None = column("Tabulated electron affinity, positive when bound", ge=-3, le=4)
    atomic_radius_angstrom: float | None = column("Empirical atomic radius", gt=0, le=4)
    covalent_radius_angstrom: float | None = column("Covalent radius", gt=0, le=4)
    molar_volume_cm3_mol: float | None = column("Molar volume of the condensed element", gt=0, le=100)
    melting_point_k: float | None = column("Melting point", gt=0, le=5000)
    boiling_point_k: float | None = column("Boiling point", gt=0, le=7000)
    bulk_modulus_gpa: float | None = column("Bulk modulus", gt=0, le=1000)
    ip_ev: float | None = column("Free atom: ionization potential, negative when bound", ge=-30, le=0)
    ea_ev: float | None = column("Free atom: electron affinity, negative when bound", ge=-10, le=30)
    en_mulliken_ev: float | None = column("Free atom: Mulliken's electronegativity, -(IP + EA)/2", ge=-10, le=20)
    homo_ev: float | None = column("Free atom: highest occupied Kohn-Sham level", ge=-30, le=0)
    lumo_ev: float | None = column("Free atom: lowest unoccupied Kohn-Sham level", ge=-15, le=30)
    r_s_angstrom: float | None = column("Free atom: radius of the valence s orbital's peak density", gt=0, le=15)
    r_p_angstrom: float | None = column("Free atom: radius of the valence p orbital's peak density", gt=0, le=15)
    r_d_angstrom: float | None = column("Free atom: radius of the valence d orbital's peak density", gt=0, le=15)


class Compound(Table):
    """A composition of two or more elements that some source reports."""

    table = "compounds"
    key = ("formula",)

    formula: FormulaKey
    name: str = column("The formula as a chemist writes it, such as Ca(OH)2")
    chemical_system: str = column("Its elements in alphabetical order, such as Fe-O")
    n_elements: int = column("How many elements it has", ge=2)


class CompoundElement(Table):
    """An element in a compound."""

    table = "compound_elements"
    key = ("formula", "symbol")
    references = {"formula": "compounds", "symbol": "elements"}

    formula: FormulaKey
    symbol: str = column("The element's symbol")
    amount: int = column("The element's count in the key", ge=1)
    fraction: float = column("The element's share of the atoms", gt=0, le=1)


class Spelling(Table):
    """A usual way to write a compound, for finding its key in plain SQL."""

    table = "spellings"
    key = ("spelling",)
    references = {"formula": "compounds"}

    spelling: str = column("A formula such as Li2O2, Ca(OH)2 or NiAl")
    formula: FormulaKey


class Twin(Table):
    """A measured compound with a compound of the same elements whose every fraction is within 0.5 at.%.
    Each measured compound is also paired with itself."""

    table = "twins"
    key = ("formula", "twin")
    references = {"formula": "compounds", "twin": "compounds"}

    formula: FormulaKey
    twin: str = column("The key of the twin, measured or not")
    difference: float = column("The largest difference in any element's fraction", ge=0, le=0.00501)


class Energy(Table):
    """One reported value, as published. Polymorphs, repeats and known errors all stay: see `recommended`."""

    table = "energies"
    key = ("source", "source_part", "source_row")
    references = {"formula": "compounds", "source": "sources"}

    formula: FormulaKey
    source: str = column("The source that reports it")
    method: Literal["experiment", "dft"] = column("A measured enthalpy, or an energy computed at 0 K")
    formation_energy_ev_atom: float = column(
        "Formation energy from the elements", ge=-ENERGY_LIMIT_EV_ATOM, le=ENERGY_LIMIT_EV_ATOM
    )
    uncertainty_ev_atom: float | None = column("The stated uncertainty", gt=0, le=ENERGY_LIMIT_EV_ATOM)
    phase: str | None = column("The phase, where the source names it")
    temperature_k: float | None = column("The temperature, where the source states it", ge=0, le=10_000)
    material_id: str | None = column("The Materials Project id; in the pymatgen source, only a guess")
    reference: str | None = column("The reference that the source gives for this value")
    source_decomposition_ev_atom: float | None = column("Signed distance to the hull, where the source gives it")
    source_e_above_hull_ev_atom: float | None = column("Energy above the hull, where the source gives it", ge=0)
    source_formula: str = column("The formula as the source wrote it")
    source_value: float = column("The value as the source gave it")
    source_unit: str = column("The unit of source_value")
    source_part: str = column("The file or sheet within the source; empty where there is only one")
    source_row: int = column("The line or record within that part, from 1", ge=1)


class Rejected(Table):
    """A row that was read and refused."""

    table = "rejected"
    key = ("source", "source_part", "source_row")
    references = {"source": "sources"}

    source: str = column("The source that holds it")
    source_part: str = column("The file or sheet within the source; empty where there is only one")
    source_row: int = column("The line or record within that part, from 1", ge=1)
    raw: str = column("The row as it was read")
    reason: str = column("Why it was refused")


class Correction(Table):
    """An entry of data/corrections.yaml, with the row of `energies` that it applies to."""

    table = "corrections"
    key = ("source", "source_part", "source_row")
    references = {"formula": "compounds", "source": "sources"}

    formula: FormulaKey
    source: str = column("The source of the corrected row")
    source_part: str = column("The part that holds the corrected row")
    source_row: int = column("The corrected row", ge=1)
    action: Literal["flag", "exclude", "replace"] = column("What `recommended` does with the row")
    published_ev_atom: float = column("The value as published")
    replacement_ev_atom: float | None = column(
        "The value used instead", ge=-ENERGY_LIMIT_EV_ATOM, le=ENERGY_LIMIT_EV_ATOM
    )
    reason: str = column("Why the row is corrected")
    citation: str | None = column("Where the replacement comes from")


class Structure(Table):
    """A crystal structure, with features that do not depend on how its cell was chosen."""

    table = "structures"
    key = ("structure_id",)

    structure_id: str = column("A Materials Project id, or cif:<file name> for a user's file")
    formula: FormulaKey
    origin: str = column("Where the structure comes from")
    e_above_hull_ev_atom: float | None = column("Energy above the hull, where the origin gives it", ge=0)
    is_preferred: bool = column("Whether models use it for this composition: a user's file, or else the most stable")
    space_group: int = column("Number of the space group", ge=1, le=230)
    n_sites: int = column("Atoms in the reduced primitive cell", ge=1)
    a_angstrom: float = column("Shortest edge of the reduced primitive cell", gt=0)
    b_angstrom: float = column("Middle edge of that cell", gt=0)
    c_angstrom: float = column("Longest edge of that cell", gt=0)
    alpha_degree: float = column("Angle between b and c", gt=0, le=180)
    beta_degree: float = column("Angle between a and c", gt=0, le=180)
    gamma_degree: float = column("Angle between a and b", gt=0, le=180)
    volume_angstrom3_atom: float = column("Volume", gt=0)
    nearest_neighbour_angstrom: float = column("Shortest distance between two atoms", gt=0)
    coordination_number: float = column("Mean number of neighbours in the first shell", ge=0)
    cell: str = column("The cell as JSON: lattice in Å, species and fractional coordinates")


class Check(Table):
    """An expectation that the snapshot met before it was written."""

    table = "checks"
    key = ("table_name", "expectation")

    table_name: str = column("What was checked")
    expectation: str = column("What was expected of it")
    observed: str = column("What was found")
