"""Breadth-first search for a plan."""

from collections.abc import Iterable, Mapping

from formulas import syntax as s
from kripke import reading
from kripke.errors import Refusal, plural, unknown
from kripke.explicit.runs import within_budget
from kripke.planning.asking import Asking, announcements_in
from kripke.planning.layers import Layers, Steps
from kripke.planning.merging import Merging
from kripke.planning.plan import Plan
from kripke.runtime.limits import TimeLimit, if_it_fits
from kripke.runtime.progress import report
from kripke.situation import Situation, holds_as_read, structure_to_search

_TO_LIST = 400_000_000  # bytes, beyond which single questions are likely to be quicker
_MOST_WORLDS = 1 << 17  # the same for merging
_WORTH_LISTING = 1 << 14  # worlds, for announcements, which the engines for large models follow well


class _TooLong(TimeLimit):
    """The most steps that were allowed do not reach the goal, so no other method is worth trying."""


def find_plan(situation: Situation, goal: s.Formula, using: Iterable[str] | None, max_steps: int | None) -> Plan:
    actions = _chosen(situation, using)
    search = _Search(None if max_steps is None else reading.whole_number(max_steps, "max_steps"))
    try:
        with within_budget():
            steps = search.find(situation, actions, goal)
    except Refusal as refusal:
        shorter = f"no plan has {plural(search.too_few, 'step')} or fewer, and then " if search.too_few > 0 else ""
        kind = TimeLimit if isinstance(refusal, TimeLimit) and not isinstance(refusal, _TooLong) else Refusal
        raise kind(f"unknown: {shorter}the search stopped: {refusal}") from None
    return Plan(goal, steps, search.searched, _start=situation)


def _chosen(situation: Situation, using: Iterable[str] | None) -> dict[str, s.Action]:
    actions = situation.actions
    names = list(actions) if using is None else reading.names(using, "action", "using")
    for name in names:
        if name not in actions:
            raise unknown("action", name, actions)
    return {name: actions[name] for name in names}


class _Search:
    def __init__(self, max_steps: int | None) -> None:
        self._max_steps = max_steps
        self.too_few = 0  # no plan has so many steps, or fewer
        self.searched = 0

    def find(self, situation: Situation, actions: Mapping[str, s.Action], goal: s.Formula) -> Steps | None:
        if holds_as_read(situation, goal):
            return ()
        if not actions:
            self.searched = 1
            return None
        root = s.UpdateDiamond(s.Star(s.Choice(tuple(actions.values()))), goal)
        only_announcements = all(announcements_in(action) is not None for action in actions.values())
        structure = None
        with if_it_fits(_TO_LIST):
            structure = structure_to_search(situation, root, _WORTH_LISTING if only_announcements else _MOST_WORLDS)
        if structure is not None and len(structure.worlds) <= _MOST_WORLDS:
            with if_it_fits():
                return self._through(Merging(structure, root, actions, goal))
        return self._through(Asking(situation, actions, goal))

    def _through(self, layers: Layers) -> Steps | None:
        self.searched, steps = 0, 0
        while len(layers):
            self.searched += len(layers)
            if steps == self._max_steps:
                raise _TooLong("it may take no more steps. Allow more with --max-steps, or max_steps= in Python")
            steps += 1
            report(f"looking for a plan of {plural(steps, 'step')}", steps - 1, self._max_steps or steps + 1)
            if (found := layers.finish()) is not None:
                return found
            self.too_few = max(self.too_few, steps)
            layers.advance()
        return None
