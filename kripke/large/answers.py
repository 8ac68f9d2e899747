"""Verdicts, counts and witnesses of a model that is not listed."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice

from formulas import syntax as s
from formulas.actions import action_of, keeps_names
from kripke.large.stages import COUNTED, DIAGRAMS, Stage
from kripke.symbolic.description import World
from kripke.truth import Truth


class Unlisted(Truth):
    """All worlds are equally likely, and each is a real one."""

    def __init__(self, stage: Stage, formula: s.Formula, actual: Sequence[World], notes: Sequence[str]) -> None:
        self._stage, self._formula, self._actual = stage, formula, actual
        counted = stage.counted_at(formula, actual[0]) if actual else stage.tally(formula)
        self.method = DIAGRAMS if counted is None else COUNTED
        if actual:
            self.holds = all(stage.value(formula, world) for world in actual)
        else:
            self.holds = self._count == stage.total
        self.notes = [*notes, *self._departures()] if self.method == DIAGRAMS else notes

    def _departures(self) -> list[str]:
        updates = (node for node in self._formula.walk() if isinstance(node, s.Update))
        if not self._stage.names.events and all(keeps_names(action_of(update)) for update in updates):
            return []  # no announcement takes a partition out of S5
        from kripke.symbolic.diagrams.frames import departures

        return self._stage.run(lambda place: list(islice(departures(place, self._formula), 3)))

    @cached_property
    def _count(self) -> int:
        return self._stage.count(self._formula)

    def size(self) -> tuple[int, int]:
        # These are in every answer as JSON, whose readers choke on thousands of digits.
        return (self.total(), self.total()) if self._stage.description.combinations < 1 << 53 else super().size()

    def count(self) -> int:
        return self._count

    def total(self) -> int:
        return self._stage.total

    def probability(self) -> Fraction:
        return Fraction(self.count(), self.total())

    def witness(self) -> str | None:
        actual = (world for world in self._actual if self._stage.value(self._formula, world))
        world = next(actual, None) or self._stage.example(self._formula)
        return world and self._stage.names.of(world)
