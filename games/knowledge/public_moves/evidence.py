"""What the public events say about the hands as they were dealt. Cards move, but these bounds only ever add up."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from games.cards.events import Event, Fact
from games.cards.visibility import TABLE
from games.knowledge.public_moves.tallies import Count


class Evidence:
    """Reads the events in order. `gained` says how many of each card each place has gained since the deal."""

    def __init__(self) -> None:
        self.gained: Mapping[str, Counter[str]] = defaultdict(Counter)
        self.least: dict[tuple[str, frozenset[str]], int] = {}  # that a place was dealt of some cards
        self.most: dict[tuple[str, frozenset[str]], int] = {}

    def read(self, events: Iterable[Event]) -> list[Count]:
        """The bounds that these events add."""
        news: list[Count] = []
        for event in events:
            if isinstance(event, Fact):
                assert event.cards is not None
                if event.true:
                    news += self._at_least(event.place, event.cards, event.at_least)
                elif event.at_least == 1:  # to hold none of them ties no cards together
                    for card in sorted(event.cards):
                        news += self._at_most(event.place, frozenset([card]), 0)
                else:
                    news += self._at_most(event.place, event.cards, event.at_least - 1)
            for card, source, _ in event.moved():
                self.gained[source][card] -= 1
                news += self._at_least(source, frozenset([card]), 0)
            for card, _, target in event.moved():  # only now, since cards may go back to where they came from
                self.gained[target][card] += 1
        return news

    def gain(self, place: str, cards: Iterable[str]) -> int:
        return sum(self.gained[place].get(card, 0) for card in cards)

    def _at_least(self, place: str, cards: frozenset[str], now: int) -> list[Count]:
        dealt = now - self.gain(place, cards)
        if place == TABLE or dealt <= self.least.get((place, cards), 0):
            return []
        self.least[place, cards] = dealt
        return [Count(place, cards, least=dealt)]

    def _at_most(self, place: str, cards: frozenset[str], now: int) -> list[Count]:
        dealt = now - self.gain(place, cards)
        if place == TABLE or dealt >= self.most.get((place, cards), dealt + 1):
            return []
        self.most[place, cards] = dealt
        return [Count(place, cards, most=dealt)]
