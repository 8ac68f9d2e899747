"""Equivalences that take one step towards plain K, M and D: definitions, and the reduction axioms of updates."""

from collections.abc import Sequence

from formulas import syntax as s
from formulas.actions import (
    action_of,
    at_event,
    event_model,
    modality,
    plain,
    shared_successors,
    successors,
    value_after,
)
from formulas.errors import unknown_operator
from formulas.operators import all_of, any_of


def unfolded(formula: s.Formula, agents: Sequence[str]) -> tuple[s.Formula, str] | None:
    """An equivalent formula and the rule's name, or None if the main operator is basic."""
    match formula:
        case s.KnowsWhether(agent, f):
            return s.Knows(agent, f) | s.Knows(agent, ~f), "definition of Kw"
        case s.Everyone(group, f, times):
            inner = s.Everyone(group, f, times - 1) if times > 1 else f
            return all_of(s.Knows(agent, inner) for agent in group or agents) if times else f, "definition of E"
        case s.AnnouncementWhether(f, g):
            return s.AnnouncementBox(f, g) & s.AnnouncementBox(~f, g), "definition of ?!"
        case s.Announcement() | s.Update():
            return _reduced(formula, agents), "reduction axiom"
    return None


def _reduced(formula: s.Announcement | s.Update, agents: Sequence[str]) -> s.Formula:
    action, body = action_of(formula), formula.body
    diamond = isinstance(formula, s.AnnouncementDiamond | s.UpdateDiamond)
    model = event_model(action, agents)

    def at(event: int) -> s.Action:
        return plain(action) if len(model.events) == 1 else at_event(action, model.events[event].name)

    if len(model.actual) > 1:
        return (any_of if diamond else all_of)(modality(at(event), body, diamond) for event in model.actual)
    (event,) = model.actual
    if (simpler := unfolded(body, agents)) is not None:
        return modality(action, simpler[0], diamond)
    match body:
        case s.Atom():
            after = value_after(model.events[event], body)
            assert isinstance(after, s.Formula)
        case s.Knows(agent, f) | s.Possible(agent, f):
            possible = isinstance(body, s.Possible)
            alike = [body.with_children(modality(at(e), f, possible)) for e in successors(model, agent, event)]
            after = (any_of if possible else all_of)(alike)
        case s.Distributed(group, f):
            events = shared_successors(model, group or agents, event)
            after = all_of(s.Distributed(group, modality(at(e), f)) for e in events)
        case s.Constant() | s.Not() | s.And() | s.Or() | s.Implies() | s.Iff():
            operands = [f for f in body.children if isinstance(f, s.Formula)]
            after = body.with_children(*(modality(action, f, diamond) for f in operands))
        case _:
            raise unknown_operator(body, "the reduction of updates")
    precondition = model.events[event].precondition
    return s.And((precondition, after)) if diamond else precondition.implies(after)
