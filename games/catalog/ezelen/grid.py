"""The worlds of a model of beliefs in Ezelen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from operator import contains

import numpy as np

from formulas.syntax import Atom, Variable
from games.catalog.ezelen.agents import MEMORY
from games.catalog.ezelen.game import Ezelen
from kripke import InputError
from kripke.errors import unknown
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Naming
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Losses, Structure
from kripke.explicit.valuation import Valuation
from kripke.runtime.limits import require_memory, rough

World = tuple[str, ...]  # each player's target, and then each player's state
_LOSSES = Losses("ask the beliefs themselves, or name the formula in model(...)")


def written(world: World) -> str:
    return f"{' '.join(world[: len(world) // 2])} | {' '.join(world[len(world) // 2 :])}"


def excluded(ranks: Sequence[str], state: str) -> list[str]:
    """A state that would rule out every rank rules out none."""
    return [rank for rank, letter in zip(ranks, state, strict=True) if letter == "F" and "T" in state]


@dataclass(frozen=True, eq=False)
class Round:
    """The worlds and the atoms that there are after so many passes."""

    game: Ezelen
    turn: int
    actual: World

    @cached_property
    def choices(self) -> list[Sequence[str]]:
        """What each part of a world can be."""
        ranks, seats = self.game.ranks, len(self.game.players)
        states = map("".join, product("TF", repeat=len(ranks)))
        possible = [state for state in states if min(self.turn, 1) <= state.count("F") <= min(self.turn, MEMORY)]
        return [ranks] * seats + [possible] * seats

    def read(self, name: str) -> World:
        world = tuple(name.replace("|", " ").upper().split())
        if len(world) != len(self.choices) or not all(map(contains, self.choices, world)):
            example = written(self.actual)
            raise InputError(f"'{name}' is no world of this round; write targets and states, as in '{example}'")
        return world

    def meaning(self, symbol: Atom | Variable) -> tuple[int, str]:
        """The seat and the rank that an atom is about."""
        players, ranks = self.game.players, self.game.ranks
        if {"collects": 2, "collected": 2, "mistaken": 1}.get(symbol.name) != len(symbol.args):
            examples = [f"collects(1, {ranks[0]})", f"collected(1, {ranks[0]})", "mistaken(1)"]
            raise unknown("atom", symbol, examples, "in the model of beliefs")
        player, *rank = symbol.args[0], *map(self.game.deck.spelling, symbol.args[1:])
        if player not in players:
            raise unknown("player", player, players, f"in {symbol}")
        if rank and rank[0] not in ranks:
            raise unknown("rank", rank[0], ranks, f"in {symbol}")
        return players.index(player), "".join(rank)


@dataclass(frozen=True, eq=False)
class Grid(Naming, Valuation):
    """A world for each combination of the parts that matter. The others are shown as they really are."""

    round: Round
    parts: Sequence[int]
    mentioned: Sequence[Atom]

    def structure(self, followed: Sequence[str]) -> Structure:
        players, size, name = self.round.game.players, prod(self._shape), written(self.round.actual)
        require_memory(60 * size, f"listing {rough(size)} worlds")
        relations, seats = {}, len(players)
        for seat in map(players.index, followed):
            view = Labels.meet(map(self._part, [seat, seats + seat, seats + (seat + 1) % seats]), size)
            relations[players[seat]] = Clusters(view, Bits.all(size) - self._mistaken(seat))
        each = prod(map(len, self.round.choices)) // size
        counts = None if each == 1 else np.broadcast_to(np.int64(each), size)
        actual = {self.find(name): name}
        return Structure(self, self, players, relations, Bits.all(size), actual, counts, losses=_LOSSES)

    @property
    def _shape(self) -> list[int]:
        return [len(self.round.choices[part]) for part in self.parts]

    def _part(self, part: int) -> Labels:
        if part not in self.parts:
            raise _LOSSES.refusal(f"the state of {self.round.game.players[part - len(self.round.game.players)]}")
        codes = np.indices(self._shape, np.uint8, sparse=True)[self.parts.index(part)]
        return Labels(np.broadcast_to(codes, self._shape).ravel(), len(self.round.choices[part]))

    def _mistaken(self, seat: int) -> Bits:
        ranks, seats = self.round.game.ranks, len(self.round.game.players)
        wrong = np.array([[rank in excluded(ranks, state) for rank in ranks] for state in self.round.choices[-1]])
        own = self._part(seats + seat).codes * np.uint8(seats)
        return Bits.where(np.any([wrong.take(own + self._part(p).codes) for p in range(seats) if p != seat], axis=0))

    @property
    def symbols(self) -> Sequence[Atom]:
        return self.mentioned

    def column(self, symbol: Atom) -> Column:
        (seat, rank), ranks = self.round.meaning(symbol), self.round.game.ranks
        if symbol.name == "mistaken":
            return Column.truth(self._mistaken(seat))
        if symbol.name == "collects":
            return Column(self._part(seat), [each == rank for each in ranks])
        letters = [state[ranks.index(rank)] for state in self.round.choices[-1]]
        return Column(self._part(len(ranks) + seat), [letter == "T" for letter in letters])

    def name(self, world: int) -> str:
        return self.follow(written(self.round.actual), (), world)

    def follow(self, name: str, agents: Sequence[str], world: int) -> str:
        parts = list(self.round.read(name))
        for part, choice in zip(self.parts, np.unravel_index(world, self._shape), strict=True):
            parts[part] = self.round.choices[part][int(choice)]
        return written(tuple(parts))

    def find(self, name: str) -> int:
        world = self.round.read(name)
        return int(np.ravel_multi_index([self.round.choices[p].index(world[p]) for p in self.parts], self._shape))

    def caption(self, world: int) -> str:
        return self.portrait(self.name(world))

    def portrait(self, name: str) -> str:
        world, players = self.round.read(name), self.round.game.players
        return "\n".join(f"{p}: {world[seat]}, {world[len(players) + seat]}" for seat, p in enumerate(players))
