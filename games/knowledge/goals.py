"""A formula taken apart, one operator at a time, into what a search or a reason has to show.

Negations are pushed inwards, and so are public announcements: after `[! a]`, only steps to where a was true count.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from formulas import syntax as s
from formulas.errors import unknown_operator
from games.cards.event_log import EventLog
from games.knowledge.patterns import Viewer

NOTHING = s.Constant(True)  # as an announcement
_FEW_STEPS = 3


class Goal(NamedTuple):
    """That `body` has the value `wanted`, after the truthful announcement of `told`."""

    body: s.Formula
    wanted: bool = True
    told: s.Formula = NOTHING

    @property
    def formula(self) -> s.Formula:
        return self.body if self.told is NOTHING else s.AnnouncementBox(self.told, self.body)

    @property
    def guarded(self) -> Goal:
        """For the end of a step, where the announcement need not have been true."""
        if self.told is NOTHING:
            return self
        return Goal(s.AnnouncementDiamond(self.told, self.body if self.wanted else ~self.body))

    @property
    def opposite(self) -> Goal:
        return Goal(self.body, not self.wanted, self.told)


class Parts(NamedTuple):
    """Every one of the goals, or else at least one."""

    every: bool
    goals: Sequence[Goal]


class Steps(NamedTuple):
    """A chain of at most `most` steps by the viewers leads to the `end`, by way of histories in which `told` holds.

    With `none`, no chain does. C has no `most`.
    """

    none: bool
    viewers: tuple[Viewer, ...]
    most: int | None
    end: Goal

    @property
    def on_the_way(self) -> Goal:
        return Goal(self.end.told)


Chain = Sequence[tuple[Viewer, EventLog]]  # each history looks the same to its viewer as the one before


@dataclass
class Argument:
    """A verdict without a model: the goals that were met at the actual history, and the chains that were found."""

    holds: bool
    method: str
    noun: str  # what a real world is called
    met: set[Goal] = field(default_factory=set)
    chains: Mapping[Goal, Chain] = field(default_factory=dict)  # empty for a goal that there be none
    notes: tuple[str, ...] = ()


def unwrapped(goal: Goal) -> Goal:
    """Without the negations in front."""
    while isinstance(goal.body, s.Not):
        goal = Goal(goal.body.operand, not goal.wanted, goal.told)
    return goal


def opened(goal: Goal, everyone: Sequence[str]) -> Parts | Steps | None:
    """None if it cannot be taken apart: an atom, a comparison, Kv, or an update that is no public announcement."""
    body, wanted, told = goal

    def parts(every: bool, *pairs: tuple[s.Formula, bool]) -> Parts:
        """What it takes for the body to be true."""
        return Parts(every == wanted, [Goal(f, value == wanted, told) for f, value in pairs])

    def box(f: s.Formula, viewers: Sequence[Viewer], most: int | None = 1) -> Steps:
        return Steps(wanted, tuple(viewers), most, Goal(f, False, told))

    match body:
        case s.Not(f):
            return parts(True, (f, False))
        case s.And(operands) | s.Or(operands):
            return parts(isinstance(body, s.And), *((f, True) for f in operands))
        case s.Implies(f, g):
            return parts(False, (f, False), (g, True))
        case s.Iff(f, g):
            return parts(True, (s.Implies(f, g), True), (s.Implies(g, f), True))
        case s.Knows(agent, f):
            return box(f, [Viewer.of(agent)])
        case s.ConditionalBelief(agent, f, given):  # a game has no order but after an upgrade, which stays whole
            return box(given.implies(f), [Viewer.of(agent)])
        case s.Possible(agent, f):
            return Steps(not wanted, (Viewer.of(agent),), 1, Goal(f, True, told))
        case s.KnowsWhether(agent, f):
            return parts(False, (s.Knows(agent, f), True), (s.Possible(agent, f), False))
        case s.Distributed(group, f):
            return box(f, [Viewer.of(*group or everyone)])
        case s.Everyone(_, f, 0):
            return parts(True, (f, True))
        case s.Everyone(group, f, times):
            viewers = list(map(Viewer.of, group or everyone))
            if 1 < times <= _FEW_STEPS:
                return box(s.Everyone(group, f, times - 1), viewers)
            return box(f, viewers, times)  # a step may stay put, so fewer steps will do
        case s.Common(group, f) | s.CommonStar(group, f):
            viewers = list(map(Viewer.of, group or everyone))
            return box(f, viewers, None if len(viewers) > 1 else 1)
        case s.AnnouncementBox(news, f) | s.AnnouncementDiamond(news, f):
            needs_news = isinstance(body, s.AnnouncementDiamond) == wanted
            both = news if told is NOTHING else told & s.AnnouncementBox(told, news)
            return Parts(needs_news, [Goal(news, needs_news, told), Goal(f, wanted, both)])
        case s.AnnouncementWhether(news, f):
            return parts(True, (s.AnnouncementBox(news, f), True), (s.AnnouncementBox(~news, f), True))
        case s.Constant() | s.Atom() | s.Compare() | s.KnowsValue() | s.UpdateBox() | s.UpdateDiamond():
            return None
    raise unknown_operator(body, "taking a formula apart")
