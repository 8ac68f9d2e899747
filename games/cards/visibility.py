"""Who sees the cards at which place. Everything that knows a player's view asks here, or asks an event's witnesses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kripke import reading
from kripke.errors import unknown

STOCK, TABLE = "stock", "table"


@dataclass(frozen=True)
class Visibility:
    """The *watchers* of a place see its cards at all times. Unless `exceptions` says otherwise, each player watches
    their own hand and nobody watches the stock. The table is public."""

    exceptions: tuple[tuple[str, frozenset[str]], ...] = ()

    @classmethod
    def read(cls, written: object, places: Sequence[str], players: Sequence[str]) -> Visibility:
        """From a table of the watchers of some places."""
        exceptions = []
        for place, listed in reading.by_name(written, "place", "watchers").items():
            watchers = frozenset(reading.names(listed, "player", f"the watchers of {place}"))
            if place not in places:
                raise unknown("place", place, places, "in watchers")
            for stranger in watchers.difference(players):
                raise unknown("player", stranger, players, f"among the watchers of {place}")
            exceptions.append((place, watchers))
        return cls(tuple(exceptions))

    def watchers(self, place: str) -> frozenset[str]:
        """The players who see the cards at a place."""
        return dict(self.exceptions).get(place, frozenset() if place == STOCK else frozenset([place]))

    def seen_by(self, players: Iterable[str | None], places: Iterable[str]) -> list[str]:
        """Those of the places that any of the players watches."""
        return [place for place in places if not self.watchers(place).isdisjoint(players)]


OWN_HANDS = Visibility()
