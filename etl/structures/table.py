"""The `structures` table: shipped and users' crystal structures, with features that no cell setting changes."""

import json
import logging
import os
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import spglib
from pymatgen.core import Element, Lattice, Structure
from pymatgen.optimization.neighbors import find_points_in_spheres

from hessdb.etl.structures.cif import read_cif
from hessdb.schema.chemistry.formula import key_of
from hessdb.schema.plumbing.errors import HessdbError

SHIPPED = Path(__file__).parents[1] / "tables" / "structures.csv"
SYMMETRY_TOLERANCE_ANGSTROM = 0.01
FIRST_SHELL = 1.2  # a neighbour is in an atom's first shell up to this multiple of its nearest one's distance
MOST_PROCESSES = 4  # more would take longer to start than they save
CELL_COLUMNS = ("a_angstrom", "b_angstrom", "c_angstrom", "alpha_degree", "beta_degree", "gamma_degree")

spglib.error.OLD_ERROR_HANDLING = False  # raise on failure, instead of returning None


def read_structures(folder: Path) -> pd.DataFrame:
    """The shipped structures and the CIF files under `folder`, with one preferred structure a formula."""
    table = pd.DataFrame([*cif_rows(folder), *shipped_rows()])
    ranked = table.sort_values(["e_above_hull_ev_atom", "structure_id"], na_position="first")
    table["is_preferred"] = ~ranked["formula"].duplicated()
    return table.sort_values("structure_id", ignore_index=True)


def shipped_rows() -> list[dict]:
    # spglib takes seconds over them all, and threads would only wait for each other.
    with ProcessPoolExecutor(min(MOST_PROCESSES, os.cpu_count() or 1)) as pool:
        return list(pool.map(_shipped_row, pd.read_csv(SHIPPED).to_dict("records"), chunksize=16))


def _shipped_row(shipped: dict) -> dict:
    return {
        "structure_id": shipped["material_id"],
        "origin": "faber-2015",
        "e_above_hull_ev_atom": shipped["e_above_hull_ev_atom"],
        **structure_features(Structure(**json.loads(shipped["cell"]))),
    }


def cif_rows(folder: Path) -> list[dict]:
    """A row for each CIF file. One error names every file that cannot be used."""
    rows, faults = [], []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_dir() or path.name == "README.md" or any(part.startswith(".") for part in name.parts):
            continue
        if path.suffix.lower() != ".cif":
            logging.getLogger(__name__).warning("Skipped %s: only .cif files are read", path)
            continue
        try:
            features = structure_features(read_cif(path))
        except (HessdbError, spglib.SpglibError) as error:
            faults.append(f"Cannot use {path}: {error}")
        else:
            rows.append({"structure_id": f"cif:{name.as_posix()}", "origin": "cif", **features})
    if faults:
        raise HessdbError("\n".join(faults))
    return rows


def structure_features(structure: Structure) -> dict:
    """Features of the symmetrised, Niggli-reduced primitive cell, which is the same for every setting."""
    given: Any = (structure.lattice.matrix, structure.frac_coords, structure.atomic_numbers)
    primitive: Any = spglib.standardize_cell(given, to_primitive=True, symprec=SYMMETRY_TOLERANCE_ANGSTROM)
    symmetry: Any = spglib.get_symmetry_dataset(primitive)
    matrix, coords, numbers = primitive
    lattice = Lattice(np.asarray(spglib.niggli_reduce(matrix)))
    coords = lattice.get_fractional_coords(coords @ matrix).round(8) % 1
    species = [Element.from_Z(z).symbol for z in numbers]
    nearest, coordination = _first_shells(lattice, coords)
    measures = dict(zip(CELL_COLUMNS, lattice.parameters, strict=True)) | {
        "volume_angstrom3_atom": lattice.volume / len(species),
        "nearest_neighbour_angstrom": nearest.min(),
        "coordination_number": coordination.mean(),
    }
    return {
        "formula": key_of(Counter(species)),
        "space_group": symmetry.number,
        "n_sites": len(species),
        **{column: round(float(value), 4) for column, value in measures.items()},
        "cell": json.dumps(
            {"lattice": (lattice.matrix.round(6) + 0.0).tolist(), "species": species, "coords": coords.tolist()}
        ),
    }


def _first_shells(lattice: Lattice, coords: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each atom's distance to its nearest neighbour, and the number of atoms in its first shell."""
    points, radius = lattice.get_cartesian_coords(coords), 5.0
    while True:
        centres, _, _, distances = find_points_in_spheres(points, points, radius, np.ones(3, int), lattice.matrix)
        centres, distances = centres[distances > 1e-6], distances[distances > 1e-6]
        nearest = np.full(len(points), np.inf)
        np.minimum.at(nearest, centres, distances)
        if FIRST_SHELL * nearest.max() < radius:
            return nearest, np.bincount(centres[distances <= FIRST_SHELL * nearest[centres]])
        radius *= 1.5
