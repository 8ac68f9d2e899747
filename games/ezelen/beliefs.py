"""Each round of Ezelen as a KD45 model of who collects what, built on the sixteen belief states."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from random import Random
from typing import Any, Self

import numpy as np

from formulas.operators import Name
from formulas.syntax import Atom, Node, Variable
from formulas.vocabulary import Vocabulary
from games.ezelen.agents import MEMORY, Collector
from games.ezelen.game import Ezelen
from games.hidden.record import HiddenRecord
from games.turns import Turns
from kripke import InputError, Table
from kripke.engine.bits import Bits
from kripke.engine.columns import Column
from kripke.engine.labels import Labels
from kripke.engine.naming import Naming
from kripke.engine.relations import Clusters
from kripke.engine.structure import Losses, Structure
from kripke.engine.valuation import Valuation
from kripke.errors import listing, unknown
from kripke.limits import require_memory, rough

World = tuple[str, ...]  # each player's target, and then each player's state
_LOSSES = Losses("ask the beliefs themselves, or name the formula in model(...)")


class EzelenRecord(HiddenRecord):
    game: Ezelen

    @property
    def beliefs(self) -> Beliefs:
        """This round as a model of belief."""
        return Beliefs(self)

    def _require_symbol(self, symbol: Atom | Variable) -> None:
        if symbol.name in ("collects", "collected", "mistaken"):
            raise InputError(f"{symbol} is about beliefs: add --model beliefs, or ask record.beliefs in Python")
        super()._require_symbol(symbol)


class Beliefs(Turns):
    """A player knows their own target and state, and the state of the neighbour to whom they pass.

    They believe that nobody else collects a rank that is F in their state. The targets are the collector agent's.
    """

    def __init__(self, record: EzelenRecord) -> None:
        self._record, self._turn, self._last = record, record.turn, record.last_turn
        self._ranks, self._actions = record.game.ranks, record._actions
        agents = [Collector(record.game, player, Random(0)) for player in self.agents]
        for agent in agents:
            for turn, sight in enumerate(record._seen(agent.player)):
                if turn:
                    agent.review()
                agent.see(sight)
        states = ["".join("TF"[rank in agent.received[-MEMORY:]] for rank in self._ranks) for agent in agents]
        self._world: World = (*(agent.target for agent in agents), *states)

    @property
    def agents(self) -> tuple[str, ...]:
        return self._record.agents

    @property
    def actual(self) -> tuple[str, ...]:
        return (_write(self._world),)

    @property
    def story(self) -> list[str]:
        return self._record.story

    @property
    def targets(self) -> dict[str, str]:
        """The rank that each player collected in this round."""
        return dict(zip(self.agents, self._world, strict=False))

    @property
    def states(self) -> dict[str, str]:
        """Each player's place among the sixteen: F for a rank that they received in the last four rounds."""
        return dict(zip(self.agents, self._world[len(self.agents) :], strict=True))

    def at(self, world: Any) -> Self:
        """Another world, named like "A K Q A | TFTT FTTT TTFT TFTT"."""
        other = copy.copy(self)
        other._world = self._read(str(world))
        return other

    def knows(self, player: Name | None = None) -> Table:
        """Who collects what, and whose beliefs about that are false."""
        rows = []
        for who in self._chosen(player):
            neighbour = self.agents[(self.agents.index(who) + 1) % len(self.agents)]
            excluded, theirs = self._excluded(self.states[who]), self._excluded(self.states[neighbour])
            wrong = [f"{p} collects {rank}" for p, rank in self.targets.items() if p != who and rank in excluded]
            cells = [self.targets[who], self.states[who], " ".join(excluded), listing(wrong), " ".join(theirs)]
            rows.append([who, *(cell or None for cell in cells)])
        header = [
            "player",
            "collects",
            "state",
            "believes no other collects",
            "but in truth",
            "knows the next rules out",
        ]
        return Table(header, rows, f"Turn {self._turn}: {self.story[-1]}")

    def _moved_to(self, turn: int) -> Self:
        return type(self)(self._record.at_turn(turn)).with_actions(self._actions)

    def _excluded(self, state: str) -> list[str]:
        """A state that would rule out every rank rules out none."""
        return [rank for rank, letter in zip(self._ranks, state, strict=True) if letter == "F" and "T" in state]

    @cached_property
    def _choices(self) -> list[Sequence[str]]:
        """What each part of a world can be in this round."""
        states = map("".join, product("TF", repeat=len(self._ranks)))
        possible = [state for state in states if min(self._turn, 1) <= state.count("F") <= min(self._turn, MEMORY)]
        return [self._ranks] * len(self.agents) + [possible] * len(self.agents)

    def _read(self, name: str) -> World:
        world = tuple(name.replace("|", " ").upper().split())
        if len(world) != len(self._choices) or any(
            part not in own for part, own in zip(world, self._choices, strict=False)
        ):
            raise InputError(f"'{name}' is no world of this round; write targets and states, as in '{self.actual[0]}'")
        return world

    def _meaning(self, symbol: Atom | Variable) -> tuple[int, str]:
        """The seat and the rank that an atom is about."""
        examples = [f"collects(1, {self._ranks[0]})", f"collected(1, {self._ranks[0]})", "mistaken(1)"]
        if {"collects": 2, "collected": 2, "mistaken": 1}.get(symbol.name) != len(symbol.args):
            raise unknown("atom", symbol, examples, "in the model of beliefs")
        player, *rank = symbol.args[0], *map(self._record.game.deck.spelling, symbol.args[1:])
        if player not in self.agents:
            raise unknown("player", player, self.agents, f"in {symbol}")
        if rank and rank[0] not in self._ranks:
            raise unknown("rank", rank[0], self._ranks, f"in {symbol}")
        return self.agents.index(player), "".join(rank)

    def _require_symbol(self, symbol: Atom | Variable) -> None:
        self._meaning(symbol)

    def _structure(self, roots: Sequence[Node], *, reduce: bool = True, local: bool = False) -> Structure:
        vocabulary, size = Vocabulary.of(roots, self.agents), len(self.agents)
        followed = vocabulary.agents if reduce and roots else self.agents
        seats = {(self.agents.index(player) + step) % size for player in followed for step in (0, 1)}
        seats |= {self._meaning(symbol)[0] for symbol in vocabulary.symbols if symbol.name != "collects"}
        symbols = vocabulary.atoms
        return _Grid(self, [*range(size), *(size + seat for seat in sorted(seats))], symbols).structure(followed)

    def _overview(self, roots: Sequence[Node], limit: int) -> Structure:
        structure = self._structure(roots or [self.read("B_1 mistaken(1)")])
        return structure if roots else replace(structure, notes=("With no formula given, this follows player 1.",))

    def __repr__(self) -> str:
        return f"<Beliefs: ezelen, turn {self._turn} of {self._last}; actual {self.actual[0]}>"


def _write(world: World) -> str:
    return f"{' '.join(world[: len(world) // 2])} | {' '.join(world[len(world) // 2 :])}"


@dataclass(frozen=True, eq=False)
class _Grid(Naming, Valuation):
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
        return _write(tuple(parts))

    def find(self, name: str) -> int:
        world = self.beliefs._read(name)
        return int(np.ravel_multi_index([self.beliefs._choices[p].index(world[p]) for p in self.parts], self._shape))

    def caption(self, world: int) -> str:
        return self.portrait(self.name(world))

    def portrait(self, name: str) -> str:
        world, players = self.beliefs._read(name), self.beliefs.agents
        return "\n".join(f"{p}: {world[seat]}, {world[len(players) + seat]}" for seat, p in enumerate(players))
