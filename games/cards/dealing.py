"""Listing the ways to deal.

Cards come in groups, within which they are not told apart. A *split* says how many of each group every place gets,
and a place's part of it is its *column*. With each card in a group of its own, a split is a deal.

Places are filled one at a time. What is left of each group is a state, and a split is a path through the states.
A state or a column is one number, with a digit per group.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import comb, factorial, lgamma, log, prod
from operator import mul

import numpy as np

from kripke.explicit.arrays import Array, exact_type, index_type, offsets, ranges
from kripke.explicit.labels import Labels
from kripke.runtime.limits import require_memory, rough
from kripke.runtime.progress import report

_BATCH = 1 << 18


@dataclass(frozen=True)
class Splits:
    labels: list[Labels]  # per place, which of its columns each split has
    columns: list[Array]  # per place, one row of counts by group for each such column
    deals: Array | None  # how many deals give each split; None if one each

    def __len__(self) -> int:
        return len(self.labels[0])


@dataclass(frozen=True)
class _Filling:
    """The ways to fill one place, as arcs sorted by the state that they leave."""

    starts: Array
    column: Labels
    columns: Array
    next_state: Array
    ways: Array  # to pick real cards for the arc's column


def multinomial(parts: Sequence[int]) -> int:
    return factorial(sum(parts)) // prod(map(factorial, parts))


def every_deal(pack: Sequence[str], sizes: Sequence[int]) -> Iterator[tuple[list[str], ...]]:
    """The hands of each deal. Copies of a card are not told apart."""
    copies = Counter(pack)
    splits = list_splits(list(copies.values()), sizes)
    places = []
    for labels, columns in zip(splits.labels, splits.columns, strict=True):
        hands = [list(Counter(dict(zip(copies, column, strict=True))).elements()) for column in columns.tolist()]
        places.append(map(hands.__getitem__, labels.codes.tolist()))
    return zip(*places, strict=True)


def estimate(groups: Sequence[int], places: Sequence[int]) -> int:
    """About how many splits there are; exactly, if all cards differ. For refusing early, never for an answer.

    This is the effective-columns estimate of Jerdee, Kirkley and Newman.
    """
    total, squares, rows = sum(groups), sum(size * size for size in groups), len(places)
    if squares == total:
        return multinomial(places)
    alpha = (total**2 - total + (total**2 - squares) / rows) / (squares - total)

    def spread(items: int, boxes: float) -> float:
        return lgamma(items + boxes) - lgamma(boxes) - lgamma(items + 1)

    size = sum(spread(n, alpha) for n in places) + sum(spread(n, rows) for n in groups) - spread(total, rows * alpha)
    return 1 << int(max(size / log(2) - 30, 0)) << 30 if size > 700 else max(1, round(np.exp(size)))


def list_splits(groups: Sequence[int], places: Sequence[int], factor: int = 1) -> Splits:
    """`factor` multiplies each split's number of deals."""
    total = multinomial(places) * factor
    weighted = factor > 1 or max(groups, default=1) > 1
    ways_type = exact_type(total)
    # Besides the listing itself, leave room to evaluate a formula on it.
    each = 3 * len(places) + 20
    if weighted:
        each += 24 if ways_type == np.int64 else 96
    guess = estimate(groups, places)
    require_memory(guess * each, f"listing {'about ' if weighted else ''}{rough(guess)} worlds")

    fillings = _fillings(groups, places, ways_type)
    completions = [np.ones(1, np.int64)]
    for filling in reversed(fillings):
        completions.insert(0, np.add.reduceat(completions[0][filling.next_state], filling.starts[:-1]))
    size = int(completions[0][0])
    require_memory(size * each, f"listing {rough(size)} worlds")
    codes = [np.empty(size, filling.column.codes.dtype) for filling in fillings]
    deals = np.empty(size, ways_type) if weighted else None

    # Depth first, in batches, so that no temporary array is as long as the result.
    stack = [(0, np.zeros(1, np.int64), np.full(1, factor, ways_type), 0)]
    while stack:
        depth, states, ways, start = stack.pop()
        filling = fillings[depth]
        degrees = filling.starts[states + 1] - filling.starts[states]
        arcs = ranges(filling.starts[states], degrees)
        following = filling.next_state[arcs]
        spans = completions[depth + 1][following]
        bounds = start + np.concatenate([[0], np.cumsum(spans)])
        codes[depth][start : bounds[-1]] = filling.column.codes[arcs].repeat(spans)
        if deals is not None:
            ways = ways.repeat(degrees) * filling.ways[arcs]
        if depth + 1 < len(fillings):
            cuts = sorted({*np.searchsorted(bounds, np.arange(start, bounds[-1], _BATCH)).tolist(), len(arcs)})
            stack += [(depth + 1, following[a:b], ways[a:b], bounds[a]) for a, b in pairwise(cuts)][::-1]
        else:
            if deals is not None:
                deals[start : bounds[-1]] = ways
            report(f"listing {size:,} worlds", bounds[-1], size)
    labels = [Labels(each_place, filling.column.count) for each_place, filling in zip(codes, fillings, strict=True)]
    return Splits(labels, [filling.columns for filling in fillings], deals)


def _fillings(groups: Sequence[int], places: Sequence[int], ways_type: np.dtype[np.generic]) -> list[_Filling]:
    *units, span = accumulate((size + 1 for size in groups), mul, initial=1)
    code_type = exact_type(span)

    def digits(codes: Array) -> Array:
        table = np.empty((len(codes), len(groups)), index_type(max(groups, default=0)))
        for place, (unit, size) in enumerate(zip(units, groups, strict=True)):
            table[:, place] = codes // unit % (size + 1)
        return table

    states, fillings = np.array([span - 1], code_type), []
    for number, size in enumerate(places):
        left = digits(states)
        source, column = np.arange(len(states)), np.zeros(len(states), code_type)
        wanted, ways = np.full(len(states), size), np.ones(len(states), ways_type)
        beyond = left.sum(axis=1, dtype=np.int64)
        for group, unit in enumerate(units):
            report("finding the possible hands", number * len(units) + group, len(places) * len(units))
            # Take at least what the later groups cannot supply, so that no partial column is a dead end.
            beyond -= left[:, group]
            least = np.maximum(wanted - beyond[source], 0)
            options = np.minimum(wanted, left[source, group]) - least + 1
            require_memory(int(options.sum()) * (80 + len(groups)), f"listing over {rough(int(options.sum()))} worlds")
            taken, source = ranges(least, options), source.repeat(options)
            column = column.repeat(options) + taken.astype(code_type) * unit
            wanted = wanted.repeat(options) - taken
            ways = ways.repeat(options) * _binomials(left[source, group], taken, ways_type)
        columns, which = np.unique(column, return_inverse=True)
        starts = offsets(source, len(states))
        states, next_state = np.unique(states[source] - column, return_inverse=True)
        labels = Labels(which.astype(index_type(len(columns))), len(columns))
        fillings.append(_Filling(starts, labels, digits(columns), next_state, ways))
    return fillings


def _binomials(n: Array, k: Array, ways_type: np.dtype[np.generic]) -> Array:
    """Only those that occur are computed: another might not fit the type."""
    span = int(k.max()) + 1
    pairs = Labels.rank(n.astype(np.int64) * span + k, (int(n.max()) + 1) * span)
    examples = pairs.examples()
    return np.array(list(map(comb, n[examples].tolist(), k[examples].tolist())), ways_type)[pairs.codes]
