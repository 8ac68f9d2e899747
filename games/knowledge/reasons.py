"""Reasons from the models that the planner finds, some of which are not the real model."""

from dataclasses import replace
from itertools import combinations

from formulas import Formula, K, M
from formulas import syntax as s
from formulas.vocabulary import LOCAL
from games.cards.history import CardHistory
from games.knowledge import bounds, planner, premises
from games.knowledge.contract import CardEngine, Question
from games.knowledge.goals import NOTHING, Argument, Chain, Goal, Parts, Steps, opened, unwrapped
from games.knowledge.unfolding import UNFOLDED
from games.rules.history import History
from kripke import Explanation
from kripke.errors import commas
from kripke.explaining.explainer import explain
from kripke.explaining.explanation import Step, sentence, structure_behind
from kripke.explaining.points import SHORTEST, STAYING, run_of
from kripke.runtime.limits import if_it_fits

_LONGEST_RUN, _PARTS = 5, 4
_BY_BOUND = {  # by how the method ends. Their worlds need not be real, so none is shown
    bounds.FORGETFUL: "it would be so even if the players forgot part of what they saw, "
    "and remembering cannot undo that",
    premises.WITHOUT: "it is so even without what is assumed or was announced, which only rules possibilities out",
    premises.WITH_FACTS: "of what is assumed or was announced it needs at most the facts about single hands, "
    "and the rest only rules possibilities out",
}
_UNCHANGED = "the announcement can be made, and changes no fact"
_FOUND = "the search showed so, but the reason is out of easy reach"


def reason_for(history: History, formula: Formula) -> Explanation:
    settled = planner.settled(Question(history, [formula], states_counts=True))
    for method, reason in _BY_BOUND.items():
        if settled.method.endswith(method):
            return replace(_bare(history, Goal(formula, bounds.holds(settled, formula))), reason=reason)
    if isinstance(settled, Argument):
        return _argued(history, Goal(formula, settled.holds), settled)
    found = explain(settled, formula)
    return _shortened(history, found) if settled.method.endswith(UNFOLDED) and found.chain else found


def _bare(history: History, goal: Goal) -> Explanation:
    """Just the verdict, with a structure that can name and draw any history."""
    engine = planner.engine_for(Question(history))
    if isinstance(engine, CardEngine):
        structure = bounds.sample(engine, [engine.log], ())
    else:
        structure = planner.structure(Question(history), local=True)
    return Explanation(goal.formula, goal.wanted, history.name_of(history.moves), _structure=structure)


def _argued(history: History, goal: Goal, argument: Argument) -> Explanation:
    """For a goal that is met. What the argument took no further gets a reason from the planner."""
    bare, inner = _bare(history, goal), unwrapped(goal)
    if inner != goal:
        return bare if isinstance(inner.body, s.Atom) else replace(bare, because=(_argued(history, inner, argument),))
    match opened(goal, history.game.players):
        case Parts(every, goals) if (all if every else any)(unwrapped(part) in argument.met for part in goals):
            met = [part for part in goals if unwrapped(part) in argument.met]
            parts = [_argued(history, part, argument) for part in met[: _PARTS if every else 1]]
            return next((part for part in parts if part.formula == goal.formula), replace(bare, because=tuple(parts)))
        case Steps(none=True) as steps if goal in argument.chains:
            return replace(bare, reason=_no_chain(steps, argument.noun))
        case Steps(end=end) if goal in argument.chains:
            return _along(history, bare, argument.chains[goal], end)
        case None if goal.told is not NOTHING:  # this may be the whole question, which would only be argued again
            if all(isinstance(node, LOCAL) for node in goal.body.walk()):
                return replace(bare, reason=_UNCHANGED, because=(reason_for(history, goal.body),))
            question = Question(history, [goal.formula], states_counts=True)
            return explain(planner.structure(question, local=True), goal.formula)
    return reason_for(history, goal.formula)


def _no_chain(steps: Steps, noun: str) -> str:
    who = commas(sorted({player for viewer in steps.viewers for player in viewer.players}))
    if steps.most != 1:
        scope = f"{'any chain of' if steps.most is None else f'a chain of {steps.most}'} steps by {who} leads to"
    elif len(steps.viewers) > 1:
        scope = f"one of {who} considers possible"
    else:
        scope = f"{who} {'together consider' if len(steps.viewers[0].players) > 1 else 'considers'} possible"
    end = steps.end
    formula, verb = (end.guarded.formula, "fails") if end.wanted else (end.formula, "holds")
    way = () if steps.most == 1 or end.told is NOTHING else (", going only where ", end.told, " holds")
    return sentence(formula, f" {verb} in every {noun} that {scope}", *way, "; a complete search found no exception")


def _along(history: History, bare: Explanation, chain: Chain, end: Goal) -> Explanation:
    """With the chain of any run of further steps that follows."""
    assert isinstance(history, CardHistory)
    steps, name = [], bare.world
    for viewer, log in chain:
        if log.name != name:
            steps.append(Step(tuple(each for each in history.game.players if each in viewer.players), name := log.name))
    last = _if_in_reach(history.like(chain[-1][1]), end)
    if last.chain and isinstance(unwrapped(end).body, s.AgentOperator | s.Distributed):
        return replace(bare, chain=(*steps, *last.chain), because=last.because)
    staying = "" if steps else STAYING.format(structure_behind(bare).naming.noun)
    return replace(bare, reason=staying, chain=tuple(steps), because=(last,))


def _if_in_reach(history: History, goal: Goal) -> Explanation:
    """For a goal that a search found to be met, which another search need not find again."""
    with if_it_fits(planner.AMPLE):
        return reason_for(history, goal.formula)
    return replace(_bare(history, goal), reason=_FOUND)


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
