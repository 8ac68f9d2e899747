"""What a viewer considers possible is a feature of their hand, so a nested question need not list that hand.

An automaton reads the viewer's hand card by card. Its state is every way in which the cards so far may lie in the other
hands: the tallies, each with the hand sizes that can go with it. After the last card, the tallies that go with full
hands are the viewer's *horizon*. A tally may itself be another viewer's horizon, so this serves any depth.

Say that 2 is the viewer, and the atom is `bomb(3)`. While 2 holds one of every rank, no way has a bomb. Once 2 lacks a
rank of which all four are unplayed, one does, with four or more cards for 3. Which rank that was is forgotten, so
millions of hands end in three horizons: true, false, or both.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Generic, TypeVar

import numpy as np

from games.cards.atoms import Feature
from games.knowledge.public_moves.position import Position
from games.knowledge.public_moves.tallies import ANY, Count, Graded, Tally, outcome_of
from kripke.explicit.arrays import Array
from kripke.runtime.limits import require_total, rough

_BYTES_PER_STEP = 100  # which also bounds the time
_BROKEN = -1  # the row of tallies after a bound is broken

Valuation = tuple[int, ...]  # a value for each tally
T = TypeVar("T", bound=Hashable)


class _Numbered(Generic[T]):
    """Numbers are much quicker to compare than what they stand for."""

    def __init__(self) -> None:
        self.things: list[T] = []
        self._numbers: dict[T, int] = {}

    def number(self, thing: T) -> int:
        if (found := self._numbers.setdefault(thing, len(self.things))) == len(self.things):
            self.things.append(thing)
        return found


class _Explored:
    """The part of the automaton that was needed so far."""

    def __init__(self) -> None:
        self.rows = _Numbered[tuple[Hashable, ...]]()  # of tallies
        self.states = _Numbered[frozenset[tuple[int, int]]]()  # rows, each with a bit for each way the sizes can be
        self.horizons = _Numbered[frozenset[Valuation]]()
        self.next_rows: dict[tuple[str, Sequence[int]], dict[int, int]] = {}
        self.next_states: dict[tuple[Hashable, str, int], int] = {}
        self.steps = 0


@dataclass(frozen=True)
class Horizon(Graded):
    """The position must have no factors."""

    tallies: tuple[Tally, ...]
    position: Position = field(compare=False)
    _explored: _Explored = field(default_factory=_Explored, compare=False)

    @property
    def start(self) -> int:
        row = self._explored.rows.number(tuple(t.start if isinstance(t, Feature) else 0 for t in self._followed))
        return self._explored.states.number(frozenset({(row, 1)}))

    def step(self, state: Hashable, card: str, held: int) -> int:
        assert isinstance(state, int)
        explored = self._explored
        if (state, card, held) not in explored.next_states:
            rows, viable, following = explored.states.things[state], self._viable[card], dict[int, int]()
            for way, shift in self._ways.get((card, held), ()):
                next_rows = explored.next_rows.setdefault((card, way), {})
                for row, sizes in rows:
                    if sizes := sizes << shift & viable:
                        if (later := next_rows.get(row)) is None:
                            later = next_rows[row] = self._after(row, card, way)
                        following[later] = following.get(later, 0) | sizes
                explored.steps += len(rows)
            following.pop(_BROKEN, None)
            explored.steps += len(following) + 10
            if len(explored.next_states) % 64 == 0:
                work = f"following {rough(len(explored.states.things))} kinds of hand"
                require_total(explored.steps * _BYTES_PER_STEP, work)
            explored.next_states[state, card, held] = explored.states.number(frozenset(following.items()))
        return explored.next_states[state, card, held]

    def outcome(self, state: Hashable) -> int:
        """After the last card, only full hands are left."""
        assert isinstance(state, int)
        valuations = set()
        for row, _ in self._explored.states.things[state]:
            tallies = self._explored.rows.things[row]
            own, bounds = tallies[: len(self.tallies)], tallies[len(self.tallies) :]
            if all(
                _final(bound, number) >= bound.least for bound, number in zip(self.position.bounds, bounds, strict=True)
            ):
                valuations.add(tuple(map(_final, self.tallies, own)))
        return self._explored.horizons.number(frozenset(valuations))

    def rows(self, numbers: Sequence[int]) -> tuple[Array, dict[Tally, Array]]:
        """A row for each valuation in each of these horizons: which of them it is in, and the tallies' columns."""
        horizons = self._explored.horizons.things
        table = np.array([(n, *each) for n, number in enumerate(numbers) for each in sorted(horizons[number])])
        return table[:, 0], dict(zip(self.tallies, table[:, 1:].T, strict=True))

    def _after(self, row: int, card: str, way: Sequence[int]) -> int:
        """The row of tallies once the card lies this way."""
        later = list(self._explored.rows.things[row])
        for number, tally in enumerate(self._followed):
            if card in tally.cards:
                held, before = way[self.position.places.index(tally.place)], later[number]
                if isinstance(tally, Feature):
                    later[number] = tally.step(before, card, held)
                    continue
                assert isinstance(before, int)
                if before + held > tally.most:
                    return _BROKEN
                enough = tally.steps[-1] if number < len(self.tallies) else tally.least if tally.most == ANY else ANY
                later[number] = min(before + held, enough)
        return self._explored.rows.number(tuple(later))

    @cached_property
    def _followed(self) -> list[Tally]:
        return [*self.tallies, *self.position.bounds]

    @cached_property
    def _strides(self) -> dict[int, int]:
        """By seat of another place, how far a card for it shifts the bits. There is room for too many."""
        position = self.position
        seats = [seat for seat, place in enumerate(position.places) if place != self.place]
        spans = [position.sizes[seat] + max(each.most(seat) for each in position.spreads) + 1 for seat in seats]
        require_total(1000 * prod(spans), f"following {rough(prod(spans))} sizes of the hands")
        return {seat: prod(spans[:number]) for number, seat in enumerate(seats)}

    @cached_property
    def _ways(self) -> dict[tuple[str, int], list[tuple[Sequence[int], int]]]:
        """By card and the copies that the viewer holds: how it may lie, with the shift."""
        own, found = self.position.places.index(self.place), dict[tuple[str, int], list[tuple[Sequence[int], int]]]()
        for spread in self.position.spreads:
            for way in spread.ways:
                shift = sum(way[seat] * stride for seat, stride in self._strides.items())
                found.setdefault((spread.card, way[own]), []).append((way, shift))
        return found

    @cached_property
    def _viable(self) -> dict[str, int]:
        """After each card, the sizes from which each hand can still become full."""
        found = {}
        for number, spread in enumerate(self.position.spreads):
            rest, bits = self.position.spreads[number + 1 :], 1
            for seat, stride in self._strides.items():
                size = self.position.sizes[seat]
                fewest, most = size - sum(each.most(seat) for each in rest), size - sum(e.least(seat) for e in rest)
                bits = sum(bits << held * stride for held in range(max(fewest, 0), most + 1))
            found[spread.card] = bits
        return found


def _final(tally: Tally, state: Hashable) -> int:
    if isinstance(tally, Count):
        assert isinstance(state, int)
        return tally.rounded(state)
    return outcome_of(tally, state)
