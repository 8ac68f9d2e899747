"""Tableaux for problems with C: a true C is unrolled, and a false one meets a lemma that induction proves."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase

from formulas import syntax as s
from kripke.logic.claims import Claims
from kripke.logic.invariants import inductions
from kripke.logic.problems import Problem
from kripke.logic.prover import closed_tableau
from kripke.logic.tableau import Lemma, Tableau
from kripke.runtime.limits import Deadline


def tableau_with_lemmas(problem: Problem, roles: Sequence[str], deadline: Deadline) -> Tableau:
    """As `closed_tableau`, for any problem."""
    if not any(isinstance(node, s.Common | s.CommonStar) for node in problem.nodes):
        return closed_tableau(problem, roles, deadline)
    claims, lemmas = Claims(problem.agents), list[Lemma]()

    def rules(formula: s.Formula) -> list[tuple[s.Formula, str]] | None:
        core = formula.operand if isinstance(formula, s.Not) else formula
        if simpler := claims.rewritten(core):
            return [(simpler[0] if core is formula else ~simpler[0], simpler[1])]
        if not claims.is_claim(core):
            return None
        if core is formula:
            return [(each, "C") for each in claims.unrolled(core)]
        return [(~lemma.invariant, f"lemma {lemma.name}") for lemma in lemmas if lemma.claim is core]

    for number, invariants in enumerate(inductions(problem, deadline), 1):
        names = (
            [f"{number}{_letter(place)}" for place in range(len(invariants))] if len(invariants) > 1 else [str(number)]
        )
        proved = []  # no step may use a lemma of its own induction
        for name, (claim, invariant) in zip(names, invariants.items(), strict=True):
            step = claims.step(claim, invariants)
            proof = closed_tableau(replace(problem, here=[~step]), ["assumed, for a contradiction"], deadline, rules)
            proved.append(Lemma(name, invariant, claim, step, proof, tuple(each for each in names if each != name)))
        lemmas += proved
    return replace(closed_tableau(problem, roles, deadline, rules), lemmas=tuple(lemmas))


def _letter(place: int) -> str:
    return ascii_lowercase[place % 26] * (place // 26 + 1)
