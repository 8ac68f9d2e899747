"""The reason for a verdict about time: a line of play, an earlier turn, or another history."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from formulas import syntax as s
from formulas.time import speaks_of_time
from games.cards.history import CardHistory
from games.knowledge import planner
from games.knowledge.naming import other_moves, other_picks
from games.knowledge.reasons import reason_for
from games.rules.history import History
from games.temporal.inquiry import Inquiry
from games.temporal.lines import Line
from kripke import Explanation, InputError, Refusal, Situation, Step
from kripke.errors import plural
from kripke.explaining.explanation import Moment, sentence
from kripke.explaining.points import DETAIL, STAYING, Point, finding_of, scope_of
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column, Value
from kripke.explicit.naming import Naming
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Stored
from kripke.runtime.limits import if_it_fits

_LONGEST_CHAIN = 8  # for C


def explain(history: History, formula: s.Formula, record_of: Callable[[History], Situation]) -> Explanation:
    return _Point(history.name_of(history.moves), DETAIL, history, Inquiry(history, formula), record_of).explain(
        formula
    )


@dataclass(frozen=True)
class _Point(Point):
    history: History
    inquiry: Inquiry
    record_of: Callable[[History], Situation]

    @cached_property
    def structure(self) -> Structure:
        history = self.history
        facts = {} if history.portrait(self.name) else history.facts_in(history.states[-1])
        valuation = Stored({atom: Column.constant(value, 1) for atom, value in facts.items()})
        actual = {0: self.name} if history.moves == self.inquiry.moves else {}
        return Structure(_Names(history), valuation, history.game.players, {}, Bits.all(1), actual)

    def holds(self, formula: s.Formula) -> bool:
        return bool(self.inquiry.value(self.history, formula))

    def value(self, term: s.Term) -> Value:
        return self.inquiry.value(self.history, term)

    def explain(self, formula: s.Formula) -> Explanation:
        if not speaks_of_time(formula) and not isinstance(formula, s.Atom) and self.detail > 0:
            with if_it_fits(planner.AMPLE):
                return reason_for(self.history, formula)
        return super().explain(formula)

    def _at(self, history: History) -> Self:
        return replace(self, history=history, name=history.name_of(history.moves))

    def _reason(self, formula: s.Formula) -> dict[str, Any]:
        if isinstance(formula, s.Past):
            return self._earlier(formula)
        if isinstance(formula, s.Future):
            line = self.inquiry.line(self.history, formula)
            return {"reason": _no_line(formula, self.history)} if line is None else self._along(formula, line)
        if isinstance(formula, s.Announcement | s.Update | s.KnowsValue):
            return {}
        return super()._reason(formula)

    def _earlier(self, formula: s.Past) -> dict[str, Any]:
        history, f, holds = self.history, formula.operand, self.holds(formula)
        if isinstance(formula, s.Yesterday):
            if not history.turn:
                return {"reason": "no turn comes before turn 0"}
            turn = history.turn - 1
        elif holds == isinstance(formula, s.Once):
            turn = next(n for n in range(history.turn + 1) if self.inquiry.value(history.until(n), f) == holds)
        else:
            turns = f"every turn from 0 to {history.turn}" if history.turn else "turn 0, the only one so far"
            return {"reason": sentence(f, f" was {str(holds).lower()} at {turns}")}
        then = self._at(history.until(turn))
        if turn == history.turn:
            return then.because([f], "at this very turn")
        return then.because([f], "earlier") | {"line": (_moment(history, turn),)}

    def _along(self, formula: s.Future, line: Line) -> dict[str, Any]:
        end = self.inquiry.history_of([*self.history.moves, *(edge.move for turn in line.turns for edge in turn)])
        moments = tuple(_moment(end, turn) for turn in range(self.history.turn + 1, end.turn + 1))
        there, found = self._at(end), {"line": moments, "_play": self.record_of(end)}
        last = formula.children[-1]
        assert isinstance(last, s.Formula)
        is_lasting = isinstance(formula, s.Eventually if formula.every else s.Always)
        if isinstance(formula, s.Until) and formula.every:
            if not line.repeats and not there.holds(formula.meanwhile):
                words = sentence("in this play ", formula.meanwhile, " fails before ", last, " has held")
                return there.because([formula.meanwhile, last], words) | found
            is_lasting = True
        if not is_lasting:
            return there.because([last], "this play leads to it" if moments else "at this very turn") | found
        if line.repeats:
            ending = f"and its last {plural(line.repeats, 'turn').removeprefix('1 ')} can be repeated for ever"
        else:
            ending = "as far as the bound" if end.game.turn(end.states[-1]) else "to the end of the game"
        verb = " fails" if formula.every else " holds"
        return {"reason": sentence(last, f"{verb} at every turn of this play, {ending}"), **found}

    def _chain(self, formula: s.AgentOperator | s.GroupOperator) -> dict[str, Any]:
        goal = formula.operand if isinstance(formula, s.Possible) else ~formula.operand
        point, steps = self, list[Step]()
        for ahead in reversed(range(self._steps_needed(formula))):
            assert not ahead or isinstance(formula, s.GroupOperator)
            nearer = ~s.Everyone(formula.group, formula.operand, ahead) if ahead else goal  # type: ignore[union-attr]
            found = ((team, self.inquiry.witness(point.history, team, nearer)) for team in self._teams(formula))
            if (step := next((each for each in found if each[1] is not None), None)) is None:
                return {"reason": "no history that shows so is in easy reach"}
            if step[1] is not None and step[1].moves != point.history.moves:
                point = self._at(step[1])
                steps.append(Step(step[0], point.name))
        return point.because([formula.operand], "" if steps else STAYING.format("history")) | {"chain": tuple(steps)}

    def _steps_needed(self, formula: s.AgentOperator | s.GroupOperator) -> int:
        if not isinstance(formula, s.Everyone | s.Common | s.CommonStar):
            return 1
        failing = (n for n in range(1, _LONGEST_CHAIN) if not self.holds(s.Everyone(formula.group, formula.operand, n)))
        return next(failing, 1)

    def _range(self, formula: s.Formula, finding: str = "") -> dict[str, Any]:
        scope = scope_of(formula, self._teams(formula))
        return self.because([formula.children[0]], sentence(finding_of(formula), f" in every history {scope}, as here"))  # type: ignore[list-item]

    # What an update does is left to the reasons without time.

    def count(self, formula: s.Formula) -> int | None:
        return None

    def outcomes(self, action: s.Action) -> list[Self]:
        raise Refusal("time does not run on inside an update")

    def run_to(self, program: s.Action, goal: s.Formula) -> Sequence[s.Action]:
        raise Refusal("time does not run on inside an update")

    def _upgrade(self, formula: s.Update) -> dict[str, Any]:
        return {}

    def _values_seen(self, formula: s.KnowsValue) -> list[Value]:
        return []


def _moment(history: History, turn: int) -> Moment:
    then = history.until(turn)
    return Moment(turn, then.story[-1], name := then.name_of(then.moves), then.portrait(name))


def _no_line(formula: s.Future, history: History) -> str:
    """For a true A or a false E."""
    if isinstance(formula, s.Until):
        plays = "every" if formula.every else "no"
        return sentence(f"in {plays} play does ", formula.meanwhile, " hold until ", formula.goal, " does")
    f, verb = formula.children[0], " holds" if formula.every else " fails"
    if isinstance(formula, s.Next):
        return (
            sentence(f, f"{verb} after every next move")
            if history.game.turn(history.states[-1])
            else "the game is over"
        )
    bound = getattr(formula, "bound", None)
    reach = "" if bound is None else f" within {plural(bound, 'move')}"
    when = "some" if isinstance(formula, s.Eventually) == formula.every else "every"
    return sentence(f, f"{verb} at {when} turn{reach} of every play from here")


@dataclass(frozen=True)
class _Names(Naming):
    """Of one history, and of those that look like it in public."""

    history: History

    noun = "history"

    def name(self, world: int) -> str:
        return self.history.name_of(self.history.moves)

    def find(self, name: str) -> int:
        if name != self.name(0):
            raise InputError(f"the history {name} is not in this model")
        return 0

    @property
    def card_groups(self) -> Mapping[str, Collection[str]]:
        return self.history.game.deck.groups if isinstance(self.history, CardHistory) else {}

    def portrait(self, name: str) -> str | None:
        return self.history.portrait(name)

    def contrast(self, name: str, other: str) -> str:
        if isinstance(self.history, CardHistory) and self.portrait(name) is not None:
            return other_picks(self.history.log, name, other)
        return other_moves(name, other)
