"""One question about time, and the choice of method for it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from typing import TypeVar

from formulas import syntax as s
from formulas.actions import action_of, inputs, is_program
from formulas.time import speaks_of_time
from formulas.vocabulary import LOCAL, TIME
from games.knowledge import planner, premises
from games.knowledge.contract import Question
from games.rules.contract import Move
from games.rules.history import History
from games.temporal.asking import Asking
from games.temporal.knowing import Knowing
from games.temporal.lines import Line
from games.temporal.notes import Noted
from games.temporal.plays import Node, Plays
from games.temporal.present import in_the_present
from games.temporal.readings import Readings
from games.temporal.scenes import HiddenTurns
from kripke import Refusal
from kripke.explicit.columns import Value
from kripke.runtime.limits import TimeLimit, if_it_fits

T = TypeVar("T")

FIRST_TRY = 300_000_000  # bytes, for listing
LISTED, ASKED = "the plays, with all that the players allow", "the plays, with a question to the engines at each turn"
_PRICE, _PRICE_WITHOUT_A_BOUND = 4_000_000, 16_000_000  # of a question to the engines
_DEEPEST = 60  # operators within each other
_ADVICE = "To look only so many moves ahead, give a bound, as in AF^3 f or AG^3 f"


class Inquiry:
    """About a formula or a term, and its parts, in any history of one game."""

    def __init__(self, history: History, root: s.Node, with_odds: bool = False) -> None:
        """`with_odds` is for weighing whole histories. Otherwise noise matters only if the root has a P."""
        _require_sense(history, root)
        # What is announced later in the record does not belong to other plays.
        history = history.given(replace(history.premises, clues=tuple(history.clues)))
        self._history, self.moves = history, history.moves
        if not with_odds:
            history = premises.without_odds(Question(history, [root])).history
        self._is_open_ended = any(isinstance(n, s.Future) and not _has_bound(n) for n in root.walk())
        self.knowing = Knowing(Plays(history))
        self._asking = Asking(Plays(history), _PRICE_WITHOUT_A_BOUND if self._is_open_ended else _PRICE)
        self._tries: list[tuple[Readings, float]] = [(self.knowing, FIRST_TRY), (self._asking, planner.AMPLE * 2)]
        self._tries += [(self.knowing, inf), (self._asking, inf)]
        if history.clues:  # only the engines heed those
            self._tries = [(self._asking, inf)]
        elif all(isinstance(node, LOCAL | TIME) for node in root.walk()):  # without knowledge both do the same
            self._tries = [(self.knowing, inf)]
        self.method = LISTED

    def value(self, history: History, node: s.Node) -> Value:
        found: Value = self._first(lambda readings: readings.of(node).value(_node_at(readings, node, history)))
        return found

    def line(self, history: History, formula: s.Future) -> Line | None:
        """One that shows that an E is true or an A is false, if that is so."""
        return self._first(lambda readings: readings.line(formula, _node_at(readings, formula, history)))

    def history_of(self, moves: Sequence[Move]) -> History:
        return replace(self.knowing.plays.history_of(moves), premises=self._history.premises)

    def witness(self, history: History, team: Sequence[str], formula: s.Formula) -> History | None:
        """A history that the team cannot tell from this one, and in which the formula holds. None if none is found."""
        if self.value(history, formula):
            return history

        def found(readings: Readings) -> History | None:
            if readings is self.knowing:
                return self._listed_witness(history, team, formula)
            box = s.Distributed(tuple(team), ~formula)
            if (present := in_the_present(history, box)) is not None:
                from games.knowledge.reasons import reason_for

                chain = reason_for(history, present).chain[:1]
                return next((self.history_of(history.moves_named(step.world)) for step in chain), None)
            if not self.value(history, box) and (noted := Noted.of(history, ~box)):
                return self.history_of(noted.witness().moves)
            return self._asking.witness(history, team, formula)

        return self._first(found)

    def _listed_witness(self, history: History, team: Sequence[str], formula: s.Formula) -> History | None:
        plays, (watcher, holds) = self.knowing.plays, self.knowing.of(formula)
        examples: dict[Node, tuple[Move, ...]] = {watcher.start: ()}
        for real in plays.along(history.moves):
            examples = {
                watcher.step(node, edge): (*moves, edge.move)
                for node, moves in examples.items()
                for edge, _ in plays.edges(node.position)
                if all(plays.sight(edge, who) == plays.sight(real, who) for who in (None, *team))
            }
        return next((self.history_of(moves) for node, moves in examples.items() if holds(node)), None)

    def _first(self, work: Callable[[Readings], T]) -> T:
        """By the first method that fits. One that has failed is not tried again."""
        refusals: list[Refusal] = []
        while True:
            readings, memory = self._tries[0]
            with if_it_fits(memory):
                try:
                    result = work(readings)
                except TimeLimit as limit:
                    raise self._with_advice(limit) from None
                except Refusal as refusal:
                    refusals.append(refusal)
                    raise
                self.method = LISTED if readings is self.knowing else ASKED
                return result
            if len(self._tries) == 1:
                hidden = next((each for each in refusals if isinstance(each, HiddenTurns)), None)
                raise hidden or self._with_advice(refusals[-1])
            self._tries.pop(0)

    def by_listing(self, work: Callable[[Knowing], T]) -> T:
        if self._history.clues:
            raise Refusal("after an announcement or under a convention, time is asked of one history only")
        try:
            return work(self.knowing)
        except HiddenTurns:
            raise
        except Refusal as refusal:
            raise self._with_advice(refusal) from None

    def _with_advice(self, refusal: Refusal) -> Refusal:
        if not self._is_open_ended or str(refusal).endswith(_ADVICE):
            return refusal
        return (TimeLimit if isinstance(refusal, TimeLimit) else Refusal)(f"{refusal}. {_ADVICE}")


def _node_at(readings: Readings, node: s.Node, history: History) -> Node:
    return readings.of(node).watcher.after(readings.plays.along(history.moves))


def _has_bound(formula: s.Future) -> bool:
    return isinstance(formula, s.Next) or getattr(formula, "bound", None) is not None


def _require_sense(history: History, root: s.Node) -> None:
    if root.fold(lambda _, below: 1 + max(below, default=0)) > _DEEPEST:
        raise Refusal(
            f"a formula about time may be {_DEEPEST} operators deep; for many moves give a bound, as in AG^80 f"
        )
    for node in root.walk():
        if isinstance(node, s.Announcement | s.Update):
            action = action_of(node)
            if is_program(action) and speaks_of_time(action):
                raise Refusal("the steps of a program with * or with many runs cannot speak of time")
            if speaks_of_time(node.body) or (speaks_of_time(action) and not any(map(speaks_of_time, inputs(action)))):
                raise Refusal(
                    "time does not run on inside an update; announce first, with --after or announce(), and ask then"
                )
        if history.clues and isinstance(node, s.Past) and any(isinstance(n, s.Future) for n in node.walk()):
            raise Refusal("what was announced or meant belongs to this play only, so others cannot branch off earlier")
