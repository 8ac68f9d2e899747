"""How a view of The Crew is written: as a record, which also names the "commander"."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from games.cards.decks import CREW
from games.cards.notation import Entry, Notation, Note, given_in, players_in, unusual_sizes
from games.cards.steps import CardStep
from games.catalog.crew import missions
from games.catalog.crew.missions import Mission
from games.catalog.crew.steps import Command, DrawTasks, Pick


class CrewNotation(Notation):
    keys = ("cards", "sizes", "commander", "tasks", "draft")

    @staticmethod
    def arguments(document: Mapping[str, Any]) -> dict[str, Any]:
        return {"players": players_in(document), "tasks": 0} | given_in(document, "cards", "sizes")

    @staticmethod
    def setup(game: Any) -> dict[str, Any]:
        return ({} if game.deck.cards == CREW.cards else {"cards": " ".join(game.deck.cards)}) | unusual_sizes(game)

    def read_opening(self, fields: Mapping[str, Any]) -> list[Entry]:
        self._mission = Mission.read(fields.get("tasks") or [], self.game.deck, self.game.players)
        self._draft = missions.draft_in(fields.get("draft") or [], self.game.deck)
        return [Entry(given_in(fields, "commander"))]

    def read_move(self, written: object) -> Entry:
        return Entry({"move": written})

    def covers(self, step: CardStep, entry: Entry) -> bool:
        return step.opening

    def note(self, step: Any, entry: Entry) -> Any:
        if isinstance(step, Command):
            return entry.get("commander")
        if isinstance(step, DrawTasks):
            return self._mission.before_draft(self._draft) if self._draft else self._mission
        if isinstance(step, Pick):
            self._mission.require_taken(card := self._draft.pop(0), step.player)
            return card
        return entry.get("move")

    def write_opening(self, moves: Sequence[Sequence[Note]], later: Sequence[Sequence[Note]]) -> dict[str, Any]:
        (_, commander), (_, mission), *picks = [note for notes in moves for note in notes]
        for step, card in picks:
            mission = mission.assigned(card, step.player)
        draft = {"draft": [card for _, card in picks]} if picks else {}
        return {"commander": int(commander), "tasks": missions.written(mission.tasks)} | draft

    def write_turn(self, moves: Sequence[Sequence[Note]]) -> list[object]:
        return [step.written(move) for ((step, move),) in moves]
