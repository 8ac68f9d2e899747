"""What a proof needs to know of C. A *claim* is a formula `C f`, perhaps after some events, as in `[! p] C f`.

A claim says that wherever its events can happen, one arrow on a *body* holds, and a claim again.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from formulas import syntax as s
from formulas.actions import action_of, at_event, event_model, modality, plain, successors
from formulas.operators import all_of
from kripke.logic.equivalences import unfolded


class Move(NamedTuple):
    """What a claim demands at the worlds that these agents consider possible."""

    agents: tuple[str, ...]
    body: s.Formula
    claim: s.Formula


class Claim(NamedTuple):
    conditions: Sequence[s.Formula]  # for its events to happen
    moves: Sequence[Move]


def _taken_apart(formula: s.Formula) -> tuple[list[s.Formula], s.Formula]:
    """The updates in front, outermost first, and what follows them."""
    updates = list[s.Formula]()
    while isinstance(formula, s.Announcement | s.Update):
        updates.append(formula)
        formula = formula.body
    return updates, formula


def _after(actions: Sequence[s.Action], formula: s.Formula) -> s.Formula:
    for action in reversed(actions):
        formula = modality(action, formula)
    return formula


class Claims:
    def __init__(self, agents: Sequence[str]) -> None:
        self._agents = tuple(agents)

    def is_claim(self, formula: s.Formula) -> bool:
        return isinstance(_taken_apart(formula)[1], s.Common) and self.rewritten(formula) is None

    def rewritten(self, formula: s.Formula) -> tuple[s.Formula, str] | None:
        """As `unfolded`, but where an update meets C it leads to claims, and stops there."""
        updates, core = _taken_apart(formula)
        if not isinstance(core, s.Common | s.CommonStar):
            return unfolded(formula, self._agents)
        actions = list(map(action_of, updates))
        for place, update in enumerate(updates):
            model = event_model(actions[place], self._agents)
            if len(model.actual) > 1:
                simpler = unfolded(update, self._agents)
                assert simpler is not None
                return _after(actions[:place], simpler[0]), simpler[1]
            if isinstance(update, s.AnnouncementDiamond | s.UpdateDiamond):
                box = s.And((model.events[model.actual[0]].precondition, modality(actions[place], update.body)))
                return _after(actions[:place], box), "reduction axiom"
        if isinstance(core, s.CommonStar):
            return _after(actions, s.And((core.operand, s.Common(core.group, core.operand)))), "definition of C*"
        return None

    def meaning(self, claim: s.Formula) -> Claim:
        updates, core = _taken_apart(claim)
        assert isinstance(core, s.Common)
        actions = list(map(action_of, updates))
        models = [event_model(action, self._agents) for action in actions]
        needs = [model.events[model.actual[0]].precondition for model in models]
        conditions = [_after(actions[:place], need) for place, need in enumerate(needs) if need is not s.TRUE]
        seen: dict[tuple[s.Action, ...], list[str]] = {}
        for agent in core.group or self._agents:
            for events in product(*(_alike(*each, agent) for each in zip(actions, models, strict=True))):
                seen.setdefault(events, []).append(agent)
        moves = [Move(tuple(who), _after(events, core.operand), _after(events, core)) for events, who in seen.items()]
        return Claim(conditions, moves)

    def unrolled(self, claim: s.Formula) -> list[s.Formula]:
        """Together these are equivalent to the claim."""
        conditions, moves = self.meaning(claim)
        boxes = [s.Knows(agent, s.And((move.body, move.claim))) for move in moves for agent in move.agents]
        return [all_of(conditions).implies(box) if conditions else box for box in boxes]

    def step(self, claim: s.Formula, invariants: Mapping[s.Formula, s.Formula]) -> s.Formula:
        """What induction must show of the claim's invariant. A claim that has none has `false`."""
        conditions, moves = self.meaning(claim)
        known = list[s.Formula]()
        for agents, body, later in moves:
            goal = _both(body, invariants.get(later, s.FALSE))
            group = None if agents == self._agents else agents
            known.append(s.Everyone(group, goal) if len(agents) > 1 else s.Knows(agents[0], goal))
        return _both(invariants[claim], *conditions).implies(all_of(known))


def _both(*formulas: s.Formula) -> s.Formula:
    return all_of(formula for formula in dict.fromkeys(formulas) if formula is not s.TRUE)


def _alike(action: s.Action, model: s.EventModel, agent: str) -> Iterator[s.Action]:
    for event in successors(model, agent, model.actual[0]):
        yield plain(action) if len(model.events) == 1 else at_event(action, model.events[event].name)
