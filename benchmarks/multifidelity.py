"""The accuracy of `multifidelity`, in a built project, beyond what the build writes to `metrics`.

python benchmarks/multifidelity.py verdicts          the verdicts beside MP's own hull
python benchmarks/multifidelity.py hull              hessdb's hull beside the distances that MP publishes
python benchmarks/multifidelity.py cv --seed N       the cross-validation, on other folds
python benchmarks/multifidelity.py outside FILE      measurements that no source holds; see docs/predictions.md
"""

import time
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import pandas as pd

import hessdb
from hessdb.model.evaluation.splits import Folds
from hessdb.model.multifidelity.existence.classifier import Existence
from hessdb.model.multifidelity.predictor.measurements import measured_rows
from hessdb.model.multifidelity.predictor.scoring import SPLITS, held_out_predictions, subset_metrics
from hessdb.model.multifidelity.predictor.validation import Knowledge
from hessdb.model.multifidelity.prior.committee import Prior
from hessdb.model.stability.hull import Hull
from hessdb.project.layout import PRETRAINED, SNAPSHOT, find_root
from hessdb.schema.chemistry.compositions import compositions_of
from hessdb.schema.results.caveats import AS_GAS, AS_LIQUID
from hessdb.schema.storage.snapshot import Snapshot

VERDICTS = """
    WITH verdicts AS (
        SELECT model.*, mp.decomposition_ev_atom AS of_mp, formula IN (SELECT twin FROM twins) AS is_measured
        FROM (FROM stability WHERE source = 'multifidelity') AS model
        LEFT JOIN (FROM stability WHERE source = 'mp') AS mp USING (formula)
    )
    SELECT CASE WHEN NOT is_reported THEN 'unreported binaries' WHEN of_mp <= 0 THEN 'stable in MP'
                WHEN of_mp > 0.1 AND NOT is_measured THEN 'unmeasured, over 0.1 above in MP' END AS compounds,
           count(*) AS n, avg(is_stable::INTEGER) AS called_stable, avg(probability_stable) AS mean_probability
    FROM verdicts WHERE compounds IS NOT NULL GROUP BY 1 ORDER BY 1
"""


def cross_validation(seed: int) -> None:
    snapshot = Snapshot(find_root() / SNAPSHOT)
    folder = snapshot.derived(find_root() / PRETRAINED / "multifidelity")
    knowledge, rows = Knowledge.of(snapshot, Prior.load(folder), Existence.load(folder)), measured_rows(snapshot)
    held_out = pd.concat(held_out_predictions(rows, knowledge, split, Folds(n_folds=10, seed=seed)) for split in SPLITS)
    metrics = subset_metrics(held_out.assign(model="multifidelity", dataset="experiment"), rows)
    print(metrics.pivot(index="metric", columns="split", values="value").round(4).to_string())


def hull() -> None:
    mp = hessdb.connect().execute("FROM energies WHERE source = 'mp' ORDER BY formula").df()
    if mp["source_decomposition_ev_atom"].isna().any():
        raise SystemExit("this needs mp.release: bartel-2020, which publishes decomposition energies")
    compositions, energies = compositions_of(mp["formula"]), mp["formation_energy_ev_atom"].to_numpy()
    start = time.perf_counter()
    distance = energies - Hull(compositions, energies).decompose(compositions).energy
    seconds, gap = time.perf_counter() - start, np.abs(distance - mp["source_decomposition_ev_atom"])
    print(f"{len(mp):,} hull distances in {seconds:.2f} s; gap to MP's: mean {gap.mean():.6f}, most {gap.max():.4f}")


def outside(path: Path) -> None:
    """The table has the columns formula, nbs_ev_atom, is_alloy and is_organic."""
    table = pd.read_csv(path, keep_default_na=False)
    kind = np.select([table["is_organic"], table["is_alloy"]], ["organic", "alloys"], "others")
    for exists in (False, True):
        rows, measured = hessdb.predict(table["formula"], exists=exists), table["nbs_ev_atom"]
        scores = {
            "mae": (rows["formation_energy_ev_atom"] - measured).abs(),
            "coverage": measured.between(rows["lower_ev_atom"], rows["upper_ev_atom"]),
        }
        is_new = rows["measured_ev_atom"].isna() & ~rows["caveat"].str.startswith((AS_LIQUID, AS_GAS), na=False)
        groups = pd.DataFrame(scores).assign(kind=kind)[is_new].groupby("kind")
        print(f"exists={exists}\n{groups.mean().assign(n=groups.size(), answered=groups['mae'].count()).round(4)}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["verdicts", "hull", "cv", "outside"])
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("--seed", type=int, default=1, help="of the folds")
    args = parser.parse_args()
    if args.what == "outside" and not args.file:
        parser.error("outside needs the table's path")
    jobs = {
        "verdicts": lambda: print(hessdb.connect().execute(VERDICTS).df().round(4).to_string(index=False)),
        "hull": hull,
        "cv": lambda: cross_validation(args.seed),
        "outside": lambda: outside(args.file),
    }
    jobs[args.what]()


if __name__ == "__main__":
    main()
