"""The worlds of a model of beliefs in Ezelen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from formulas.syntax import Atom
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Naming
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Losses, Structure
from kripke.explicit.valuation import Valuation
from kripke.runtime.limits import require_memory, rough

if TYPE_CHECKING:
    from games.catalog.ezelen.beliefs import Beliefs

World = tuple[str, ...]  # each player's target, and then each player's state
_LOSSES = Losses("ask the beliefs themselves, or name the formula in model(...)")


def written(world: World) -> str:
    return f"{' '.join(world[: len(world) // 2])} | {' '.join(world[len(world) // 2 :])}"


@dataclass(frozen=True, eq=False)
class Grid(Naming, Valuation):
    """A world for each combination of the parts that matter. The others are shown as they really are."""

    beliefs: Beliefs
    parts: Sequence[int]
    mentioned: Sequence[Atom]

    def structure(self, followed: Sequence[str]) -> Structure:
        beliefs, size, seats = self.beliefs, prod(self._shape), len(self.beliefs.agents)
        require_memory(60 * size, f"listing {rough(size)} worlds")
        relations = {}
        for seat in map(beliefs.agents.index, followed):
            view = Labels.meet(map(self._part, [seat, seats + seat, seats + (seat + 1) % seats]), size)
            relations[beliefs.agents[seat]] = Clusters(view, Bits.all(size) - self._mistaken(seat))
        each = prod(map(len, beliefs._choices)) // size
        counts = None if each == 1 else np.broadcast_to(np.int64(each), size)
        actual = {self.find(beliefs.actual[0]): beliefs.actual[0]}
        return Structure(self, self, beliefs.agents, relations, Bits.all(size), actual, counts, losses=_LOSSES)

    @property
    def _shape(self) -> list[int]:
        return [len(self.beliefs._choices[part]) for part in self.parts]

    def _part(self, part: int) -> Labels:
        if part not in self.parts:
            raise _LOSSES.refusal(f"the state of {self.beliefs.agents[part - len(self.beliefs.agents)]}")
        codes = np.indices(self._shape, np.uint8, sparse=True)[self.parts.index(part)]
        return Labels(np.broadcast_to(codes, self._shape).ravel(), len(self.beliefs._choices[part]))

    def _mistaken(self, seat: int) -> Bits:
        beliefs, seats = self.beliefs, len(self.beliefs.agents)
        excluded = np.array(
            [[rank in beliefs._excluded(state) for rank in beliefs._ranks] for state in beliefs._choices[-1]]
        )
        own = self._part(seats + seat).codes * np.uint8(seats)
        return Bits.where(np.any([excluded.take(own + self._part(p).codes) for p in range(seats) if p != seat], axis=0))

    @property
    def symbols(self) -> Sequence[Atom]:
        return self.mentioned

    def column(self, symbol: Atom) -> Column:
        (seat, rank), ranks = self.beliefs._meaning(symbol), self.beliefs._ranks
        if symbol.name == "mistaken":
            return Column.truth(self._mistaken(seat))
        if symbol.name == "collects":
            return Column(self._part(seat), [each == rank for each in ranks])
        return Column(
            self._part(len(ranks) + seat), [state[ranks.index(rank)] == "T" for state in self.beliefs._choices[-1]]
        )

    def name(self, world: int) -> str:
        return self.follow(self.beliefs.actual[0], (), world)

    def follow(self, name: str, agents: Sequence[str], world: int) -> str:
        parts = list(self.beliefs._read(name))
        for part, choice in zip(self.parts, np.unravel_index(world, self._shape), strict=True):
            parts[part] = self.beliefs._choices[part][int(choice)]
        return written(tuple(parts))

    def find(self, name: str) -> int:
        world = self.beliefs._read(name)
        return int(np.ravel_multi_index([self.beliefs._choices[p].index(world[p]) for p in self.parts], self._shape))

    def caption(self, world: int) -> str:
        return self.portrait(self.name(world))

    def portrait(self, name: str) -> str:
        world, players = self.beliefs._read(name), self.beliefs.agents
        return "\n".join(f"{p}: {world[seat]}, {world[len(players) + seat]}" for seat, p in enumerate(players))
