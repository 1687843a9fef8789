"""The web application: who may ask, how much, and what a refusal looks like."""

from http import HTTPStatus
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, g, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, SecurityError

from hessdb.explorer import typesetting
from hessdb.explorer.edition import Editions
from hessdb.explorer.links import compound_url
from hessdb.explorer.routes import assets, pages
from hessdb.explorer.search import suggestions
from hessdb.explorer.units import DEFAULT_UNIT, Unit
from hessdb.molar import read_unit
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.versions.cache import leave_untouched

MOST_CHARACTERS = 600  # of a path and all its parameters
# plotly.js sets styles in attributes, and saves a figure by way of an image.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
# Between them, these import, compile and read all that a first reader would wait for.
WARMING = ["/", "/compound/Na7MgCl9", "/system/Mg-O?temperature=1000", "/candidates/Mg-O", "/reaction?q=Mg%2BO2=MgO"]


def create_app(root: Path) -> Flask:
    leave_untouched(root)
    editions = Editions(root)
    app = Flask(__name__)
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]  # or any site could read it, by pointing its name here
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(typesetting.FILTERS)
    app.jinja_env.globals.update(typesetting.GLOBALS, compound_url=compound_url)
    app.register_blueprint(pages)
    app.register_blueprint(assets)

    @app.before_request
    def prepare() -> None:
        if isinstance(request.routing_exception, SecurityError) or request.endpoint in ("static", "assets.plotly"):
            return
        g.unit = DEFAULT_UNIT
        g.edition, g.warnings = editions.current()
        if len(request.path) + sum(map(len, request.args.values())) > MOST_CHARACTERS:
            abort(
                HTTPStatus.REQUEST_URI_TOO_LONG, f"That is too long: the explorer reads {MOST_CHARACTERS} characters."
            )
        g.unit = Unit(read_unit(request.args.get("unit", DEFAULT_UNIT.name)))

    @app.url_defaults
    def keep_unit(endpoint: str, values: dict[str, Any]) -> None:
        if endpoint.startswith("pages.") and g.unit != DEFAULT_UNIT:
            values.setdefault("unit", g.unit.name)

    app.after_request(_with_headers)
    app.register_error_handler(SecurityError, _wrong_host)
    app.register_error_handler(HTTPException, _failed)
    app.register_error_handler(HessdbError, _refused)
    return app


def warm_up(app: Flask) -> None:
    for address in WARMING:
        app.test_client().get(address)


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-cache")
    return response


def _wrong_host(error: SecurityError) -> ResponseReturnValue:
    """With nothing of the project in it."""
    return Response("The explorer answers only as 127.0.0.1 or localhost.\n", error.code, mimetype="text/plain")


def _failed(error: HTTPException) -> ResponseReturnValue:
    if "edition" not in g:  # a missing script or style sheet
        return error
    is_fault = error.code == HTTPStatus.INTERNAL_SERVER_ERROR
    message = "This is a fault in hessdb. The terminal that runs it shows where." if is_fault else error.description
    return render_template("error.html", heading=error.name, message=message, guesses=[]), error.code or 500


def _refused(error: HessdbError) -> ResponseReturnValue:
    typed = request.args.get("q") or (request.view_args or {}).get("text", "")
    with g.edition.reading() as version:
        guesses = suggestions(version, typed)
    page = render_template(
        "error.html", heading="That cannot be answered", message=str(error), guesses=guesses, typed=typed
    )
    return page, HTTPStatus.BAD_REQUEST
