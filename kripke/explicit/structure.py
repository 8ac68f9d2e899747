"""A Kripke structure, as the evaluator sees it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from formulas.syntax import Action, Group
from kripke.errors import InputError, Refusal, commas, unknown
from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Merged, Naming
from kripke.explicit.relations import Relation
from kripke.explicit.valuation import Borrowed, Valuation

_STAGES_UP_TO = 100_000  # worlds

Pools = Mapping[frozenset[str], Relation]


@dataclass(frozen=True)
class Losses:
    """What a reduction gave up, besides atoms and agents. The evaluator refuses it rather than answer wrongly."""

    advice: str = "ask the original instead"
    probabilities: bool = False
    counts: bool = False
    frame: bool = False  # the worlds are unfolded from the actual one, so their number and their loops mean nothing

    def refusal(self, what: str) -> Refusal:
        return Refusal(f"this reduced model does not preserve {what}; {self.advice}")


@dataclass(frozen=True, eq=False)
class Excerpt:
    """What a diagram must know about a structure that is only a part of a model too large to list."""

    notes: Sequence[str]  # what is left out
    key: str  # how to read the captions of its worlds
    beyond: Mapping[str, Bits]  # by agent, the worlds with an arrow to one that is left out
    places: Sequence[complex] = ()  # of each world, if they form a row
    crowd: str | None = None  # a made-up agent, who has the doubts of many real ones
    # In a row, instead of `beyond`: by world and side, -1 for left and 1 for right, the agents whose lines lead on
    cuts: Mapping[tuple[int, int], Sequence[str]] = field(default_factory=dict)
    through: Callable[[Action], tuple[Drawn, Drawn] | None] = lambda _: None  # one part, before and after an action


class AnyPool(Pools):
    """The relation of any group under D, made when it is first needed. It lists only those that are made."""

    def __init__(self, make: Callable[[frozenset[str]], Relation]) -> None:
        self._make, self._made = make, dict[frozenset[str], Relation]()

    def __getitem__(self, group: frozenset[str]) -> Relation:
        if group not in self._made:
            self._made[group] = self._make(group)
        return self._made[group]

    def __iter__(self) -> Iterator[frozenset[str]]:
        return iter(self._made)

    def __len__(self) -> int:
        return len(self._made)


@dataclass(frozen=True, eq=False)
class Structure:
    naming: Naming
    valuation: Valuation
    agents: tuple[str, ...]
    relations: Mapping[str, Relation]  # a reduction leaves out the agents that it does not preserve
    worlds: Bits  # an announcement shrinks this and copies nothing
    actual: Mapping[int, str]  # each actual world, with the name of the real world that it stands for
    counts: Array | None = None  # how many real worlds each stands for; None is 1
    weights: Array | None = None  # in proportion to each world's probability; None is uniform
    pooled: Pools | None = None  # D's relations, where intersecting would be wrong
    losses: Losses = field(default_factory=Losses)
    regions: Mapping[str, Sequence[str]] = field(default_factory=dict)  # named sets of worlds for diagrams to frame
    notes: tuple[str, ...] = ()  # what users should know, such as that an update left S5
    method: str = "listed worlds"  # how it was made, for a verdict to say
    drawing: Mapping[str, Any] = field(default_factory=dict)  # the user's wishes; see formats/drawing.py
    earlier: tuple[Structure, ...] = ()  # see `stages`
    plausibility: Mapping[str, Labels] = field(default_factory=dict)  # the ranks, for the agents who have an order
    excerpt: Excerpt | None = None

    @property
    def size(self) -> int:
        return self.worlds.size

    @property
    def reduced(self) -> bool:
        """Whether a world may stand for many."""
        return self.counts is not None or self.losses.counts

    @property
    def stages(self) -> tuple[Structure, ...]:
        """If it is small, this structure before each announcement, oldest first. Diagrams keep their layout."""
        return tuple(each for each in self.earlier if each.naming is self.naming)

    def relation(self, agent: str) -> Relation:
        if agent not in self.agents:
            raise unknown("agent", agent, self.agents)
        if agent not in self.relations:
            raise self.losses.refusal(f"what {agent} knows")
        return self.relations[agent]

    def pool(self, agents: Sequence[str]) -> Relation:
        """The intersection of the agents' relations."""
        first, *others = [self.relation(agent) for agent in agents]
        if self.pooled is not None and others:
            if frozenset(agents) not in self.pooled:
                raise self.losses.refusal(f"distributed knowledge among {commas(agents)}")
            return self.pooled[frozenset(agents)]
        for other in others:
            first &= other
        return first

    def pools_by(self, change: Callable[[frozenset[str], Relation], Relation]) -> Pools | None:
        """`pooled` for a structure that is made from this one, and serves the same groups."""
        if isinstance(pools := self.pooled, AnyPool):
            return AnyPool(lambda group: change(group, pools[group]))
        return pools and {group: change(group, relation) for group, relation in pools.items()}

    def group(self, group: Group) -> tuple[str, ...]:
        if not (group or self.agents):
            raise InputError("E, C and D need agents, and this model has none")
        return group or self.agents

    def asked(self) -> Bits:
        """Where a formula must hold to count as true."""
        return Bits.of(self.actual, self.size) if self.actual else self.worlds

    def count(self, worlds: Bits) -> int:
        """How many real worlds these stand for."""
        if self.losses.counts:
            raise self.losses.refusal("counts")
        return self.stood_for(worlds)

    def stood_for(self, worlds: Bits) -> int:
        """The same, but leaving out any real worlds that the reduction found irrelevant."""
        return _total(self.counts, worlds)

    def weight(self, worlds: Bits) -> int:
        if self.losses.counts:
            raise self.losses.refusal("probabilities over the whole model")
        return _total(self.weights, worlds)

    def restricted(self, worlds: Bits) -> Structure:
        stages, actual = self.stages, {world: name for world, name in self.actual.items() if world in worlds}
        if self.size <= _STAGES_UP_TO and (not stages or len(self.worlds) < len(stages[-1].worlds)):
            stages += (replace(self, earlier=()),)
        return replace(self, worlds=worlds, actual=actual, earlier=stages)

    def at(self, worlds: Array) -> Structure:
        """A copy with just these worlds, numbered in this order."""
        numbers = np.full(self.size, -1)
        numbers[worlds] = np.arange(len(worlds))
        return replace(
            self,
            naming=Merged(self.naming, numbers, worlds),
            valuation=Borrowed.of(self.valuation, worlds),
            relations={agent: relation.at(worlds) for agent, relation in self.relations.items()},
            worlds=Bits.all(len(worlds)),
            actual={int(numbers[world]): name for world, name in self.actual.items() if numbers[world] >= 0},
            counts=None if self.counts is None else self.counts[worlds],
            weights=None if self.weights is None else self.weights[worlds],
            pooled=self.pools_by(lambda _, relation: relation.at(worlds)),
            plausibility={agent: ranks.at(worlds) for agent, ranks in self.plausibility.items()},
        )

    def compact(self) -> Structure:
        """Without the worlds that announcements ruled out."""
        return self if len(self.worlds) == self.size else self.at(self.worlds.indices())


Drawn = tuple[Structure, Bits | None]  # with the worlds that a diagram marks


def _total(amounts: Array | None, worlds: Bits) -> int:
    return len(worlds) if amounts is None else int(amounts[worlds.flags()].sum())
