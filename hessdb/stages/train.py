"""Fit one entry of `models` in params.yaml."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from hessdb.model import estimators
from hessdb.project import RESULTS, SNAPSHOT, Params
from hessdb.schema.errors import HessdbError
from hessdb.schema.snapshot import Snapshot
from hessdb.stages._results import write_parity_plot, write_results


def run(params: Params, name: str) -> None:
    settings = params["models"][name]
    known = [module.name for module in iter_modules(estimators.__path__)]
    if settings["estimator"] not in known:
        raise HessdbError(f"models.{name}.estimator is {settings['estimator']!r}; choose from {', '.join(known)}")
    estimator = import_module(f"{estimators.__name__}.{settings['estimator']}")
    snapshot = Snapshot(SNAPSHOT)
    earlier = snapshot.derived(Path(settings["builds_on"]))
    folder = RESULTS / name
    folder.mkdir(parents=True, exist_ok=True)
    tables = estimator.train(snapshot, settings | {"name": name, "folds": params["folds"]}, earlier, folder)
    write_results(name, tables, snapshot)
    write_parity_plot(name, tables["predictions"])
