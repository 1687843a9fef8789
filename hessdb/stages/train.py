"""Fit one entry of `models` in params.yaml."""

import signal

from hessdb.model.estimators import estimator_of
from hessdb.model.evaluation.splits import Folds
from hessdb.model.evaluation.training import Training
from hessdb.model.numerics.memory import Memory
from hessdb.project.layout import FITS, MIRROR, PRETRAINED, RESULTS, SNAPSHOT, Params
from hessdb.schema.storage.snapshot import Snapshot
from hessdb.stages._results import write_parity_plot, write_results


def run(params: Params, name: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or Ctrl-C would wait for the fits that other threads are running
    estimator, snapshot = estimator_of(params["models"][name]), Snapshot(SNAPSHOT)
    (folder := RESULTS / name).mkdir(parents=True, exist_ok=True)
    stability, pretrained = snapshot.derived(RESULTS / "stability"), PRETRAINED / estimator.estimator
    memory = Memory(FITS / name, code=(MIRROR / "estimators" / estimator.estimator).read_bytes())
    tables = estimator.train(Training(name, Folds(**params["folds"]), snapshot, stability, pretrained, folder, memory))
    memory.forget_unused()
    write_results(name, tables, snapshot)
    write_parity_plot(name, tables["predictions"])
