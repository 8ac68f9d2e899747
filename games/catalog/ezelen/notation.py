"""How a view of Ezelen is written: as a record, with "?" for unseen cards, and the "winners" in the last move."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from games.cards.game import CardGame
from games.cards.notation import Entry, Notation, Note, given_in, players_in
from kripke import InputError, reading
from kripke.errors import unknown


def usual_cards(players: int) -> list[str]:
    return [rank + suit for rank in "AKQJ"[:players] for suit in "SHDC"[:players]]


class EzelenNotation(Notation):
    keys = ("cards", "winners")
    reminder = 'If somebody has won, give the "winners", as in {"pass": ["AS", "?", "?", "KH"], "winners": [2]}'

    @staticmethod
    def arguments(document: Mapping[str, Any]) -> dict[str, Any]:
        return {"players": players_in(document)} | given_in(document, "cards")

    @staticmethod
    def setup(game: Any) -> dict[str, Any]:
        return {} if list(game.deck.cards) == usual_cards(len(game.players)) else {"cards": " ".join(game.deck.cards)}

    def read_opening(self, fields: Mapping[str, Any]) -> list[Entry]:
        if fields.get("winners") and fields.get("moves"):
            raise InputError(
                'give the "winners" in the last move, as in {"pass": ["AS", "?", "?", "KH"], "winners": [2]}'
            )
        return [Entry({"winners": winners_in(self.game, fields)})]

    def read_move(self, written: object) -> Entry:
        given = written if isinstance(written, Mapping) else {"pass": written}
        fields = reading.fields(given, "a move", ["pass"], ["winners"])
        return Entry(fields | {"winners": winners_in(self.game, fields)})

    def note(self, step: Any, entry: Entry) -> Any:
        return entry.get("pass") if step.movers else step.place in entry.get("winners")

    def write_opening(self, moves: Sequence[Sequence[Note]], later: Sequence[Sequence[Note]]) -> dict[str, Any]:
        return _written(moves[0])

    def write_turn(self, moves: Sequence[Sequence[Note]]) -> list[object]:
        (((_, cards), *answers),) = moves
        return [{"pass": cards} | winners if (winners := _written(answers)) else cards]


def _written(answers: Sequence[Note]) -> dict[str, Any]:
    winners = [int(step.place) for step, won in answers if won]
    return {"winners": winners} if winners else {}


def winners_in(game: CardGame, fields: Mapping[str, Any]) -> list[str]:
    written = fields.get("winners") or []
    winners = reading.names(written if isinstance(written, list | tuple) else [written], "player", "winners")
    for stranger in set(winners).difference(game.players):
        raise unknown("player", stranger, game.players, "among the winners")
    return winners
