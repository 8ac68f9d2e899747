"""Which values of some atoms a viewer considers possible, found block by block, without listing their hand.

For each *valuation* of the atoms, take the deals that have it and that agree with the viewer's hand. By Hall's
condition there is one just when every set of unseen places can get as many cards as it holds. The most that a set can
get is a sum over the blocks, and each term depends only on the viewer's part of that block. So an automaton keeps what
each set still *needs*, for each valuation. Most of that is forgotten at once: a need that the remaining blocks will
meet whatever the viewer holds of them is as good as met, and one that they cannot meet rules the valuation out.

Say that 1 holds one card, 2 holds one and 3 holds two of A, B, C and D, and that 1 is known to hold neither C nor D.
The viewer is 2 and the atom is `has(3, A)`. If it is true, 1 needs one card from B, C and D. If 2 holds B, none of
those can give it, so 2 knows that the atom is false. With C or with D, 2 allows both values, so those hands end in one
state.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from games.knowledge.public_moves.automata import Automaton
from games.knowledge.public_moves.blocks import Block, Blocks, distinct_rows
from games.knowledge.public_moves.tallies import Count
from games.knowledge.public_moves.tallying import subsets
from kripke.explicit.arrays import Array
from kripke.runtime.limits import require_memory, rough

_NEVER = 200  # more cards than there are


class Classes(NamedTuple):
    """The last states of the automaton are a viewer's classes. Each row is one class and one valuation that it has."""

    automaton: Automaton
    within: Array  # by row, the class
    values: Array  # by row and atom
    weights: Array | None = None


def doubts(public: Blocks, outer: Blocks, places: Sequence[str], atoms: Sequence[Count]) -> Classes:
    """For someone who sees these places, in the deals of `outer`, which has some of the shares of `public`."""
    seats = list(map(public.places.index, places))
    members = subsets(len(public.places))
    sets = np.flatnonzero(~members[seats].any(axis=0))  # with the empty set, which shows an impossible share
    valuations = Automaton.counting(public, atoms).results
    size, width = sum(public.sizes[seat] for seat in seats), len(valuations) * len(sets)
    require_memory(
        width * (8 * sum(map(len, outer.parts)) + 8 * size * len(outer.parts)),
        f"following {rough(len(valuations))} values of the atoms",
    )
    readings = [
        _reading(whole, part, seats, sets, atoms, valuations)
        for whole, part in zip(public.parts, outer.parts, strict=True)
    ]
    to_come = _to_come(readings, size)

    def step(number: int, states: Array, letters: Array) -> tuple[Array, Array]:
        following = states - letters
        least, most = (each[np.maximum(following[:, 0], -1)] for each in to_come[number])
        needs = np.maximum(following[:, 1:], least)
        ruled_out = (needs > most).reshape(len(needs), len(valuations), -1).any(axis=2)
        following[:, 1:] = np.where(ruled_out.repeat(len(sets), axis=1), _NEVER, needs)
        return following, ~ruled_out.all(axis=1)

    # A state is how many cards the viewer still lacks, and then the needs.
    start = np.array([size, *np.tile(np.array(public.sizes) @ members[:, sets], len(valuations))], np.int16)
    automaton = Automaton.explored(start, readings, step)
    automaton = automaton.minimal(automaton.results[:, 1 :: len(sets)] != _NEVER)
    within, possible = np.nonzero(automaton.results)
    return Classes(automaton, within, valuations[possible])


def _reading(
    whole: Block, part: Block, seats: Sequence[int], sets: Array, atoms: Sequence[Count], valuations: Array
) -> Array:
    """By share of the part: how many cards the viewer holds, then the most that each set can get in each valuation."""
    views, of_whole, of_part = whole.views(seats, part)
    here = [number for number, atom in enumerate(atoms) if not atom.cards.isdisjoint(whole.cards)]
    values, value_of = distinct_rows(np.concatenate([whole.values(atoms), valuations])[:, here])
    most = np.full((len(views), len(values), len(sets)), -_NEVER, np.int16)
    np.maximum.at(most, (of_whole, value_of[: len(whole)]), whole.given_to_sets[:, sets].astype(np.int16))
    by_view = np.column_stack(
        [views.sum(axis=1, dtype=np.int16), most[:, value_of[len(whole) :]].reshape(len(views), -1)]
    )
    reading: Array = by_view[of_part]
    return reading


def _to_come(readings: Sequence[Array], size: int) -> list[tuple[Array, Array]]:
    """After each block, the least and the most that the rest can give, by how many cards the viewer holds of them.

    Where the viewer cannot hold so many, the least is above the most. That is so in the last row, which stands for -1.
    """
    least = np.full((size + 2, readings[0].shape[1] - 1), _NEVER, np.int16)
    most = -least
    least[0] = most[0] = 0
    found = []
    for reading in reversed(readings):
        found.append((later := least, later_most := most))
        least, most = np.full_like(least, _NEVER), np.full_like(most, -_NEVER)
        for held in {*reading[:, 0].tolist()} & {*range(size + 1)}:
            given, rest = reading[reading[:, 0] == held, 1:], np.flatnonzero(later[: size + 1 - held, 0] != _NEVER)
            least[rest + held] = np.minimum(least[rest + held], np.maximum(later[rest] + given.min(axis=0), -_NEVER))
            most[rest + held] = np.maximum(most[rest + held], later_most[rest] + given.max(axis=0))
    return found[::-1]
