"""Each round of Ezelen as a KD45 model of who collects what, built on the sixteen belief states."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any, Self

from formulas.operators import Name
from formulas.syntax import Atom, Node, Variable
from formulas.vocabulary import Vocabulary
from games.cards.events import picks_in
from games.catalog.ezelen.agents import MEMORY, Collector
from games.catalog.ezelen.game import Ezelen
from games.catalog.ezelen.grid import Grid, Round, excluded, written
from games.records.card_record import CardRecord
from games.records.other_model import OtherModel
from games.records.scene import Scene
from kripke import InputError, Table
from kripke.errors import commas
from kripke.explicit.structure import Structure
from kripke.situation import named_actions


class EzelenRecord(CardRecord):
    """A record of Ezelen, which also has the players' `beliefs` about who collects what."""

    game: Ezelen

    @property
    def beliefs(self) -> Beliefs:
        """This round as a model of belief."""
        if self._history.premises:
            raise InputError("the model of beliefs has assumptions of its own, and takes no others or announcements")
        return Beliefs(self)

    def replay_scene(self) -> Scene:
        """The target and the belief state of each player who passes as a collector does."""
        if type(self.game).sees is not Ezelen.sees:  # the collectors can follow only the usual events
            return Scene()
        beliefs, collectors = Beliefs(self), self._collectors
        states = {player: beliefs.states[player] for player in collectors}
        return Scene(
            secret_badges={player: [f"collects {beliefs.targets[player]}"] for player in collectors},
            notes={player: _in_words(self.game.ranks, state) for player, state in states.items()},
            belief_states=states,
        )

    @property
    def _collectors(self) -> list[str]:
        """A record does not name its agents, so this goes by all its passes, the later ones too."""
        if "collectors" not in self._history.work:
            whole = self.at_turn(self.last_turn)
            self._history.work["collectors"] = [player for player in self.agents if _collects(whole, player)]
        found: list[str] = self._history.work["collectors"]
        return found

    def _require_symbol(self, symbol: Atom | Variable) -> None:
        if symbol.name == "collects" and self._history.premises.profile is None:
            raise InputError(
                f"{symbol} is about strategies or beliefs: add --assume collector or --model beliefs, "
                'or in Python ask record.assume("collector") or record.beliefs'
            )
        if symbol.name in ("collected", "mistaken") and self._history.premises.profile is None:
            raise InputError(f"{symbol} is about beliefs: add --model beliefs, or ask record.beliefs in Python")
        super()._require_symbol(symbol)


def _collects(record: EzelenRecord, player: str) -> bool:
    """Whether the player has passed, and always the rank that a collector would."""
    agent = Collector(record.game, player, Random(0))
    for sight in record.seen_by(player):
        for pick in picks_in(sight):
            if pick.source == player and agent.choose(agent.hand)[0] != pick.card[0]:
                return False
        agent.see(sight)
    return record.turn > 0


def _in_words(ranks: Sequence[str], state: str) -> str:
    if ruled_out := excluded(ranks, state):
        belief = f"Believes that nobody else collects {' or '.join(ruled_out)}."
    else:
        belief = "Has received every rank, so rules out none." if "F" in state else "Rules out no rank yet."
    return f"{belief} F marks which of {' '.join(ranks)} came in the last {MEMORY} rounds."


class Beliefs(OtherModel):
    """A player knows their own target and state, and the state of the neighbour to whom they pass.

    They believe that nobody else collects a rank that is F in their state. The targets are the collector agent's.

    >>> import games
    >>> beliefs = games.play("ezelen", seed=1).at_turn(3).beliefs
    >>> beliefs.targets["2"], beliefs.holds("B_2 collects(2, K)")
    ('K', True)
    """

    _record: EzelenRecord
    _description = "the model of beliefs, in which everyone has the target that a collector would have"

    def __init__(self, record: EzelenRecord) -> None:
        self._record, self._turn, self._last = record, record.turn, record.last_turn
        self._actions, ranks = named_actions(record), record.game.ranks
        agents = [Collector(record.game, player, Random(0)) for player in self.agents]
        for agent in agents:
            for turn, sight in enumerate(record.seen_by(agent.player)):
                if turn:
                    agent.review()
                agent.see(sight)
        states = ["".join("F" if rank in agent.received[-MEMORY:] else "T" for rank in ranks) for agent in agents]
        self._round = Round(record.game, record.turn, (*(agent.target for agent in agents), *states))

    @property
    def agents(self) -> tuple[str, ...]:
        """The players."""
        return self._record.agents

    @property
    def actual(self) -> tuple[str, ...]:
        return (written(self._round.actual),)

    @property
    def story(self) -> list[str]:
        """The passes of each round so far, in words."""
        return self._record.story

    @property
    def targets(self) -> dict[str, str]:
        """The rank that each player collected in this round."""
        return dict(zip(self.agents, self._round.actual, strict=False))

    @property
    def states(self) -> dict[str, str]:
        """Each player's place among the sixteen: F for a rank that they received in the last four rounds."""
        return dict(zip(self.agents, self._round.actual[len(self.agents) :], strict=True))

    def at(self, world: Any) -> Self:
        """Another world, named like "A K Q A | TFTT FTTT TTFT TFTT"."""
        other = copy.copy(self)
        other._round = replace(self._round, actual=self._round.read(str(world)))
        return other

    def knows(self, player: Name | None = None) -> Table:
        """Who collects what, and whose beliefs about that are false."""
        rows, ranks = [], self._record.game.ranks
        for who in self._chosen(player):
            neighbour = self.agents[(self.agents.index(who) + 1) % len(self.agents)]
            own, theirs = excluded(ranks, self.states[who]), excluded(ranks, self.states[neighbour])
            wrong = [f"{p} collects {rank}" for p, rank in self.targets.items() if p != who and rank in own]
            cells = [self.targets[who], self.states[who], " ".join(own), commas(wrong), " ".join(theirs)]
            rows.append([who, *(cell or None for cell in cells)])
        claims = ["believes no other collects", "but in truth", "knows the next rules out"]
        return Table(["player", "collects", "state", *claims], rows, f"Turn {self._turn}: {self.story[-1]}")

    def _moved_to(self, turn: int) -> Self:
        if turn == self._turn:
            return self
        if self._round.actual != type(self)(self._record)._round.actual:
            raise InputError(f"the world {self.actual[0]} was chosen for turn {self._turn}, and has no turn {turn}")
        return type(self)(self._record.at_turn(turn)).with_actions(self._actions)

    def _require_symbol(self, symbol: Atom | Variable) -> None:
        self._round.meaning(symbol)

    def _structure(self, roots: Sequence[Node], *, reduce: bool = True, local: bool = False) -> Structure:
        vocabulary, size = Vocabulary.of(roots, self.agents), len(self.agents)
        followed = vocabulary.agents if reduce and roots else self.agents
        seats = {(self.agents.index(player) + step) % size for player in followed for step in (0, 1)}
        seats |= {self._round.meaning(symbol)[0] for symbol in vocabulary.symbols if symbol.name != "collects"}
        parts = [*range(size), *(size + seat for seat in sorted(seats))]
        return Grid(self._round, parts, vocabulary.atoms).structure(followed)

    def _overview(self, roots: Sequence[Node], limit: int) -> Structure:
        structure = self._structure(roots or [self.read("B_1 mistaken(1)")])
        return structure if roots else replace(structure, notes=("With no formula given, this follows player 1.",))

    def __repr__(self) -> str:
        return f"<Beliefs: ezelen, turn {self._turn} of {self._last}; actual {self.actual[0]}>"
