"""Deciding a nested question by searching for its counterexample, and learning from each candidate that is none.

`K_1 M_2 f` fails if 1 allows a history in which 2 knows that f is false. A SAT solver proposes a *candidate*: a history
that 1 allows. A second solver looks for the nearest one that 2 cannot tell from it, and in which f holds. If there is
none, the candidate is a real counterexample. Otherwise the two differ by a few swaps of cards, and the first solver
learns a *lemma*: wherever these swaps can be made unseen by 2, and make f true, 2 does not know that f is false. One
lemma rules out a vast number of candidates. Once none is left, the formula is true.

Say that f is `has(3, AS)`, and that the candidate has 3 pass AS to 4 in the last round and keep KH. The lemma then
covers every history in which those two cards were in 3's hand before that round, and KH stayed.

Every lemma is true of all histories, and every counterexample is checked, so a verdict is exact. The search gives up
when its effort is spent. `script.py` has histories as literals, `swaps.py` the lemmas, `claims.py` the formula,
and `seeker.py` one solver's loop.
"""

from __future__ import annotations

from contextlib import suppress
from math import inf

from games.knowledge import bounds
from games.knowledge.contract import CardEngine, Inconclusive
from games.knowledge.goals import Argument, Chain, Goal, Parts, Steps, opened, unwrapped
from games.knowledge.patterns import Viewer
from games.knowledge.search.claims import shared
from games.knowledge.search.facts import Facts
from games.knowledge.search.script import Line, Script
from games.knowledge.search.seeker import Seeker, Spent
from kripke.errors import plural
from kripke.runtime.limits import if_it_fits, memory_allowed
from kripke.runtime.progress import report

METHOD = "a search with a SAT solver"

# Effort is counted in the solver's propagations, so that a question is settled or not on every machine alike.
_EFFORT_PER_BYTE = 0.02  # of the memory that is allowed
_PER_NEW_LITERAL, _PER_SWAPPED_LITERAL, _PER_JUDGEMENT = 250, 8, 2_000_000
_FOR_A_JUDGEMENT = 50_000_000  # bytes, for a part such as P that is left to the engine
_SHORT_CHAINS, _LONG_CHAINS = (1, 2, 3), (4, 6, 9)


class Search:
    """For one question. It keeps its lemmas, so that a second try goes on from the first."""

    def __init__(self, engine: CardEngine) -> None:
        self._engine, self.script, self.facts = engine, Script(engine.log), Facts(engine)
        self._seekers: dict[tuple[Goal, tuple[Viewer, ...]], Seeker] = {}
        self._met: dict[Goal, bool] = {}  # at the actual history
        self._chains: dict[Goal, Chain] = {}
        self._spent, self._allowed, self.ruled_out = 0, 0.0, 0  # the last counts candidates

    def decide(self) -> Argument | None:
        """Raises Inconclusive once it has worked for about as long as it takes to fill the memory that is allowed."""
        self._allowed = self._spent + _EFFORT_PER_BYTE * memory_allowed()
        try:
            holds = self.is_met(Goal(self._engine.question.formula), self.script.actual)
        except Spent:
            if not self.ruled_out:
                return None
            tried = plural(self.ruled_out, "history")
            raise Inconclusive(
                f"a search found no counterexample in {tried}, and no proof that there is none"
            ) from None
        met = {unwrapped(goal if true else goal.opposite) for goal, true in self._met.items()}
        return Argument(holds, f"{self._engine.name}, {METHOD}", self._engine.noun, met, self._chains)

    def is_met(self, goal: Goal, line: Line) -> bool:
        if line is not self.script.actual:
            return self._is_met(goal, line)
        if goal not in self._met:
            self._met[goal] = self._is_met(goal, line)
        return self._met[goal]

    def _is_met(self, goal: Goal, line: Line) -> bool:
        match opened(goal, self.script.game.players):
            case Parts(every, goals):
                return (all if every else any)(self.is_met(part, line) for part in goals)
            case Steps() as steps:
                chain = self._chain(steps, line)
                is_met = (chain is None) == steps.none
                if line is self.script.actual:
                    found = [(viewer, self.script.log_of(each)) for viewer, each in chain or ()]
                    self._chains[goal if is_met else goal.opposite] = found
                return is_met
        self.spend(0 if self.facts.covers(goal) else _PER_JUDGEMENT)
        formula = goal.body if self.facts.covers(goal) else goal.formula
        with if_it_fits(_FOR_A_JUDGEMENT):
            return bounds.holds(self._engine.at(self.script.log_of(line), formula).exact(), formula) == goal.wanted
        raise Spent

    def _chain(self, steps: Steps, line: Line) -> list[tuple[Viewer, Line]] | None:
        tidy = self._engine.question.states_counts and line is self.script.actual  # a reason will show it
        if steps.most == 1:
            seeker = self._seeker(steps.end.guarded)
            for viewer in steps.viewers:
                if (found := seeker.near(line, viewer, tidy)) is not None:
                    return [(viewer, found)]
            return None
        seeker = self._seeker(steps.end.guarded, steps.viewers)
        if seeker.near(line, shared(steps.viewers)) is None:
            return None
        # A short chain makes a better reason, but a long one is easier to find.
        allowed = self._allowed
        for length in _SHORT_CHAINS:
            self._allowed = self._spent + (allowed - self._spent) / 16
            try:
                with suppress(Spent):
                    if (chain := seeker.chain(line, length, steps.on_the_way, tidy)) is not None:
                        return chain
            finally:
                self._allowed = allowed
        for length in _LONG_CHAINS:
            chain = seeker.chain(line, min(length, steps.most or length), steps.on_the_way, tidy)
            if chain is not None or length >= (steps.most or inf):
                return chain
        raise Inconclusive(f"a search found no counterexample within {_LONG_CHAINS[-1]} steps")

    def nearest(self, end: Goal, line: Line, viewer: Viewer) -> Line | None:
        return self._seeker(end).near(line, viewer, tidy=True)

    def spend(self, effort: int) -> None:
        if self._spent >= self._allowed:
            raise Spent
        self._spent += effort
        report(f"searching for a counterexample, {self.ruled_out:,} tried", self._spent, int(self._allowed))

    def spend_on_course(self, whole: bool) -> None:
        size = len(self.script.cards) * (len(self.script.transfers) + len(self.script.sizes[0]))
        self._spent += size * (_PER_NEW_LITERAL if whole else _PER_SWAPPED_LITERAL)

    def _seeker(self, end: Goal, viewers: tuple[Viewer, ...] = ()) -> Seeker:
        if (end, viewers) not in self._seekers:
            self._seekers[end, viewers] = Seeker(self, end, viewers)
        return self._seekers[end, viewers]
