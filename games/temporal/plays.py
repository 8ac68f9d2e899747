"""All plays of a game, as a graph of positions that grows as it is looked at."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import Any

from formulas.syntax import Atom
from games.cards.game import CardGame, CardState, arranged, next_step, overrides
from games.cards.history import CardHistory
from games.rules.choices import weighted_moves
from games.rules.contract import Move, State
from games.rules.following import Minds, assumed_moves, first_minds, minds_after, told
from games.rules.history import History
from games.rules.minds import column_of
from games.temporal.promises import goes_by_facts, keeps_promise
from kripke import InputError, Refusal
from kripke.explicit.columns import Value
from kripke.runtime.limits import require_total
from kripke.runtime.progress import report

# What each takes, in bytes. The work goes with them, so the memory limit also bounds the time.
_PER_POSITION, _PER_EDGE = 6000, 1500
_BETWEEN_REPORTS = 200_000


class Phase(Enum):
    OPENING, WITHIN_A_TURN, AT_A_TURN = range(3)


class Node:
    """What a watcher keeps of the histories that lead here. They all end in one position."""

    __slots__ = "data", "onward", "position"

    def __init__(self, position: Position, data: Any) -> None:
        self.position, self.data = position, data
        self.onward: dict[Edge, Node] = {}


class Position(Node):
    """A state of the game, with the minds of the players if their strategies are assumed."""

    __slots__ = "arrival", "edges", "minds", "phase", "state"

    def __init__(self, state: State, minds: Minds, phase: Phase, arrival: tuple[Position, Move] | None) -> None:
        super().__init__(self, None)
        self.state, self.minds, self.phase, self.arrival = state, minds, phase, arrival  # the last is one way here
        self.edges: list[tuple[Edge, Fraction]] | None = None  # with their weights

    @property
    def is_turn(self) -> bool:
        """Whether formulas are asked here: at turn 0, or at the end of a later turn."""
        return self.phase is Phase.AT_A_TURN


@dataclass(frozen=True, eq=False)
class Edge:
    source: Position
    move: Move
    target: Position
    sights: dict[str | None, int] = field(default_factory=dict)  # as numbers, by player and with None in public


class Plays:
    """`history` is any history of the game, under the strategies that are assumed. Its moves do not matter."""

    def __init__(self, history: History) -> None:
        self.history, self.game, self._profile = history, history.game, history.premises.profile
        self._positions: dict[Hashable, Position] = {}
        self._edges: dict[tuple[Position, Move], Edge] = {}
        self._sights: dict[Hashable, int] = {}
        self._spent = self._reported = 0
        # What a card game's own atom means may follow from the events so far, and not just from the state.
        self._by_events = isinstance(history, CardHistory) and bool(overrides(history.game, "atom_meaning"))
        self._by_hands = isinstance(history, CardHistory) and keeps_promise(history.game, "memoryless")
        self._by_facts = list(map(goes_by_facts, self._profile.seats.values())) if self._profile else []

    def spend(self, size: int) -> None:
        """Account for more work. This is a checkpoint."""
        self._spent += size
        if self._spent > self._reported + _BETWEEN_REPORTS:
            self._reported = self._spent
            report(f"following the plays of {self.game.display_name}", 0, 1)
            try:
                require_total(self._spent, "following the plays")
            except Refusal:
                self._reported = 0
                raise

    @cached_property
    def start(self) -> Position:
        state = self.game.start()
        phase = Phase.OPENING if self.game.in_opening(state) else Phase.AT_A_TURN
        return self._position(state, first_minds(self.history), phase, None)

    def at(self, state: State) -> Position:
        """The position of a state at a turn, where no strategy is assumed."""
        return self._position(state, (), Phase.AT_A_TURN, None)

    def edges(self, position: Position) -> list[tuple[Edge, Fraction]]:
        """Every move that can come next, with the weight that it has in probabilities."""
        if position.edges is None:
            position.edges = list(self._listed(position))
        return position.edges

    def along(self, moves: Sequence[Move]) -> Iterator[Edge]:
        """The edges of one history, without a look at what else could have happened."""
        position, profile = self.start, self._profile
        for move in moves:
            if (edge := self._edges.get((position, move))) is None:
                minds = () if profile is None else minds_after(profile, position.state, position.minds, move)
                if minds is None:
                    raise InputError(f"the strategies never make the move {self.game.move_name(move)}")
                edge = self._edge(position, move, self.game.after(position.state, move), minds)
            yield edge
            position = edge.target
        if not position.is_turn:
            raise Refusal("time runs from turn to turn, and this record ends within one")

    def sight(self, edge: Edge, player: str | None) -> int:
        if player not in edge.sights:
            sight = self.game.sees(edge.source.state, edge.move, player)
            edge.sights[player] = self._sights.setdefault(sight, len(self._sights))
        return edge.sights[player]

    def value(self, position: Position, atom: Atom) -> Value:
        if owner := self.history.owner(atom):
            return column_of(atom, [position.minds[self.game.players.index(owner)]])[0]
        return (self._one_history(position) if self._by_events else self.history).value(position.state, atom)

    def history_of(self, moves: Sequence[Move]) -> History:
        """With nothing kept from other histories. It may have no clue that comes after its last move."""
        return self._history(moves, [self.game.start()])

    def _history(self, moves: Sequence[Move], states: list[State]) -> History:
        phases = [self.start.phase]
        for number, move in enumerate(moves):
            if len(states) == number + 1:
                states.append(self.game.after(states[-1], move))
            phases.append(self._phase(phases[-1], states[number + 1]))
        ends = tuple(number for number, phase in enumerate(phases) if phase is Phase.AT_A_TURN)
        return replace(self.history, moves=tuple(moves), states=tuple(states), ends=ends, work={})

    def _one_history(self, position: Position) -> History:
        moves, states = list[Move](), [position.state]
        while position.arrival is not None:
            position, move = position.arrival
            moves.append(move)
            states.append(position.state)
        return self._history(moves[::-1], states[::-1])

    def _listed(self, position: Position) -> Iterator[tuple[Edge, Fraction]]:
        state, profile = position.state, self._profile
        if profile is None:
            choices: Any = ((move, weight, ()) for move, weight in weighted_moves(self.game, state))
        else:
            choices = assumed_moves(profile, state, position.minds)
        for move, weight, minds in choices:
            if (edge := self._edges.get((position, move))) is None:
                try:
                    following = self.game.after(state, move)
                except self.history.forbidding:
                    continue
                edge = self._edge(
                    position, move, following, () if profile is None else told(profile, state, minds, move)
                )
            yield edge, weight

    def _edge(self, source: Position, move: Move, state: State, minds: Minds) -> Edge:
        self.spend(_PER_EDGE)
        target = self._position(state, minds, self._phase(source.phase, state), (source, move))
        edge = self._edges[source, move] = Edge(source, move, target)
        return edge

    def _phase(self, before: Phase, state: State) -> Phase:
        if before is Phase.OPENING:
            return Phase.OPENING if self.game.in_opening(state) else Phase.AT_A_TURN
        return Phase.WITHIN_A_TURN if self.game.continues_turn(state) and self.game.turn(state) else Phase.AT_A_TURN

    def _position(self, state: State, minds: Minds, phase: Phase, arrival: tuple[Position, Move] | None) -> Position:
        essence = self._hands_and_step(state) if self._by_hands and phase is not Phase.OPENING else state
        in_mind = self._essences(minds) if phase is Phase.AT_A_TURN else minds
        if (key := (essence, in_mind, phase)) not in self._positions:
            self.spend(_PER_POSITION)
            self._positions[key] = Position(state, minds, phase, arrival)
        return self._positions[key]

    def _essences(self, minds: Minds) -> Hashable:
        """Minds with equal essences do the same from then on."""
        pairs = zip(minds, self._by_facts, strict=False)
        return tuple(frozenset(mind.facts.items()) if by_facts else mind for mind, by_facts in pairs)

    def _hands_and_step(self, state: CardState) -> Hashable:
        """A card game's state has all that was public so far, so it never repeats. This may."""
        game, step = self.game, next_step(state)
        assert isinstance(game, CardGame)
        hands = tuple((place, arranged(game, place, hand)) for place, hand in state.hands.items())
        return hands, type(step).__qualname__, tuple(game.turn(state))
