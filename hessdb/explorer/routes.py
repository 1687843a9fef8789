"""The explorer's addresses. A slow part of a page has one of its own, which the page fetches."""

from collections.abc import Callable, Hashable
from http import HTTPStatus
from importlib.util import find_spec
from io import BytesIO, StringIO
from pathlib import Path

import pandas as pd
from flask import Blueprint, abort, g, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from hessdb.explorer.edition import Context
from hessdb.explorer.pages import compound, elements, history, reaction, system, versions
from hessdb.explorer.search import destination
from hessdb.molar import in_unit
from hessdb.output import cells_of, write_csv
from hessdb.schema.chemistry.periodic import ATOMIC_NUMBER, parse_system
from hessdb.schema.plumbing.errors import HessdbError

pages, assets = Blueprint("pages", __name__), Blueprint("assets", __name__)

DAY_S = 24 * 3600


@pages.get("/", endpoint="home")
def _home() -> ResponseReturnValue:
    return _show("home.html", elements.overview)


@pages.get("/search", endpoint="search")
def _search() -> ResponseReturnValue:
    if not (text := _given("q") or "-".join(request.args.getlist("element"))):
        return redirect(url_for(".home"))
    with g.edition.reading() as version:
        return redirect(destination(version, text))


@pages.get("/compound/<path:text>", endpoint="compound")
def _compound(text: str) -> ResponseReturnValue:
    with g.edition.reading() as version:
        key = version.vocabulary.read(text).formula
    if key in ATOMIC_NUMBER:
        return _show("element.html", elements.element, key)
    return _show("compound.html", compound.compound, text, _given("temperature"), g.unit)


@pages.get("/history/<path:text>", endpoint="history")
def _history(text: str) -> ResponseReturnValue:
    listed = versions.listed(g.edition.root)
    return _show(
        "history.html", history.history, g.edition.root, text, listed, bool(_given("all")), bool(_given("predict"))
    )


@pages.get("/system/<path:text>", endpoint="system")
def _system(text: str) -> ResponseReturnValue:
    choices = system.Choices(*map(_given, system.Choices._fields))
    if len(symbols := parse_system(text)) == 1 and not any(choices):
        return redirect(url_for(".compound", text=symbols[0]))
    return _show("system.html", system.hull, tuple(symbols), choices, g.unit)


@pages.get("/candidates/<text>", endpoint="candidates")
def _candidates(text: str) -> ResponseReturnValue:
    return _show("candidates.html", system.candidates, tuple(parse_system(text)))


@pages.get("/reaction", endpoint="reaction")
def _reaction() -> ResponseReturnValue:
    return _show("reaction.html", reaction.reactions, *map(_given, ("q", "temperature", "pressure")), g.unit)


@pages.get("/versions", endpoint="versions")
def _versions() -> ResponseReturnValue:
    listed = versions.listed(g.edition.root)
    return _show("versions.html", versions.choice, listed, *_pair(listed))


@pages.get("/changes", endpoint="changes")
def _changes() -> ResponseReturnValue:
    root, listed = g.edition.root, versions.listed(g.edition.root)
    old, new = _pair(listed)
    if table := _given("download"):
        return _csv(versions.whole_table(root, old, new, table), f"{table}-{old}-{new}")
    return _show("changes.html", versions.changes, root, old, new, g.unit)


@pages.get("/cite", endpoint="cite")
def _cite() -> ResponseReturnValue:
    return _show("cite.html", versions.sources)


@pages.get("/hessdb.bib", endpoint="bibliography")
def _bibliography() -> ResponseReturnValue:
    return _file(f"{g.edition.citation.bibliography}\n".encode(), f"hessdb-{g.edition.snapshot_id}.bib", "text/plain")


@assets.get("/plotly.min.js", endpoint="plotly")
def _plotly() -> ResponseReturnValue:
    """The copy in the Python package, which is itself slow to import."""
    package = find_spec("plotly")
    assert package and package.origin
    return send_file(Path(package.origin).with_name("package_data") / "plotly.min.js", max_age=DAY_S)


def _given(name: str) -> str:
    return request.args.get(name, "").strip()


def _pair(listed: tuple[versions.Listed, ...]) -> tuple[str, str]:
    return versions.pair_of(listed, g.edition.snapshot_id, _given("old"), _given("new"))


def _show(template: str, page: Callable[..., Context], *arguments: Hashable) -> ResponseReturnValue:
    """The page, or with `download` one of its tables. One that has a form shows its own `refusal` beside that."""
    context = g.edition.answer(page, *arguments)
    if not (table := _given("download")):
        return render_template(template, **context), HTTPStatus.BAD_REQUEST if context.get("refusal") else HTTPStatus.OK
    if context.get("refusal"):
        raise HessdbError(context["refusal"])
    if table not in context.get("tables", ()):
        abort(HTTPStatus.NOT_FOUND, "This page has no such table.")
    subject = (request.view_args or {}).get("text", "hessdb")
    return _csv(context["tables"][table], f"{subject}-{table}-{g.edition.snapshot_id}")


def _csv(rows: pd.DataFrame, name: str) -> ResponseReturnValue:
    rows = in_unit(rows, g.unit.name, rows["n_atoms"]) if "n_atoms" in rows else rows
    write_csv(list(rows), cells_of(rows), text := StringIO())
    return _file(text.getvalue().encode("utf-8-sig"), f"{name}.csv", "text/csv")  # Excel needs the mark for Å and Δ


def _file(content: bytes, name: str, kind: str) -> ResponseReturnValue:
    return send_file(BytesIO(content), kind, as_attachment=True, download_name=secure_filename(name))
