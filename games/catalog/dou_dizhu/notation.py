"""How a view of Dou Dizhu is written: as a record, whose "kitty" is "?" for as long as it is face down."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from games.cards.events import HIDDEN
from games.cards.notation import Entry, Notation, Note, given_in, is_hidden
from games.cards.steps import TurnUp
from games.catalog.dou_dizhu.cards import PACK, cards_in
from games.catalog.dou_dizhu.start import KITTY
from kripke import InputError


class DouDizhuNotation(Notation):
    keys = ("cards", "kitty", "kitty_size", "kitty_shown", "landlord", "bid")

    def __init__(self, game: Any, player: str) -> None:
        super().__init__(game, player)
        self._kitty: object = None

    @staticmethod
    def arguments(document: Mapping[str, Any]) -> dict[str, Any]:
        given = given_in(document, "cards", "kitty_shown", "landlord", "bid")
        return given | {"kitty": given_in(document, "kitty_size").get("kitty_size", KITTY)}

    @staticmethod
    def setup(game: Any) -> dict[str, Any]:
        keys: dict[str, Any] = {} if game.deck.pack == PACK else {"cards": "".join(game.deck.pack)}
        if (size := len(game.deck.pack) - 3 * min(game.sizes[player] for player in game.players)) != KITTY:
            keys["kitty_size"] = size
        return keys

    def read_hand(self, written: object) -> Sequence[str]:
        return cards_in(written)

    def write_hand(self, cards: Sequence[str]) -> object:
        return "".join(cards)

    def read_opening(self, fields: Mapping[str, Any]) -> list[Entry]:
        kitty = fields.get("kitty")
        self._kitty = None if kitty is None or is_hidden(kitty) else cards_in(kitty) or None
        return [Entry({})]

    def read_move(self, written: object) -> Entry:
        return Entry({"move": written})

    def note(self, step: Any, entry: Entry) -> Any:
        if not isinstance(step, TurnUp):
            return entry.get("move")
        kitty, self._kitty = self._kitty, None
        return entry.get("kitty", kitty)

    def finish(self) -> None:
        if self._kitty is not None:
            raise InputError(f'the kitty is face down, so player {self.player} cannot see it; write "?" for it')

    def write_opening(self, moves: Sequence[Sequence[Note]], later: Sequence[Sequence[Note]]) -> dict[str, Any]:
        shown = (value for notes in [*moves, *later] for step, value in notes if isinstance(step, TurnUp))
        return {"kitty": "".join(next(shown, HIDDEN))}

    def write_turn(self, moves: Sequence[Sequence[Note]]) -> list[object]:
        return [notes[0].value for notes in moves]
