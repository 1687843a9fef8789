import numpy as np
import pytest

from hessdb.model.sisso import SISSORegressor


def values_of(expressions, X):
    return np.column_stack([X.eval(text.replace("^", "**"), engine="python") for text in expressions])


@pytest.mark.parametrize("name", ["small-2", "small-3", "tall", "deep"])
def test_classic_search_gives_the_fortran_answer(workload, name):
    X, y, settings, record = workload(name)
    reference = record["reference"]
    model = SISSORegressor(**settings, search="classic").fit(X, y).model_
    theirs = values_of(reference["terms"], X)

    assert model.rmse == pytest.approx(reference["rmse"], abs=1e-9)
    correlations = np.corrcoef(theirs.T, model.term_values(X).T)[: len(model.terms), len(model.terms) :]
    assert np.abs(correlations).max(axis=1) == pytest.approx(1, abs=1e-12)
    assert model.predict(X) == pytest.approx(theirs @ reference["coefficients"] + reference["intercept"], abs=1e-7)


@pytest.mark.parametrize("name", ["small-2", "tall", "deep"])
def test_refined_search_finds_the_planted_law(workload, name):
    X, y, settings, record = workload(name)
    model = SISSORegressor(**settings).fit(X, y).model_
    planted = values_of(record["planted"]["terms"], X)

    assert model.rmse <= record["planted"]["rmse"] + 1e-7
    assert np.abs(np.corrcoef(planted.T, model.term_values(X).T)[:2, 2:]).max(axis=1).min() > 0.999
