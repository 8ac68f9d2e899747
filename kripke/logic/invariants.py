"""The inductions that a problem with C needs, if it has no model.

Read each claim as an atom that implies its unrolling. In a model of that *loose* problem, some claim is false although
no path refutes it. Induction rules such worlds out, and this repeats until the loose problem has no model either.

A *kind* of world says which parts of the problem hold there. An invariant is a disjunction of *cases*, each a few
literals of a kind. It starts with one case, and gains one whenever a step leads out of it. A kind from which a path
does refute the claim is *unsafe*, and no case may cover it. There are finitely many kinds, so all this ends.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from formulas import syntax as s
from formulas.operators import all_of, any_of
from formulas.recursion import Recursive, unwind
from kripke.errors import Refusal
from kripke.logic.claims import Claims
from kripke.logic.problems import Problem
from kripke.model import Model
from kripke.runtime.limits import Deadline

Kind = frozenset[s.Formula]
Induction = Mapping[s.Formula, s.Formula]  # invariants by claim, which are proved together


def inductions(problem: Problem, deadline: Deadline) -> list[Induction]:
    """Each may rest on those before it."""
    return _Search(problem, deadline).run()


class _Search:
    def __init__(self, problem: Problem, deadline: Deadline) -> None:
        self._problem, self._deadline, self._claims = problem, deadline, Claims(problem.agents)
        taken = {node.name for node in problem.nodes if isinstance(node, s.Atom)}
        self._fresh = (s.Atom(name) for number in count() if (name := f"c{number}") not in taken)
        self._loose: dict[s.Formula, s.Formula] = {}
        self._atoms: dict[s.Formula, s.Atom] = {}  # by claim
        self._laws: list[s.Formula] = []
        for formula in problem.formulas:
            unwind(self._loosened(formula))
        self._parts = [part for part in self._loose if not isinstance(part, s.Not | s.Constant)]
        own = set(problem.nodes)
        self._ranks = {part: (part not in own, len(list(part.walk())), n) for n, part in enumerate(self._parts)}
        # So that every model gives each atom a value.
        self._letters = [atom | ~atom for atom in dict.fromkeys(problem.nodes) if isinstance(atom, s.Atom)]
        self._laws += [atom | ~atom for atom in self._atoms.values()]
        self._found: list[Induction] = []
        self._real = defaultdict[s.Formula, list[Kind]](list)  # by claim, kinds of real worlds where it is false
        self._unsafe = defaultdict[s.Formula, list[Kind]](list)  # the others, which a further lemma may change
        self._seen: dict[Kind, None] = {}

    def run(self) -> list[Induction]:
        while self._loose_model(self._problem.here, self._found) is not None:
            self._found.append(self._next())
            self._seen.clear()
            self._unsafe.clear()
        for place in reversed(range(len(self._found))):
            self._tidy(place)
        return [{claim: _factored(each[claim]) for claim in each} for each in self._found if each]

    def _tidy(self, place: int) -> None:
        """Leave out this induction if the proof can do without it, or else such cases of it."""
        if self._replace(place, {}):
            return
        for claim, invariant in self._found[place].items():
            cases = invariant.operands if isinstance(invariant, s.Or) else ()
            for case in cases:
                fewer = tuple(each for each in cases if each is not case)
                if fewer and self._replace(place, {**self._found[place], claim: any_of(fewer)}):
                    cases = fewer

    def _replace(self, place: int, simpler: Induction) -> bool:
        """Only if the problem and all the steps still follow."""
        found = [*self._found[:place], simpler, *self._found[place + 1 :]]
        goals = [(self._problem.here, found)]
        for later in range(place, len(found)):
            goals += [([~self._claims.step(claim, found[later])], found[:later]) for claim in found[later]]
        if any(self._loose_model(*goal) is not None for goal in goals):
            return False
        self._found = found
        return True

    def _next(self) -> Induction:
        progress = None
        while progress != (progress := (len(self._seen), sum(map(len, self._unsafe.values())))):
            for kind in list(self._seen):
                for claim in self._atoms:
                    if ~claim in kind and (found := self._attempt(claim, kind)):
                        return found
        raise Refusal("no invariant was found")

    def _attempt(self, start: s.Formula, kind: Kind) -> Induction | None:
        """Invariants that rule out this kind. It gives up as soon as one of their kinds proves unsafe."""
        if (case := self._case(start, kind)) is None:
            return None
        cases = {start: [case]}
        while escape := next(self._escapes(invariants := _invariants(cases)), None):
            claim, source, later, target = escape
            if target is None or (case := self._case(later, target)) is None:
                self._unsafe[claim].append(source)
                return None
            cases[later] = [*(old for old in cases.get(later, ()) if not set(case) <= set(old)), case]
        return invariants

    def _escapes(self, invariants: Induction) -> Iterator[tuple[s.Formula, Kind, s.Formula, Kind | None]]:
        """Where a step fails: from a claim at a kind to a claim at another, or at None if the body is false there."""
        for claim in invariants:
            if (model := self._loose_model([~self._claims.step(claim, invariants)], self._found)) is None:
                continue
            kinds = self._kinds(model, loosely=True)
            for agents, body, later in self._claims.meaning(claim).moves:
                true, kept = (model.where(unwind(self._loosened(f))) for f in (body, invariants.get(later, s.FALSE)))
                for world in (world for agent in agents for world in model.possible(agent, "w0")):
                    if world not in true or world not in kept:
                        yield claim, kinds["w0"], later, kinds[world] if world in true else None

    def _case(self, claim: s.Formula, kind: Kind) -> list[s.Formula] | None:
        """Few and short literals of the kind that cover no unsafe one. None if it is unsafe itself."""

        def rank(literal: s.Formula) -> tuple[object, ...]:
            part = literal.operand if isinstance(literal, s.Not) else literal
            return part is claim, *self._ranks[part]

        case: list[s.Formula] = []
        while (unsafe := self._covered(claim, case)) is not None:
            if unsafe == kind:
                return None
            case.append(min(kind - unsafe, key=rank))
        for literal in case[:-1]:
            if self._covered(claim, fewer := [each for each in case if each is not literal]) is None:
                case = fewer
        return sorted(case, key=rank)

    def _covered(self, claim: s.Formula, case: Sequence[s.Formula]) -> Kind | None:
        """An unsafe kind that the case covers, if any."""
        for kind in [*self._real[claim], *self._unsafe[claim]]:
            if kind.issuperset(case):
                return kind
        problem = replace(self._problem, here=[*case, ~claim, *self._letters])
        if (model := problem.any_model(self._deadline)) is None:
            return None
        self._real[claim].append(self._kinds(model, loosely=False)["w0"])
        return self._real[claim][-1]

    def _loose_model(self, here: Sequence[s.Formula], found: Sequence[Induction]) -> Model | None:
        lemmas = [invariant.implies(claim) for each in found for claim, invariant in each.items()]
        here, everywhere = (
            [unwind(self._loosened(formula)) for formula in formulas]
            for formulas in (here, [*self._problem.everywhere, *lemmas])
        )
        problem = replace(self._problem, here=[*here, *self._letters], everywhere=[*everywhere, *self._laws])
        if (model := problem.any_model(self._deadline)) is not None:
            self._seen |= dict.fromkeys(self._kinds(model, loosely=True).values())
        return model

    def _kinds(self, model: Model, loosely: bool) -> dict[str, Kind]:
        truths = {part: set(model.where(self._loose[part] if loosely else part)) for part in self._parts}
        return {w: frozenset(part if w in true else ~part for part, true in truths.items()) for w in model.worlds}

    def _loosened(self, formula: s.Formula) -> Recursive[s.Formula]:
        """With an atom for each claim, and no updates. On the way it notes all the parts."""
        if formula in self._loose:
            return self._loose[formula]
        self._deadline.check()
        if self._claims.is_claim(formula):
            atom = self._loose[formula] = self._atoms[formula] = next(self._fresh)
            self._laws.append(atom.implies((yield self._loosened(all_of(self._claims.unrolled(formula))))))
        elif simpler := self._claims.rewritten(formula):
            self._loose[formula] = yield self._loosened(simpler[0])
        else:
            children = []
            for child in formula.children:
                assert isinstance(child, s.Formula)
                children.append((yield self._loosened(child)))
            self._loose[formula] = formula.with_children(*children)
        return self._loose[formula]


def _invariants(cases: Mapping[s.Formula, Sequence[Sequence[s.Formula]]]) -> Induction:
    return {claim: any_of(map(all_of, own)) for claim, own in cases.items()}


def _factored(invariant: s.Formula) -> s.Formula:
    """What all the cases share is said once."""
    if not isinstance(invariant, s.Or):
        return invariant
    cases = [case.operands if isinstance(case, s.And) else (case,) for case in invariant.operands]
    shared = [literal for literal in cases[0] if all(literal in case for case in cases)]
    return all_of([any_of(all_of(each for each in case if each not in shared) for case in cases), *shared])
