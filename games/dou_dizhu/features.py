"""What players want to know about a hand, as automata that read it rank by rank."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from games.dou_dizhu.plays import ACE, BLACK, BOMB, RANKS, RED, ROCKET, Play, Shape, most_kickers
from games.public.tallies import Feature


@dataclass(frozen=True)
class Holds(Feature):
    """Holds `copies` of at least `times` of the cards."""

    copies: int
    times: int

    @property
    def start(self) -> int:
        return 0

    def step(self, state: Hashable, card: str, held: int) -> int:
        assert isinstance(state, int)
        return min(state + (held >= self.copies), self.times)

    def value(self, state: Hashable) -> bool:
        return state == self.times


class _Attempt(NamedTuple):
    """A play that is being put together."""

    shape: Shape
    low: int
    kickers: int  # so far
    black: bool = False  # whether the black joker is one of them


@dataclass(frozen=True)
class Beats(Feature):
    """Can beat a play. A state is the attempts that are still alive, or True once one has succeeded."""

    play: Play

    @classmethod
    def of_play(cls, place: str, play: Play) -> Beats:
        return cls(place, frozenset(RANKS), play)

    @property
    def start(self) -> frozenset[_Attempt]:
        shape, low, _ = self.play
        last = ACE + 1 - shape.length if shape.length > 1 else RED
        attempts = [_Attempt(shape, higher, 0) for higher in range(low + 1, last + 1)]
        if shape is not BOMB:
            attempts += [_Attempt(BOMB, rank, 0) for rank in range(BLACK)]
        return frozenset([*attempts, _Attempt(ROCKET, BLACK, 0)] if shape is not ROCKET else [])

    def step(self, state: Hashable, card: str, held: int) -> Hashable:
        return _step(state, RANKS.index(card), held) if isinstance(state, frozenset) else state

    def value(self, state: Hashable) -> bool:
        return state is True


@lru_cache(1 << 16)
def _step(attempts: frozenset[_Attempt], rank: int, held: int) -> Hashable:
    following = frozenset(later for attempt in attempts for later in _continued(attempt, rank, held))
    return any(a.kickers == a.shape.kickers and rank >= a.low + a.shape.length - 1 for a in following) or following


def _continued(attempt: _Attempt, rank: int, held: int) -> Iterator[_Attempt]:
    """Taking all the kickers allowed is never worse: the black joker can only stand in for the red one."""
    shape, low, kickers, black = attempt
    if low <= rank < low + shape.length:
        if held >= shape.width:
            yield attempt
    elif kickers == shape.kickers or (rank == RED and black):
        yield attempt
    else:
        more = most_kickers(shape, low, rank, held)
        yield _Attempt(shape, low, min(kickers + more, shape.kickers), rank == BLACK and more > 0)
