"""What is kept about one place's hand while the cards are dealt out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from kripke.engine.columns import Value

ANY = 250  # more cards than a hand has


@dataclass(frozen=True)
class Count:
    """How many of these cards the place holds, which must be between `least` and `most`, rounded down to a step."""

    place: str
    cards: frozenset[str]
    least: int = 0
    most: int = ANY
    steps: Sequence[int] = range(ANY)

    def of(self, hand: Sequence[str]) -> int:
        return self.rounded(sum(card in self.cards for card in hand))

    def rounded(self, number: int) -> int:
        return self.steps[bisect(self.steps, number) - 1]

    def between(self, low: int, high: int) -> Count:
        """With these limits on the rounded count."""
        return replace(self, least=low, most=[*self.steps, ANY + 1][bisect(self.steps, high)] - 1)


@dataclass(frozen=True)
class Feature(ABC):
    """Any other property of a hand, as an automaton that reads how many it has of each of these cards, in order."""

    place: str
    cards: frozenset[str]

    @property
    @abstractmethod
    def start(self) -> Hashable: ...

    @abstractmethod
    def step(self, state: Hashable, card: str, held: int) -> Hashable: ...

    @abstractmethod
    def value(self, state: Hashable) -> Value: ...

    def of(self, hand: Sequence[str], deck: Sequence[str]) -> Value:
        state = self.start
        for card in filter(self.cards.__contains__, deck):
            state = self.step(state, card, hand.count(card))
        return self.value(state)


Tally = Count | Feature
