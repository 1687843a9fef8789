"""Draw the figures and fill in the page."""

from collections.abc import Callable
from pathlib import Path

import duckdb
from jinja2 import Environment, PackageLoader, StrictUndefined

from hessdb.report import analyses, classes, findings, hulls, parity, periodic
from hessdb.report.formulas import Glossary
from hessdb.report.gallery import script_data, svg_file
from hessdb.report.panel import Panel
from hessdb.report.reader import Reader
from hessdb.report.references import references, works_in
from hessdb.report.typesetting import math, number, title_of, unit_text

# Each gives no panels where the database lacks what it shows, and is saved under its name.
FIGURES: list[Callable[[Reader], list[Panel]]] = [
    parity.against_dft,
    parity.headline,
    parity.experiment_against_mp,
    analyses.distributions,
    parity.learners,
    analyses.importances,
    analyses.key_features,
    parity.formulas,
    analyses.descriptors,
    parity.trained_on_mp,
    analyses.forward,
    classes.descriptor_map,
    parity.cgcnn,
    parity.binaries,
    parity.multifidelity,
    periodic.errors,
    hulls.binary_hulls,
    hulls.ternary_hull,
    periodic.coverage,
]


def write_report(database: Path, folder: Path) -> None:
    # One thread, since float sums differ between runs on several.
    with duckdb.connect(database, read_only=True, config={"threads": 1}) as connection:
        data = Reader(connection)
        figures = {draw.__name__: panels for draw in FIGURES if (panels := draw(data))}
        page = _page(data, figures)
    (folder / "figures").mkdir(parents=True, exist_ok=True)
    (folder / "index.html").write_text(page, encoding="utf-8")
    for name, panels in figures.items():
        (folder / "figures" / f"{name}.svg").write_text(svg_file(panels), encoding="utf-8")


def _page(data: Reader, figures: dict[str, list[Panel]]) -> str:
    # Each template runs once, so optimising it would cost more than it saves.
    templates = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, optimized=False
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}
    templates.filters |= {"math": math, "number": number, "title_of": title_of, "unit": unit_text, "works": works_in}
    templates.globals |= {
        "data": data,
        "figures": figures,
        "script_data": script_data,
        "findings": findings,
        "class_table": classes.class_table,
        "settings": parity.SETTINGS,
        "glossary": Glossary(data),
        "references": references(data),
    }
    return templates.get_template("index.html").render()
