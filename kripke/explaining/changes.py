"""What a move, or an announcement, did to a formula whose truth it changed.

The change is followed down to one subformula. If that is a box that turned true, there was a chain to a counterexample
just before. Either the move cut that chain, and then it removed a possibility, or the chain still stands, and then the
move changed what holds at its end. A box that turned false has no new possibility to blame, as nobody forgets:
the move may have changed something in an old one. Diamonds are the other way round.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from formulas import syntax as s
from formulas.errors import unknown_operator
from formulas.vocabulary import UPDATES
from kripke.errors import InputError, Refusal
from kripke.explaining.explanation import Explanation, Since, Step, considers, sentence, structure_behind
from kripke.explaining.kinds import ingredients
from kripke.explaining.points import run_of
from kripke.explicit.columns import Value
from kripke.runtime.limits import Deadline, deadline_in_force, if_it_fits
from kripke.tables import cell_text

if TYPE_CHECKING:
    from kripke.situation import Situation

SECONDS, _MEMORY = 2.0, 500_000_000  # for finding the move, and again for what it did
_DEEPEST = 48  # subformulas
_SPELLED_OUT = 3  # steps of a chain, in a sentence


@contextmanager
def if_quick() -> Iterator[None]:
    """Leave the block quietly if it takes long or has no answer. A reason is whole without what is found in it."""
    deadline = Deadline(min(SECONDS, deadline_in_force().remaining() / 2))
    with suppress(Refusal, InputError), if_it_fits(_MEMORY), deadline.enforced():
        yield


class Cut(NamedTuple):
    """The first step of a chain that a move did away with."""

    step: int
    why: str


@dataclass(frozen=True)
class Move(ABC):
    """Two situations with one actual world each, just before and after something happened."""

    before: Situation
    after: Situation
    reason_in: Callable[[Situation, s.Formula], Explanation]

    noun: ClassVar[str]
    reflexive: ClassVar[bool] = False  # whether every agent is sure to consider the actual world possible

    @abstractmethod
    def along(self, chain: Sequence[Step]) -> Cut | Move | None:
        """Where a chain from before is cut, or else the move at its end. None if it can go several ways there."""

    def words_at(self, world: str) -> str:
        """The move as it went in a world of the situation after it, if that is not as it seems to have gone."""
        return ""

    @property
    def viewer(self) -> str | None:
        """The agent to whose knowledge the reason must keep, if the actual world is only an example."""
        return None

    def is_sure(self, node: s.Formula | s.Term) -> bool:
        """Whether its values before and after may be stated as those of the real world."""
        return True


def with_cause(since: Since, move: Move) -> Since:
    """The formula must have changed its truth with this move."""
    return _Search(move, since, _DEEPEST).cause(since.formula, since.holds)


@dataclass(frozen=True)
class _Search:
    move: Move  # at the end of the chain
    since: Since  # with the chain so far, which the move left standing
    depth: int
    went: str = ""  # the move there, if it was another

    def cause(self, formula: s.Formula, holds: bool) -> Since:
        """`holds` is its truth after the move."""
        if not self.depth:
            return self._changed(formula, holds)
        deeper, knowing = replace(self, depth=self.depth - 1), self.move.after if holds else self.move.before
        match formula:
            case s.Not(f):
                return deeper.cause(f, not holds)
            case s.Everyone(_, f, 0):
                return deeper.cause(f, holds)
            case s.And(operands) | s.Or(operands):
                parts = [(f, holds) for f in operands]
            case s.Implies(f, g):
                parts = [(g, holds), (f, not holds)]
            case s.Iff(f, g):
                parts = [(f, True), (f, False), (g, True), (g, False)]
            case s.KnowsWhether(agent, f):
                parts = [(s.Knows(agent, f), holds), (s.Knows(agent, ~f), holds)]
            case s.ConditionalBelief(agent, f, given):  # an agent with an order never gets here
                parts = [(s.Knows(agent, given.implies(f)), holds)]
            case s.KnowsValue(agent, term):
                parts = [(s.Knows(agent, f), holds) for f in _having(term, knowing.value(term))]
            case s.Knows() | s.Possible() | s.Everyone() | s.Common() | s.CommonStar() | s.Distributed():
                return deeper._modal(formula, holds)
            case _ if isinstance(formula, s.Atom | s.Constant | s.Compare | UPDATES):
                parts = []
            case _:
                raise unknown_operator(formula, "finding what a move did")
        for part, now in parts:
            if self.move.before.holds(part) != now == self.move.after.holds(part) and self.move.is_sure(part):
                return deeper.cause(part, now)
        return self._changed(formula, holds)

    def _modal(self, formula: s.AgentOperator | s.GroupOperator, holds: bool) -> Since:
        move, diamond = self.move, isinstance(formula, s.Possible)
        learnt = holds != diamond
        doubting = move.before if learnt else move.after  # which has the chain
        common = isinstance(formula, s.Common | s.CommonStar)
        last, wanted = (formula.operand, False) if common else run_of(formula, diamond)[1:]
        if last is formula:  # the run is too long to follow
            return self._changed(formula, holds)
        while isinstance(last, s.Not):
            last, wanted = last.operand, not wanted
        now = wanted != learnt
        found = None if move.reflexive and doubting.holds(last) == wanted else move.reason_in(doubting, formula)
        if found is None or not found.chain:
            if move.is_sure(last):
                return self.cause(last, now)
            assert move.viewer is not None
            found = move.reason_in(doubting, s.TRUE)  # the actual world is just one that the viewer considers possible
            found = replace(found, world="", chain=(Step((move.viewer,), found.world),))
        if not learnt:
            return self._doubted(found.chain, last, now)
        since = self._followed(found, last, now)
        # What others saw of the move in the example may be more than the viewer knows of it.
        made_up = move.viewer is not None and found.chain[0].agents != (move.viewer,)
        if made_up and (words := move.words_at(move.after.actual[0])):
            return replace(since, reason=sentence(f'supposing that it was "{words}", ', since.reason))
        return since

    def _followed(self, found: Explanation, last: s.Formula, now: bool) -> Since:
        """What the move did to a chain from just before it, at whose end `last` had the other value than `now`."""
        move, since = self.move, self.since
        if not since.chain:
            since = replace(since, world=found.world, _structure=structure_behind(found))
        since = replace(since, chain=(*since.chain, *found.chain), finding=sentence(last, f" was {_word(not now)}"))
        onward, end = replace(self, since=since, went=""), move.along(found.chain)
        if isinstance(end, Cut):
            return onward._removed(len(self.since.chain) + end.step, end.why)
        if end is None:
            return onward._made(last, now)
        return replace(onward, move=end, went=move.words_at(end.after.actual[0]) or self.went).cause(last, now)

    def _removed(self, step: int, why: str) -> Since:
        (agents, world), noun = self.since.chain[step], structure_behind(self.since).naming.noun
        what = "that out" if len(self.since.chain) == 1 else f"out the {noun} of step {step + 1}"
        words = f"the {self.move.noun} ruled {what} for {' and '.join(agents)}"
        if step:
            words += ", as seen from the one before it"
        return replace(self.since, cause="removed", removed=world, reason=sentence(words, why and ": ", why))

    def _doubted(self, chain: Sequence[Step], formula: s.Formula, holds: bool) -> Since:
        who = "".join(f"{considers(step.agents, past=True)} it possible that " for step in chain)
        if len(chain) > _SPELLED_OUT:
            who = f"at the end of a chain of {len(chain):,} doubts, "
        if self.move.viewer is not None and chain[0].agents != (self.move.viewer,):
            who = f"in one history that fits, {who}"
        went = f'was "{words}", and ' if (words := self.move.words_at(chain[-1].world)) else ""
        return self._said("doubt", f"{who}the {self.move.noun} {went}made ", formula, f" {_word(holds)}")

    def _changed(self, formula: s.Formula, holds: bool) -> Since:
        """With the values, for a comparison."""
        terms = [formula.left, formula.right] if isinstance(formula, s.Compare) else []
        for term in (term for term in terms if not isinstance(term, s.Number) and self.move.is_sure(term)):
            old, new = self.move.before.value(term), self.move.after.value(term)
            if old != new and None not in (old, new):
                return self._made(formula, holds, sentence(term, f" went from {cell_text(old)} to {cell_text(new)}"))
        return self._made(formula, holds)

    def _made(self, formula: s.Formula, holds: bool, how: str = "") -> Since:
        parts, how = ingredients(formula), how or sentence(formula, f" became {_word(holds)}")
        if all(isinstance(part, s.Atom | s.Variable) for part in parts):
            return self._said("facts", "the facts changed: ", how)
        if all(isinstance(part, s.Probability) for part in parts):
            return self._said("odds", "the odds changed: ", how)
        return self._said("", how)

    def _said(self, cause: str, *words: str | s.Node) -> Since:
        standing = f"the {self.move.noun} did not rule that out, but there " if self.since.chain else ""
        if self.went:
            standing += f'it was "{self.went}", and '
        return replace(self.since, cause=cause, reason=sentence(standing, *words))


def _having(term: s.Term, value: Value) -> list[s.Formula]:
    """The formula that says that the term has this value, if there is one."""
    if isinstance(value, str) and isinstance(term, s.Variable):
        return [s.Atom(term.name, (*term.args, value))]
    return [term == value] if isinstance(value, int | Fraction) else []


def _word(holds: bool) -> str:
    return str(holds).lower()
