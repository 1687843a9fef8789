"""The manual's figures and links."""

import json
import re
import subprocess
from functools import reduce
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def metric(path):
    """As git holds it, since a build on another processor moves the last digits."""
    file, *keys = path.split("/")
    text = subprocess.check_output(["git", "show", f":metrics/{file}.json"], cwd=ROOT)
    return reduce(dict.__getitem__, keys, json.loads(text))


def test_the_readmes_results_are_those_of_the_metrics():
    model, gibbs = "multifidelity/multifidelity/experiment", "gibbs_janaf_with_volume/cv_system/mae"
    screen = metric(f"{model}/rediscovery")
    expected = [
        f"{sum(source['rows'] for source in metric('data/sources').values()):,}",
        f"{metric('data/compounds'):,}",
        f"{metric('data/measured'):,}",
        *(f"{metric(f'{model}/{split}/mae'):.3f}" for split in ("cv", "cv_no_dft")),
        f"{metric('data/experiment_vs/mp/mae'):.3f}",
        f"{metric('data/experiment_vs/mp/n'):,}",
        f"{screen['average_precision_binaries']:.2f}",
        f"{screen['hits_binaries'] / screen['ranked_binaries']:.3f}",
        *(f"{metric(f'thermal/{name}/{gibbs}'):.3f}" for name in ("thermal", "bartel")),
        f"{metric('paper/sisso_best/paper/cv/n')}",
        *(f"{metric(f'paper/{name}/paper/cv/rmse'):.3f}" for name in ("sisso_best", "paper_2d")),
    ]
    results = re.search(r"(?s)## Results\n(.*?)\n## ", (ROOT / "README.md").read_text("utf-8"))[1]
    without_names = re.sub(r"\]\(.*?\)|et al\. \d+", "", results)
    assert re.findall(r"\d+(?:[.,]\d+)*", without_names) == expected


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], file
