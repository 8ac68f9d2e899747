"""Where the cards may be for one viewer, kept up to date move by move, and without any history.

The shares of each block are about the hands as they are now. A fact strikes some out, and a card that moves shifts
them. Blocks start as single cards, and are joined when a fact ties them together.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from math import prod

import numpy as np

from games.cards.events import Event, Fact, Hands, Played, Said
from games.cards.game import CardGame
from games.knowledge.contract import Chances
from games.knowledge.public_moves.blocks import MOST_SHARES, Block, Blocks
from games.knowledge.public_moves.convolution import chances_in
from games.knowledge.public_moves.position import Position
from games.knowledge.public_moves.tallies import Count
from games.knowledge.public_moves.tallying import subsets
from kripke.explicit.arrays import Array


@dataclass(frozen=True, eq=False)
class Tracker:
    """It never changes, so a view of an earlier turn, or of a move that is only considered, can keep its own."""

    blocks: Blocks
    counted: frozenset[tuple[str, frozenset[str]]] = (
        frozenset()
    )  # each place, and several cards that were counted there
    _counts: dict[tuple[str, frozenset[str]], Collection[int] | None] = field(default_factory=dict, init=False)

    @classmethod
    def dealt(cls, game: CardGame) -> Tracker | None:
        """For someone who sees no hand. None if a card has too many copies."""
        if "_tracker" not in vars(game):
            blocks = Blocks.of(Position.after(game, []))
            vars(game)["_tracker"] = blocks and cls(blocks)
        found: Tracker | None = vars(game)["_tracker"]
        return found

    def given(self, hands: Hands, places: Iterable[str]) -> Tracker:
        """For someone who also sees the hands at these places."""
        return replace(self, blocks=self.blocks.given(hands, places))

    def after(self, events: Iterable[Event]) -> Tracker | None:
        """The events must be `public`. None once a block is too large, or Hall's condition may not be exact."""
        tracker: Tracker | None = self
        for event in events:
            for bound in _bounds(event):
                tracker = tracker and tracker._within(bound)
            if tracker and isinstance(event, Played):
                tracker = tracker._moved(event)
        return tracker

    def counts(self, place: str, cards: frozenset[str]) -> Collection[int] | None:
        """How many of these cards the place may hold. None if they lie in too many blocks."""
        if (place, cards) not in self._counts:
            if found := self._split(cards):
                block, _ = found
                held = block.counted(Count(place, cards))[self._real(block, self._spare)]
            self._counts[place, cards] = found and set(held.tolist())
        return self._counts[place, cards]

    @cached_property
    def chances(self) -> Chances:
        settled = [block for block in self.blocks.parts if len(block) == 1]  # as one block, these take one step
        parts = [block for block in self.blocks.parts if len(block) > 1]
        return chances_in(replace(self.blocks, parts=[reduce(_joined, settled), *parts] if settled else parts))

    @cached_property
    def example(self) -> Hands:
        """The hands in one deal that fits."""
        hands: dict[str, tuple[str, ...]] = dict.fromkeys(self.blocks.places, ())
        spare = self._spare
        for block in self.blocks.parts:
            share = np.flatnonzero(self._real(block, spare))[0]
            spare = spare - block.reach + block.given_to_sets[share]
            for place, held in zip(block.places, block.shares[share].T.tolist(), strict=True):
                hands[place] += tuple(card for card, n in zip(block.cards, held, strict=True) for _ in range(n))
        return hands

    @cached_property
    def _spare(self) -> Array:
        """For each set of places, how many more cards the blocks could give them than they hold."""
        held = np.array(self.blocks.sizes) @ subsets(len(self.blocks.places))
        spare: Array = np.sum([block.reach for block in self.blocks.parts], axis=0) - held
        return spare

    @staticmethod
    def _real(block: Block, spare: Array) -> Array:
        """By share, whether the other blocks can fill the hands. See `Blocks.ranges`."""
        return np.asarray((block.given_to_sets >= block.reach - spare).all(axis=1))

    def _split(self, cards: frozenset[str]) -> tuple[Block, list[Block]] | None:
        """One block that has all these cards, and the other blocks."""
        own = [block for block in self.blocks.parts if not cards.isdisjoint(block.cards)]
        if not own or (len(own) > 1 and prod(int(block.weights.sum()) for block in own) > MOST_SHARES):
            return None
        return reduce(_joined, own), [block for block in self.blocks.parts if block not in own]

    def _within(self, bound: Count) -> Tracker | None:
        if bound.place not in self.blocks.places:  # all see the table
            return self
        counted, cards = self.counted, bound.cards
        if len(cards) > 1 and (bound.place, cards) not in counted:
            if any(at == bound.place and cards & other and cards - other and other - cards for at, other in counted):
                return None
            counted |= {(bound.place, cards)}
        if (found := self._split(cards)) is None:
            return None
        block, others = found
        return Tracker(Blocks(self.blocks.places, self.blocks.sizes, [*others, block.within(bound)]), counted)

    def _moved(self, event: Played) -> Tracker:
        places, copies = self.blocks.places, Counter(event.cards)
        step = np.array([(place == event.target) - (place == event.source) for place in places], np.int8)
        parts = [_shifted(block, copies, step) for block in self.blocks.parts]
        sizes = [size + len(event.cards) * n for size, n in zip(self.blocks.sizes, step.tolist(), strict=True)]
        return Tracker(Blocks(places, sizes, parts), self.counted)


def public(event: Event) -> bool:
    """Whether the engine for public moves can read it."""
    if type(event) is Fact:
        return event.cards is not None
    return type(event) is Said or (type(event) is Played and not event.only_way)


def _bounds(event: Event) -> Sequence[Count]:
    match event:
        case Fact(place, frozenset(cards), at_least, True):
            return [Count(place, cards, least=at_least)]
        case Fact(place, frozenset(cards), 1, False):  # to hold none of them ties no cards together
            return [Count(place, frozenset([card]), most=0) for card in sorted(cards)]
        case Fact(place, frozenset(cards), at_least, False):
            return [Count(place, cards, most=at_least - 1)]
        case Played(source, cards):
            return [Count(source, frozenset([card]), least=copies) for card, copies in Counter(cards).items()]
    return []


def _joined(first: Block, second: Block) -> Block:
    pairs = first.shares.repeat(len(second), axis=0), np.tile(second.shares, (len(first), 1, 1))
    weights = np.outer(first.weights, second.weights).ravel()
    return Block(
        first.places, [*first.cards, *second.cards], np.concatenate(pairs, axis=1), weights // np.gcd.reduce(weights)
    )


def _shifted(block: Block, copies: Mapping[str, int], step: Array) -> Block:
    if copies.keys().isdisjoint(block.cards):
        return block
    moved = np.array([copies.get(card, 0) for card in block.cards], np.int8)
    return replace(block, shares=block.shares + np.outer(moved, step))
