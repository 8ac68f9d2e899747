"""One solver's loop: propose a candidate, have it confirmed, and otherwise go on with the new lemma."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from games.knowledge.goals import Goal
from games.knowledge.patterns import ALL_SEEING, Viewer
from games.knowledge.search.claims import Claims, Judge
from games.knowledge.search.script import Course, Line

_CONFLICTS = 500  # between two looks at the effort

Claim = tuple[Goal, Course]


class Spent(Exception):
    """The search has used up its effort."""


class Seeker:
    """Finds histories that meet one goal."""

    def __init__(self, search: Judge, goal: Goal, viewers: Sequence[Viewer]) -> None:
        self._search, self._script, self._goal, self._viewers = search, search.script, goal, viewers
        self._claims, self._random = Claims(search), Random(0)
        self._courses = [self._claims.unknown()]  # the first meets the goal, and each further one is a step before
        self._claims.gates.add([self._claims.literal(goal, self._courses[0])])

    def near(self, line: Line, viewer: Viewer, tidy: bool = False) -> Line | None:
        """One that the viewer cannot tell from the line. If `tidy`, it is as like the line as can be."""
        course = self._courses[0]
        if (true := self._solve(assumed := course.looking_like(self._script, line, viewer))) is None:
            return None
        return course.line(self._tidied(true, line, [course], assumed) if tidy else true)

    def chain(self, line: Line, length: int, on_the_way: Goal, tidy: bool) -> list[tuple[Viewer, Line]] | None:
        """At most so many steps from the line to one."""
        while len(self._courses) <= length:
            self._courses.append(self._claims.step_from(self._courses[-1], self._viewers))
        start, courses = self._courses[length].looking_like(self._script, line, ALL_SEEING), self._courses[:length]
        if (true := self._solve(start, also := [(on_the_way, course) for course in courses[1:]])) is None:
            return None
        true = self._tidied(true, line, courses, start, also) if tidy else true
        return self._with_viewers(line, [course.line(true) for course in reversed(courses)])

    def _tidied(
        self, true: frozenset[int], line: Line, courses: Sequence[Course], kept: list[int], also: Sequence[Claim] = ()
    ) -> frozenset[int]:
        """Keep the start of the line for as long as possible, and then the ways of as many cards as possible.

        With fewer differences a lemma rules out more candidates, and a reason is easier to read.
        """

        def keeps(literals: list[int]) -> bool:
            nonlocal true
            if not true.issuperset(literals):
                if (found := self._solve(kept + literals, also)) is None:
                    return False
                true = found
            kept.extend(literals)
            return True

        with suppress(Spent):  # what was found stands
            for course in courses:
                if keeps([course.hands[0][place][card] for card, place in line.dealt.items()]):
                    all(keeps([course.cards[n][line.cards[n]] for n in each]) for each in self._script.by_moment)
                for card in self._random.sample(self._script.cards, len(self._script.cards)):
                    rows = zip(course.cards, line.cards, strict=True)
                    moves = [row[card] if moved == card else -row[card] for row, moved in rows]
                    keeps([course.hands[0][line.dealt[card]][card], *moves])
        return true

    def _with_viewers(self, line: Line, later: Sequence[Line]) -> list[tuple[Viewer, Line]]:
        """Each step goes as far ahead as it can."""
        chain = []
        while later:
            number, viewer = next(
                (number, viewer)
                for number in reversed(range(len(later)))
                for viewer in self._viewers
                if self._script.looks_same(line, later[number], viewer)
            )
            line, later = later[number], later[number + 1 :]
            chain.append((viewer, line))
        return chain

    def _solve(self, assumed: Sequence[int], also: Sequence[Claim] = ()) -> frozenset[int] | None:
        claims, gates = self._claims, self._claims.gates
        assumed = [*assumed, *(claims.literal(*each) for each in also)]
        hints = sorted(claims.hints, key=claims.hints.__getitem__)
        while True:
            before = gates.effort
            found = gates.attempt(assumed + hints[::-1], _CONFLICTS)
            self._search.spend(gates.effort - before)
            if found is False:
                core = gates.core()
                if (blamed := next((hint for hint in hints if hint in core), None)) is None:
                    return None
                hints.remove(blamed)
            if found:
                true = gates.assignment()
                if claims.confirms([(self._goal, self._courses[0]), *also], true):
                    return true
                self._search.ruled_out += 1
