"""The cards of Hanabi, and what lies in the middle of the table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from games.cards.decks import Deck
from games.cards.events import Event, Fact, Played

COLOURS = ("red", "yellow", "green", "blue", "purple")
COPIES = {"1": 3, "2": 2, "3": 2, "4": 2, "5": 1}  # by rank
CLUES, STRIKES = 8, 3
PLAYS, DISCARDS = "plays", "discards"

_SUITS = {colour: [colour[0].upper() + rank for rank in COPIES] for colour in COLOURS}
_RANKS = {rank: [colour[0].upper() + rank for colour in COLOURS] for rank in COPIES}
DECK = (
    Deck.plain([card for cards in _SUITS.values() for card in cards], _SUITS | _RANKS)
    .aliased({f"{colour} {card[1]}": card for colour, cards in _SUITS.items() for card in cards})
    .aliased({colour[0]: colour for colour in COLOURS})
    .copied(COPIES)
)


@dataclass(frozen=True)
class Board:
    """The `fireworks` are the cards that were played with success, and the `discards` all others that left a hand."""

    fireworks: tuple[str, ...] = ()
    discards: tuple[str, ...] = ()
    clues: int = CLUES
    strikes: int = 0

    def is_playable(self, card: str) -> bool:
        """Whether the card is the next of its colour."""
        return int(card[1]) == 1 + sum(played[0] == card[0] for played in self.fireworks)

    def after_play(self, card: str) -> Board:
        """A wrong card is a strike, and a 5 returns a clue."""
        if not self.is_playable(card):
            return replace(self, discards=(*self.discards, card), strikes=self.strikes + 1)
        return replace(self, fireworks=(*self.fireworks, card), clues=min(self.clues + (card[1] == "5"), CLUES))

    def after_discard(self, card: str) -> Board:
        """It returns a clue."""
        return replace(self, discards=(*self.discards, card), clues=self.clues + 1)

    def after_clue(self) -> Board:
        """It costs one."""
        return replace(self, clues=self.clues - 1)

    def after(self, events: Iterable[Event]) -> Board:
        """The board after these events, as anyone saw them."""
        board = self
        for event in events:
            if isinstance(event, Played):
                board = (board.after_play if event.verb == PLAYS else board.after_discard)(event.cards[0])
            elif isinstance(event, Fact) and event.slot == 1:  # a clue has one fact for each slot
                board = board.after_clue()
        return board
