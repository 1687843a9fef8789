"""How to score a screen: hide a tenth of the reported compositions from every source, rank them among all the
unreported ones, and see how early the hidden ones come that the reference source finds stable."""

from itertools import combinations

import numpy as np
import pandas as pd

from hessdb.model.multifidelity.existence.candidates import small_counts
from hessdb.model.multifidelity.predictor.fitted import Multifidelity
from hessdb.model.multifidelity.predictor.validation import Knowledge
from hessdb.model.multifidelity.prior.library import Library
from hessdb.model.multifidelity.prior.lookup import NONE
from hessdb.model.numerics.arrays import Flags, Floats
from hessdb.schema.chemistry.compositions import Compositions, joined, rows_of
from hessdb.schema.chemistry.plain_formulas import RANK_OF_Z
from hessdb.schema.chemistry.twins import twin_rows

HIDDEN_SHARE = 0.1
MAX_COUNT = 5
SIZES = {"binaries": 2, "ternaries": 3}
UNREPORTED_A_COMPOUND = 0.8  # scored for each of the reference's compounds: all the binaries, and a sample of ternaries
TOP = 100


def hidden_and_ranked(knowledge: Knowledge, seed: int) -> tuple[Compositions, Compositions, pd.DataFrame]:
    """The compositions to hide; those to rank; and for each of the latter its `size`, `weight` and `is_hit`.

    One that only a measurement reports has no weight. So the compositions are the same with any lab file.
    """
    library, distances = knowledge.prior.library, knowledge.existence.distances
    rng, most = np.random.default_rng(seed), int(UNREPORTED_A_COMPOUND * np.isfinite(distances).sum())
    sizes, is_small = (
        np.count_nonzero(library.compositions.z, axis=1),
        library.compositions.count.max(axis=1) <= MAX_COUNT,
    )
    hidden = np.flatnonzero(np.isin(sizes, list(SIZES.values())) & is_small & (rng.random(len(sizes)) < HIDDEN_SHARE))
    parts, weights = [rows_of(library.compositions, hidden)], [np.ones(len(hidden))]
    for size in SIZES.values():
        grid, weight = _grid(library, size, most, rng)
        parts.append(unreported := rows_of(grid, ~library.holds(grid)))
        weights.append(np.where(_has_twin(unreported, knowledge.measured.compositions), 0, weight))
    ranked = joined(parts)
    twin = library.neighbours(ranked, 0).row[:, 0]
    about = {"size": np.count_nonzero(ranked.z, axis=1), "weight": np.concatenate(weights)}
    return parts[0], ranked, pd.DataFrame(about | {"is_hit": (twin != NONE) & (distances[twin] <= 0)})


def rediscovery_scores(knowledge: Knowledge, seed: int) -> dict[str, float]:
    hidden, ranked, rows = hidden_and_ranked(knowledge, seed)
    blinded = knowledge.unmeasured(_has_twin(knowledge.measured.compositions, hidden)).uncomputed(hidden)
    prior, fluids = blinded.prior.prepared_for(ranked, knowledge.memory), knowledge.fluids.outside(hidden)
    model = Multifidelity.fit(*blinded._replace(prior=prior, fluids=fluids), around=ranked)
    return scores_of_ranking(rows, model.judge(ranked, model.enthalpies(ranked))[0].probability)


def scores_of_ranking(rows: pd.DataFrame, probability: Floats) -> dict[str, float]:
    """A composition without an answer comes last."""
    from sklearn.metrics import average_precision_score

    rows = rows.assign(probability=np.nan_to_num(probability))
    rows = rows[rows["weight"] > 0].sort_values("probability", ascending=False, kind="stable")
    scores: dict[str, float] = {}
    for name, size in SIZES.items():
        part = rows[rows["size"] == size]
        if part["is_hit"].any():
            precision = average_precision_score(part["is_hit"], part["probability"], sample_weight=part["weight"])
            scores |= {
                f"average_precision_{name}": precision,
                f"hits_{name}": part["is_hit"].sum(),
                f"ranked_{name}": part["weight"].sum(),
            }
            if (part["weight"] == 1).all():  # a sample has no top of its own
                scores[f"top_{TOP}_hits_{name}"] = part["is_hit"].head(TOP).sum()
    return {name: float(value) for name, value in scores.items()}


def _grid(library: Library, size: int, most: int, rng: np.random.Generator) -> tuple[Compositions, float]:
    """Every composition of small counts, or a sample of them and how many each stands for."""
    elements = np.setdiff1d(library.compositions.z[~np.isnan(library.energies[0])], [0])
    systems = np.array(list(combinations(elements[np.argsort(RANK_OF_Z[elements])], size))).reshape(-1, size)
    counts = small_counts(size, MAX_COUNT)
    n_cells = len(systems) * len(counts)
    system, count = np.divmod(np.sort(rng.choice(n_cells, min(most, n_cells), replace=False)), len(counts))
    return Compositions(systems[system], counts[count]), n_cells / max(len(system), 1)


def _has_twin(compositions: Compositions, others: Compositions) -> Flags:
    return np.isin(np.arange(len(compositions.z)), twin_rows(compositions, others)["left"])
