"""All that a player has seen, and what follows from it. Nothing is worked out before a question needs it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from typing import Any

from formulas.syntax import Atom, Formula, Not
from games.cards.atoms import Holding
from games.cards.events import HIDDEN, Event, picks_in
from games.cards.game import CONTRACT, CardGame, next_step, opaque_step, overrides
from games.cards.history import CardHistory
from games.cards.steps import Draw, Pass, Show
from games.knowledge import planner
from games.knowledge.contract import Chances
from games.knowledge.public_moves.shortcuts import Shortcuts
from games.records.assumed import Assumed
from games.records.record import Record, history_of, under, with_history
from games.rules.agent import Seen
from games.rules.choices import public_weight, weighted_moves
from games.rules.contract import Game, IllegalMove, Move, State, joint, record_class
from games.rules.history import History
from games.rules.playouts import seen_by
from games.views.searching import moves_fitting
from games.views.sights import plain
from games.views.solving import Puzzle
from kripke import InputError, Refusal
from kripke.runtime.limits import if_it_fits

PICKING = Draw, Pass, Show  # the steps whose move is the cards that are picked


class Memory:
    """It never changes. A later memory goes on from what this one has worked out by then."""

    def __init__(self, game: Game, player: str, seen: Sequence[Seen] = ()) -> None:
        self.game, self.player, self.seen = game, player, tuple(seen)
        self._record: Record | None = None  # a stand-in for the first so many moves
        self._earlier: tuple[int, Shortcuts | None] = 0, None  # the same for shortcuts

    @classmethod
    def of(cls, record: Record, player: str) -> Memory:
        """The record serves as its stand-in, without what is announced later: that belongs to its own moves."""
        record = under(record, Assumed())
        history, game = history_of(record), record.game
        seen = [seen_by(game, state, move, player) for state, move in zip(history.states, history.moves, strict=False)]
        return cls(game, player).then(seen, with_history(record, history))

    def then(self, seen: Sequence[Seen], stand_in: Record | None = None) -> Memory:
        """With these moves too. A `stand_in` must fit them all, or the first so many."""
        later = Memory(self.game, self.player, [*self.seen, *seen])
        later._record = stand_in or self._record
        later._earlier = (len(self.seen), self._shortcuts) if "_shortcuts" in vars(self) else self._earlier
        return later

    @cached_property
    def stand_in(self) -> Record:
        """One history that fits: the last one played on if it allows that, and otherwise a new one."""
        record = self._record
        for seen in self.seen[len(history_of(record).moves) :] if record else ():
            record = record and self._played_on(record, seen)
        self._record = record or self._solved() or self._searched()
        return self._record

    @cached_property
    def shortcuts(self) -> Shortcuts | None:
        """While the events are public and tell all."""
        # A move is public only if all steps so far tell all. Of those that follow the deal, only the rules can say.
        if self._shortcuts and len(self.seen) == 1 and not self._deal_tells_all():
            return None
        return self._shortcuts

    @cached_property
    def _shortcuts(self) -> Shortcuts | None:
        read, found = self._earlier
        if not read and self.seen and isinstance(self.game, CardGame):
            read, found = 1, Shortcuts.dealt(self.game, self.player, self.seen[0].sight)
        if found is None or any(each.move is None for each in self.seen[read:]):
            return None
        return found.after([event for each in self.seen[read:] for event in each.sight])

    def knows(self, formula: Formula) -> bool | None:
        """None if that is for the engines to say."""
        if self.shortcuts and (known := self.shortcuts.knows(formula)) is not None:
            return known
        return None if (chance := self._from_chances(formula)) is None else chance == 1

    def probability(self, formula: Formula) -> Fraction | None:
        """None if that is for the engines to say."""
        if (chance := self._from_chances(formula)) is None and self.shortcuts:
            return self.shortcuts.probability(formula)
        return chance

    @cached_property
    def chances(self) -> Chances | None:
        """None unless they are quick to find."""
        with if_it_fits(planner.QUICK):
            return (self.shortcuts and self.shortcuts.chances()) or self.stand_in.chances(self.player)
        return None

    def _from_chances(self, formula: Formula) -> Fraction | None:
        """Whoever asks where one card is will ask it of others, and all the chances cost little more than one."""
        game, symbol = self.game, formula.operand if isinstance(formula, Not) else formula
        if not isinstance(symbol, Atom) or not isinstance(game, CardGame) or game.ordered_hands:
            return None
        atoms = self.shortcuts or history_of(self.stand_in)
        held = atoms.meaning(symbol) if isinstance(atoms, Shortcuts | CardHistory) else None
        if not isinstance(held, Holding) or held.counts or len(held.cards) != 1 or held.place not in game.sizes:
            return None
        if self.chances is None:
            return None
        chance = self.chances.get((min(held.cards), held.place), Fraction(0))
        return chance if symbol is formula else 1 - chance

    def _deal_tells_all(self) -> bool:
        with suppress(IllegalMove):
            if moves := self.solution():
                return opaque_step(self.game.after(self.game.start(), moves[0])) is None
        return False

    def solution(self, more: Sequence[Event] = ()) -> list[Move] | None:
        """In a card game, moves that fit the events seen and these further ones. The last has the cards they pick."""
        events = [event for each in self.seen for event in each.sight]
        assert isinstance(self.game, CardGame)
        if (found := Puzzle(self.game, [*events, *more]).solution()) is None:
            return None
        cards, moves = iter(found.picks), list[Move]([found.dealt])
        for sight, move in [*self.seen[1:], Seen(more)]:
            picks = list(islice(cards, len(list(picks_in(sight)))))
            moves.append(joint(picks) if picks else move)
        return moves

    def replayed(self, moves: Sequence[Move]) -> Record:
        """The record of these moves, which are checked by the rules. Raises IllegalMove."""
        game, state, opening = self.game, self.game.start(), 0
        while game.in_opening(state):
            if opening == len(moves):
                raise InputError(f"player {self.player} has no view yet, since the opening of the game is not over")
            state, opening = game.after(state, moves[opening]), opening + 1
        return record_class(game)(game, moves[:opening], moves[opening:])

    def fits(self, record: Record) -> bool:
        """Whether the player sees just these sights in it."""
        return record.seen_by(self.player) == [each.sight for each in self.seen]

    def _played_on(self, record: Record, seen: Seen) -> Record | None:
        history = history_of(record)
        for move in _candidates(self.game, state := history.states[-1], seen):
            with suppress(*history.forbidding):
                if self.game.sees(state, move, self.player) == seen.sight:
                    return with_history(record, longer(history, move))
        return None

    def _solved(self) -> Record | None:
        """If a game's own steps or events make this fail, the search takes over."""
        if isinstance(self.game, CardGame) and not overrides(self.game, *CONTRACT) and self.seen:
            known = all(each.move is not None or any(picks_in(each.sight)) for each in self.seen[1:])
            with suppress(IllegalMove):
                if known and (moves := self.solution()) and self.fits(record := self.replayed(moves[:-1])):
                    return record
        return None

    def _searched(self) -> Record:
        sights, public = [plain(each.sight) for each in self.seen], [each.move for each in self.seen]
        record = self.replayed(moves_fitting(self.game, self.player, sights, public))
        if not self.fits(record):
            raise Refusal("a view cannot tell this game's sights apart; let `sees` give text, numbers and tuples")
        return record


def longer(history: History, move: Move) -> History:
    """With one more move, which must be legal."""
    game, state = history.game, history.states[-1]
    ends = history.ends[:-1] if history.turn and game.continues_turn(state) else history.ends
    # Engines keep their work by turn, and a turn can go on in several ways. A frontier goes by move, and never changes.
    # But one from a later turn of the same record has followed the move that was really made.
    kept = history.work.get("frontier")
    work: dict[Hashable, Any] = {"frontier": kept} if kept and kept[1].length <= len(history.moves) else {}
    moves, states = (*history.moves, move), (*history.states, game.after(state, move))
    return replace(history, moves=moves, states=states, ends=(*ends, len(moves)), work=work)


def _candidates(game: Game, state: State, seen: Seen) -> Iterator[Move]:
    """Legal moves, among which are all that can look like this."""
    if not isinstance(game, CardGame) or overrides(game, *CONTRACT):
        if seen.move is None:
            yield from (move for move, _ in weighted_moves(game, state))
        elif public_weight(game, state, seen.move):
            yield seen.move
    elif seen.move is not None:
        with suppress(IllegalMove):
            yield game.read_move(state, seen.move)
    elif type(next_step(state)) in PICKING:
        options = [
            [card for card in dict.fromkeys(game.moves(state, mover)) if pick.card in (card, HIDDEN)]
            for mover, pick in zip(game.turn(state), picks_in(seen.sight), strict=False)
        ]
        yield from map(joint, product(*options))
    else:
        yield from (move for move, _ in weighted_moves(game, state))
