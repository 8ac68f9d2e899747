"""The 27,471 plays, and which beats which. A set of cards is one number, with a hexadecimal digit for each rank."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from games.rules.contract import IllegalMove

RANKS = "3456789TJQKA2BR"
ACE, BLACK, RED = map(RANKS.index, "ABR")
GUARDS = int("8" * len(RANKS), 16)  # (hand + GUARDS - cards) & GUARDS == GUARDS just when the hand has the cards
_LONGEST = 20
_UNITS = {rank: 1 << 4 * place for place, rank in enumerate(RANKS)}


@dataclass(frozen=True, eq=False)
class Shape:
    """A body of `length` consecutive ranks, `width` of each, and some kickers."""

    name: str
    width: int
    length: int = 1
    kickers: int = 0
    kicker_width: int = 0


Play = tuple[Shape, int, int]  # with the body's lowest rank, and the cards. A plain tuple is the fastest to make

BOMB, ROCKET = Shape("bomb", 4), Shape("rocket", 1, 2)
_SHAPES = [
    Shape("single", 1), Shape("pair", 2), Shape("trio", 3), BOMB,
    Shape("trio with a single", 3, 1, 1, 1), Shape("trio with a pair", 3, 1, 1, 2),
    Shape("four with two singles", 4, 1, 2, 1), Shape("four with two pairs", 4, 1, 2, 2),
    *(Shape(f"chain of {n} singles", 1, n) for n in range(5, 13)),
    *(Shape(f"chain of {n} pairs", 2, n) for n in range(3, _LONGEST // 2 + 1)),
    *(Shape(f"plane of {n}", 3, n) for n in range(2, _LONGEST // 3 + 1)),
    *(Shape(f"plane of {n} with singles", 3, n, n, 1) for n in range(2, _LONGEST // 4 + 1)),
    *(Shape(f"plane of {n} with pairs", 3, n, n, 2) for n in range(2, _LONGEST // 5 + 1)),
]  # fmt: skip
_JOKERS = _UNITS["B"] + _UNITS["R"]
# By lowest rank and width: each longer body in turn, as its top rank, its cards and its shapes.
_BODIES = [
    [
        [
            (top, sum(width << 4 * rank for rank in range(low, top + 1)), shapes)
            for top in range(low, max(ACE, low) + 1)
            for shapes in [[each for each in _SHAPES if (each.width, each.length) == (width, top - low + 1)]]
        ]
        for width in range(5)
    ]
    for low in range(len(RANKS))
]


def packed(cards: Iterable[str]) -> int:
    return sum(map(_UNITS.__getitem__, cards))


@lru_cache(1 << 15)
def spelled(cards: int) -> str:
    return "".join(rank * (cards >> 4 * place & 15) for place, rank in enumerate(RANKS))


def plays_in(hand: int) -> list[Play]:
    """Every play that the hand can lead."""
    counts = [hand >> shift & 15 for shift in range(0, 4 * len(RANKS), 4)]
    plays: list[Play] = [(ROCKET, BLACK, _JOKERS)] if hand & _JOKERS == _JOKERS else []
    for low, held in enumerate(counts):
        for width in range(1, held + 1):
            for top, body, shapes in _BODIES[low][width]:
                if counts[top] < width:
                    break
                for shape in shapes:
                    if shape.kickers:
                        plays += [(shape, low, body + kickers) for kickers in _kickers(counts, shape, low, top)]
                    else:
                        plays.append((shape, low, body))
    return plays


def _kickers(counts: Sequence[int], shape: Shape, low: int, top: int) -> Iterable[int]:
    width = shape.kicker_width
    ranks = [rank for rank, held in enumerate(counts) if held >= width and not low <= rank <= top]
    if shape.kickers == 1:
        return [width << 4 * rank for rank in ranks]
    units = [width << 4 * rank for rank in ranks for _ in range(most_kickers(shape, low, rank, counts[rank]))]
    return [
        cards for cards in dict.fromkeys(map(sum, combinations(units, shape.kickers))) if cards & _JOKERS != _JOKERS
    ]


def most_kickers(shape: Shape, low: int, rank: int, held: int) -> int:
    """Pairs differ in rank. A single may come three times, unless those three would extend the plane."""
    if shape.kicker_width == 2:
        return min(held // 2, 1)
    extends = rank <= ACE and rank in (low - 1, low + shape.length)
    return min(held // shape.kicker_width, 2 if extends else 3)


def beats(play: Play, last: Play) -> bool:
    if play[0] is last[0]:
        return play[1] > last[1]
    return play[0] is ROCKET or (play[0] is BOMB and last[0] is not ROCKET)


@lru_cache(1 << 12)
def play_of(cards: str) -> Play:
    """Cards have at most one reading."""
    if repeated := [rank for rank in RANKS if cards.count(rank) > (1 if rank in "BR" else 4)]:
        raise IllegalMove(f"the deck does not have {repeated[0] * cards.count(repeated[0])}")
    if len(cards) <= _LONGEST:
        for play in plays_in(packed(cards)):
            if play[2] == packed(cards):
                return play
    raise IllegalMove(f"{cards or 'nothing'} is no play: not a single, pair, trio, chain, plane, four, bomb or rocket")
