"""The cards, and how they may be written."""

from collections import Counter

from games.cards.decks import Deck
from games.dou_dizhu.plays import RANKS
from kripke import InputError

_JOKERS = {"black joker": "B", "red joker": "R", "x": "B", "d": "R"}  # DouZero writes X and D
DECK = Deck(tuple(RANKS), {}, {"10": "T", "jack": "J", "queen": "Q", "king": "K", "ace": "A", **_JOKERS})
PACK = DECK.sort(RANKS[:-2] * 4 + RANKS[-2:])


def cards_in(written: object) -> tuple[str, ...]:
    """From low to high. A file may give cards such as 33 as a number."""
    return DECK.sort(DECK.hand(str(written) if isinstance(written, int) else written))


def in_deck(written: object) -> tuple[str, ...]:
    """The cards, if one pack has them all."""
    cards = cards_in(written)
    for card in Counter(cards) - Counter(PACK):
        raise InputError(f"{card} comes {cards.count(card)} times, and the deck has {PACK.count(card)}")
    return cards
