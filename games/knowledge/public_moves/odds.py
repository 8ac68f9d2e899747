"""A viewer's odds for some atoms, for every hand that another viewer allows them.

Given their part of a block, the viewer has a *table* of the weight of each combination of hand sizes and values of the
atoms. Their odds come from the convolution of those tables, in which neither the order nor a common factor matters. So
hands with the same tables, in any order, form one class. Adding up the deals of such a class multiplies all weights by
one number, which leaves the odds as they are.

Say that nothing is known of the sets b and c. To hold b1, or b2, or c4, and no other card of them, is then one class.
The classes grow fast as moves set the blocks apart, and fall again as the cards become known.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from games.knowledge.public_moves.automata import Automaton
from games.knowledge.public_moves.blocks import Block, Blocks, distinct_rows
from games.knowledge.public_moves.convolution import Convolution
from games.knowledge.public_moves.doubts import Classes
from games.knowledge.public_moves.tallies import Count
from kripke.explicit.arrays import Array
from kripke.runtime.limits import require_memory, rough

_PER_CLASS = 8000  # bytes, with the worlds that it becomes


def odds(public: Blocks, outer: Blocks, places: Sequence[str], atoms: Sequence[Count]) -> Classes:
    """For someone who sees these places, in the deals of `outer`, which has some of the shares of `public`."""
    seats = list(map(public.places.index, places))
    tables: dict[bytes, int] = {}
    parts, readings = [], []
    for whole, part in zip(public.parts, outer.parts, strict=True):
        views, of_whole, of_part = whole.views(seats, part)
        by_view = np.zeros((len(views), 2), np.int32)
        for view in np.unique(of_part):
            table = _table(whole.only(of_whole == view), atoms)
            by_view[view] = views[view].sum(), tables.setdefault(table, 1 + len(tables))
        parts.append(whole.only(allowed := np.isin(of_whole, of_part)))
        readings.append(by_view[np.concatenate([of_whole[allowed], of_part])])

    def step(number: int, states: Array, letters: Array) -> tuple[Array, Array]:
        lacking, later = states[:, 0] - letters[:, 0], [reading[:, 0] for reading in readings[number + 1 :]]
        following = np.column_stack([lacking, np.sort(np.column_stack([states[:, 2:], letters[:, 1]]), axis=1)])
        return following, (sum(map(np.min, later)) <= lacking) & (lacking <= sum(map(np.max, later)))

    # A state is how many cards the viewer still lacks, and then the tables' numbers in order, with 0 for those to come.
    start = np.array([sum(public.sizes[seat] for seat in seats), *[0] * len(parts)], np.int32)
    both = Automaton.explored(start, readings, step)
    require_memory(_PER_CLASS * len(both.results), f"following {rough(len(both.results))} kinds of hand")
    of_inner = replace(both, letters=[letters[: len(part)] for letters, part in zip(both.letters, parts, strict=True)])
    of_outer = replace(both, letters=[letters[len(part) :] for letters, part in zip(both.letters, parts, strict=True)])

    inner = replace(public, parts=parts)
    counting = Automaton.counting(inner, atoms)
    automaton = Automaton.product([of_inner, counting])
    weights = np.array(Convolution(inner, automaton, weighted=True).totals, object)
    classes, values = automaton.results[weights > 0].T
    return Classes(of_outer, classes, counting.results[values], weights[weights > 0])


def _table(block: Block, atoms: Sequence[Count]) -> bytes:
    entries, entry_of = distinct_rows(np.column_stack([block.sizes, block.values(atoms)]))
    weights = np.bincount(entry_of, block.weights).astype(np.int64)
    return np.unique(np.column_stack([entries, weights // np.gcd.reduce(weights)]), axis=0).tobytes()
