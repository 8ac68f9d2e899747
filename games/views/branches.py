"""The ways in which one more move can look to a player, and their probabilities.

Where the events tell all, the move is played in one history that fits. Every history with those events looks the same,
so any other sight must agree up to some event and then break a fact. The SAT solver finds a history for each such
case, if there is one, and the real rules play it. In other games, all states that the player allows are listed.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import NamedTuple

from games.cards.events import HIDDEN, Event, Fact, Passed, Picked, Played, Said, picks_in, with_picks
from games.cards.game import CardGame, next_step, opaque_step
from games.cards.history import CardHistory
from games.knowledge.contract import Question
from games.knowledge.enumeration.engine import Enumeration
from games.records.record import Record, history_of, with_history
from games.rules.agent import Seen
from games.rules.choices import parts_of, weighted_moves
from games.rules.contract import Game, IllegalMove, Move, State, joint
from games.rules.playouts import seen_by
from games.views.memory import PICKING, Memory, longer
from games.views.weights import weight_of
from kripke import InputError, Refusal, reading
from kripke.errors import commas
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import TimeLimit

Events = tuple[Event, ...]
Own = tuple[()] | tuple[object]  # the player's move as it is written, or nothing if others move
_MOST_SIGHTS = 2000  # each takes a call of the solver, and a history of its own


class Branch(NamedTuple):
    memory: Memory
    goes_on: bool  # whether the turn does, with a move of others


class _Listed(NamedTuple):
    branches: Mapping[Hashable, Branch]
    weights: Mapping[Hashable, Fraction]
    choosers: Sequence[str]  # who else makes a choice that has no odds


class _Unfit(Exception):
    """The events do not say what else could have happened."""


class Branches:
    """Of the next move, by sight."""

    def __init__(self, memory: Memory, own: Own) -> None:
        self._memory, self._own, self._game, self._player = memory, own, memory.game, memory.player
        self._history = history_of(memory.stand_in)
        self.by_sight: Mapping[Hashable, Branch] = self._by_events() or self._listed.branches

    def probability(self, sight: Hashable) -> Fraction:
        """Raises Refusal if it is out of reach, or depends on a strategy."""
        if len(self.by_sight) == 1:
            return Fraction(1)
        return self._weights[sight] / sum(self._weights.values())

    @cached_property
    def _weights(self) -> Mapping[Hashable, Fraction]:
        if "_listed" not in vars(self):
            found = {key: weight_of(self._memory, each.memory.seen[-1].sight) for key, each in self.by_sight.items()}
            if None not in found.values():
                return {sight: weight for sight, weight in found.items() if weight is not None}
        try:
            listed = self._listed
        except TimeLimit:
            raise
        except Refusal as refusal:
            raise Refusal(f"the probabilities of these outcomes take a list of all histories: {refusal}") from None
        if choosers := listed.choosers:
            raise Refusal(
                f"the outcomes have no probabilities, since they depend on the strategy of {commas(choosers)}"
            )
        return listed.weights

    def _branch(self, seen: Seen, states: Iterable[State], stand_in: Record | None = None) -> Branch:
        game = self._game
        goes_on = all(game.continues_turn(s) and game.turn(s) and self._player not in game.turn(s) for s in states)
        return Branch(self._memory.then([seen], stand_in), goes_on)

    # By listing

    @cached_property
    def _listed(self) -> _Listed:
        game, player = self._game, self._player
        weights, reached = defaultdict[Hashable, Fraction](Fraction), dict[Hashable, tuple[Seen, list[State]]]()
        choosers, problem = dict[str, None](), None
        for state, weight in Enumeration(Question(self._history)).states(player).items():
            checkpoint()
            try:
                moves = _weighted(game, state, player, self._own)
            except IllegalMove as error:
                problem = error
                continue
            choosers |= dict.fromkeys(_choosers(game, state, player, moves))
            for move, share in moves:
                try:
                    seen, following = seen_by(game, state, move, player), game.after(state, move)
                except self._history.forbidding as error:
                    problem = IllegalMove(str(error))
                    continue
                weights[seen.sight] += weight * share
                reached.setdefault(seen.sight, (seen, []))[1].append(following)
        if not reached:
            raise problem or IllegalMove("no move can follow")
        return _Listed({sight: self._branch(*each) for sight, each in reached.items()}, weights, list(choosers))

    # By events

    def _by_events(self) -> dict[Hashable, Branch] | None:
        if not isinstance(self._history, CardHistory) or self._history.beyond_events:
            return None
        found: dict[Hashable, Branch] = {}
        with suppress(_Unfit):
            for picked, move in self._beginnings():
                for sight, branch in self._following(picked, move):
                    found[sight] = branch
                    if len(found) > _MOST_SIGHTS:
                        raise Refusal(f"this move can turn out in over {_MOST_SIGHTS:,} ways")
            return dict(sorted(found.items(), key=lambda pair: list(map(str, pair[1].memory.seen[-1].sight))))
        return None

    def _beginnings(self) -> Iterator[tuple[Events, Callable[[Move], Move]]]:
        """Each way that the picks may look, and how the move follows from the cards that were picked."""
        game, state = self._game, self._history.states[-1]
        assert isinstance(game, CardGame)
        movers, step = game.turn(state), next_step(state)
        own = [_read(game, state, self._player, each) for each in self._own]
        if step is None or type(step) not in PICKING:
            if not own or (len(movers) > 1 and self._player in movers):
                raise _Unfit
            yield (), lambda _: own[0]
            return
        if not all(options := [game.moves(state, mover) for mover in movers]):
            raise _Unfit
        (event,), _ = step.run(game, state.hands, joint([each[0] for each in options]))
        seen = event.seen_by(self._player)
        cards = [
            own if mover == self._player else [HIDDEN] if pick.card == HIDDEN else sorted(pick.among or game.deck.cards)
            for mover, pick in zip(movers, picks_in([seen]), strict=True)
        ]
        yield from (((with_picks(seen, iter(row)),), lambda picks: picks) for row in product(*cards))

    def _following(self, picked: Events, move_for: Callable[[Move], Move]) -> Iterator[tuple[Hashable, Branch]]:
        """A *case* is the events with which the move starts, and further facts about the hands at that point."""
        game = self._game
        assert isinstance(game, CardGame)
        watched = game.visibility.seen_by([self._player], game.sizes)
        cases: list[tuple[Events, Events]] = [(picked, ())]
        while cases:
            start, facts = cases.pop()
            if (record := self._played([*start, *facts], move_for)) is None:
                continue
            *_, before, after = (history := history_of(record)).states
            seen = seen_by(game, before, history.moves[-1], self._player)
            events = tuple(_bare(event) for event in seen.sight if type(event) is not Said)
            if opaque_step(after) or events[: len(start)] != start:
                raise _Unfit
            yield seen.sight, self._branch(seen, [after], record)
            for number in range(len(start), len(events)):
                kept = facts if number == len(start) else ()
                for fact in _conditions(events[number], watched):
                    if fact not in (*kept, *events[number - 1 : number]):
                        cases.append((events[:number], (*kept, replace(fact, true=not fact.true))))
                        kept = (*kept, fact)

    def _played(self, events: Sequence[Event], move_for: Callable[[Move], Move]) -> Record | None:
        """A history that fits, with a next move that has these events. None if there is none."""
        record, picks = self._memory.stand_in, None
        try:
            if events:
                if (moves := self._memory.solution(events)) is None:
                    return None
                record, picks = self._memory.replayed(moves[:-1]), moves[-1]
                if not self._memory.fits(record):
                    raise _Unfit
            move = self._game.read_move(record.state, move_for(picks))
            return with_history(record, longer(history_of(record), move))
        except IllegalMove:  # in some histories the rules reject the move
            raise _Unfit from None


def _bare(event: Event) -> Event:
    return replace(event, words="") if type(event) is Fact else event


def _conditions(event: Event, watched: Sequence[str]) -> list[Fact]:
    """Facts about the hands just before the event, on which it depends. The player knows those of watched places."""
    if type(event) is Fact:
        return [] if event.place in watched else [event]
    if type(event) in (Played, Picked, Passed) and all(source in watched for _, source, _ in event.moved()):
        return []
    if type(event) is not Played or event.only_way:
        raise _Unfit
    return [Fact(event.source, frozenset([card]), n, True, slot=event.slot) for card, n in Counter(event.cards).items()]


def _read(game: Game, state: State, player: str, written: object) -> Move:
    """The player's own move, or their part of a move of several."""
    movers = game.turn(state)
    if not (
        legal := [*(game.moves(state, player) if player in movers else ()), *game.interjections(state).get(player, ())]
    ):
        raise IllegalMove(f"it is the turn of {commas(movers)}, not of {player}" if movers else "the game is over")
    if written not in legal and len(movers) == 1:
        with suppress(InputError):
            written = game.read_move(state, written)
    for move in (move for move in legal if move == written or str(move) == str(written)):
        return move
    raise IllegalMove(f"{reading.shown(written)} is not a legal move of {player}, whose moves are {commas(legal)}")


def _weighted(game: Game, state: State, player: str, own: Own) -> list[tuple[Move, Fraction]]:
    """The moves in which the player does this."""
    moves = list(weighted_moves(game, state))[sum(map(len, game.interjections(state).values())) :]  # nobody cuts in
    if not own:
        return moves
    part, movers = _read(game, state, player, own[0]), list(game.turn(state))
    if player not in movers or part not in game.moves(state, player):
        return [(part, Fraction(1))]
    return [pair for pair in moves if (row := parts_of(movers, pair[0])) and row[movers.index(player)] == part]


def _choosers(game: Game, state: State, player: str, moves: Sequence[tuple[Move, Fraction]]) -> list[str]:
    """The other players whose choice shows in public, and so has no odds. Those that look alike are equally likely."""
    movers, found = game.turn(state), []
    rows = [(row, move) for move, _ in moves if (row := parts_of(movers, move))]
    for seat, mover in enumerate(movers):
        if mover in game.players and mover != player and len(rows) > 1:
            looks = defaultdict(set)
            for row, move in rows:
                looks[*row[:seat], *row[seat + 1 :]].add(game.public_look(state, move))
            found += [mover] if any(len(each) > 1 for each in looks.values()) else []
    return found
