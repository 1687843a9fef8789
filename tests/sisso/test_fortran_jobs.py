import json

import numpy as np
import pytest

from hessdb.cli import main

TEMPLATE = """\
! A comment, with an = sign
ptype=1                !Property type 1: regression, 2:classification.
scmt=.false.
restart=0
fstore=1
desc_dim=2
nsample=45
nsf= 4
ops='(+)(-)(*)(/)(^2)'
fcomplexity=3
funit=(1:2)(3:3)
fmax_min=1d-3
nf_sis=12
method_so= 'L0'
metric= 'RMSE'
nmodel=3
isconvex=(1,1,...)
bwidth=0.001
"""
EVERY_OPERATOR = "(+)(-)(*)(/)(exp)(exp-)(^-1)(^2)(^3)(sqrt)(cbrt)(log)(|-|)(scd)(^6)(sin)(cos)"
# Changes to the template, and the RMSE that SISSO 3.5 reports for each job.
JOBS = {
    "": 0.2943457,
    f"ops='{EVERY_OPERATOR}'\nfunit=(1:4)": 0.1262897,
    "fit_intercept=.false.": 0.3188739,
    "ntask=2\nnsample=15,30": 0.28795,
    "ntask=2\nnsample=15,30\ntask_weighting=2\ndesc_dim=3\nnf_sis=4,8,6": 0.17214,
    "ops='(+)(exp)','(*)(/)'\nfcomplexity=2": 0.2739953,
    "fcomplexity=4\nops='(-)(*)(/)'": 0.2877792,
    "fmax_min=2\nfmax_max=9": 0.3345767,
}


def write_job(folder, changes=""):
    rng = np.random.default_rng(0)
    x = rng.uniform(0.3, 3, (45, 4))
    y = np.tanh(x[:, 0] * x[:, 1] / 3) + x[:, 2] ** 2 / (1 + x[:, 0]) + 0.1 * rng.normal(size=45)
    lines = [f"m{row}\t" + "  ".join(f"{value:.6f}" for value in (y[row], *x[row])) for row in range(45)]
    (folder / "train.dat").write_text("\n".join(["materials property f1 f2 f3 f4", *lines, ""]))
    (folder / "SISSO.in").write_text(TEMPLATE + changes + "\n")


def best_rmse(folder, capsys, *options):
    assert main(["sisso", str(folder), "--format", "json", *options]) == 0
    return json.loads(capsys.readouterr().out)[-3]["rmse"]


@pytest.mark.parametrize(("changes", "rmse"), JOBS.items())
def test_a_job_gives_the_fortran_answer(tmp_path, capsys, changes, rmse):
    write_job(tmp_path, changes)
    assert best_rmse(tmp_path, capsys) == pytest.approx(rmse, abs=1e-6)
    assert {path.name for path in tmp_path.iterdir()} == {"SISSO.in", "train.dat"}


def test_a_units_file_replaces_funit(tmp_path, capsys):
    write_job(tmp_path, "funit=(1:4)")
    alike = best_rmse(tmp_path, capsys)
    write_job(tmp_path)
    assert best_rmse(tmp_path, capsys) != alike
    (tmp_path / "feature_units").write_text("1 -1\n" * 4)
    assert best_rmse(tmp_path, capsys) == alike


def test_options_override_the_job(tmp_path, capsys):
    write_job(tmp_path)
    assert best_rmse(tmp_path, capsys, "--search", "refined") < JOBS[""] - 1e-3


@pytest.mark.parametrize(
    "change",
    [
        "ptype=2",
        "scmt=.true.",
        "method_so='L1L0'",
        "metric='MaxAE'",
        "fcomplexity=9",
        "subs_sis=20",
        "nsample=46",
        "nsample=20,25",
        "nsf=5",
        "funit=(1:9)",
        "desc_dim=two",
        "desc_dim=40",
        "nf_sis=0",
        "ops='(+)(tan)'",
        "ops='+-'",
        "fit_intercept=maybe",
    ],
)
def test_a_setting_that_cannot_be_honoured_is_refused_by_name(tmp_path, capsys, change):
    write_job(tmp_path, change)
    assert main(["sisso", str(tmp_path)]) == 1
    assert change.partition("=")[0] in capsys.readouterr().err.replace(str(tmp_path), "")


def test_a_ragged_line_is_named(tmp_path, capsys):
    write_job(tmp_path)
    path = tmp_path / "train.dat"
    path.write_text(path.read_text().replace("m2\t", "m 2\t"))
    assert main(["sisso", str(tmp_path)]) == 1
    assert "line 4: it has 7 entries" in capsys.readouterr().err
