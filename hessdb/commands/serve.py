"""Open the explorer: compounds, hulls, reactions and data versions in a browser, until Ctrl-C.

It only reads, listens on this computer alone, and follows each rebuild.
"""

import logging
import os
import signal
import socket
import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from threading import Thread

from hessdb.project.layout import find_root
from hessdb.schema.plumbing.errors import HessdbError

HOST = "127.0.0.1"
THREADS = 32  # readers who wait for an old version must not hold up the others


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8765, metavar="N", help="0 takes a free one (default: 8765)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: Namespace) -> None:
    import waitress
    from threadpoolctl import threadpool_limits

    from hessdb.explorer.app import create_app, warm_up

    root = find_root()
    try:
        listener = socket.create_server((HOST, args.port))
    except (OSError, OverflowError) as error:
        raise HessdbError(f"cannot listen on port {args.port} ({error}); choose another with --port") from None
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary copies are deleted then too
    print("hessdb: loading the data and the models", file=sys.stderr)
    warm_up(app := create_app(root))
    threadpool_limits(1)  # the readers' threads use the cores better
    address = f"http://{HOST}:{listener.getsockname()[1]}/"
    print(f"The explorer is at {address} (Ctrl-C stops it)", flush=True)
    if _has_desktop() and not args.no_browser:
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a wait is no fault
    waitress.create_server(
        app, sockets=[listener], threads=THREADS, connection_limit=500, max_request_body_size=1
    ).run()


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser over the terminal."""
    has_screen = sys.platform == "darwin" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    return has_screen and sys.stdout.isatty()
