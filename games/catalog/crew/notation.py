"""How a view of The Crew is written: as a record, which also names the "commander"."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from games.cards.decks import CREW
from games.cards.notation import Entry, Notation, Note, given_in, players_in, unusual_sizes
from games.cards.steps import CardStep
from games.catalog.crew import missions
from games.catalog.crew.steps import Command, DrawTasks


class CrewNotation(Notation):
    keys = ("cards", "sizes", "commander", "tasks")

    @staticmethod
    def arguments(document: Mapping[str, Any]) -> dict[str, Any]:
        return {"players": players_in(document), "tasks": 0} | given_in(document, "cards", "sizes")

    @staticmethod
    def setup(game: Any) -> dict[str, Any]:
        return ({} if game.deck.cards == CREW.cards else {"cards": " ".join(game.deck.cards)}) | unusual_sizes(game)

    def read_opening(self, fields: Mapping[str, Any]) -> list[Entry]:
        return [Entry(given_in(fields, "commander", "tasks"))]

    def read_move(self, written: object) -> Entry:
        return Entry({"move": written})

    def covers(self, step: CardStep, entry: Entry) -> bool:
        return step.opening

    def note(self, step: Any, entry: Entry) -> Any:
        if isinstance(step, Command):
            return entry.get("commander")
        return entry.get("tasks", []) if isinstance(step, DrawTasks) else entry.get("move")

    def write_opening(self, moves: Sequence[Sequence[Note]], later: Sequence[Sequence[Note]]) -> dict[str, Any]:
        (_, commander), (_, mission), *picks = [note for notes in moves for note in notes]
        for step, card in picks:
            mission = mission.assigned(card, step.player)
        return {"commander": int(commander), "tasks": missions.written(mission.tasks)}

    def write_turn(self, moves: Sequence[Sequence[Note]]) -> list[object]:
        return [step.written(move) for ((step, move),) in moves]
