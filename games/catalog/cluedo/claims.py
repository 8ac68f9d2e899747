"""Suggestions and accusations."""

from __future__ import annotations

import re
from typing import NamedTuple

from games.cards.game import CardGame
from games.catalog.cluedo.cards import GROUPS
from games.rules.contract import IllegalMove
from kripke import reading
from kripke.errors import commas, unknown

SUGGEST, ACCUSE = "suggest", "accuse"


class Claim(NamedTuple):
    """A move of Cluedo: the player `by` does the `verb`, "suggest" or "accuse", with a suspect, a weapon and a room."""

    by: str
    verb: str
    cards: tuple[str, ...]

    @classmethod
    def read(cls, game: CardGame, by: object, verb: str, written: object) -> Claim:
        """The cards may be in any order, or as one says them: "Mrs White with the rope in the hall"."""
        if (player := reading.name(by, "a player")) not in game.players:
            raise unknown("player", player, game.players)
        if isinstance(written, str):
            written = re.sub(r"(?i)\b(with|in|the)\b", " ", written)
        cards = game.deck.sort(game.deck.hand(written))
        if [group for card in cards for group in GROUPS if card in GROUPS[group]] != list(GROUPS):
            raise IllegalMove(f"name one suspect, one weapon and one room, not {commas(cards) or 'nothing'}")
        return cls(player, verb, cards)

    def __str__(self) -> str:
        return f"{self.by} {self.verb}s {' '.join(self.cards)}"
