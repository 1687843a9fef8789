"""SISSO: short formulas found by screening millions of expressions (Ouyang et al., Phys. Rev. Materials 2, 083802)."""

from typing import Any

from hessdb.model.sisso.model import DomainWarning, Model
from hessdb.model.sisso.term import Term

__all__ = ["DomainWarning", "Model", "SISSORegressor", "Term"]


def __getattr__(name: str) -> Any:
    # Loading a model and predicting need neither scikit-learn nor the compiled search.
    if name == "SISSORegressor":
        from hessdb.model.sisso.regressor import SISSORegressor

        return SISSORegressor
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
