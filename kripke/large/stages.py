"""A described model after some actions, and the choice of engine for each question about it.

Agents are counted where that serves. Otherwise the answer comes from decision diagrams, which load only then.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakValueDictionary

from formulas import syntax as s
from formulas.actions import event_model, is_upgrade, keeps_names, plain
from kripke.errors import Refusal
from kripke.explicit.columns import Value
from kripke.explicit.structure import Structure
from kripke.symbolic.description import NO_UPGRADES, Description, World
from kripke.symbolic.names import Names
from kripke.symbolic.symmetry.engine import Census, Tally
from kripke.symbolic.symmetry.patterns import NotSymmetric

if TYPE_CHECKING:
    from kripke.symbolic.diagrams.engine import Diagrams, Store
    from kripke.symbolic.diagrams.evaluation import Place
    from kripke.symbolic.diagrams.nodes import Bdd

T = TypeVar("T")
Region = Callable[["Place"], "Bdd"]  # a set of worlds, as the way to make it: a diagram lasts only as long as its store

COUNTED, DIAGRAMS = "interchangeable agents, counted", "decision diagrams"


class Stage:
    def __init__(self, description: Description, before: Stage | None = None, action: s.Action | None = None) -> None:
        self.description, self.before, self.action = description, before, action
        self._first: Stage = before._first if before else self
        self._later = WeakValueDictionary[s.Action, Stage]()
        self.names: Names = before.names if before else Names(description)
        self._only_announced: bool = True  # whether every action was a public announcement
        self._census: Census | None = None
        with suppress(NotSymmetric):
            if before is None:
                self._census = Census.of(description)
            elif before._census and action is not None:
                self._census = before._census.after(action)
        if before and action is not None:
            told = plain(action)
            self._only_announced = before._only_announced and isinstance(told, s.Telling) and told.manner == "!"
            if not keeps_names(action):
                events = [event.name for event in event_model(action, description.agents).events]
                self.names = replace(self.names, events=(*self.names.events, events))

    def after(self, action: s.Action) -> Stage:
        if is_upgrade(action):
            raise Refusal(NO_UPGRADES)
        return self._later.get(action) or self._later.setdefault(action, Stage(self.description, self, action))

    @property
    def actions(self) -> list[s.Action]:
        """Those that led here, in order."""
        stage, found = self, []
        while stage.before and stage.action is not None:
            found.append(stage.action)
            stage = stage.before
        return found[::-1]

    def __reduce__(self) -> tuple[Any, ...]:
        if self.before:
            return _rebuilt, (self._first, self.actions)
        return Stage, (Description(self.description.domains, self.description.law, self.description.observes),)

    def tally(self, node: s.Node, seats: int = 0) -> Tally | None:
        """None if counting the agents does not serve."""
        with suppress(NotSymmetric):
            return None if self._census is None else self._census.tally(node, seats)
        return None

    def counted_at(self, formula: s.Formula, world: World) -> bool | None:
        """Its truth at one world, or None if counting the agents does not serve."""
        with suppress(NotSymmetric):
            return None if self._census is None else self._census.holds_at(formula, world)
        return None

    def run(self, work: Callable[[Place], T]) -> T:
        """Do work on this stage's diagrams. It may be started several times, and its result must hold none."""
        return self._first._diagrams.run(lambda store: work(self._place(store)))

    @cached_property
    def _diagrams(self) -> Diagrams:
        from kripke.symbolic.diagrams.engine import Diagrams

        return Diagrams(self.description)

    def _place(self, store: Store) -> Place:
        stage, waiting = self, []
        while stage.before and stage not in store.later:
            if (worlds := stage._spelt_out(store.first, s.TRUE)) is not None:
                store.later[stage] = store.first.restricted(worlds)
            else:
                waiting.append(stage)
                stage = stage.before
        place = store.later[stage] if stage.before else store.first
        for stage in reversed(waiting):
            assert stage.action is not None
            place = store.later[stage] = place.updated(stage.action)
        return place

    def _spelt_out(self, place: Place, formula: s.Formula) -> Bdd | None:
        """Where a formula holds, by counting. That is far quicker than a diagram for each agent and announcement."""
        from kripke.large.spelling_out import is_affordable, spelt_out

        if not self._only_announced or (tally := self.tally(formula)) is None or not is_affordable(tally):
            return None
        return spelt_out(tally, tally.true, place.encoding)

    def region(self, formula: s.Formula) -> Region:
        """The worlds where the formula holds, and perhaps rows that are no worlds."""
        return partial(self._truth, formula)

    def _truth(self, formula: s.Formula, place: Place) -> Bdd:
        if not place.knows(formula) and _is_about_many(formula):
            place.learn(formula, self._spelt_out(place, formula))
        return place.truth(formula)

    def lent(self, region: Region) -> Region:
        """These worlds, for use at any stage that has the same `names`."""
        return partial(self._lent, region)

    def _lent(self, region: Region, _: Place) -> Bdd:
        place = self._place(self._first._diagrams.in_use)
        # Another stage may use these bits for other events.
        unnamed = place.nodes.ones(bit for choice in place.choices if not choice.named for bit in choice.bits)
        return (place.worlds & region(place)).exists(unnamed)

    def is_within(self, other: Stage) -> bool:
        """Whether a stage with the same `names` has all the worlds of this one."""
        theirs = other.lent(other.region(s.TRUE))
        return self.run(lambda place: place.worlds.imp(theirs(place)).valid())

    def last_in_common(self, other: Stage) -> Stage:
        """Where the ways to two stages of one description part."""
        stage = self._first
        for mine, theirs in zip(self.actions, other.actions, strict=False):
            if mine is not theirs:
                break
            stage = stage.after(mine)
        return stage

    def value(self, node: s.Node, world: World) -> Value:
        """Of a formula or a term, at one of the worlds."""
        if isinstance(node, s.Formula) and (holds := self.counted_at(node, world)) is not None:
            return holds
        if isinstance(node, s.Term) and (tally := self.tally(node)):
            return tally.column[tally.index(world)]
        from kripke.symbolic.diagrams.points import point, value_at

        return self.run(lambda place: value_at(place, node, point(place, world)))

    def values(self, term: s.Term) -> list[Value]:
        """All that it has anywhere."""
        if tally := self.tally(term):
            column = tally.column.merged()
            return [
                v for v, there in zip(column.values, column.labels.present(tally.place.worlds), strict=True) if there
            ]
        return self.run(
            lambda place: [v for v, case in place.cases(term).items() if (case & place.worlds).satisfiable()]
        )

    def count(self, formula: s.Formula) -> int:
        if tally := self.tally(formula):
            return tally.count()
        return self.run(lambda place: place.count(place.truth(formula)))

    @cached_property
    def total(self) -> int:
        if self.before is None and self.description.law is s.TRUE:
            return self.description.combinations
        return self.count(s.TRUE)

    def has(self, world: World) -> bool:
        if self.before is None and self.description.law is s.TRUE:
            return True
        if tally := self.tally(s.TRUE):
            return tally.index(world) in tally.place.worlds
        from kripke.symbolic.diagrams.points import point

        return self.run(lambda place: point(place, world).satisfiable())

    def example(self, formula: s.Formula) -> World | None:
        """A world where the formula holds, if there is one."""
        if tally := self.tally(formula):
            return tally.quotient.example(tally.true.first(), tally.named) if tally.true else None
        return next(iter(self.some(self.region(formula), 1)), None)

    def some(self, region: Region, most: int, near: World | None = None) -> list[World]:
        from kripke.symbolic.diagrams.points import one_by_one

        return self.run(lambda place: list(one_by_one(place, region(place), most, near)))

    def outcomes(self, action: s.Action, world: World) -> list[World]:
        """The worlds after the action to which what really happens leads."""
        after = self.after(action)
        if keeps_names(action):
            return [world] if after.has(world) else []
        events = event_model(action, self.description.agents).actual
        return [each for event in events if after.has(each := World(world.codes, (*world.events, event)))]

    def listed(self, region: Region, agents: Sequence[str] = ()) -> Structure:
        """These worlds, with the arrows that these agents have among them."""
        from kripke.symbolic.diagrams.listing import structure_of

        return self.run(lambda place: structure_of(place, region(place), self.names, agents))


def _is_about_many(formula: s.Formula) -> bool:
    """Whether it has more than a few steps, each of which costs a pass over a diagram."""
    nodes = list(formula.walk())
    steps = sum(isinstance(node, s.AgentOperator | s.KnowsValue | s.Announcement | s.Update) for node in nodes)
    return steps > 4 or any(isinstance(node, s.GroupOperator | s.Probability) for node in nodes)


def _rebuilt(stage: Stage, actions: Sequence[s.Action]) -> Stage:
    for action in actions:
        stage = stage.after(action)
    return stage
