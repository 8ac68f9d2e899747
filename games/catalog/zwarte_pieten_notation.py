"""How a view of Zwarte Pieten or Old Maid is written: "?" for a card that is drawn unseen, and all the "discards"."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from games.cards.decks import hands_in
from games.cards.events import HIDDEN
from games.cards.notation import Entry, Notation, Note, given_in, players_in, unusual_sizes
from games.cards.steps import CardStep, Draw, Reveal
from kripke import InputError, reading


class ZwartePietenNotation(Notation):
    keys = ("cards", "sizes", "first", "discards")
    reminder = 'Every pair that is laid down goes in "discards", as in {"card": "?", "discards": "7S 7C"}'

    @staticmethod
    def arguments(document: Mapping[str, Any]) -> dict[str, Any]:
        return {"players": players_in(document)} | given_in(document, "cards", "sizes", "first")

    @staticmethod
    def setup(game: Any) -> dict[str, Any]:
        cards = {} if list(game.deck.cards) == game.usual_cards() else {"cards": " ".join(game.deck.cards)}
        return cards | unusual_sizes(game) | ({} if game.first == "1" else {"first": int(game.first)})

    def read_opening(self, fields: Mapping[str, Any]) -> list[Entry]:
        players = self.game.players
        if fields.get("discards") is None or len(listed := hands_in(fields["discards"])) != len(players):
            raise InputError(f'"discards" needs the pairs of each of the {len(players)} players, with "" for none')
        pairs = {}
        for player, written in zip(players, listed, strict=True):
            cards = self.game.deck.hand(written)
            pairs[f"discards of {player}"] = [cards[start : start + 2] for start in range(0, len(cards), 2)]
        return [Entry(pairs, pairs)]

    def read_move(self, written: object) -> Entry:
        given = written if isinstance(written, Mapping) else {"card": written}
        return Entry(reading.fields(given, "a move", [], ["card", "discards"]))

    def covers(self, step: CardStep, entry: Entry) -> bool:
        return step.opening

    def note(self, step: Any, entry: Entry) -> Any:
        if isinstance(step, Draw):
            return entry.get("card", HIDDEN)
        if not isinstance(step, Reveal):
            return entry.next(f"discards of {step.player}") if step.opening else entry.get("discards")
        return entry.has_next(f"discards of {step.place}") or bool(entry.get("discards"))

    def write_opening(self, moves: Sequence[Sequence[Note]], later: Sequence[Sequence[Note]]) -> dict[str, Any]:
        pairs = [notes[0] for notes in moves[1:]]
        by_player = [[" ".join(pair) for step, pair in pairs if step.player == who] for who in self.game.players]
        return {"discards": [" ".join(own) for own in by_player]}

    def write_turn(self, moves: Sequence[Sequence[Note]]) -> list[object]:
        (((_, card), *answers),) = moves
        return [{"card": card, "discards": " ".join(answers[1].value)} if answers[1:] else card]
