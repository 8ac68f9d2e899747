"""Self-contained pages."""

from __future__ import annotations

import base64
import hashlib
import json
from dataclasses import dataclass
from html import escape
from importlib.resources import files

from formulas.operators import FormulaLike
from games.records.card_record import CardRecord
from games.records.record import Record
from games.views.view import View, stand_in
from kripke import InputError, Situation, reading
from kripke.display import Displayed
from kripke.formats.documents import FilePath, require_writable, write_bytes
from kripke.runtime.progress import report
from viz.faces import face_of
from viz.web.knowledge import answer_data, panels_data
from viz.web.scenes import Data, has_own_sight, views_of


@dataclass(frozen=True, repr=False)
class Page(Displayed):
    """Shows itself in a notebook. `html` is the whole document."""

    html: str

    def save(self, path: FilePath) -> None:
        """Write the page to an .html file."""
        require_writable(path, ".html", ".htm")
        write_bytes(path, self.html.encode())

    def __repr__(self) -> str:
        return "<Page>"


def replay(record: Record | View, *watch: FormulaLike) -> Page:
    """Step through a game up to the record's turn, with the truth of the watched formulas at each.

    The page of a player's view holds only what that player saw and knows.

    >>> import games, viz
    >>> viz.replay(games.play("zwarte-pieten", seed=1).at_turn(2), "K_1 has(2, QS)").save("game.html")
    """
    if not isinstance(record, Record | View):
        raise InputError(f"cannot replay {reading.shown(record)}; games.play and games.load give records")
    return replay_page(record, watch, live=False)


def replay_page(source: Record | View, watch: tuple[FormulaLike, ...], live: bool) -> Page:
    record, viewer = (stand_in(source), source.player) if isinstance(source, View) else (source, None)
    formulas, turns = [source.read(each) for each in watch], [source.at_turn(n) for n in range(source.turn + 1)]
    data: Data = {"players": record.agents, "viewer": viewer, "live": live, "watch": [], "faces": _faces(record)}
    data["copies"] = isinstance(record, CardRecord) and len(record.game.deck.pack) > len(set(record.game.deck.pack))
    if isinstance(record, CardRecord) and record.game.ordered_hands:
        data["deck"] = record.game.deck.cards
    data["turns"] = [
        panel | {"ownSight": has_own_sight(record), "views": views_of(record.at_turn(turn), viewer)}
        for turn, panel in enumerate(panels_data(turns))
    ]
    for formula in formulas:
        data["watch"].append([])
        for turn in turns:
            report("explaining each turn", turn.turn, len(turns))
            data["watch"][-1].append(answer_data(turn, formula))
    return _page(record.game.display_name.replace("-", " ").title(), data, "slots", "replay")


def model_page(situation: Situation, title: str) -> Page:
    return _page(title, {"actions": list(situation.actions), "faces": _faces(situation)}, "model")


def _faces(situation: Situation) -> Data:
    cards = situation.game.deck.cards if isinstance(situation, CardRecord) else getattr(situation, "cards", ())
    groups = situation.game.deck.groups if isinstance(situation, CardRecord) else {}
    faces = {card: face_of(card, groups) for card in cards}
    return faces if all(faces.values()) else {}


def _page(title: str, data: Data, *scripts: str) -> Page:
    """The policy lets the page run its own script and nothing else, and reach no other site."""
    names = ["page.css", "shared.js", *(f"{name}.js" for name in scripts)]
    style, *parts = (files("viz.web").joinpath(name).read_text("utf-8") for name in names)
    script = "\n".join(['"use strict";', *parts])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; "
    policy += f"script-src 'sha256-{digest}'"
    stored = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return Page(f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>{style}</style>
<noscript>This page needs JavaScript.</noscript>
<main></main>
<script type="application/json" id="data">{stored}</script>
<script>{script}</script>
</html>
""")
