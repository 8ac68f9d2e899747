"""The product update: a world for each old world and each event that can happen there."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from formulas import syntax as s
from formulas.actions import value_after
from kripke.errors import InputError, unknown
from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column, Value
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Naming
from kripke.explicit.relations import Clusters, Relation, from_pairs
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Borrowed
from kripke.runtime.limits import require_memory, rough

Evaluate = Callable[[s.Node], Column]


@dataclass(frozen=True, eq=False)
class Product(Naming):
    """New world w is event events[w] in old world origins[w]. It is named "world/event"."""

    before: Structure
    model: s.EventModel
    origins: Array
    events: Array
    evaluate: Evaluate  # in the model before

    @classmethod
    def of(cls, before: Structure, model: s.EventModel, evaluate: Evaluate) -> Product:
        possible = [evaluate(event.precondition).where() & before.worlds for event in model.events]
        size = sum(map(len, possible))
        require_memory(size * (80 + 24 * len(before.relations)), f"an update to {rough(size)} worlds")
        origins = np.concatenate([worlds.indices() for worlds in possible])
        return cls(before, model, origins, np.repeat(np.arange(len(possible)), list(map(len, possible))), evaluate)

    @cached_property
    def structure(self) -> Structure:
        before, origins = self.before, self.origins
        symbols = dict.fromkeys(change.symbol for event in self.model.events for change in event.changes)
        return replace(
            before,
            naming=self,
            valuation=Borrowed.of(before.valuation, origins, {symbol: self._changed(symbol) for symbol in symbols}),
            relations={agent: self._relation(relation, [agent]) for agent, relation in before.relations.items()},
            pooled=before.pools_by(lambda group, pool: self._relation(pool, group)),
            worlds=Bits.all(len(origins)),
            actual={w: name for old in before.actual.items() for w, name in self.outcomes(*old).items()},
            counts=None if before.counts is None else before.counts[origins].astype(object),
            weights=None if before.weights is None else before.weights[origins].astype(object),
            regions={},
            plausibility={agent: ranks.at(origins) for agent, ranks in before.plausibility.items()},
        )

    def sources(self, worlds: Bits) -> Bits:
        """The old worlds from which an actual event leads to one of these."""
        return Bits.of(self.origins[worlds.flags() & np.isin(self.events, self.model.actual)], self.before.size)

    def outcomes(self, old: int, name: str) -> dict[int, str]:
        """The worlds that the actual events lead to from an old one, with their names."""
        found = np.flatnonzero((self.origins == old) & np.isin(self.events, self.model.actual))
        return {world: f"{name}/{self._event(world)}" for world in found.tolist()}

    def _relation(self, relation: Relation, agents: Iterable[str]) -> Relation:
        arrows = sorted(set.intersection(*(set(dict(self.model.arrows)[agent]) for agent in agents)))
        sources, targets = np.array(arrows, np.int64).reshape(-1, 2).T
        among = from_pairs(sources, targets, len(self.model.events))
        if isinstance(relation, Clusters) and isinstance(among, Clusters):
            members = relation.members.flags()[self.origins] & among.members.flags()[self.events]
            return Clusters(relation.labels.at(self.origins) & among.labels.at(self.events), Bits.where(members))
        numbers = np.full((len(self.model.events), self.before.size), -1)
        numbers[self.events, self.origins] = np.arange(len(self.origins))
        old_sources, old_targets = relation.pairs()
        most = len(arrows) * len(old_sources)
        require_memory(64 * most, f"an update to {rough(most)} arrows")
        tails, heads = numbers[sources][:, old_sources].ravel(), numbers[targets][:, old_targets].ravel()
        both = (tails >= 0) & (heads >= 0)
        return from_pairs(tails[both], heads[both], len(self.origins))

    def _changed(self, symbol: s.Atom) -> Column:
        old = self.evaluate(symbol)
        if old.is_text or not self.before.valuation.changeable:
            raise InputError(f"an action can change a model's own atoms and numbers, but not {symbol}")
        codes, values = [], list[Value]()
        for place, event in enumerate(self.model.events):
            new = self.evaluate(value_after(event, symbol))
            if self.before.size and not all(type(value) is (bool if old.is_boolean else int) for value in new.values):
                kind = "true or false" if old.is_boolean else "a whole number"
                raise InputError(f"event '{event.name}' must make {symbol} {kind}, not {value_after(event, symbol)}")
            codes.append(new.labels.codes[self.origins[self.events == place]].astype(np.int64) + len(values))
            values += new.values
        return Column(Labels(np.concatenate(codes), len(values)), values).merged()

    def _event(self, world: int) -> str:
        return self.model.events[int(self.events[world])].name

    @property
    def noun(self) -> str:  # type: ignore[override]
        return self.before.naming.noun

    def name(self, world: int) -> str:
        return f"{self.before.naming.name(int(self.origins[world]))}/{self._event(world)}"

    def find(self, name: str) -> int:
        old, slash, event = name.rpartition("/")
        for world in np.flatnonzero(self.origins == self.before.naming.find(old)).tolist() if slash else []:
            if self._event(world) == event:
                return int(world)
        raise unknown("world", name, map(self.name, range(len(self.origins))))

    def follow(self, name: str, agents: Sequence[str], world: int) -> str:
        old = self.before.naming.follow(name.rpartition("/")[0], agents, int(self.origins[world]))
        return f"{old}/{self._event(world)}"

    @property
    def card_groups(self) -> Mapping[str, Collection[str]]:
        return self.before.naming.card_groups

    def caption(self, world: int) -> str | None:
        return self._described(self.before.naming.caption(int(self.origins[world])), self._event(world))

    def portrait(self, name: str) -> str | None:
        old, _, event = name.rpartition("/")
        return self._described(self.before.naming.portrait(old), event)

    def contrast(self, name: str, other: str) -> str:
        return self.before.naming.contrast(name.rpartition("/")[0], other.rpartition("/")[0])

    def _described(self, old: str | None, event: str) -> str | None:
        outdated = any(each.changes for each in self.model.events)
        return None if old is None or outdated else f"{old}\n/{event}"
