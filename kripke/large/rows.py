"""A picture of a model with interchangeable agents: a line of boxes for each case, by number. See boxes.py."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from formulas import syntax as s
from kripke.errors import commas
from kripke.explicit.arrays import Array, exact
from kripke.explicit.bits import Bits
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.relations import Edges, Relation, from_pairs
from kripke.explicit.structure import Drawn, Excerpt, Structure
from kripke.explicit.valuation import Stored
from kripke.large.boxes import Boxes
from kripke.large.stages import Stage
from kripke.symbolic.description import World
from kripke.symbolic.symmetry.engine import Tally

_MOST_CASES = 4
_SHARE = 6  # one line gets about this part of the limit, so that a page has room for it
_GAP = 1.3  # between two boxes if numbers are left out there; neighbours are 1 apart


def row_of(stage: Stage, actual: Sequence[World], formula: s.Formula | None, limit: int) -> Row | None:
    """None if the agents cannot be counted, or if that would take more than a few lines of boxes."""
    asked = s.TRUE if formula is None else formula
    if not (first := stage.tally(asked)) or list(map(len, first.quotient.domains)) != [2]:
        return None
    if not (tally := stage.tally(asked, seats=len(first.named) + 1)):
        return None
    boxes, before = Boxes(tally.quotient, tally.named), _place(stage.before or stage, tally).worlds
    if (cases := len(np.unique(boxes.cases[before.flags()]))) > min(_MOST_CASES, limit):
        return None
    numbers = _worth_drawing(boxes, tally, before, actual)[: min(limit // _SHARE + 1, limit // cases)]
    return Row(stage, tally, boxes, np.flatnonzero(before.flags() & np.isin(boxes.numbers, numbers)), actual, formula)


def _place(stage: Stage, tally: Tally) -> Evaluation:
    """The tally's quotient at its own stage or an earlier one."""
    found = stage.tally(s.TRUE, tally.quotient.seats)
    assert found is not None
    return found.place


def _worth_drawing(boxes: Boxes, tally: Tally, before: Bits, actual: Sequence[World]) -> Array:
    """The numbers, by nearness to a landmark: an actual world, or an end of the row, now or before, or of its marks."""
    stretches = [boxes.numbers[each.flags()] for each in (tally.place.worlds, before, tally.true) if each]
    landmarks = [boxes.numbers[tally.index(world)] for world in actual]
    landmarks += [end for stretch in stretches for end in (stretch.min(), stretch.max())]
    numbers = np.unique(boxes.numbers[before.flags()])
    distances = abs(numbers[:, None] - np.array(landmarks))
    in_order: Array = numbers[np.lexsort([distances.argmin(axis=1), distances.min(axis=1)])]
    return in_order


class Row:
    """The boxes of some points, numbered from 0. They include those that the last announcement has ruled out."""

    def __init__(
        self,
        stage: Stage,
        tally: Tally,
        boxes: Boxes,
        points: Array,
        actual: Sequence[World],
        formula: s.Formula | None,
    ) -> None:
        self._tally, self._boxes, self._actual, self._formula = tally, boxes, actual, formula
        self._box_of = np.full(tally.quotient.size, -1)  # which it stays for a point that is not drawn
        _, first, self._box_of[points] = np.unique(boxes.boxes[points], return_index=True, return_inverse=True)
        self._examples: list[int] = points[first].tolist()  # a point of each box
        real = {int(self._box_of[tally.index(world)]): world for world in actual}
        self._worlds = [real.get(n) or tally.quotient.example(at, tally.named) for n, at in enumerate(self._examples)]
        captions = list(map(boxes.caption, self._examples))
        self._names = replace(stage.names, listed=self._worlds.__getitem__, size=len(captions), captions=captions)

    def at(self, stage: Stage) -> Drawn:
        """The boxes as they are at their stage, or at the one before."""
        place, size = _place(stage, self._tally), len(self._worlds)
        contents = [Bits.where(self._box_of == box) & place.worlds for box in range(size)]
        left = Bits.of([box for box in range(size) if contents[box]], size)
        views = {
            agent: [(place.relation(viewer).image(points) & place.worlds).indices() for points in contents]
            for agent, viewer in self._boxes.viewers.items()
        }
        structure = Structure(
            self._names,
            Stored({}),
            tuple(views),
            {agent: self._relation(agent, seen) for agent, seen in views.items()},
            left,
            {box: self._names.name(box) for box in left if self._worlds[box] in self._actual},
            counts=exact([place.structure.count(points) for points in contents]),
            excerpt=self._excerpt(views, place.worlds),
        )
        if (formula := self._formula) is None:
            return structure, None
        return structure, Bits.of([box for box in left if stage.value(formula, self._worlds[box])], size)

    def _relation(self, agent: str, views: Sequence[Array]) -> Relation:
        """`views` has the points that the agent sees from each box."""
        pairs = [(box, other) for box, seen in enumerate(views) for other in set(self._box_of[seen].tolist()) - {-1}]
        sources, targets = np.array(sorted(pairs), np.int64).reshape(-1, 2).T
        # The crowd's lines are never a class, even where they happen to be transitive.
        return (Edges.of if agent == self._boxes.crowd else from_pairs)(sources, targets, len(views))

    def _excerpt(self, views: Mapping[str, Sequence[Array]], alive: Bits) -> Excerpt:
        cuts: dict[tuple[int, int], list[str]] = {}
        for agent, seen in views.items():
            for cut in self._cuts(seen):
                cuts.setdefault(cut, []).append(agent)
        return Excerpt(self._notes(alive), self._boxes.key(), {}, self._places(), self._boxes.crowd, cuts)

    def _cuts(self, views: Sequence[Array]) -> Iterator[tuple[int, int]]:
        """Each box and side on which the nearest box that the agent sees is not drawn."""
        for box, seen in enumerate(views):
            for side in -1, 1:
                steps = side * (self._boxes.numbers[seen] - self._boxes.numbers[self._examples[box]])
                if (ahead := steps > 0).any() and self._box_of[seen[ahead][steps[ahead].argmin()]] < 0:
                    yield box, side

    def _places(self) -> list[complex]:
        numbers, columns = np.unique(self._boxes.numbers[self._examples], return_inverse=True)
        lines = np.unique(self._boxes.cases[self._examples], return_inverse=True)[1]
        across = np.cumsum([0, *np.where(np.diff(numbers) > 1, _GAP, 1)])
        return [complex(x, y) for x, y in zip(across[columns], lines, strict=True)]

    def _notes(self, alive: Bits) -> list[str]:
        notes, points = [], alive.indices()
        every, drawn = len(np.unique(self._boxes.boxes[points])), len(set(self._box_of[points].tolist()) - {-1})
        if drawn < every:
            notes.append(f"Only {drawn} of {every:,} boxes are drawn. --max-worlds shows more.")
        if absent := self._boxes.absent:
            notes.append(f"The doubts of {commas(absent, 3)} are not drawn.")
        return notes
