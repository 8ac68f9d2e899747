"""A self-contained page: its data, style and script in one HTML document."""

from __future__ import annotations

import base64
import hashlib
import json
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Any

from games.records.card_record import CardRecord
from kripke import Situation
from kripke.display import Displayed
from kripke.formats.documents import FilePath, require_writable, write_bytes
from viz.faces import face_of

Data = dict[str, Any]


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


def faces_of(situation: Situation) -> Data:
    cards = situation.game.deck.cards if isinstance(situation, CardRecord) else getattr(situation, "cards", ())
    groups = situation.game.deck.groups if isinstance(situation, CardRecord) else {}
    faces = {card: face_of(card, groups) for card in cards}
    return faces if all(faces.values()) else {}


def page_of(title: str, data: Data, folder: str, *parts: str) -> Page:
    """Each part names a script in the folder, a style sheet, or both. All the scripts share one scope.

    The policy lets the page run its own script and nothing else, and reach no other site.
    """
    names = ["page", "reasons", "asking", *(f"{folder}/{part}" for part in parts)]
    style, script = _joined(".css", names), '"use strict";\n' + _joined(".js", names)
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


def _joined(suffix: str, names: list[str]) -> str:
    paths = [files("viz.web") / f"{name}{suffix}" for name in names]
    return "\n".join(path.read_text("utf-8") for path in paths if path.is_file())
