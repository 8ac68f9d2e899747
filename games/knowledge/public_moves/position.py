"""What the public events say about the hands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import gcd

from games.cards.dealing import multinomial
from games.cards.events import Event, Hands
from games.cards.game import CardGame
from games.knowledge.public_moves.evidence import Evidence
from games.knowledge.public_moves.factors import Factor
from games.knowledge.public_moves.tallies import Count


@dataclass(frozen=True)
class Spread:
    """The ways in which the copies of one card may lie now: each a count per place."""

    card: str
    ways: tuple[tuple[int, ...], ...]
    gained: tuple[int, ...]  # by each place, since the deal

    def least(self, place: int) -> int:
        return self._ranges[place][0]

    def most(self, place: int) -> int:
        return self._ranges[place][1]

    @cached_property
    def weights(self) -> list[int]:
        """For each way, in how many ways the physical copies can be dealt, in lowest terms."""
        dealt = ([now - gained for now, gained in zip(way, self.gained, strict=True)] for way in self.ways)
        weights = list(map(multinomial, dealt))
        unit = gcd(*weights)
        return [weight // unit for weight in weights]

    def holding(self, place: int, least: int, most: int) -> Spread:
        return replace(self, ways=tuple(way for way in self.ways if least <= way[place] <= most))

    @cached_property
    def _ranges(self) -> list[tuple[int, int]]:
        return [(min(held), max(held)) for held in zip(*self.ways, strict=True)]


@dataclass(frozen=True)
class Position:
    places: tuple[str, ...]
    sizes: tuple[int, ...]
    spreads: Sequence[Spread]  # in the order of the deck
    bounds: Sequence[Count]  # those that the spreads do not yet imply
    factors: Sequence[Factor] = ()

    @classmethod
    def after(cls, game: CardGame, events: Iterable[Event]) -> Position:
        places, evidence = tuple(game.sizes), Evidence()
        evidence.read(events)
        spreads, gained = [], evidence.gained
        for card in game.deck.cards:
            since = tuple(gained[place][card] for place in places)
            least = [evidence.least.get((place, frozenset([card])), 0) for place in places]
            spare = _splits(game.deck.pack.count(card) - sum(least), len(places))
            spreads.append(
                Spread(card, tuple(tuple(map(sum, zip(x, least, since, strict=True))) for x in spare), since)
            )
        bounds = [Count(*counted, least=dealt + evidence.gain(*counted)) for counted, dealt in evidence.least.items()]
        bounds += [Count(*counted, most=dealt + evidence.gain(*counted)) for counted, dealt in evidence.most.items()]
        sizes = tuple(game.sizes[place] + gained[place].total() for place in places)
        return cls(places, sizes, spreads, bounds)._tightened()

    def given(self, hands: Hands, places: Iterable[str]) -> Position:
        """The position for someone who sees the hands at these places."""
        spreads = self.spreads
        for place in places:
            seat, held = self.places.index(place), Counter(hands[place])
            spreads = [each.holding(seat, held[each.card], held[each.card]) for each in spreads]
        return replace(self, spreads=spreads)._tightened()

    def room(self, place: int) -> int:
        """How many of the place's cards are not known."""
        return self.sizes[place] - sum(spread.least(place) for spread in self.spreads)

    def _tightened(self) -> Position:
        """A bound that leaves no slack settles each of its cards, and then need not be kept."""
        spreads, everything = {spread.card: spread for spread in self.spreads}, frozenset(s.card for s in self.spreads)
        sizes = [Count(place, everything, size, size) for place, size in zip(self.places, self.sizes, strict=True)]
        before = None
        while before != spreads:
            before, kept = dict(spreads), []
            for bound in [*self.bounds, *sizes]:
                seat = self.places.index(bound.place)
                ranges = {card: (spreads[card].least(seat), spreads[card].most(seat)) for card in bound.cards}
                least, most = sum(low for low, _ in ranges.values()), sum(high for _, high in ranges.values())
                if least < bound.least or most > bound.most:
                    kept.append(bound)
                    for card, (low, high) in ranges.items():
                        fewest, utmost = bound.least - most + high, bound.most - least + low
                        if fewest > low or utmost < high:
                            spreads[card] = spreads[card].holding(seat, fewest, utmost)
        return replace(self, spreads=list(spreads.values()), bounds=[bound for bound in kept if bound not in sizes])


@cache
def _splits(total: int, parts: int) -> list[tuple[int, ...]]:
    if parts == 1:
        return [(total,)]
    return [(n, *rest) for n in range(total + 1) for rest in _splits(total - n, parts - 1)]
