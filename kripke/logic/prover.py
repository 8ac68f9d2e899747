"""A labelled tableau for a problem that is known to have no model. Lines that the proof does not use are dropped."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from formulas import syntax as s
from formulas.recursion import Recursive, unwind
from kripke.errors import Refusal
from kripke.logic.equivalences import unfolded
from kripke.logic.problems import Problem
from kripke.logic.tableau import Line, Tableau
from kripke.runtime.limits import Deadline
from kripke.symbolic.circuit import Belief

MOST_LINES = 2000
_LETTERS = (s.Possible, "M"), (s.Believes, "B"), (s.Knows, "K"), (s.Distributed, "D")
_KNOWN_BELIEFS = "beliefs are known"
Relation = str | Belief
Arrow = tuple[Relation, int]  # with the world that it leads to
Rules = Callable[[s.Formula], list[tuple[s.Formula, str]] | None]  # what follows at the same world, and by which rule


@dataclass(frozen=True, eq=False)
class _Inference:
    world: int
    claim: s.Formula | Arrow
    rule: str
    uses: tuple[_Inference, ...] = ()


@dataclass
class _Proof:
    steps: list[_Inference]
    branches: Sequence[_Proof]
    clash: Sequence[_Inference]
    needs: set[_Inference]  # from further up the branch


def closed_tableau(
    problem: Problem, roles: Sequence[str], deadline: Deadline, rules: Rules = lambda _: None
) -> Tableau:
    """`roles` says why each formula of `problem.here` is assumed. `rules` go before the usual ones."""
    branch = _Branch(problem, deadline, rules)
    start = [_Inference(0, formula, role) for formula, role in zip(problem.here, roles, strict=True)]
    proof = unwind(branch.close([*start, *branch.facts(next(branch.worlds))]))
    numbers: dict[_Inference, int] = {}
    names: dict[int, str] = {0: "w0"}

    def name(world: int) -> str:
        return names.setdefault(world, f"w{len(names)}")

    def written(part: _Proof) -> Recursive[Tableau]:
        lines, branches = [], []
        for step in part.steps:
            numbers[step] = len(numbers) + 1
            world, uses = name(step.world), tuple(numbers[used] for used in step.uses)
            formula = None if isinstance(step.claim, tuple) else step.claim
            arrow = (_label(step.claim[0]), name(step.claim[1])) if isinstance(step.claim, tuple) else None
            lines.append(Line(numbers[step], world, formula, arrow, step.rule, uses))
        if len(numbers) > MOST_LINES:
            raise Refusal(f"the tableau has more than {MOST_LINES:,} lines")
        for each in part.branches:
            branches.append((yield written(each)))
        return Tableau(tuple(lines), tuple(branches), tuple(sorted(numbers[step] for step in part.clash)))

    return unwind(written(proof))


def _label(relation: Relation) -> str:
    return f"B({relation.agent})" if isinstance(relation, Belief) else relation


def _cases(formula: s.Formula) -> tuple[str, list[list[s.Formula]]]:
    """A connective's rule: the formula holds if all the formulas in one of the lists do."""
    match formula:
        case s.And(operands):
            return "∧", [list(operands)]
        case s.Or(operands):
            return "∨", [[f] for f in operands]
        case s.Implies(f, g):
            return "→", [[~f], [g]]
        case s.Iff(f, g):
            return "↔", [[f, g], [~f, ~g]]
        case s.Not(s.Not(f)):
            return "¬¬", [[f]]
        case s.Not(s.And(operands)):
            return "¬∧", [[~f] for f in operands]
        case s.Not(s.Or(operands)):
            return "¬∨", [[~f for f in operands]]
        case s.Not(s.Implies(f, g)):
            return "¬→", [[f, ~g]]
        case s.Not(s.Iff(f, g)):
            return "¬↔", [[f, ~g], [~f, g]]
    return "", []


class _Modal(NamedTuple):
    rule: str
    relations: Sequence[Relation]  # a successor is one in all of these
    body: s.Formula  # what holds at a successor
    is_box: bool  # whether it does so at all of them


def _modal(formula: object, problem: Problem) -> _Modal | None:
    core = formula.operand if isinstance(formula, s.Not) else formula
    if not isinstance(core, s.Knows | s.Possible | s.Distributed):
        return None
    letter = next(letter for kind, letter in _LETTERS if isinstance(core, kind))
    relations: Sequence[Relation]
    if isinstance(core, s.Distributed):
        relations = core.group or problem.agents
    else:
        relations = [Belief(core.agent) if letter == "B" and problem.logic.believers([core.agent]) else core.agent]
    if isinstance(formula, s.Not):
        return _Modal("¬" + letter, relations, ~core.operand, is_box=letter == "M")
    return _Modal(letter, relations, core.operand, is_box=letter != "M")


@dataclass
class _Branch:
    problem: Problem
    deadline: Deadline
    rules: Rules
    worlds: Iterator[int] = field(default_factory=count)
    known: dict[tuple[int, object], _Inference] = field(default_factory=dict)
    index: dict[tuple[str, Relation, int], tuple[_Inference, ...]] = field(default_factory=dict)  # by kind and world
    splits: list[_Inference] = field(default_factory=list)
    diamonds: list[tuple[_Inference, _Modal]] = field(default_factory=list)  # oldest first, so none waits for ever

    def close(self, assumed: Sequence[_Inference]) -> Recursive[_Proof]:
        steps: list[_Inference] = []
        pending = list(assumed)
        while True:
            for step in pending:  # which grows as the steps have consequences
                self.deadline.check()
                if (step.world, step.claim) not in self.known:
                    self.known[step.world, step.claim] = step
                    steps.append(step)
                    if clash := self._clash(step):
                        return _pruned(steps, _Proof([], (), clash, set(clash)))
                    pending += self._consequences(step)
            if (split := self._best_split()) is not None:
                return _pruned(steps, (yield self._split(split)))
            pending = self._successor()

    def _split(self, split: _Inference) -> Recursive[_Proof]:
        assert isinstance(split.claim, s.Formula)
        (rule, cases), proofs = _cases(split.claim), list[_Proof]()
        for case in cases:
            branch = replace(
                self, known=dict(self.known), index=dict(self.index), splits=self.splits[:], diamonds=self.diamonds[:]
            )
            proofs.append((yield branch.close([_Inference(split.world, f, rule, (split,)) for f in case])))
            if not any(split in step.uses for step in proofs[-1].steps):
                return proofs[-1]  # it closed without the case, so the other cases are not needed
        return _Proof([], proofs, (), set().union(*(proof.needs for proof in proofs)))

    def _clash(self, step: _Inference) -> list[_Inference]:
        if not isinstance(step.claim, s.Formula):
            return []
        if step.claim in (s.FALSE, ~s.TRUE):
            return [step]
        opposite = self._opposite(step.world, step.claim)
        return [] if opposite is None else [opposite, step]

    def _opposite(self, world: int, formula: s.Formula) -> _Inference | None:
        unnegated = self.known.get((world, formula.operand)) if isinstance(formula, s.Not) else None
        return unnegated or self.known.get((world, ~formula))

    def _listed(self, kind: str, agent: Relation, world: int) -> tuple[_Inference, ...]:
        return self.index.get((kind, agent, world), ())

    def _list(self, kind: str, agent: Relation, world: int, new: _Inference) -> None:
        self.index[kind, agent, world] = (*self._listed(kind, agent, world), new)

    def _consequences(self, step: _Inference) -> Iterator[_Inference]:
        formula, world = step.claim, step.world
        if isinstance(formula, tuple):
            yield from self._along(step)
        elif (modal := _modal(formula, self.problem)) is not None:
            if not modal.is_box:
                self.diamonds.append((step, modal))
                return
            for relation in modal.relations:
                self._list("boxes", relation, world, step)
                if "serial" in self.problem.logic.properties(relation):
                    self.diamonds.append((step, modal._replace(relations=[relation])))
            for arrow in self._listed("from", modal.relations[0], world):
                yield from self._applied(step, _target(arrow))
        elif (own := self.rules(formula)) is not None:
            yield from (_Inference(world, f, rule, (step,)) for f, rule in own)
        elif simpler := unfolded(formula.operand if isinstance(formula, s.Not) else formula, self.problem.agents):
            yield _Inference(world, ~simpler[0] if isinstance(formula, s.Not) else simpler[0], simpler[1], (step,))
        else:
            rule, cases = _cases(formula)
            if len(cases) > 1:
                self.splits.append(step)
            elif cases:
                yield from (_Inference(world, f, rule, (step,)) for f in cases[0])

    def _along(self, arrow: _Inference) -> Iterator[_Inference]:
        """What a new arrow brings: the boxes at its source, and the arrows that the logic adds."""
        assert isinstance(arrow.claim, tuple)
        (agent, target), source = arrow.claim, arrow.world
        self._list("from", agent, source, arrow)
        self._list("to", agent, target, arrow)
        for box in self._listed("boxes", agent, source):
            yield from self._applied(box, target)
        if isinstance(agent, Belief):
            yield _Inference(source, (agent.agent, target), "what is plausible is possible", (arrow,))
            for earlier in self._listed("to", agent.agent, source):
                yield _Inference(earlier.world, arrow.claim, _KNOWN_BELIEFS, (earlier, arrow))
            return
        for later in self._listed("from", Belief(agent), target):
            yield _Inference(source, later.claim, _KNOWN_BELIEFS, (arrow, later))
        properties = self.problem.logic.properties(agent)
        if "symmetric" in properties:
            yield _Inference(target, (agent, source), "symmetry", (arrow,))
        if "transitive" in properties:
            for earlier in self._listed("to", agent, source):
                yield _Inference(earlier.world, arrow.claim, "transitivity", (earlier, arrow))
            for later in self._listed("from", agent, target):
                yield _Inference(source, later.claim, "transitivity", (arrow, later))
        if "euclidean" in properties and "symmetric" not in properties:
            for other in self._listed("from", agent, source):
                yield _Inference(_target(other), arrow.claim, "Euclideanness", (other, arrow))
                yield _Inference(target, other.claim, "Euclideanness", (arrow, other))

    def _arrows(self, modal: _Modal, source: int, target: int) -> list[_Inference]:
        """Those that make the target a successor, or none if it is not."""
        keys = [(source, (relation, target)) for relation in modal.relations]
        return [self.known[key] for key in keys] if all(key in self.known for key in keys) else []

    def _applied(self, box: _Inference, target: int) -> Iterator[_Inference]:
        modal = _modal(box.claim, self.problem)
        assert modal is not None
        if arrows := self._arrows(modal, box.world, target):
            yield _Inference(target, modal.body, modal.rule, (box, *arrows))

    def _best_split(self) -> _Inference | None:
        """The unsettled disjunction with the fewest cases that do not close at once."""
        open_cases = {}
        for step in self.splits:
            assert isinstance(step.claim, s.Formula)
            cases = _cases(step.claim)[1]
            if not any(all((step.world, f) in self.known for f in case) for case in cases):
                open_cases[step] = sum(not any(self._opposite(step.world, f) for f in case) for case in cases)
        self.splits = list(open_cases)
        return min(open_cases, key=open_cases.__getitem__, default=None)

    def _successor(self) -> list[_Inference]:
        """A new world for the oldest diamond without a witness or, in a serial logic, box without a successor."""
        while self.diamonds:
            step, modal = self.diamonds.pop(0)
            rule, relations, body, is_box = modal
            seen = map(_target, self._listed("from", relations[0], step.world))
            if not any(is_box or ((v, body) in self.known and self._arrows(modal, step.world, v)) for v in seen):
                world = next(self.worlds)
                if is_box:
                    return [_Inference(step.world, (relations[0], world), "seriality: a new world"), *self.facts(world)]
                arrows = [_Inference(step.world, (relations[0], world), f"{rule}: a new world", (step,))]
                for relation in relations[1:]:
                    arrows.append(
                        _Inference(step.world, (relation, world), f"{rule}: the same world", (step, arrows[0]))
                    )
                return [*arrows, _Inference(world, body, rule, (step, arrows[0])), *self.facts(world)]
        raise Refusal("the tableau stays open, which is a fault in Kripke; please report it")

    def facts(self, world: int) -> list[_Inference]:
        """What holds at every world."""
        reflexive = [agent for agent in self.problem.agents if "reflexive" in self.problem.logic.properties(agent)]
        loops = [_Inference(world, (agent, world), "reflexivity") for agent in reflexive]
        return [*(_Inference(world, formula, "global premise") for formula in self.problem.everywhere), *loops]


def _target(arrow: _Inference) -> int:
    assert isinstance(arrow.claim, tuple)
    return arrow.claim[1]


def _pruned(steps: Sequence[_Inference], rest: _Proof) -> _Proof:
    """The proof that takes those of these steps that the rest needs, and then the rest."""
    needs, kept = set(rest.needs), []
    for step in reversed(steps):
        if step in needs:
            needs.remove(step)
            needs.update(step.uses)
            kept.append(step)
    return _Proof([*reversed(kept), *rest.steps], rest.branches, rest.clash, needs)
