"""How a view of Kwartet is written: each question has its answer, and says if a set is laid down after it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from games.cards.notation import Entry, Notation, Note, given_in, players_in, unusual_sizes
from games.cards.steps import Say
from games.rules.contract import IllegalMove
from kripke import InputError, reading
from kripke.errors import unknown

USUAL_SETS = 13


class KwartetNotation(Notation):
    keys = ("sets", "sizes", "laid")
    reminder = 'A move that completes a set needs "lays": true, and a set that was dealt whole goes in "laid"'

    @staticmethod
    def arguments(document: Mapping[str, Any]) -> dict[str, Any]:
        return {"players": players_in(document)} | given_in(document, "sets", "sizes")

    @staticmethod
    def setup(game: Any) -> dict[str, Any]:
        names = "".join(game.deck.groups)
        sets = len(names) if ascii_lowercase.startswith(names) else " ".join(names)
        return ({} if sets == USUAL_SETS else {"sets": sets}) | unusual_sizes(game)

    def read_opening(self, fields: Mapping[str, Any]) -> list[Entry]:
        laid = {}
        for player, sets in reading.by_name(fields.get("laid", {}), "player", "laid").items():
            if player not in self.game.players:
                raise unknown("player", player, self.game.players, "in laid")
            for name in {card[0] for card in self.game.deck.named(sets if isinstance(sets, list) else str(sets))}:
                if name in laid:
                    raise InputError(f"the set {name} is laid down twice")
                laid[name] = player
        return [Entry({"laid": laid})]

    def read_move(self, written: object) -> Entry:
        return Entry(reading.fields(written, "a move", ["ask", "for"], ["by", "got", "lays"]))

    def note(self, step: Any, entry: Entry) -> Any:
        if isinstance(step, Say):
            return self._question(step, entry)
        if step.at_least == 1:
            return entry.get("got")
        if (laid := entry.get("laid")) is not None:
            return laid.get(step.holds) == step.place
        return entry.get("lays", False)

    def _question(self, step: Say, entry: Entry) -> tuple[str, str]:
        other, card = reading.name(entry.get("ask"), "a player"), self.game.deck.card(entry.get("for"))
        if other not in self.game.players:
            raise unknown("player", other, self.game.players)
        if reading.name(entry.get("by", step.player), "a player") != step.player:
            raise IllegalMove(f"it is the turn of {step.player}")
        if other == step.player:
            raise IllegalMove(f"it is the turn of {other}, who must ask another player")
        if (other, card) not in step.choices:
            in_play = any((player, card) in step.choices for player in self.game.players)
            raise IllegalMove(f"{other} has no cards left" if in_play else f"the set {card[0]} is on the table")
        return other, card

    def write_opening(self, moves: Sequence[Sequence[Note]], later: Sequence[Sequence[Note]]) -> dict[str, Any]:
        laid: dict[str, list[str]] = {}
        for step, whole in moves[0]:
            if whole:
                laid.setdefault(step.place, []).append(step.holds)
        return {"laid": {player: " ".join(sets) for player, sets in laid.items()}} if laid else {}

    def write_turn(self, moves: Sequence[Sequence[Note]]) -> list[object]:
        (((step, (other, card)), (_, got), *whole),) = moves
        entry = {"by": int(step.player), "ask": int(other), "for": card, "got": got}
        return [entry | ({"lays": True} if whole and whole[0].value else {})]
