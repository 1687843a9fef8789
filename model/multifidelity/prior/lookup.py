"""The compiled searches of the library.

A composition's code is the sum of each count times a random number for its element, so swapping an element is one
addition and one look-up.
"""

import numpy as np

from hessdb.model.numerics.arrays import Floats, Integers
from hessdb.model.numerics.compiling import compiled
from hessdb.model.stability.hull import ELEMENT, NO_SHARE
from hessdb.schema.chemistry.compositions import CODE_OF_Z, Compositions, system_codes

NONE = -1
_POOR_BITS = 16  # the lowest bits of a sum of multiples are the least random


def subsystem_codes(compositions: Compositions) -> Integers:
    """Of every set of some composition's elements."""
    z = compositions.z[np.unique(system_codes(compositions), return_index=True)[1]]
    codes, system = np.zeros(len(z), dtype=np.int64), np.arange(len(z))
    for column in CODE_OF_Z[z].T:  # each set so far goes on both with and without the system's next element
        grows = column[system] != 0
        codes, system = np.append(codes, (codes + column[system])[grows]), np.append(system, system[grows])
    return codes


def composition_codes(compositions: Compositions) -> Integers:
    return (CODE_OF_Z[compositions.z] * compositions.count).sum(axis=1)


@compiled()
def hash_table(codes: Integers) -> Integers:
    slots = np.full(4 << int(np.log2(len(codes) + 1)), NONE)
    for row, code in enumerate(codes):
        slots[_slot_of(code, slots, codes)] = row
    return slots


@compiled()
def _slot_of(code: int, slots: Integers, codes: Integers) -> int:
    slot = (code >> _POOR_BITS) & (len(slots) - 1)
    while slots[slot] != NONE and codes[slots[slot]] != code:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@compiled()
def _insert(rows: Integers, distances: Floats, i: int, start: int, stop: int, row: int, distance: float) -> None:
    """Keep columns start:stop of line i as the nearest so far."""
    for place in range(start, stop):
        if distance < distances[i, place]:
            rows[i, place], row = row, rows[i, place]
            distances[i, place], distance = distance, distances[i, place]


@compiled()
def neighbours(
    x: Floats, first: Integers, last: Integers, known: Floats, energies: Floats, twin_tolerance: float, n_side: int
) -> tuple[Integers, Floats]:
    rows, distances = np.full((len(x), 1 + 2 * n_side), NONE), np.full((len(x), 1 + 2 * n_side), np.inf)
    for i in range(len(x)):
        anion = np.count_nonzero(x[i]) - 1
        for row in range(first[i], last[i]):
            if np.isnan(energies[row]):
                continue
            distance = 0.0
            for a in range(anion + 1):
                distance = max(distance, abs(known[row, a] - x[i, a]))
            if distance <= twin_tolerance:
                _insert(rows, distances, i, 0, 1, row, distance)
            else:
                start = 1 + n_side * (known[row, anion] > x[i, anion])
                _insert(rows, distances, i, start, start + n_side, row, distance)
    return rows, distances


@compiled()
def analogues(
    z: Integers,
    count: Integers,
    phase: Integers,
    share: Floats,
    substitutes: Integers,
    unlike: Floats,
    least_swap: float,
    n_analogues: int,
    slots: Integers,
    codes: Integers,
    known_z: Integers,
    known_count: Integers,
    energies: Floats,
) -> tuple[Integers, Floats, Floats, Floats]:
    shape = (len(z), n_analogues)
    rows, distances, swapped, mixed = np.full(shape, NONE), np.full(shape, np.inf), np.zeros(shape), np.zeros(shape)
    # Each swap that is tried is numbered: the analogue's row, the new element, and the column that it takes.
    tried = np.empty((z.shape[1] * substitutes.shape[1], 3), dtype=np.int64)
    nearest = np.full(shape, NONE)
    for i in range(len(z)):
        n_tried = 0
        size, atoms, code = np.count_nonzero(z[i]), count[i].sum(), 0
        for a in range(size):
            code += count[i, a] * CODE_OF_Z[z[i, a]]
        for a in range(size):
            for new in substitutes[z[i, a]]:
                distance = unlike[z[i, a], new] * (least_swap + count[i, a] / atoms)
                if distance >= distances[i, -1]:
                    break
                is_present = _holds(z, i, new)  # the swap would lead into a subsystem
                row = slots[_slot_of(code + count[i, a] * (CODE_OF_Z[new] - CODE_OF_Z[z[i, a]]), slots, codes)]
                if row != NONE and not is_present and not np.isnan(energies[row]):
                    tried[n_tried] = row, new, a
                    _insert(nearest, distances, i, 0, n_analogues, n_tried, distance)
                    n_tried += 1
        for place in range(n_analogues):
            if nearest[i, place] == NONE:
                break
            rows[i, place], new, a = tried[nearest[i, place]]
            swapped[i, place] = count[i, a] / atoms * (-1 if a == size - 1 else 1)
            for b in range(size):
                row = phase[i, b]
                if row != ELEMENT and share[i, b] > NO_SHARE:
                    code = codes[row]
                    for c in range(known_z.shape[1]):
                        if known_z[row, c] == z[i, a]:
                            code += known_count[row, c] * (CODE_OF_Z[new] - CODE_OF_Z[z[i, a]])
                    row = slots[_slot_of(code, slots, codes)]
                    energy = np.nan if row == NONE else energies[row]
                    mixed[i, place] += share[i, b] * energy
    return rows, distances, swapped, mixed


@compiled()
def tallies(
    z: Integers,
    count: Integers,
    substitutes: Integers,
    likeness: Floats,
    n_paired: int,
    slots: Integers,
    codes: Integers,
    distances: Floats,
) -> Floats:
    """Three kinds of swap: of the anion, of another element, and of two elements for their `n_paired` nearest.

    For each: the likeness of all swaps, of those that were computed, and of those that are stable; the likeness of the
    nearest stable one; and the sum of likeness times distance to the hull.
    """
    sums = np.zeros((len(z), 3, 5))
    for i in range(len(z)):
        size, code = np.count_nonzero(z[i]), 0
        for a in range(size):
            code += count[i, a] * CODE_OF_Z[z[i, a]]
        for a in range(size):
            for rank, new in enumerate(substitutes[z[i, a]]):
                if _holds(z, i, new):
                    continue
                once, weight = code + count[i, a] * (CODE_OF_Z[new] - CODE_OF_Z[z[i, a]]), likeness[z[i, a], new]
                _tally(sums, i, int(a < size - 1), weight, slots[_slot_of(once, slots, codes)], distances)
                for b in range(a + 1, size if rank < n_paired else 0):
                    for other in substitutes[z[i, b], :n_paired]:
                        if other != new and not _holds(z, i, other):
                            twice = once + count[i, b] * (CODE_OF_Z[other] - CODE_OF_Z[z[i, b]])
                            row = slots[_slot_of(twice, slots, codes)]
                            _tally(sums, i, 2, weight * likeness[z[i, b], other], row, distances)
    return sums


@compiled(inline="always")
def _holds(z: Integers, i: int, element: int) -> bool:
    is_held = False
    for a in range(z.shape[1]):
        is_held |= z[i, a] == element
    return is_held


@compiled(inline="always")
def _tally(sums: Floats, i: int, kind: int, weight: float, row: int, distances: Floats) -> None:
    sums[i, kind, 0] += weight
    if row != NONE and not np.isnan(distances[row]):
        sums[i, kind, 1] += weight
        sums[i, kind, 4] += weight * distances[row]
        if distances[row] <= 0:
            sums[i, kind, 2] += weight
            sums[i, kind, 3] = max(sums[i, kind, 3], weight)
