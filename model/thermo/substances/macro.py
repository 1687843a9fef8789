"""The measured Gibbs energies of formation as a SQL macro.

A macro that reads a table fails under another ATTACH alias, so this one carries its numbers as text. A Gibbs energy of
formation is nearly straight between transitions, so a dozen points a phase are enough.
"""

import json
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from duckdb import DuckDBPyConnection

from hessdb.model.numerics.arrays import Floats
from hessdb.model.thermo.substances.forms import Form, Substance
from hessdb.model.thermo.substances.measured import measured_forms, reference_of, states_of
from hessdb.schema.chemistry.conditions import HIGHEST_K, LOWEST_K
from hessdb.schema.chemistry.curves import FROM, Curve
from hessdb.schema.chemistry.formula import counts_of
from hessdb.schema.chemistry.periodic import SYMBOLS
from hessdb.schema.chemistry.units import JOULES_PER_MOLE_IN_EV
from hessdb.schema.plumbing.sql import literal

MACRO = "gibbs_formation"
TOLERANCE_EV_ATOM = 1e-4  # of the straight lines: 0.01 kJ a mole of atoms
SAMPLED_K = np.arange(300, HIGHEST_K, 25.0)


def formation_macro(connection: DuckDBPyConnection) -> dict[str, str]:
    """The row of `macros`. Its text is a line a phase: `|name|other name|=[[temperatures],[energies]]`."""
    forms = measured_forms(connection, SYMBOLS)
    references = {symbol: reference_of(forms[symbol]).curve for symbol in SYMBOLS}
    lines, taken = [], set[str]()
    for composition, own in forms.items():
        for names, curve in _named_curves(own):
            names = [name for name in names if name not in taken]
            if names and (points := _points(composition, curve, references)):
                lines.append(f"|{'|'.join(names)}|={points};")
                taken.update(names)
    after = f"split_part({literal(''.join(lines))}, '|' || formula || '|', 2)"
    points = f"try_cast(regexp_extract(left({after}, 4000), '^[^;]*=([^;]*);', 1) AS DOUBLE[][])"
    share = "(kelvin - p[1][i]) / (p[1][i + 1] - p[1][i])"
    steps = "FOR i IN range(1, len(p[1])) IF kelvin BETWEEN p[1][i] AND p[1][i + 1]"
    return {
        "name": MACRO,
        "parameters": "formula, kelvin",
        "body": f"[[p[2][i] + {share} * (p[2][i + 1] - p[2][i]) {steps}][1] FOR p IN [{points}]][1]",
        "description": "The measured Gibbs energy of formation at 1 bar (eV/atom), of a key or name such as CaCO3, "
        "H2O(g) or TiO2(anatase). A bare formula means its stable state. NULL where no table reaches",
    }


def _named_curves(forms: Sequence[Form]) -> Iterator[tuple[list[str], Curve]]:
    """A bare formula comes first, as the substance that it starts as at 298.15 K."""
    states = states_of(forms)
    for form in states:
        is_element = len(counts_of(form.composition)) == 1
        if form is states[0] and (form.is_reference or (form.state == "solid" and not is_element)):
            substance = reference_of(forms) if is_element else Substance(states)
        elif form.state != "solid" and (states[0].state != "solid" or is_element):
            fluids = [other for other in states if other.formula == form.formula and other.state != "solid"]
            substance = Substance(fluids)
        else:
            continue
        yield list(dict.fromkeys([form.formula, form.name])), substance.curve
    for form in forms:
        yield list(dict.fromkeys([form.label, form.label.replace(form.name, form.formula, 1)])), form.curve


def _points(composition: str, curve: Curve, references: Mapping[str, Curve]) -> str | None:
    counts = counts_of(composition)
    parts = [(1.0, curve), *((-n / sum(counts.values()), references[symbol]) for symbol, n in counts.items())]
    low, high = curve.from_k, min(part.to_k for _, part in parts)
    kelvin = np.unique(np.concatenate([SAMPLED_K, [high], *(part.steps[:, FROM] for _, part in parts)]).round(2))
    kelvin = kelvin[(low <= kelvin) & (kelvin <= high)]
    kelvin = np.append(LOWEST_K, kelvin) if curve.covers(LOWEST_K) else kelvin
    energies = np.sum([share * part.gibbs(kelvin) for share, part in parts], axis=0) / JOULES_PER_MOLE_IN_EV
    if len(kelvin) < 2 or np.isnan(energies).any():
        return None
    kept = _corners(kelvin, energies)
    return json.dumps([kelvin[kept].tolist(), (energies[kept].round(5) + 0.0).tolist()], separators=(",", ":"))


def _corners(x: Floats, y: Floats) -> list[int]:
    """The places of enough points for straight lines to pass all the others."""
    kept = [0, len(x) - 1]
    while (misses := np.abs(np.interp(x, x[kept], y[kept]) - y)).max() > TOLERANCE_EV_ATOM:
        kept = sorted([*kept, int(misses.argmax())])
    return kept
