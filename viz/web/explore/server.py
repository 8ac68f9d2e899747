"""A server on the loopback address that answers formulas about one situation."""

from __future__ import annotations

import logging
import select
import socket
from collections.abc import Callable
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING

from formulas import FormulaError
from formulas.operators import FormulaLike
from games.records.record import Record
from games.views.view import View
from kripke import InputError, Refusal, Situation, memory_limit, time_limit
from kripke.large.model import LargeModel
from kripke.runtime.cancelling import Cancelled, cancelled_when, holding
from kripke.runtime.limits import memory_allowed, metered
from viz.web.document import Data
from viz.web.explore.workbench import MAX_WORLDS, Workbench
from viz.web.replay.page import replay_page

if TYPE_CHECKING:
    from werkzeug.serving import BaseWSGIServer

LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST = 100_000  # bytes
_FOR_EACH_VARIABLE = 2_000


def server_for(
    situation: Situation | None,
    title: str,
    watch: tuple[FormulaLike, ...],
    port: int,
    seconds: float,
    max_worlds: int = MAX_WORLDS,
) -> BaseWSGIServer:
    """Each request is held to the memory limit that is in force now, and to the time budget.

    Without a situation, the page starts a new model.
    """
    from flask import Flask, Response, request
    from werkzeug.serving import make_server

    if watch and not isinstance(situation, Record | View):
        raise InputError("--watch needs a game record")
    bench = Workbench(situation, max_worlds)
    page = replay_page(situation, watch, live=True) if isinstance(situation, Record | View) else bench.page(title)
    app, memory, one_at_a_time = Flask(__name__, static_folder=None), memory_allowed(), Lock()
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    if isinstance(situation, LargeModel):  # each world that was made actual comes along, by all its values
        app.config["MAX_CONTENT_LENGTH"] += _FOR_EACH_VARIABLE * len(situation.atoms)

    @app.before_request
    def only_our_own_page() -> tuple[str, int] | None:
        """Another site can make a browser send requests here, under its own host name or from its own origin."""
        host, ours = request.headers.get("Host"), [f"{name}:{server.port}" for name in (LOOPBACK, "localhost")]
        foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        if host not in ours or request.headers.get("Origin", f"http://{host}") != f"http://{host}" or foreign:
            return "refused: this server answers only its own page", 403
        return None

    @app.get("/")
    def show() -> Response:
        return Response(page.html, headers={"X-Frame-Options": "DENY", "Cache-Control": "no-store"})

    def serve(work: Callable[[object], Data | bytes]) -> Response | tuple[Data, int]:
        """The page hangs up on a question that it no longer wants, and so does a tab that closes."""
        question, hung_up = request.get_json(), partial(_has_hung_up, request.environ["werkzeug.socket"])
        try:
            with cancelled_when(hung_up), time_limit(seconds), holding(one_at_a_time), memory_limit(memory), metered():
                reply = work(question)
        except FormulaError as error:
            return {"error": error.problem, "text": error.text, "position": error.position}, 400
        except InputError as error:
            return {"error": str(error)}, 400
        except (Refusal, MemoryError, RecursionError) as refusal:
            return {"error": f"refused: {refusal}"}, 422
        except Cancelled:
            return {"error": "cancelled, because the connection was closed"}, 400
        if isinstance(reply, bytes):
            return Response(reply, mimetype="application/octet-stream")
        return reply, 422 if "error" in reply else 200

    for work in (bench.ask, bench.stage, bench.edit, bench.download):
        app.add_url_rule(f"/{work.__name__}", work.__name__, partial(serve, work), methods=["POST"])

    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    try:
        with socket.create_server((LOOPBACK, port)) as listening:
            server = make_server(LOOPBACK, port, app, threaded=True, fd=listening.fileno())
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
    return server


def _has_hung_up(connection: socket.socket) -> bool:
    try:
        readable, _, _ = select.select([connection], [], [], 0)
        return bool(readable) and not connection.recv(1, socket.MSG_PEEK)
    except OSError:
        return True
