"""The search for the lemmas from which a valid formula follows propositionally.

A SAT solver proposes a world in which the formula fails. Each box that is false there demands a successor. Where no
successor can exist, the reason is a lemma such as `K_a f & K_a g -> K_a h`, and the solver proposes again. The axioms
4, 5 and B each hand some more formulas on to the successor.

A search that ends without a refutation has built a model, so the method is complete. For that, a world must settle
beforehand what its successors could say about it: with 5, each box of that agent below its own, and with B, the operand
of each such box.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from math import inf
from typing import NamedTuple

from formulas import syntax as s
from formulas.operators import all_of
from formulas.recursion import Recursive, unwind
from kripke.logic.proofs.instances import definition, properties
from kripke.logic.proofs.propositional import Propositions
from kripke.runtime.limits import Deadline, OutOfTime


class Axiom(NamedTuple):
    formula: s.Formula
    name: str


class Known(NamedTuple):
    """The agent knows the formula wherever the condition holds: by an axiom, or because it says just that."""

    formula: s.Formula
    condition: s.Formula
    axiom: str | None = None


class Lemma(NamedTuple):
    """An agent who knows these formulas knows the target. Without a target, they contradict each other."""

    agent: str
    known: tuple[Known, ...]
    target: s.Formula | None

    @property
    def formula(self) -> s.Formula:
        conditions = list(dict.fromkeys(each.condition for each in self.known))
        if self.target is None:
            return ~all_of(conditions)
        box = s.Knows(self.agent, self.target)
        return all_of(conditions).implies(box) if conditions else box


def negation(formula: s.Formula) -> s.Formula:
    return formula.operand if isinstance(formula, s.Not) else ~formula


class Search:
    """For one expanded formula. Each lemma in `found` rests only on what is before it."""

    def __init__(self, formula: s.Formula, logic: str, deadline: Deadline, most_worlds: float = inf) -> None:
        self._formula, self._properties, self._most_worlds = formula, properties(logic), most_worlds
        self._solver, self._boxes = Propositions(deadline), cache(_boxes)
        self._open: dict[frozenset[int], None] = {}  # goals that have a world, unless an earlier one here has none
        self._worlds = 0
        self.found: list[Axiom | Lemma] = []
        for axiom in self._axioms():
            deadline.check()
            self._learn(axiom)

    def succeeds(self) -> bool:
        """Raises OutOfTime."""
        return unwind(self._refuted([~self._formula]))

    def _axioms(self) -> Iterator[Axiom]:
        """Instances about the formula's own boxes. Those of T and A6 are essential, and the others save lines."""
        yield from (Axiom(f.iff(definition(f)), "A6") for f in self._formula.walk() if isinstance(f, s.Everyone))
        boxes = dict.fromkeys(self._boxes(self._formula))
        for box in boxes:
            agent, f = box.agent, box.operand
            if "reflexive" in self._properties:
                yield Axiom(box.implies(f), "T")
            if "serial" in self._properties and (opposite := s.Knows(agent, ~f)) in boxes:
                yield Axiom(box.implies(~opposite), "D")
            match f:
                case s.Implies(g, h) if s.Knows(agent, g) in boxes and s.Knows(agent, h) in boxes:
                    yield Axiom(box.implies(s.Knows(agent, g).implies(s.Knows(agent, h))), "K")
                case s.Knows(same) if same == agent and "transitive" in self._properties:
                    yield Axiom(f.implies(box), "4")
                case s.Not(s.Knows(same, g)) if same == agent:
                    if "euclidean" in self._properties:
                        yield Axiom(f.implies(box), "5")
                    if "symmetric" in self._properties and isinstance(g, s.Not):
                        yield Axiom(g.operand.implies(box), "B")

    def _learn(self, theorem: Axiom | Lemma) -> None:
        self.found.append(theorem)
        self._solver.add([self._solver.literal(theorem.formula)])

    def _refuted(self, goal: Sequence[s.Formula]) -> Recursive[bool]:
        solver, mark = self._solver, len(self._open)
        literals = [solver.literal(formula) for formula in goal]
        if frozenset(literals) in self._open:
            return False
        self._open[frozenset(literals)] = None
        while solver.solve(literals):
            self._worlds += 1
            if self._worlds > self._most_worlds:
                raise OutOfTime("the search is too long")
            demands = list(self._demands(goal, solver.assignment()))
            # One that fails at once makes for a shorter proof, so all get that chance first.
            failed = next((d for d in demands if not solver.solve([*map(solver.literal, _successor(d))])), None)
            rest = iter(demands)
            while failed is None:
                if (demand := next(rest, None)) is None:
                    return False
                failed = demand if (yield self._refuted(_successor(demand))) else None
            self._learn(self._minimal(failed))
        for stale in list(islice(reversed(self._open), len(self._open) - mark)):
            del self._open[stale]
        return True

    def _minimal(self, lemma: Lemma) -> Lemma:
        solver, known = self._solver, dict[int, Known]()
        for each in lemma.known:
            known.setdefault(solver.literal(each.formula), each)
        fixed = [] if lemma.target is None else [-solver.literal(lemma.target)]
        return lemma._replace(known=tuple(known[literal] for literal in solver.needed(fixed, list(known))))

    def _demands(self, goal: Sequence[s.Formula], world: frozenset[int]) -> Iterator[Lemma]:
        """For each successor that the world needs, the lemma that would rule the world out."""
        by_agent: dict[str, list[s.Knows]] = {}
        for box in self._relevant(goal, world):
            by_agent.setdefault(box.agent, []).append(box)
        for agent, boxes in by_agent.items():
            true = [box for box in boxes if self._solver.holds(box, world)]
            false = [box for box in boxes if not self._solver.holds(box, world)]
            known = [Known(box.operand, box) for box in true]
            if "transitive" in self._properties:
                known += [Known(box, box, "4") for box in true]
            if "euclidean" in self._properties:
                known += [Known(~box, ~box, "5") for box in false]
            elif "symmetric" in self._properties:
                below = dict.fromkeys(inner for box in boxes for inner in self._below(box))
                known += [
                    Known(~b, negation(b.operand), "B") for b in below if not self._solver.holds(b.operand, world)
                ]
            yield from (Lemma(agent, tuple(known), box.operand) for box in false)
            if not false and "serial" in self._properties and "reflexive" not in self._properties:
                yield Lemma(agent, tuple(known), None)

    def _relevant(self, goal: Sequence[s.Formula], world: frozenset[int]) -> list[s.Knows]:
        """The boxes whose values suffice to make the goal true, and those that the logic asks to be settled."""

        def holds(formula: s.Formula) -> bool:
            return self._solver.holds(formula, world)

        def one_of(parts: Sequence[s.Formula]) -> s.Formula:
            return min(parts, key=lambda part: 0 if part in seen else len(self._boxes(part)))

        seen: dict[s.Formula, None] = {}
        rest = list(reversed(goal))
        while rest:
            if (formula := rest.pop()) in seen:
                continue
            seen[formula] = None
            match formula:
                case s.Not(f):
                    rest.append(f)
                case s.Junction(parts) if holds(formula) == isinstance(formula, s.And):
                    rest += reversed(parts)
                case s.Junction(parts):
                    rest.append(one_of([part for part in parts if holds(part) == holds(formula)]))
                case s.Implies(f, g) if holds(formula):
                    rest.append(one_of([part for part in (~f, g) if holds(part)]))
                case s.Implies(f, g) | s.Iff(f, g):
                    rest += [g, f]
                case s.Everyone():
                    rest.append(definition(formula))
                case s.Knows(_, f):
                    if "reflexive" in self._properties and holds(formula):
                        rest.append(f)
                    if "euclidean" in self._properties:
                        rest += self._below(formula)
                    elif "symmetric" in self._properties:
                        rest += [inner.operand for inner in self._below(formula) if holds(inner.operand)]
        return [formula for formula in seen if isinstance(formula, s.Knows)]

    def _below(self, box: s.Knows) -> list[s.Knows]:
        return [inner for inner in self._boxes(box.operand) if inner.agent == box.agent]


def _successor(demand: Lemma) -> list[s.Formula]:
    return [*([] if demand.target is None else [~demand.target]), *(each.formula for each in demand.known)]


def _boxes(formula: s.Formula) -> list[s.Knows]:
    """At any depth, with those that an E stands for."""
    found = []
    for node in formula.walk():
        if isinstance(node, s.Knows):
            found.append(node)
        elif isinstance(node, s.Everyone):
            found += [s.Knows(agent, node.operand) for agent in node.group or ()]
    return found
