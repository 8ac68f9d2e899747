"""A server on the loopback address that answers formulas about one situation."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from threading import Lock
from typing import TYPE_CHECKING, Any

from formulas import FormulaError
from formulas.operators import FormulaLike
from games.records.record import Record
from games.views.view import View
from kripke import InputError, Refusal, Situation, memory_limit, reading, time_limit
from kripke.runtime.limits import memory_allowed, metered
from viz.diagram import draw, worlds_in
from viz.web.answers import answer_data
from viz.web.pages import replay_page
from viz.web.scenes import Data
from viz.web.workbench import model_page

if TYPE_CHECKING:
    from werkzeug.serving import BaseWSGIServer

LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST = 100_000  # bytes


def server_for(
    situation: Situation, title: str, watch: tuple[FormulaLike, ...], port: int, seconds: float
) -> BaseWSGIServer:
    """Each request is held to the memory limit that is in force now, and to the time budget."""
    import socket

    from flask import Flask, Response, request
    from werkzeug.serving import make_server

    if watch and not isinstance(situation, Record | View):
        raise InputError("--watch needs a game record")
    page = (
        replay_page(situation, watch, live=True)
        if isinstance(situation, Record | View)
        else model_page(situation, title)
    )
    app, memory, one_at_a_time = Flask(__name__, static_folder=None), memory_allowed(), Lock()
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST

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

    @app.post("/ask")
    def ask() -> tuple[Data, int]:
        try:
            with one_at_a_time, memory_limit(memory), time_limit(seconds), metered():
                return _answer(situation, request.get_json()), 200
        except FormulaError as error:
            return {"error": error.problem, "text": error.text, "position": error.position}, 400
        except InputError as error:
            return {"error": str(error)}, 400
        except (Refusal, MemoryError, RecursionError) as refusal:
            return {"error": f"refused: {refusal}"}, 422

    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    try:
        with socket.create_server((LOOPBACK, port)) as listening:
            server = make_server(LOOPBACK, port, app, threaded=True, fd=listening.fileno())
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
    return server


def _answer(situation: Situation, question: object) -> Data:
    fields = reading.fields(question, "the request", [], ["formula", "turn", "steps"])
    replaying = isinstance(situation, Record | View)
    if isinstance(situation, Record | View):
        situation = situation.at_turn(fields.get("turn", situation.turn))
    for step in reading.items(fields.get("steps", []), "steps"):
        situation = _after(situation, reading.fields(step, "a step", [], ["at", "announce", "action"]))
    text = fields.get("formula") or ""
    if not isinstance(text, str):
        raise InputError(f"a formula is text, not {reading.shown(text)}")
    formula = situation.read(text) if text.strip() else None
    answer: Data = {"answer": None if formula is None else answer_data(situation, formula)}
    if replaying:
        return answer
    diagram = draw(situation, formula)
    svg = diagram.render("svg").decode()
    return answer | {"svg": svg[svg.index("<svg") :], "worlds": worlds_in(diagram)}


def _after(situation: Situation, step: Mapping[str, Any]) -> Situation:
    if len(step) != 1 or not isinstance(text := next(iter(step.values())), str):
        raise InputError("a step is one of at, announce and action, with text")
    if "at" in step:
        return situation.at(text)
    return situation.announce(text) if "announce" in step else situation.update(text)
