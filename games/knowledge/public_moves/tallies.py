"""A *tally* is what is kept about one place's hand while the cards are dealt out: a count, or a feature."""

from __future__ import annotations

from abc import abstractmethod
from bisect import bisect
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from games.cards.atoms import Feature, value_in
from games.cards.decks import Deck
from games.cards.events import Hands

ANY = 250  # more cards than a hand has


@dataclass(frozen=True)
class Count:
    """How many of these cards the place holds, which must be between `least` and `most`, rounded down to a step."""

    place: str
    cards: frozenset[str]
    least: int = 0
    most: int = ANY
    steps: Sequence[int] = range(ANY)

    def rounded(self, number: int) -> int:
        return self.steps[bisect(self.steps, number) - 1]

    def between(self, low: int, high: int) -> Count:
        """With these limits on the rounded count."""
        return replace(self, least=low, most=[*self.steps, ANY + 1][bisect(self.steps, high)] - 1)


@dataclass(frozen=True)
class Graded(Feature):
    """A feature with more than two outcomes."""

    @abstractmethod
    def outcome(self, state: Hashable) -> int:
        """Its number, if this is the state after the last card."""

    def value(self, state: Hashable) -> bool:
        return bool(self.outcome(state))


Tally = Count | Feature


def outcome_of(feature: Feature, state: Hashable) -> int:
    return feature.outcome(state) if isinstance(feature, Graded) else int(bool(feature.value(state)))


def tally_in(hands: Hands, tally: Tally, deck: Deck) -> int:
    if isinstance(tally, Feature):
        return int(value_in(hands, tally, deck))
    return tally.rounded(sum(card in tally.cards for card in hands[tally.place]))
