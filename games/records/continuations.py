"""How other histories can go on while a game takes one turn, which says what that turn ruled out."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product, zip_longest
from typing import Any, NamedTuple

from games.cards.events import picks_in, told
from games.cards.history import CardHistory
from games.rules.choices import weighted_moves
from games.rules.contract import IllegalMove, Move, State, joint
from games.rules.history import History
from kripke.runtime.checkpoints import checkpoint


class Continuation(NamedTuple):
    moves: tuple[Move, ...]
    state: State
    sights: Mapping[str, tuple[Hashable, ...]]  # by player, of each of these moves


@dataclass(frozen=True)
class LastTurn:
    history: History

    @property
    def real(self) -> Continuation:
        game, moves = self.history.game, self.history.moves
        sights = {
            player: tuple(game.sees(self.history.states[number], moves[number], player) for number in self._numbers)
            for player in game.players
        }
        return Continuation(moves[self._numbers.start :], self.history.states[-1], sights)

    def continuations(self, state: State) -> list[Continuation]:
        """All the ways to go on from another history's state that look like this turn in public."""
        game = self.history.game
        found = [Continuation((), state, dict.fromkeys(game.players, ()))]
        for number in self._numbers:
            found = [longer for each in found for longer in self._longer(each, number)]
        return found

    def objection(self, state: State, players: Collection[str]) -> str:
        """Why the turn cannot have started from this state, if that follows from cards that the players saw move."""
        game, history = self.history.game, self.history
        for number in self._numbers if self._by_events else ():
            if any(pick.witnesses.isdisjoint(players) for pick in picks_in(history.states[number + 1].events)):
                break
            try:
                public: Any = game.sees(state, move := game.read_move(state, history.moves[number]), None)
            except IllegalMove as error:
                return f"it was illegal there ({error})"
            if public != (real := tuple(event.seen_by(None) for event in history.states[number + 1].events)):
                agreeing = next(n for n, (one, other) in enumerate(zip_longest(real, public)) if one != other)
                words = told(real[agreeing:])
                return f'it does not fit "{words}"' if words else f'there, all would have seen "{told(public)}"'
            state = game.after(state, move)
        return ""

    @property
    def _numbers(self) -> range:
        return range(*self.history.spans[-1])

    @property
    def _by_events(self) -> bool:
        return isinstance(self.history, CardHistory) and not self.history.beyond_events

    def _longer(self, start: Continuation, number: int) -> Iterator[Continuation]:
        game, state = self.history.game, start.state
        public = game.sees(self.history.states[number], self.history.moves[number], None)
        for move in self._candidates(state, number):
            checkpoint()
            try:
                following = game.after(state, game.read_move(state, move) if self._by_events else move)
            except self.history.forbidding:
                continue
            if game.sees(state, move, None) == public:
                sights = {player: (*seen, game.sees(state, move, player)) for player, seen in start.sights.items()}
                yield Continuation((*start.moves, move), following, sights)

    def _candidates(self, state: State, number: int) -> Iterable[Move]:
        """Where the events tell all, only the cards that are picked can differ. That saves trying hundreds of moves."""
        if not self._by_events:
            return (move for move, _ in weighted_moves(self.history.game, state))
        hands = [dict.fromkeys(state.hands[pick.source]) for pick in picks_in(self.history.states[number + 1].events)]
        return map(joint, product(*hands)) if hands else [self.history.moves[number]]
