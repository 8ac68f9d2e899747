"""Reasons from the models that the planner finds, some of which are not the real model."""

from dataclasses import replace
from itertools import combinations

from formulas import Formula, K, M
from formulas import syntax as s
from games.knowledge import bounds, planner, premises
from games.knowledge.contract import Question
from games.knowledge.unfolding import UNFOLDED
from games.rules.history import History
from kripke import Explanation
from kripke.explaining.explainer import SHORTEST, STAYING, explain, run_of
from kripke.explaining.explanation import structure_behind

_LONGEST_RUN = 5


def reason_for(history: History, formula: Formula) -> Explanation:
    structure = planner.structure(Question(history, [formula], states_counts=True), local=True)
    if structure.method.endswith(bounds.FORGETFUL):  # its worlds need not be real, so none is shown
        reason = "it would be so even if the players forgot part of what they saw, and remembering cannot undo that"
        return Explanation(formula, bounds.holds(structure, formula), structure.actual[0], reason, _structure=structure)
    if structure.method.endswith(premises.WITHOUT):
        reason = "it is so even without what is assumed or was announced, which only rules possibilities out"
        return Explanation(
            formula, bounds.holds(structure, formula), history.name_of(history.moves), reason, _structure=structure
        )
    found = explain(structure, formula)
    return _shortened(history, found) if structure.method.endswith(UNFOLDED) and found.chain else found


def _shortened(history: History, found: Explanation) -> Explanation:
    """An unfolded model has no loops, so try the run of K or M with fewer steps."""
    steps, end, wanted = run_of(found.formula, found.holds)
    agents = [step.agent for step in steps if isinstance(step, s.AgentOperator)]
    if len(agents) < len(steps) or len(steps) > _LONGEST_RUN:
        return found
    for chosen in (chosen for size in range(len(agents)) for chosen in combinations(agents, size)):
        shorter = end
        for agent in reversed(chosen):
            shorter = (M if wanted else K)(agent, shorter)
        if planner.truth(history, shorter).holds == wanted:
            inner, noun = reason_for(history, shorter), structure_behind(found).naming.noun
            if not chosen:
                return replace(found, reason=STAYING.format(noun), chain=(), because=(inner,))
            return replace(inner, formula=found.formula, holds=found.holds, reason=SHORTEST.format(noun))
    return found
