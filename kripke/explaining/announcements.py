"""What the last announcement did to a formula."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from formulas import syntax as s
from formulas.actions import is_upgrade, keeps_names, plain
from kripke.explaining.changes import Cut, Move, if_quick, with_cause
from kripke.explaining.explanation import Explanation, Since, Step, sentence, structure_behind

if TYPE_CHECKING:
    from kripke.situation import Situation


def since_announcement(
    found: Explanation,
    before: Situation,
    action: s.Action,
    after: Situation,
    reason_in: Callable[[Situation, s.Formula], Explanation],
) -> Since | None:
    """None if the formula's truth stayed as it was, and for an action that makes new worlds."""
    told, since = plain(action), None
    if isinstance(told, s.Telling) and keeps_names(told):
        with if_quick():
            move = _Announcement(before, after, reason_in, told).at(found.world)
            if move.before.holds(found.formula) != found.holds:
                since = Since(found.formula, found.holds, None, sentence(action))
                if is_upgrade(told):
                    return replace(since, reason="it ruled nothing out, but changed which worlds are most plausible")
                if not _rests_on_an_order(found):  # a belief can be lost with the worlds that were most plausible
                    since = with_cause(since, move)
    return since


def _rests_on_an_order(found: Explanation) -> bool:
    believers = {node.agent for node in found.formula.walk() if isinstance(node, s.Believes | s.ConditionalBelief)}
    return not believers.isdisjoint(structure_behind(found).plausibility)


@dataclass(frozen=True)
class _Announcement(Move):
    told: s.Telling

    noun = "announcement"

    def at(self, world: str) -> _Announcement:
        before, after = (each if each.actual == (world,) else each.at(world) for each in (self.before, self.after))
        return replace(self, before=before, after=after)

    def along(self, chain: Sequence[Step]) -> Cut | Move:
        news = self.told.formula
        heard = self.before.holds(news)
        for number, (agents, world) in enumerate(chain):
            true = self.before.holds(news, at=world)
            if true != heard and not set(agents).isdisjoint(self.told.group or agents):
                return Cut(number, sentence(news, f" was {str(true).lower()} there"))
            heard = true
        return self.at(chain[-1].world)
