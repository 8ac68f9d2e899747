"""From the lemmas that a search found to the lines of a proof."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from formulas import syntax as s
from formulas.recursion import Recursive, unwind
from kripke.logic.proofs.instances import axiom_for
from kripke.logic.proofs.lemmas import Axiom, Known, Lemma
from kripke.logic.proofs.propositional import Propositions
from kripke.runtime.limits import Deadline


@dataclass(frozen=True, eq=False, repr=False)
class Derived:
    """A line, with the lines that it cites."""

    formula: s.Formula
    rule: str
    uses: tuple[Derived, ...] = ()


def derivation(
    formula: s.Formula, premises: Sequence[s.Formula], found: Sequence[Axiom | Lemma], logic: str, deadline: Deadline
) -> list[Derived]:
    """The lines in order, with each formula once. Only the lemmas that are needed are written out."""
    given = [Axiom(premise, "premise") for premise in premises]
    theorems = [*found, *given]
    last = unwind(_Writer(theorems, logic, deadline).derived(formula, len(theorems)))
    lines: dict[Derived, None] = {}

    def add(line: Derived) -> Recursive[None]:
        if line not in lines:
            for use in line.uses:
                yield add(use)
            lines[line] = None

    unwind(add(last))
    return sorted(lines, key=lambda line: line.rule != "premise")


class _Writer:
    def __init__(self, theorems: Sequence[Axiom | Lemma], logic: str, deadline: Deadline) -> None:
        self._theorems, self._logic = theorems, logic
        self._solver = solver = Propositions(deadline)
        self._switches = [solver.fresh() for _ in theorems]
        for switch, theorem in zip(self._switches, theorems, strict=True):
            solver.add([-switch, solver.literal(theorem.formula)])
        self._lines: dict[s.Formula, Derived] = {}
        self._written: dict[int, Derived] = {}

    def derived(self, formula: s.Formula, before: int) -> Recursive[Derived]:
        """A formula that follows propositionally from so many of the theorems."""
        if formula in self._lines:
            return self._lines[formula]
        if axiom := axiom_for(formula, self._logic):
            return self._line(formula, axiom)
        uses = []
        for switch in self._solver.needed([-self._solver.literal(formula)], self._switches[:before]):
            if (place := switch - self._switches[0]) not in self._written:
                self._written[place] = yield self._theorem(place)
            uses.append(self._written[place])
        if len(uses) == 1 and uses[0].formula is formula:
            return uses[0]
        if len(uses) == 1 and uses[0].rule == "PL":
            uses = list(uses[0].uses)
        return self._consequence(formula, uses)

    def _theorem(self, place: int) -> Recursive[Derived]:
        theorem = self._theorems[place]
        if isinstance(theorem, Axiom):
            return Derived(*theorem) if theorem.name == "premise" else self._line(*theorem)
        agent, known, target = theorem
        given = [each.formula for each in known]
        uses = [self._introspection(agent, each) for each in known if each.axiom]
        if target is None:
            last = given.pop()
            target = ~last
            uses.append(self._line(s.Knows(agent, last).implies(~s.Knows(agent, target)), "D"))
        inside = yield self.derived(reduce(lambda then, f: f.implies(then), reversed(given), target), place)
        return self._consequence(theorem.formula, [*self._distributed(agent, inside, len(given)), *uses])

    def _distributed(self, agent: str, theorem: Derived, times: int) -> list[Derived]:
        """From f -> (g -> h), lines of which K f -> (K g -> K h) is a propositional consequence."""
        rest = theorem.formula
        lines = [self._line(s.Knows(agent, rest), "R2", theorem)]
        for _ in range(times):
            assert isinstance(rest, s.Implies)
            spread = s.Knows(agent, rest.premise).implies(s.Knows(agent, rest.conclusion))
            lines.append(self._line(s.Knows(agent, rest).implies(spread), "K"))
            rest = rest.conclusion
        return lines

    def _introspection(self, agent: str, known: Known) -> Derived:
        claim = known.condition.implies(s.Knows(agent, known.formula))
        if axiom := axiom_for(claim, self._logic):
            return self._line(claim, axiom)
        # B gives ~f -> K ~K ~~f, and the double negation must go.
        assert isinstance(known.condition, s.Not)
        f = known.condition.operand
        possible = ~s.Knows(agent, ~~f)
        doubled = self._distributed(agent, self._line(f.implies(~~f), "A1"), 1)
        undoubled = self._distributed(agent, self._consequence(possible.implies(known.formula), doubled), 1)
        return self._consequence(claim, [*undoubled, self._line((~f).implies(s.Knows(agent, possible)), "B")])

    def _consequence(self, formula: s.Formula, uses: Sequence[Derived]) -> Derived:
        uses = list(dict.fromkeys(uses))
        if len(uses) == 2 and any(g.formula is f.formula.implies(formula) for f, g in (uses, uses[::-1])):
            return self._line(formula, "R1", *uses)
        return self._line(formula, "PL" if uses else "A1", *uses)

    def _line(self, formula: s.Formula, rule: str, *uses: Derived) -> Derived:
        return self._lines.setdefault(formula, Derived(formula, rule, uses))
