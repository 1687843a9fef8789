"""Ingest, features and hulls as a user would script them. against_peer.py runs this in its own environment."""

import json
import sys
import time
from itertools import combinations

import pandas as pd
from matminer.featurizers.composition import ElementProperty
from pymatgen.analysis.phase_diagram import PDEntry, PhaseDiagram
from pymatgen.core import Composition


def ingest(path):
    table = pd.read_csv(path, keep_default_na=False)
    table["composition"] = table["formula"].map(Composition)
    table["key"] = [composition.reduced_formula for composition in table["composition"]]
    table["system"] = [frozenset(composition.elements) for composition in table["composition"]]
    return table


def features(table):
    magpie = ElementProperty.from_preset("magpie")
    magpie.set_n_jobs(2)
    return magpie.featurize_many(table["composition"].tolist(), pbar=False)


def hulls(table):
    """One diagram a chemical system, of its own compounds and its subsystems'."""
    entries = {}
    for row in table.itertuples():
        entry = PDEntry(row.composition, row.target * row.composition.num_atoms, name=row.formula)
        entries.setdefault(row.system, []).append(entry)
    above = {}
    for system, own in entries.items():
        subsystems = (frozenset(part) for n in range(2, len(system) + 1) for part in combinations(system, n))
        elements = [PDEntry(Composition({element: 1}), 0.0) for element in system]
        diagram = PhaseDiagram(elements + [entry for part in subsystems for entry in entries.get(part, [])])
        above |= {entry.name: diagram.get_e_above_hull(entry) for entry in own}
    return above


if __name__ == "__main__":
    times = [time.perf_counter()]
    table = ingest(sys.argv[1])
    times.append(time.perf_counter())
    features(table)
    times.append(time.perf_counter())
    above = hulls(table)
    times.append(time.perf_counter())
    print(json.dumps({"times": times, "above": above}))
