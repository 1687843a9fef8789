"""What is kept between builds saves work, and changes no answer."""

import numpy as np
import pytest

from hessdb.model.multifidelity.correction import process
from hessdb.model.multifidelity.predictor.validation import cross_validate
from hessdb.model.numerics.memory import Memory
from hessdb.schema.chemistry.compositions import compositions_of, rows_of


def test_a_fit_is_recalled_only_for_the_same_inputs_and_code(tmp_path):
    def recalled(values, answer, code=b"1"):
        return Memory(tmp_path, code).recall({"rows": {"x": values}}, lambda: {"y": np.array(answer)})["y"]

    values = np.zeros(6)
    assert recalled(values, 1) == recalled(values, 2) == 1
    assert recalled(values + 1, 3) == 3
    assert recalled(values.reshape(2, 3), 4) == 4
    assert recalled(values.astype(int), 5) == 5
    assert recalled(values, 6, code=b"2") == 6


def test_what_a_build_did_not_use_is_forgotten(tmp_path):
    Memory(tmp_path).recall({"x": 1}, lambda: {"y": np.frombuffer(b"withdrawn", np.uint8)})
    (of_a_killed_build := tmp_path / ".fit.npz.partial").mkdir()
    (of_a_killed_build / "fit.npz").write_bytes(b"withdrawn")
    memory = Memory(tmp_path)
    memory.recall({"x": 2}, lambda: {"y": np.frombuffer(b"current", np.uint8)})
    memory.forget_unused()
    kept = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"current" in kept
    assert b"withdrawn" not in kept


def test_a_lab_value_tunes_nothing_again_and_gives_the_answers_of_a_fresh_build(knowledge, tmp_path, monkeypatch):
    measured, folds = knowledge.measured, np.arange(len(knowledge.measured.energy)) % 2
    is_from_lab = np.isfinite(measured.energy) & (np.arange(len(folds)) < 6)
    after = knowledge._replace(
        measured=measured._replace(energy=measured.energy + 0.05 * is_from_lab, is_from_lab=is_from_lab)
    )
    fresh = cross_validate(after, folds).default
    before = cross_validate(knowledge._replace(memory=Memory(tmp_path)), folds).default

    monkeypatch.setattr(process, "tuned_scales", lambda *_: pytest.fail("the scales were tuned again"))
    recalled = cross_validate(after._replace(memory=Memory(tmp_path)), folds).default
    for expected, found in zip(fresh, recalled, strict=True):
        np.testing.assert_array_equal(found, expected)
    assert np.nanmax(np.abs(recalled.energy - before.energy)) > 1e-3


def test_prepared_evidence_is_the_same_and_goes_when_compounds_are_hidden(knowledge):
    prior, asked = knowledge.prior, compositions_of(["MgO", "Na7MgCl9", "NaCl", "Mg2O"])
    prepared = prior.prepared_for(rows_of(asked, np.array([0, 3])), Memory())
    np.testing.assert_allclose(prepared.evidence(asked), prior.evidence(asked), atol=1e-5)
    assert prepared.evidence(asked).has_own[0]
    assert not prepared.without(prior.library.twins_of(asked)).evidence(asked).has_own.any()
