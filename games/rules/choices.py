"""Every move that can come next, with the weight that it has in probabilities."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, singledispatch
from itertools import product
from math import prod
from typing import Any

from games.rules.contract import CHANCE, Game, Move, State, joint
from kripke.runtime.limits import require_memory, rough

_BYTES_PER_MOVE = 3000
_fraction = lru_cache(1 << 10)(Fraction)


def weighted_moves(game: Game, state: State) -> Iterator[tuple[Move, Fraction]]:
    """Chance moves weigh their probability. Nothing is assumed about strategy, so a public choice weighs 1."""
    yield from ((move, Fraction(1)) for moves in game.interjections(state).values() for move in moves)
    if not (movers := game.turn(state)):
        return
    own: list[Any] = [
        chance_odds(game, state) if mover == CHANCE else dict.fromkeys(game.moves(state, mover)) for mover in movers
    ]
    size = prod(map(len, own))
    require_memory(_BYTES_PER_MOVE * size, f"listing {rough(size)} joint moves")
    rows = list(product(*own))
    looks = [None if list(movers) == [CHANCE] else game.public_look(state, joint(row)) for row in rows]
    shares = []
    for seat, mover in enumerate(movers):
        if mover == CHANCE:
            shares.append([own[seat][row[seat]] for row in rows])
        else:
            scenes = [(row[:seat], row[seat + 1 :], look) for row, look in zip(rows, looks, strict=True)]
            shares.append(_shares([row[seat] for row in rows], scenes))
    for row, *parts in zip(rows, *shares, strict=True):
        if above := prod(part.numerator for part in parts):  # far quicker than multiplying fractions
            yield joint(row), _fraction(above, prod(part.denominator for part in parts))


def public_weight(game: Game, state: State, move: Move) -> Fraction:
    """The same for one move that is public, without listing the others. It is 0 if the move is not legal here."""
    if any(move in moves for moves in game.interjections(state).values()):
        return Fraction(1)
    movers, weight = game.turn(state), Fraction(1)
    if (parts := parts_of(movers, move)) is None:
        return Fraction(0)
    for mover, part in zip(movers, parts, strict=True):
        if mover == CHANCE:
            weight *= chance_odds(game, state).get(part, 0)
        elif part not in game.moves(state, mover):
            return Fraction(0)
    return weight


@singledispatch
def surely_offered(game: Game, state: State, mover: str) -> Sequence[Move]:
    """The game's `offered_moves`, for a strategy that is assumed. One move too many would change all its odds."""
    return game.offered_moves(state, mover)


def parts_of(movers: Sequence[str], move: Move) -> Sequence[Move] | None:
    """Each mover's part of a move. None if it is no move of so many."""
    if len(movers) == 1:
        return [move]
    return move if movers and isinstance(move, tuple) and len(move) == len(movers) else None


def chance_odds(game: Game, state: State) -> dict[Move, Fraction]:
    """Chance may list a move twice to double its odds."""
    odds = {move: times * game.odds(state, move) for move, times in Counter(game.moves(state, CHANCE)).items()}
    whole = sum(odds.values()) or 1
    return {move: Fraction(part, whole) for move, part in odds.items()}


def _shares(choices: Sequence[Move], scenes: Sequence[Hashable]) -> list[Fraction]:
    """Choices that can look alike share a weight of 1, so no weight depends on what the others choose meanwhile."""
    alike, first = {choice: {choice} for choice in choices}, dict[Hashable, Move]()
    for choice, scene in zip(choices, scenes, strict=True):
        if (own := alike[choice]) is not (other := alike[first.setdefault(scene, choice)]):
            other |= own
            alike |= dict.fromkeys(own, other)
    return [_fraction(1, len(alike[choice])) for choice in choices]
