"""Finding a short proof of a valid formula."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from formulas import syntax as s
from formulas.operators import Agents, FormulaLike, all_of
from formulas.vocabulary import UPDATES
from kripke.errors import Refusal
from kripke.explaining.explanation import brief
from kripke.explicit.systems import SYSTEMS
from kripke.logic.decisions import SECONDS, valid
from kripke.logic.proofs.abbreviations import Abbreviations
from kripke.logic.proofs.checking import checked
from kripke.logic.proofs.instances import properties
from kripke.logic.proofs.lemmas import Search
from kripke.logic.proofs.proof import Proof
from kripke.logic.proofs.questions import listed, proof_system, read_together
from kripke.logic.proofs.steps import Reason
from kripke.logic.proofs.writing import Derived, derivation
from kripke.runtime.limits import Deadline, OutOfTime

_BRIEF_SEARCH = 100  # worlds
_FAULT = "which is a fault in Kripke; please report it"


def derive(
    formula: FormulaLike,
    logic: str = "S5",
    *,
    premises: Iterable[FormulaLike] | FormulaLike = (),
    agents: Agents = None,
    seconds: float = SECONDS,
) -> Proof:
    """A checked Hilbert proof of the formula from the `premises`. If there is none, the result has a `countermodel`.

    `agents` is who E is about. Raises Refusal for a valid formula with C, D or updates, and if `seconds` run out.

    >>> derive("K_a (p & q) -> K_a p", "K")
    proved in K: K_a (p & q) -> K_a p
    1. p & q -> p                                    by A1
    2. K_a (p & q -> p)                              by R2 1
    3. K_a (p & q -> p) -> (K_a (p & q) -> K_a p)    by K
    4. K_a (p & q) -> K_a p                          by R1 2, 3
    >>> len(derive("K_a p -> p", "KD45").countermodel)
    2
    """
    logic, deadline = proof_system(logic), Deadline(seconds)
    formulas, everyone, notes = read_together([*listed(premises), formula], agents)
    *given, goal = formulas
    with deadline.enforced():
        decision = valid(goal, logic, premises=given, agents=everyone or None, seconds=seconds)
        if not decision:
            fault = f"{brief(goal)} {'does not follow from the premises' if given else 'is not valid'}"
            return Proof((), logic, everyone, tuple(notes), fault, {None: decision})
        beyond = s.Common | s.CommonStar | s.Distributed | UPDATES
        if any(isinstance(node, beyond) for each in formulas for node in each.walk()):
            raise Refusal(
                f"the formula {'follows' if given else 'is valid'}, but no proof is made with C, D or updates"
            )
        reading = Abbreviations(everyone)
        *assumed, claim = map(reading.expanded, formulas)
        lines = _shortest(claim, assumed, logic, deadline)
        numbers = {line: number for number, line in enumerate(lines, start=1)}
        claims = []
        for line, number in numbers.items():
            deadline.check()
            reason = Reason(line.rule, tuple(sorted(numbers[use] for use in line.uses)))
            claims.append((number, goal if line is lines[-1] else reading.written(line.formula), reason))
        proof = Proof(checked(claims, logic, everyone, given, deadline), logic, everyone, tuple(notes))
    if not proof:
        raise Refusal(f"the checker rejects the proof that was found, {_FAULT}")
    return proof


def _shortest(formula: s.Formula, premises: Sequence[s.Formula], logic: str, deadline: Deadline) -> list[Derived]:
    """A weaker logic often gives a plainer proof, so each of those gets a brief search too."""
    claim = all_of(premises).implies(formula) if premises else formula
    proofs = []
    for weaker in SYSTEMS:
        if properties(weaker) < properties(logic):
            with suppress(OutOfTime):
                brief_search = Search(claim, weaker, Deadline(deadline.remaining() / 20), _BRIEF_SEARCH)
                if brief_search.succeeds():
                    proofs.append(derivation(formula, premises, brief_search.found, logic, deadline))
    with suppress(OutOfTime):
        search = Search(claim, logic, deadline, _BRIEF_SEARCH if proofs else float("inf"))
        if not search.succeeds():
            raise Refusal(f"no proof was found for this valid formula, {_FAULT}")
        proofs.append(derivation(formula, premises, search.found, logic, deadline))
    deadline.check()
    return min(proofs, key=len)
