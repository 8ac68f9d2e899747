"""Dealing out the cards of a position one by one, merging the partial deals that have the same tallies.

Besides its tallies, a row has its *reach*: for each set of places, the most cards that it can give them. It can be
completed just when every set can still get as many as it holds. That is Hall's condition, and it is exact because the
sets of cards that are counted at one place are nested or disjoint. Where two such sets cross, as a rank and a suit do,
and for weights, features and factors, rows with different hand sizes so far stay apart instead.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import combinations
from math import prod
from typing import NamedTuple

import numpy as np

from games.cards.atoms import Feature
from games.cards.events import Hands
from games.knowledge.public_moves.factors import Factor
from games.knowledge.public_moves.position import Position, Spread
from games.knowledge.public_moves.tallies import ANY, Count, Tally, outcome_of
from kripke import Refusal
from kripke.explicit.arrays import Array, exact_type
from kripke.explicit.tuples import packed
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import require_memory, rough
from kripke.runtime.progress import report


class NoDeal(Refusal):
    """The position has none. That can be so only for a history that breaks a convention or an announcement."""


class _Arcs(NamedTuple):
    """From the rows before a card to those after it, sorted by the latter."""

    spread: Spread
    source: Array
    way: Array
    starts: Array  # of each row's arcs, and the end of the last
    weights: Array | None  # if any is not 1


class Dealing:
    """`columns` has each tally's value by row, and `amounts` each row's weight and number of deals."""

    def __init__(
        self, position: Position, tallies: Sequence[Tally], *, weighted: bool = False, traced: bool = False
    ) -> None:
        self.position, self._kept = position, len(tallies)
        self._tallies: list[Tally] = [*tallies, *position.bounds]
        self._bounds, self._factors = range(self._kept, len(self._tallies)), dict[Factor, range]()
        for factor in position.factors:
            self._factors[factor] = range(len(self._tallies), len(self._tallies) + len(factor.tallies))
            self._tallies += factor.tallies
        self._states = {n: {tally.start: 0} for n, tally in enumerate(self._tallies) if isinstance(tally, Feature)}
        self._apart = weighted or traced or not hall_is_exact(position, tallies)
        self._arcs = list[_Arcs]() if traced else None
        self.columns = [np.zeros(1, np.uint8) for _ in self._tallies]
        total = prod(sum(spread.weights) for spread in position.spreads)
        total *= prod(max(factor.weights) for factor in position.factors)
        self.amounts = np.ones((1, 2), exact_type(total)) if weighted else None
        self._sets = subsets(len(position.places))
        self._reach = np.zeros((1, len(self._sets[0])), np.int8)

        spreads = self._ordered()
        reaches = [(np.array(spread.ways) @ self._sets).astype(np.int8) for spread in spreads]
        lacking = (np.array(position.sizes) @ self._sets - sum(reach.max(axis=0) for reach in reaches)).astype(np.int8)
        self._to_come = [sum(self._most(tally, spread) for spread in spreads) for tally in self._tallies]
        for done, (spread, reach) in enumerate(zip(spreads, reaches, strict=True)):
            lacking = lacking + reach.max(axis=0)
            self._deal(spread, reach, lacking, [each for each in self._factors if each.last_in(spreads) is spread])
            if len(self) > 100_000:
                report("dealing out the cards", done, len(spreads))
        del self.columns[self._kept :]

    def __len__(self) -> int:
        return len(self._reach)

    def values(self, number: int, column: Array) -> Array:
        """A tally's column, with the outcomes in place of the states of a feature."""
        if not isinstance(feature := self._tallies[number], Feature):
            return column
        outcomes = [outcome_of(feature, state) for state in self._states[number]]
        values: Array = np.array(outcomes, np.min_scalar_type(max(outcomes, default=0)))[column]
        return values

    def hands(self, row: int, like: Hands | None = None, random: np.random.Generator | None = None) -> Hands:
        """One real deal of a row: a random one, or one that moves few cards. Needs `traced`."""
        hands: dict[str, tuple[str, ...]] = dict.fromkeys(self.position.places, ())
        for spread, source, way, starts, _ in reversed(self._arcs or []):
            arcs = range(starts[row], starts[row + 1])
            wanted = like and tuple(like[place].count(spread.card) for place in hands)
            arc = next((arc for arc in arcs if spread.ways[way[arc]] == wanted), arcs[0])
            arc = arc if random is None or len(arcs) == 1 else arcs[int(random.random() * len(arcs))]
            for place, held in zip(self.position.places, spread.ways[way[arc]], strict=True):
                hands[place] += (spread.card,) * held
            row = source[arc]
        return hands

    def cheapest(self, prices: Mapping[str, Array]) -> tuple[float, Hands]:
        """The lowest total of the prices for each card's ways, and a deal that has it. Needs `traced`."""
        assert self._arcs is not None
        costs, cheapest = [], np.zeros(1)
        for spread, source, way, starts, _ in self._arcs:
            costs.append(cheapest[source] + prices[spread.card][way])
            cheapest = np.minimum.reduceat(costs[-1], starts[:-1])
        row, hands = int(cheapest.argmin()), dict[str, tuple[str, ...]].fromkeys(self.position.places, ())
        for (spread, source, way, starts, _), cost in zip(reversed(self._arcs), reversed(costs), strict=True):
            arc = starts[row] + cost[starts[row] : starts[row + 1]].argmin()
            for place, held in zip(self.position.places, spread.ways[way[arc]], strict=True):
                hands[place] += (spread.card,) * held
            row = source[arc]
        return float(cheapest.min()), hands

    def chances(self) -> dict[tuple[str, str], Fraction]:
        """For each card and place, the probability that it holds one. Needs `weighted` and `traced`."""
        assert self._arcs is not None and self.amounts is not None
        forward = [np.ones(1, self.amounts.dtype)]
        weights = [np.ones(len(arcs.way), np.int64) if arcs.weights is None else arcs.weights for arcs in self._arcs]
        for arcs, weight in zip(self._arcs, weights, strict=True):
            forward.append(np.add.reduceat(forward[-1][arcs.source] * weight, arcs.starts[:-1]))
        whole, backward, found = int(forward.pop().sum()), np.ones(len(self), self.amounts.dtype), {}
        for arcs, weight, before in zip(reversed(self._arcs), reversed(weights), reversed(forward), strict=True):
            onward = backward.repeat(np.diff(arcs.starts)) * weight
            backward, by_way = np.zeros(len(before), onward.dtype), np.zeros(len(arcs.spread.ways), onward.dtype)
            np.add.at(backward, arcs.source, onward)
            np.add.at(by_way, arcs.way, onward * before[arcs.source])
            for seat, place in enumerate(self.position.places):
                if part := sum(int(w) for w, way in zip(by_way, arcs.spread.ways, strict=True) if way[seat]):
                    found[arcs.spread.card, place] = Fraction(part, whole)
        return found

    def _ordered(self) -> Sequence[Spread]:
        """Rows multiply with the tallies, so the cards of small tallies come last. A feature needs the deck's order."""
        kept = [tally.cards for tally in self._tallies[: self._kept]]

        def lateness(spread: Spread) -> tuple[bool, int]:
            sizes = [len(cards) for cards in kept if spread.card in cards]
            return len(spread.ways) > 1, -min(sizes, default=ANY)

        return self.position.spreads if self._states else sorted(self.position.spreads, key=lateness)

    def _most(self, tally: Tally, spread: Spread) -> int:
        return spread.most(self.position.places.index(tally.place)) if spread.card in tally.cards else 0

    def _deal(self, spread: Spread, reaches: Array, lacking: Array, complete: Sequence[Factor]) -> None:
        each = 3 * (len(lacking) + len(self.columns)) + (60 if self.amounts is None else 210)
        require_memory(len(self) * len(reaches) * each, f"following {rough(len(self) * len(reaches))} kinds of deal")
        fitting = []
        for reach in reaches:
            checkpoint()
            fitting.append(np.flatnonzero((self._reach >= lacking - reach).all(axis=1)))
        source, way = np.concatenate(fitting), np.repeat(np.arange(len(fitting)), list(map(len, fitting)))
        columns, fits = [column[source] for column in self.columns], np.ones(len(source), bool)
        for number, tally in enumerate(self._tallies):
            checkpoint()
            if spread.card in tally.cards:
                seat = self.position.places.index(tally.place)
                held = np.array([each[seat] for each in spread.ways], np.uint8)[way]
                if isinstance(tally, Feature):
                    columns[number] = self._read(number, tally, columns[number], spread.card, held)
                else:
                    columns[number] = self._add(number, tally, columns[number] + held, spread, fits)
        if not fits.all():
            source, way, columns = source[fits], way[fits], [column[fits] for column in columns]
        weights = None
        if self.amounts is not None and (complete or max(spread.weights) > 1):
            weights = np.array(spread.weights, self.amounts.dtype)[way]
        for factor in complete:
            true = factor.truth([self.values(number, columns[number]) for number in self._factors[factor]])
            for number in self._factors[factor]:  # it has had its say, so rows that differ only in it may merge
                columns[number] = np.zeros(len(source), np.uint8)
            if weights is not None:
                weights *= np.array(factor.weights, weights.dtype)[true.view(np.uint8)]
            if not factor.weights[False]:
                source, way, columns = source[true], way[true], [column[true] for column in columns]
                weights = None if weights is None else weights[true]
        if not len(source):
            raise NoDeal
        checkpoint()
        self._merge(spread, source, way, weights, columns, self._reach[source] + reaches[way])

    def _add(self, number: int, count: Count, column: Array, spread: Spread, fits: Array) -> Array:
        self._to_come[number] -= self._most(count, spread)
        fits &= (column >= max(count.least - self._to_come[number], 0)) & (column <= count.most)
        if number not in self._bounds:
            rounded = count.rounded if not self._to_come[number] else partial(min, count.steps[-1])
            return np.array(list(map(rounded, range(int(column.max(initial=0)) + 1))), np.uint8)[column]
        # Of a bound, only what is still in doubt is kept.
        return np.minimum(column, max(count.least, 0)) if count.most == ANY or not self._to_come[number] else column

    def _read(self, number: int, feature: Feature, column: Array, card: str, held: Array) -> Array:
        states, span = list(self._states[number]), int(held.max(initial=0)) + 1
        pairs, which = np.unique(column.astype(np.int64) * span + held, return_inverse=True)
        numbers = self._states[number] = dict[Hashable, int]()
        following = [feature.step(states[pair // span], card, pair % span) for pair in pairs.tolist()]
        if card == [spread.card for spread in self.position.spreads if spread.card in feature.cards][-1]:
            # From here on only the value matters. Rows that stayed apart would be one kind of deal, listed twice.
            by_value = {outcome_of(feature, state): state for state in following}
            following = [by_value[outcome_of(feature, state)] for state in following]
        return np.array([numbers.setdefault(state, len(numbers)) for state in following], np.uint32)[which]

    def _merge(
        self, spread: Spread, source: Array, way: Array, weights: Array | None, columns: list[Array], reach: Array
    ) -> None:
        sizes = [reach[:, 1 << seat] for seat in range(len(self.position.places) - 1) if self._apart]
        keys = packed([np.zeros(len(source), np.uint8), *sizes, *columns])
        order = np.argsort(keys, kind="stable")
        checkpoint()
        keys, source, way = keys[order], source[order], way[order]
        weights = None if weights is None else weights[order]
        starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
        first, lengths = order[starts[:-1]], np.diff(starts)
        self.columns, self._reach = [column[first] for column in columns], reach[first]
        merged = 1 if self._apart else int(lengths.max())  # rows with the same sizes have the same reach
        for extra in range(1, merged):
            checkpoint()
            rows = np.flatnonzero(lengths > extra)
            self._reach[rows] = np.maximum(self._reach[rows], reach[order[starts[rows] + extra]])
        checkpoint()
        if self.amounts is not None:
            amounts = self.amounts[source]
            if weights is not None:
                amounts[:, 0] *= weights
            self.amounts = np.add.reduceat(amounts, starts[:-1])
        if self._arcs is not None:
            self._arcs.append(_Arcs(spread, source, way, starts, weights))


def hall_is_exact(position: Position, tallies: Sequence[Tally] = ()) -> bool:
    """Whether reach says which hand sizes are possible, among the deals with any given values of these tallies."""
    if position.factors or not all(isinstance(tally, Count) for tally in tallies):
        return False
    return not _cross(position, [*tallies, *position.bounds])


def _cross(position: Position, tallies: Sequence[Tally]) -> bool:
    """Whether two sets that are counted at one place overlap, and neither holds the other. Settled cards are moot."""
    for seat, place in enumerate(position.places):
        unsettled = {spread.card for spread in position.spreads if spread.least(seat) < spread.most(seat)}
        sets = {tally.cards & unsettled for tally in tallies if tally.place == place}
        if any(a & b and a - b and b - a for a, b in combinations(sets, 2)):
            return True
    return False


@cache
def subsets(places: int) -> Array:
    """By place and set, whether the place is in the set."""
    return np.arange(1 << places) >> np.arange(places)[:, None] & 1
