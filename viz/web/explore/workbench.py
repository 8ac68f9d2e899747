"""The page that explores a model, and the replies to what it asks.

The page holds the whole state, and sends it with each question. A *stage* is the situation that the state describes:
the source or an edited model, at a turn, after some steps.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from formulas import Formula
from games.deal import Deal
from games.records.record import Record
from games.records.turns import Turns
from games.views.view import View
from kripke import InputError, Model, Refusal, Situation, reading
from kripke.errors import commas
from kripke.formats import documents
from kripke.large.model import LargeModel
from kripke.model import structure_of
from viz.diagram import FORMATS, LAYOUTS, Diagram, draw
from viz.web.answers import answer_data
from viz.web.document import Data, Page, faces_of, page_of
from viz.web.explore import sketches
from viz.web.explore.editing import edited
from viz.web.explore.stages import actions_data, after, diagram_data, guide_data, hints_data

MAX_WORLDS = 40
_STATE = ["formula", "turn", "steps", "model", "editing", "max_worlds", "layout", "ghosts"]
_PARTS = "controls", "viewport", "picture", "guide", "arrows", "canvas", "editor", "address", "model"
Fields = Mapping[str, Any]


class Workbench:
    """Each of `ask`, `stage`, `edit` and `download` takes a request as the page wrote it."""

    def __init__(self, source: Situation | None, max_worlds: int) -> None:
        self._is_new, self._max_worlds = source is None, max_worlds
        self._source = sketches.blank() if source is None else source
        self._latest = lru_cache(1)(self._built)  # typing asks about one stage again and again

    def page(self, title: str) -> Page:
        data: Data = {"faces": faces_of(self._source), "maxWorlds": self._max_worlds}
        data["layouts"] = [layout for layout in LAYOUTS if layout != "auto"]
        data["large"] = isinstance(self._source, LargeModel)
        wishes = structure_of(self._source).drawing if isinstance(self._source, Model) and not data["large"] else {}
        data["ghosts"] = wishes.get("ghosts", True)
        data["blank"] = sketches.text_of(sketches.blank()) if self._is_new else None
        if isinstance(self._source, Turns):
            data["turns"] = {"first": self._source.turn, "last": self._source.last_turn}
        return page_of(title, data, "explore", *_PARTS)

    def ask(self, request: object) -> Data:
        """The answer to the formula, and where it holds: as a diagram, or by name for the editor."""
        fields = reading.fields(request, "the request", [], _STATE)
        situation = self._stage(fields)
        formula = _formula(situation, fields)
        reply: Data = {"answer": None if formula is None else answer_data(situation, formula)}
        if isinstance(self._source, Record | View):
            return reply
        try:
            if fields.get("editing"):
                return reply | {"where": None if formula is None else list(situation.where(formula))}
            return reply | diagram_data(self._drawn(situation, formula, fields, legend=False))
        except (InputError, Refusal) as problem:
            if formula is None:
                raise
            return reply | {"error": f"refused: {problem}"}  # the verdict stands without its picture

    def stage(self, request: object) -> Data:
        """All that does not depend on the formula."""
        fields = reading.fields(request, "the request", [], _STATE)
        situation = self._stage(fields)
        reply: Data = {"actual": situation.actual[:1], "actuals": len(situation.actual)}
        reply |= {"actions": actions_data(situation), **guide_data(situation)}
        reply["hints"] = hints_data(self._source if fields.get("model") is None else situation)
        if fields.get("editing"):
            reply["sketch"] = sketches.sketch_data(sketches.editable(situation))
        return reply

    def edit(self, request: object) -> Data:
        """The stage as a model to edit, after one edit if that is given."""
        fields = reading.fields(request, "the request", [], [*_STATE, "edit"])
        situation, note = self._stage(fields), ""
        model = sketches.editable(situation, fields.get("layout"))
        if "edit" in fields:
            model, note = edited(model, fields["edit"])
        return {"model": sketches.text_of(model), "note": note}

    def download(self, request: object) -> bytes:
        fields = reading.fields(request, "the request", ["format"], _STATE)
        situation, format = self._stage(fields), fields["format"]
        if format in FORMATS:
            return self._drawn(situation, _formula(situation, fields), fields).render(format)
        if format not in ("json", "toml"):
            raise InputError(f"cannot download as {reading.shown(format)}; there are json, toml, {commas(FORMATS)}")
        saved = situation if isinstance(situation, Model | Deal) else sketches.listed(situation)
        return documents.encoded(saved.to_dict(), f".{format}")

    def _stage(self, fields: Fields) -> Situation:
        return self._latest(json.dumps([fields.get("model"), fields.get("turn"), fields.get("steps", [])]))

    def _built(self, state: str) -> Situation:
        model, turn, steps = json.loads(state)
        situation = self._source if model is None else sketches.model_in(model)
        if turn is not None and isinstance(situation, Turns):
            situation = situation.at_turn(turn)
        for step in reading.items(steps, "steps"):
            situation = after(situation, step)
        return situation

    def _drawn(self, situation: Situation, formula: Formula | None, fields: Fields, **looks: Any) -> Diagram:
        looks |= {key: fields[key] for key in ("layout", "ghosts", "max_worlds") if fields.get(key) is not None}
        return draw(situation, formula, **{"max_worlds": self._max_worlds, **looks})


def _formula(situation: Situation, fields: Fields) -> Formula | None:
    text = fields.get("formula") or ""
    if not isinstance(text, str):
        raise InputError(f"a formula is text, not {reading.shown(text)}")
    return situation.read(text) if text.strip() else None
