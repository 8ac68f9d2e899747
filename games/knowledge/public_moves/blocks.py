"""A position as *blocks*: small sets of cards that no bound crosses, so that only the hand sizes tie them together.

A *share* is one way in which the cards of a block may lie. A deal is a share of each block, such that the hands come to
their sizes. In Kwartet each set is a block, with at most 6^4 shares.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from math import prod

import numpy as np

from games.cards.events import Hands
from games.knowledge.public_moves.position import Position, Spread
from games.knowledge.public_moves.tallies import Count
from games.knowledge.public_moves.tallying import subsets
from kripke.explicit.arrays import Array
from kripke.explicit.tuples import label_rows
from kripke.runtime.limits import require_memory, rough

MOST_SHARES = 8**4  # of a block, each counted by its weight


@dataclass(frozen=True, eq=False)
class Block:
    places: Sequence[str]
    cards: Sequence[str]
    shares: Array  # by share, card and place, how many copies lie there
    weights: Array  # by share

    @classmethod
    def of(cls, places: Sequence[str], spreads: Sequence[Spread]) -> Block:
        """With every combination of the cards' ways."""
        shares, weights = np.zeros((1, 0, len(places)), np.int8), np.ones(1, np.int64)
        for spread in spreads:
            ways = np.tile(np.array(spread.ways, np.int8), (len(shares), 1))
            shares = np.concatenate([shares.repeat(len(spread.ways), axis=0), ways[:, None]], axis=1)
            weights = np.outer(weights, spread.weights).ravel()
        return cls(places, [spread.card for spread in spreads], shares, weights)

    def __len__(self) -> int:
        return len(self.shares)

    @cached_property
    def sizes(self) -> Array:
        """By share and place, how many cards it gets."""
        sizes: Array = self.shares.sum(axis=1, dtype=np.int8)
        return sizes

    @cached_property
    def given_to_sets(self) -> Array:
        """By share and set of places, how many cards they get."""
        given: Array = self.sizes @ subsets(len(self.places)).astype(np.int8)
        return given

    @cached_property
    def reach(self) -> Array:
        """For each set of places, the most cards that a share gives them."""
        reach: Array = self.given_to_sets.max(axis=0)
        return reach

    def counted(self, count: Count) -> Array:
        """By share, how many of the count's cards its place holds."""
        cards = [number for number, card in enumerate(self.cards) if card in count.cards]
        held: Array = self.shares[:, cards, self.places.index(count.place)].sum(axis=1)
        return held

    def values(self, counts: Sequence[Count]) -> Array:
        """By share and count, its rounded value. That is 0 for a count of another block's cards."""
        values = np.zeros((len(self), len(counts)), np.uint8)
        for number, count in enumerate(counts):
            held = self.counted(count)
            values[:, number] = np.array(list(map(count.rounded, range(held.max() + 1))))[held]
        return values

    def views(self, seats: Sequence[int], part: Block) -> tuple[Array, Array, Array]:
        """What these places may hold, and which of that they do by share: here, and in a part with fewer shares."""
        seen = np.concatenate([self.shares, part.shares])[:, :, seats]
        views, view_of = distinct_rows(seen.reshape(len(seen), -1))
        return views, view_of[: len(self)], view_of[len(self) :]

    def share_in(self, hands: Hands) -> Array:
        return np.array([[hands[place].count(card) for place in self.places] for card in self.cards], np.int8)

    def within(self, bound: Count) -> Block:
        """The shares that keep a bound, which has all its cards in this block or none."""
        if bound.cards.isdisjoint(self.cards):
            return self
        held = self.counted(bound)
        return self.only((bound.least <= held) & (held <= bound.most))

    def given(self, hands: Hands, seats: Sequence[int]) -> Block:
        return self.only((self.shares[:, :, seats] == self.share_in(hands)[:, seats]).all(axis=(1, 2)))

    def only(self, kept: Array) -> Block:
        return self if kept.all() else replace(self, shares=self.shares[kept], weights=self.weights[kept])


@dataclass(frozen=True, eq=False)
class Blocks:
    places: Sequence[str]
    sizes: Sequence[int]
    parts: Sequence[Block]

    @classmethod
    def of(cls, position: Position, tied: Iterable[frozenset[str]] = ()) -> Blocks | None:
        """Each of the `tied` sets lies within one block too. None if a block would be too large, or has a factor."""
        if position.factors:
            return None
        together = {spread.card: frozenset([spread.card]) for spread in position.spreads}
        for cards in {*tied, *(bound.cards for bound in position.bounds)}:
            joined = frozenset[str]().union(*(together[card] for card in cards if card in together))
            together |= dict.fromkeys(joined, joined)
        members: dict[frozenset[str], list[Spread]] = {}
        for spread in position.spreads:
            members.setdefault(together[spread.card], []).append(spread)
        settled, unsettled = list[Spread](), list[list[Spread]]()
        for spreads in members.values():
            if (shares := prod(sum(spread.weights) for spread in spreads)) > MOST_SHARES:
                return None
            if shares == 1:
                settled += spreads
            else:
                unsettled.append(spreads)
        listed = sum(prod(len(spread.ways) for spread in spreads) for spreads in unsettled)
        require_memory(listed * (100 + (3 << len(position.places))), f"listing {rough(listed)} shares of blocks")
        parts = [Block.of(position.places, spreads) for spreads in [settled, *unsettled] if spreads]
        return cls(position.places, position.sizes, [reduce(Block.within, position.bounds, part) for part in parts])

    def given(self, hands: Hands, places: Iterable[str]) -> Blocks:
        """For someone who sees the hands at these places."""
        seats = list(map(self.places.index, places))
        return replace(self, parts=[block.given(hands, seats) for block in self.parts])

    def within(self, bound: Count) -> Blocks:
        return replace(self, parts=[block.within(bound) for block in self.parts])

    def ranges(self) -> tuple[Array, Array]:
        """By card, block after block, and by place: the fewest and the most copies that it holds in any deal.

        A share is part of a deal if every set of places can still get as many cards as it holds. So this is exact only
        where Hall's condition is.
        """
        spare = sum(block.reach for block in self.parts) - np.array(self.sizes) @ subsets(len(self.places))
        real = [block.shares[(block.given_to_sets >= block.reach - spare).all(axis=1)] for block in self.parts]
        return np.vstack([each.min(axis=0) for each in real]), np.vstack([each.max(axis=0) for each in real])

    @property
    def cards(self) -> list[str]:
        return [card for block in self.parts for card in block.cards]


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """Those, and for each row which of them it is."""
    columns = rows.T[(rows != rows[:1]).any(axis=0)]
    if (least := columns.min(initial=0)) < 0:  # labelling takes them as digits
        columns = columns - least
    labels = label_rows([np.zeros(len(rows), np.uint8), *columns])
    return rows[labels.examples()], labels.codes
