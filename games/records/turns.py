"""Situations that have turns, and how answers change from one turn to the next."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any, Self, TypeVar

from formulas import Formula
from formulas.operators import FormulaLike, Name, as_formula
from games.records.panel import Panel
from kripke import InputError, Refusal, Situation, Table, reading
from kripke.display import Displayed
from kripke.errors import plural, unknown
from kripke.explaining.explanation import Since, brief
from kripke.runtime.limits import if_it_fits, metered
from kripke.runtime.progress import report

T = TypeVar("T")
_WORDS = {True: "true", False: "false", None: "refused"}


class Turns(Situation):
    """Turn N is the position after N moves."""

    _turn: int
    _last: int
    _has_time = True

    @property
    def turn(self) -> int:
        """The number of moves so far."""
        return self._turn

    @property
    def last_turn(self) -> int:
        """The latest turn that `at_turn` can go to."""
        return self._last

    @property
    @abstractmethod
    def story(self) -> list[str]:
        """What happened at each turn, from turn 0 to this one, in words."""

    @abstractmethod
    def knows(self, player: Name | None = None) -> Panel | Table: ...

    def _chosen(self, player: Name | None) -> Sequence[str]:
        if player is not None and reading.name(player, "a player") not in self.agents:
            raise unknown("player", player, self.agents)
        return self.agents if player is None else [reading.name(player, "a player")]

    @abstractmethod
    def _moved_to(self, turn: int) -> Self: ...

    def at_turn(self, turn: int) -> Self:
        """The same game after so many moves, earlier or later than now."""
        if reading.whole_number(turn, "the turn") > self._last:
            raise InputError(f"there is no turn {turn}: the record has {plural(self._last, 'move')}")
        return self._moved_to(turn)

    @metered()
    def timeline(self, *formulas: FormulaLike) -> Timeline:
        """Each formula's truth at every turn up to this one.

        >>> import games
        >>> games.play("zwarte-pieten", seed=1).at_turn(3).timeline("K_1 has(2, QS)")["K_1 has(2, QS)"]
        [False, False, True, False]
        """
        return Timeline(self.story, *self._by_turn(formulas, type(self).holds))

    def _by_turn(
        self, formulas: Sequence[FormulaLike], ask: Callable[[Self, Formula], T]
    ) -> tuple[dict[Formula, list[T | None]], dict[Formula, str]]:
        """The answers, with None for a refusal, and the first reason for each formula's refusal."""
        answers, refusals = dict[Formula, list[T | None]](), dict[Formula, str]()
        for formula in dict.fromkeys([self.read(each) for each in formulas]):
            answers[formula] = []
            for turn in range(self._turn + 1):
                try:
                    report("following the game", turn, self._turn + 1)
                    answers[formula].append(ask(self.at_turn(turn), formula))
                except Refusal as refusal:
                    answers[formula].append(None)
                    refusals.setdefault(formula, str(refusal))
        return answers, refusals


@dataclass(frozen=True, repr=False)
class Timeline(Displayed):
    """`timeline[formula]` lists its truth by turn, with None where it was refused."""

    story: Sequence[str]
    answers: Mapping[Formula, Sequence[bool | None]]
    refusals: Mapping[Formula, str]  # the first reason for each

    def __getitem__(self, formula: FormulaLike) -> Sequence[bool | None]:
        return self.answers[as_formula(formula)]

    def summary(self, formula: FormulaLike) -> str:
        """Such as "false at turns 0-2, true at turn 3"."""
        words = enumerate(self._words(as_formula(formula)))
        runs = [(word, [turn for turn, _ in run]) for word, run in groupby(words, lambda pair: pair[1])]
        return ", ".join(
            f"{word} at " + (f"turns {turns[0]}-{turns[-1]}" if len(turns) > 1 else f"turn {turns[0]}")
            for word, turns in runs
        )

    def _words(self, formula: Formula) -> list[str]:
        return [_WORDS[value] for value in self.answers[formula]]

    def _cell(self, formula: Formula, turn: int) -> bool | str:
        return "refused" if (value := self.answers[formula][turn]) is None else value

    @property
    def table(self) -> Table:
        """A row for each turn, and a column for each formula."""
        labels = [f"({number})" for number in range(1, len(self.answers) + 1)]
        rows = [
            [turn, *(self._cell(formula, turn) for formula in self.answers), brief(words, 90)]
            for turn, words in enumerate(self.story)
        ]
        key = [f"{label} {brief(f)}: {self.summary(f)}" for label, f in zip(labels, self.answers, strict=True)]
        return Table(["turn", *labels, "move"], rows, "\n".join(key))

    def as_dict(self) -> dict[str, Any]:
        """Plain data, as `kripke check --timeline --json` prints it."""
        results = [
            {"formula": str(formula), "holds": truths[-1], "timeline": truths}
            | ({"refused": self.refusals[formula]} if formula in self.refusals else {})
            for formula, truths in self.answers.items()
        ]
        return {"story": self.story, "results": results}

    def __repr__(self) -> str:
        return repr(self.table)


def side_by_side(timelines: Sequence[Timeline]) -> Timeline:
    """One timeline with the formulas of all of these, which are about the same turns."""
    joined: dict[str, Any] = {}
    for timeline in timelines:
        for name, table in vars(timeline).items():
            if isinstance(table, Mapping):  # by formula
                joined[name] = {**joined.get(name, {}), **table}
    return replace(timelines[0], **joined)


def changes_in(timeline: Timeline, game: Turns, formula: Formula) -> list[Since]:
    """What each move did that changed the formula's answer, as far as that is in reach."""
    found = []
    for turn, (before, after) in enumerate(pairwise(timeline._words(formula)), 1):
        if before != after and _WORDS[None] not in (before, after):
            report("explaining each change", turn, len(timeline.story))
            with if_it_fits():
                if (since := game.at_turn(turn).explain(formula).since) and since.turn == turn:
                    found.append(since)
    return found
