"""A Model that is listed only for what nothing else can do."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Self, TypeVar, cast

from formulas import all_of
from formulas import syntax as s
from formulas.names import normal
from formulas.operators import FormulaLike, Name
from kripke import reading
from kripke.building.actions import Actions
from kripke.building.descriptions import fits, listed
from kripke.building.relations import actual_names
from kripke.building.updates import impossible, updated
from kripke.building.valuations import values_of
from kripke.errors import InputError, Refusal, commas, plural, unknown
from kripke.explaining.explanation import Explanation
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Value
from kripke.explicit.structure import Structure
from kripke.large.answers import Unlisted
from kripke.large.stages import Stage
from kripke.large.worlds import LargeSet, as_length, possible_from
from kripke.model import Model
from kripke.runtime.limits import TimeLimit, if_it_fits, metered
from kripke.situation import Situation
from kripke.symbolic.description import Domain, World
from kripke.truth import Truth
from kripke.worlds import WorldSet

T = TypeVar("T")

BEFORE_LISTING = 400_000_000  # bytes that the engines may take, where listing would do too
_MOST_ACTUAL = 200


class LargeModel(Model):
    """Every method that is not overridden here lists the worlds, or refuses if they are too many."""

    __doc__ = Model.__doc__
    _most_runs = 4096  # diagrams know no programs

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._actual: tuple[World, ...] = ()
        self._notes: tuple[str, ...] = ()
        self._earlier: tuple[tuple[World, ...], tuple[str, ...]] = (), ()  # those two, before the last action

    @classmethod
    def _of(  # type: ignore[override]
        cls, structure: Structure, named: Actions | None = None, origin: tuple[Structure, s.Action] | None = None
    ) -> Model:
        return Model._of(structure, named, origin)

    def _with(self, **fields: Any) -> Self:
        other = copy.copy(self)
        vars(other).pop("_own", None)
        vars(other).update(fields)
        return other

    def _either(self, unlisted: Callable[[], T], by_listing: Callable[[], T]) -> T:
        """The first, unless it is refused, or would take more than listing does."""
        if fits(self._stage.description):
            with if_it_fits(BEFORE_LISTING):
                return unlisted()
            with if_it_fits():
                return by_listing()
            return unlisted()
        try:
            return unlisted()
        except TimeLimit:
            raise
        except Refusal:
            with if_it_fits():
                return by_listing()
            raise

    @cached_property
    def _own(self) -> Structure:  # type: ignore[override]
        stage, structure = self._stage, None
        if fits(stage.description):
            with if_it_fits():
                whole = listed(stage.description)
                for action in stage.actions:
                    whole = updated(whole, action)
                structure = whole
        structure = structure or stage.listed(stage.region(s.TRUE), self.agents)
        return replace(structure, actual={structure.naming.find(name): name for name in self.actual}, notes=self._notes)

    @property
    def agents(self) -> tuple[str, ...]:
        return self._stage.description.agents

    @property
    def atoms(self) -> tuple[str, ...]:
        return tuple(symbol.key for symbol in self._stage.description.domains)

    @property
    def worlds(self) -> WorldSet:
        return LargeSet(self._stage, s.TRUE, self._actual)

    @property
    def actual(self) -> tuple[str, ...]:
        return tuple(map(self._stage.names.of, self._actual))

    @property
    def notes(self) -> tuple[str, ...]:
        return self._notes

    @property
    def _ordered(self) -> Collection[str]:
        return ()

    def _noted(self, notes: tuple[str, ...]) -> Self:
        return self._with(_notes=notes)

    def _require_symbol(self, symbol: s.Atom | s.Variable) -> None:
        self._stage.description.variable_of(symbol)

    def _truth(self, formula: s.Formula, *, reduce: bool = True, local: bool = False) -> Truth:
        by_listing = partial(super()._truth, formula)
        if not reduce:
            return by_listing()

        def unlisted() -> Truth:
            truth = Unlisted(self._stage, formula, self._actual, self._notes)
            if not local:
                truth.count()  # now, so that a refusal still leads to listing
            return truth

        return self._either(unlisted, by_listing)

    def _where(self, formula: s.Formula) -> WorldSet:
        def unlisted() -> WorldSet:
            self._stage.count(formula)  # now, so that a refusal still leads to listing
            return LargeSet(self._stage, formula, self._actual)

        return self._either(unlisted, partial(super()._where, formula))

    def _values(self, term: s.Term) -> list[Value]:
        def unlisted() -> list[Value]:
            at_actual = dict.fromkeys(self._stage.value(term, world) for world in self._actual)
            return list(at_actual) or self._stage.values(term)

        return self._either(unlisted, partial(super()._values, term))

    def _reason(self, formula: s.Formula) -> Explanation:
        from kripke.large.reasons import explain

        return self._either(partial(explain, self._stage, self._actual, formula), partial(super()._reason, formula))

    def _drawn(self, formula: s.Formula | None, limit: int) -> tuple[Structure, Bits | None]:
        from kripke.large.parts import part_of

        def unlisted() -> tuple[Structure, Bits | None]:
            part, marked = part_of(self._stage, self._actual, formula, limit)
            return replace(part, notes=(*self._notes, *part.notes)), marked

        return self._either(unlisted, partial(super()._drawn, formula, limit))

    def values(self, world: Name) -> dict[str, Value]:
        stage, found = self._stage, self._world(reading.name(world, "a world"))
        values = stage.description.values(found.codes)
        if stage.names.events:
            from kripke.symbolic.diagrams.points import point, present_values

            values = stage.run(lambda place: present_values(place, found, point(place, found)))
        return {symbol.key: value for symbol, value in values.items()}

    def possible(self, agent: Name, world: Name | None = None) -> WorldSet:
        if (who := normal(agent)) not in self.agents:
            raise unknown("agent", who, self.agents)
        if world is None and not self._actual:
            raise InputError("this model has no actual world; name one")
        start = list(self._actual) if world is None else [self._world(reading.name(world, "a world"))]
        return LargeSet(self._stage, possible_from(who, start), self._actual)

    @metered()
    def most_plausible(self, agent: Name, world: Name | None = None, *, given: FormulaLike = s.TRUE) -> WorldSet:
        possible, fitting = self.possible(agent, world), self.where(given)
        if isinstance(fitting, LargeSet):  # nobody here has a plausibility order
            return cast(WorldSet, possible & fitting)
        return super().most_plausible(agent, world, given=given)

    @metered()
    def at(self, world: Any) -> Self:
        if isinstance(world, s.Formula | Mapping):
            return self._either(lambda: self._with(_actual=self._fitting(world)), partial(super().at, world))
        names = actual_names(world, self.atoms if self._stage.names.by_values else ())
        return self._with(_actual=tuple(dict.fromkeys(map(self._world, names))))

    def _world(self, name: str) -> World:
        if not self._stage.has(world := self._stage.names.read(name)):
            why = "the law or an update has ruled out" if self._stage.before else "the law rules out"
            raise InputError(f"{why} world '{self._stage.names.short(name)}'")
        return world

    def _fitting(self, wanted: s.Formula | Mapping[Any, Any]) -> tuple[World, ...]:
        from kripke.explaining.comparing import has_value

        stage, domains = self._stage, self._stage.description.domains
        given = {} if isinstance(wanted, s.Formula) else values_of(wanted)
        given = {symbol: _as_in(domains.get(symbol, [value]), value) for symbol, value in given.items()}
        if any(value not in domains.get(symbol, [value]) for symbol, value in given.items()) and not stage.names.events:
            worlds = []
        elif given.keys() == domains.keys() and not stage.names.events:
            world = World(tuple(domain.index(given[symbol]) for symbol, domain in domains.items()))
            worlds = [world] if stage.has(world) else []
        else:
            formula = wanted if isinstance(wanted, s.Formula) else all_of(has_value(*each) for each in given.items())
            if (count := stage.count(formula := self.read(formula))) > _MOST_ACTUAL:
                raise Refusal(
                    f"that makes {plural(count, 'world')} actual, and a model that is not listed takes {_MOST_ACTUAL};"
                    " give more values, or ask for an implication without an actual world"
                )
            worlds = stage.some(stage.region(formula), count)
        if not worlds:
            raise InputError(f"no world fits {wanted if isinstance(wanted, s.Formula) else reading.shown(wanted)}")
        return tuple(worlds)

    def _updated(self, action: s.Action) -> Self:
        return self._either(partial(self._after, action), partial(super()._updated, action))

    def _searchable(self, root: s.Formula, worlds: int) -> Structure:
        if self._stage.total > worlds:
            raise Refusal("a plan is found sooner without listing the worlds")
        return super()._searchable(root, worlds)

    def _after(self, action: s.Action) -> Self:
        stage, after, notes = self._stage, self._stage.after(action), self._notes
        actual = tuple(each for world in self._actual for each in stage.outcomes(action, world))
        if not (actual if self._actual else stage.example(s.UpdateDiamond(action, s.TRUE))):
            raise impossible(action, "world" if self._actual else None)
        if after.names.events:
            from kripke.symbolic.diagrams.frames import departure

            notes += stage.run(lambda place: tuple(departure(place, action, place.updated(action))))
        return self._with(_stage=after, _actual=actual, _notes=notes, _earlier=(self._actual, self._notes))

    def _last_update(self) -> tuple[Situation, s.Action] | None:
        if self._stage.before is None or self._stage.action is None:
            return None
        return self._with(
            _stage=self._stage.before, _actual=self._earlier[0], _notes=self._earlier[1]
        ), self._stage.action

    def to_dict(self) -> dict[str, Any]:
        from kripke.formats.described import to_document

        def unlisted() -> dict[str, Any]:
            document = to_document(self._stage.description, self._stage.actions, self.actual, self._actions)
            return document | self._guide.to_document()

        return self._either(unlisted, super().to_dict)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_own"}

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return as_length(self._stage.total, ".count()")

    def __repr__(self) -> str:
        short = map(self._stage.names.short, self.actual)
        actual = f"; actual {commas(short if len(self._actual) == 1 else map(repr, short), 3)}" if self._actual else ""
        notes = "".join(f"; {note}" for note in self.notes)
        return f"<Model: {plural(self._stage.total, 'world')}; agents {commas(self.agents)}{actual}{notes}>"


def _as_in(domain: Domain, value: Value) -> Value:
    """True for 1 or the reverse, if that is the kind of the domain."""
    if value in (0, 1) and isinstance(domain[0], int):
        return bool(value) if isinstance(domain[0], bool) else int(bool(value))
    return value
