"""Goals as literals of a solver. Each literal demands only part of its goal at first, and more as lemmas are learnt.

So a history that meets the goal can always make the literal true. If the solver finds none, there is none.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from random import Random
from typing import Protocol

from games.knowledge.goals import Goal, Parts, Steps, opened
from games.knowledge.patterns import ALL_SEEING, Viewer
from games.knowledge.search.facts import Facts
from games.knowledge.search.script import Course, Line, Script
from games.knowledge.search.swaps import Swap, swapped, swaps_between
from kripke.symbolic.gates import TRUE, Gates

_LATELY = 4  # moments


class Judge(Protocol):
    """Says what is really so in a real history, and keeps count of the effort."""

    script: Script
    facts: Facts
    ruled_out: int

    def is_met(self, goal: Goal, line: Line) -> bool: ...

    def nearest(self, end: Goal, line: Line, viewer: Viewer) -> Line | None: ...

    def spend(self, effort: int) -> None: ...

    def spend_on_course(self, whole: bool) -> None: ...


class Claims:
    """One solver, with a literal for each goal in each of its histories."""

    def __init__(self, judge: Judge) -> None:
        self.gates, self._judge, self._script = Gates(), judge, judge.script
        self._literals: dict[tuple[Goal, Course], int] = {}
        self._ends: dict[tuple[Goal, Course], Course] = {}  # of the steps that exist
        self._steps: dict[tuple[Course, Viewer], list[tuple[int, Course]]] = {}  # the same, with their literals
        self._lemmas: dict[tuple[Goal, Course, Viewer, tuple[Swap, ...]], Course] = {}
        self.hints: dict[int, int] = {}  # literals that make a candidate promising; the higher, the more so
        self._random = Random(0)
        self._true: Collection[int] = ()  # the assignment that is being confirmed
        self._confirmed: dict[tuple[Goal, Course], bool] = {}

    def unknown(self) -> Course:
        self._judge.spend_on_course(whole=True)
        return self._script.unknown(self.gates)

    def step_from(self, course: Course, viewers: Collection[Viewer], provided: int = TRUE) -> Course:
        """A history that looks the same to one of the viewers. There may be none if the course is not real."""
        other, choices = self.unknown(), [self.gates.fresh() for _ in viewers]
        self.gates.add([-provided, *choices])
        for viewer, chosen in zip(viewers, choices, strict=True):
            for ours, theirs in zip(course.view(self._script, viewer), other.view(self._script, viewer), strict=True):
                if ours != theirs:
                    self.gates.add([-chosen, ours, -theirs])
                    self.gates.add([-chosen, -ours, theirs])
        return other

    def literal(self, goal: Goal, course: Course) -> int:
        if (goal, course) not in self._literals:
            self._literals[goal, course] = self._new_literal(goal, course)
        return self._literals[goal, course]

    def _new_literal(self, goal: Goal, course: Course) -> int:
        if self._judge.facts.covers(goal):
            return self._judge.facts.literal(self.gates, goal, course.hands[-1])
        literal, add = self.gates.fresh(), self.gates.add
        match opened(goal, self._script.game.players):
            case Parts(every, goals):
                parts = [self.literal(part, course) for part in goals]
                for clause in [[part] for part in parts] if every else [parts]:
                    add([-literal, *clause])
            case Steps(none=True) as steps:  # a step may stay put
                add([-literal, self.literal(steps.end.guarded.opposite, course)])
                if not self._lemmas:
                    self._add_hints(steps, course)
            case Steps(_, viewers, most, end):  # no chain changes what all its viewers saw
                other = self.step_from(course, viewers if most == 1 else [shared(viewers)], provided=literal)
                self._ends[goal, course] = other
                if most == 1 and len(viewers) == 1:
                    self._steps.setdefault((course, *viewers), []).append((literal, other))
                add([-literal, self.literal(end.guarded, other)])
        return literal

    def _add_hints(self, steps: Steps, course: Course) -> None:
        """Whoever is to know something of some cards had best have seen them lately."""
        script, cards = self._script, self._judge.facts.cards_in(steps.end)
        for viewer in steps.viewers:
            seen = {card: [course.hands[-1][place][card] for place in viewer.places(script.game)] for card in cards}
            witnessed = script.witnessed(viewer)
            for age, numbers in enumerate(script.by_moment[: -_LATELY - 1 : -1]):
                for card, literals in seen.items():
                    literals += [course.cards[number][card] for number in numbers if number in witnessed]
                    self.hints.setdefault(self.gates.any(literals), age)

    def confirms(self, claims: Iterable[tuple[Goal, Course]], true: Collection[int]) -> bool:
        """Whether goals are really met in an assignment that claims so. If not, a lemma now rules it out."""
        self._true, self._confirmed = true, {}
        return all(self._confirms(*claim) for claim in claims)

    def _confirms(self, goal: Goal, course: Course) -> bool:
        if (goal, course) not in self._confirmed:
            self._confirmed[goal, course] = self._is_really_met(goal, course)
        return self._confirmed[goal, course]

    def _is_really_met(self, goal: Goal, course: Course) -> bool:
        if self._judge.facts.covers(goal):
            return True
        match opened(goal, self._script.game.players):
            case Parts(True, goals):
                return all(self._confirms(part, course) for part in goals)
            case Parts(False, goals):
                return any(self.literal(part, course) in self._true and self._confirms(part, course) for part in goals)
            case Steps(False, _, 1, end):
                return self._confirms(end.guarded, self._ends[goal, course])
            case Steps(True, viewers, 1, end):
                return not any(self._refutes(goal, course, viewer, end.guarded) for viewer in viewers)
        if self._judge.is_met(goal, line := course.line(self._true)):
            return True
        # Nothing is known of why it fails, so try something quite different next.
        here = course.looking_like(self._script, line, ALL_SEEING)
        self.gates.add([-self.literal(goal, course), *(-each for each in here)])
        self.gates.prefer(self._random.choice([each, -each]) for each in course.view(self._script, ALL_SEEING))
        return False

    def _refutes(self, goal: Goal, course: Course, viewer: Viewer, end: Goal) -> bool:
        """Whether a step does lead to the end. The lemma is that wherever the same swaps can be made, they must not."""
        if (other := self._judge.nearest(end, line := course.line(self._true), viewer)) is None:
            return False
        for taken, named in list(self._named_in_class(course, viewer)):  # so that K f and M ~f clash at once
            self.gates.add([-self.literal(goal, course), *(-each for each in taken), self.literal(end.opposite, named)])
        swaps = swaps_between(self._script, line, other)
        if (known := self._lemmas.get((goal, course, viewer, swaps)) if swaps else course) is not None:
            confirmed = self._confirms(end.opposite, known)  # then the flaw lies deeper
            assert not confirmed
            return True
        self._judge.spend_on_course(whole=False)
        after, needs = swapped(self.gates, self._script, course, swaps, viewer)
        self.gates.add([-self.literal(goal, course), *{-need for need in needs}, self.literal(end.opposite, after)])
        self._lemmas[goal, course, viewer, swaps] = after
        return True

    def _named_in_class(self, course: Course, viewer: Viewer) -> Iterator[tuple[list[int], Course]]:
        """The histories that the viewer's own steps lead to in this assignment, each with those steps' literals."""
        for literal, other in self._steps.get((course, viewer), ()):
            if literal in self._true:
                yield [literal], other
                yield from (([literal, *taken], named) for taken, named in self._named_in_class(other, viewer))


def shared(viewers: Collection[Viewer]) -> Viewer:
    """Sees only what all of these single players see."""
    return Viewer(frozenset().union(*(viewer.players for viewer in viewers)), shared=True)
