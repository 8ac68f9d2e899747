"""Playing a card game blind: from a view's notes to the events that its player saw, without knowing the deal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from games.cards.decks import hands_in
from games.cards.events import HIDDEN, Dealt, Event, Hands, Picked, applied, are_plain, picks_in
from games.cards.game import CardGame, arranged
from games.cards.notation import Entry, Notation, is_hidden
from games.cards.paused_rules import PausedRules
from games.cards.steps import CardStep, Outcome, require_sense, tells_all
from games.cards.visibility import STOCK, TABLE
from games.rules.contract import BadRules, IllegalMove, Move
from kripke import InputError, reading
from kripke.errors import commas, plural
from kripke.formats import documents
from kripke.runtime.checkpoints import checkpoint

_MOST_STEPS = 10_000  # in one entry


@dataclass
class SeenMove:
    """`entry` is its number in the view's "moves", or 0 in the opening. `move` is None if it picks or deals cards."""

    entry: int
    move: Move = None
    events: list[Event] = field(default_factory=list)
    foregone: bool = True  # whether nothing was noted about it


class BlindPlay:
    """Reads a view as far as it can. If a slip stops it, `seen` has the moves so far, which may hold the real slip."""

    def __init__(self, notation: Notation) -> None:
        self._notation, self._game, self._player = notation, notation.game, notation.player
        self._rules = PausedRules(self._game, None, None, {**self._game.sizes, TABLE: 0})
        self._watched = [*self._game.visibility.seen_by([self._player], self._game.sizes), TABLE]
        self._hands: Hands = {}
        self.seen: list[SeenMove] = []

    def read(self, document: Mapping[str, Any]) -> None:
        keys = ["game", "settings", "players", "moves", STOCK, *self._notation.keys]
        fields = documents.fields(document, "a view", ["player", "hands"], keys)
        dealt = self._dealt(fields)
        self._hands, self.seen = applied({}, dealt), [SeenMove(0, events=[dealt])]
        with reading.within("the opening"):
            for number, entry in enumerate(self._notation.read_opening(fields)):
                if number and not self._in_opening:
                    raise IllegalMove("it has too many moves")
                self._play(entry, 0, moved=not number)
            if self._rules.step is not None and self._in_opening:
                raise IllegalMove(f"it is not over: it is the turn of {commas(self._rules.step.movers)}")
        for number, written in enumerate(reading.items(fields.get("moves", []), "moves"), 1):
            checkpoint()
            try:
                if self._rules.step is None:
                    raise IllegalMove("the game is over")
                self._play(self._notation.read_move(written), number, moved=False)
            except BadRules:
                raise
            except InputError as error:
                raise IllegalMove(f"move {number} ({reading.quoted(written)}) is illegal: {error}") from None
        self._notation.finish()

    @property
    def _in_opening(self) -> bool:
        return self._rules.step is not None and self._rules.step.opening

    def _dealt(self, fields: Mapping[str, Any]) -> Dealt:
        game, written = self._game, hands_in(fields["hands"])
        if len(written) != len(game.players):
            raise InputError(f"the game has {plural(len(game.players), 'player')}, but there are {len(written)} hands")
        if reading.whole_number(fields.get("players", len(written)), "players") != len(written):
            raise InputError(f'"players" is {fields["players"]}, but there are {len(written)} hands')
        given = dict(zip(game.players, written, strict=True)) | {STOCK: fields.get(STOCK, HIDDEN)}
        if STOCK not in game.sizes and STOCK in fields:
            raise InputError("this game has no stock")
        return Dealt(tuple((place, self._hand(place, given[place])) for place in game.sizes), game.visibility)

    def _hand(self, place: str, written: object) -> tuple[str, ...]:
        size, whose = self._game.sizes[place], "the stock" if place == STOCK else f"the hand of {place}"
        if place not in self._watched:
            if not is_hidden(written):
                raise InputError(f'player {self._player} cannot see {whose}; write "?" for it')
            marks = str(written).count(HIDDEN)
            hand = (HIDDEN,) * (size if marks == 1 else marks)
        elif is_hidden(written):
            raise InputError(f'player {self._player} sees {whose}, so give its cards in place of "?"')
        else:
            hand = arranged(self._game, place, self._notation.read_hand(written))
        if len(hand) != size:
            advice = '; if they were dealt otherwise, give the "sizes"' if "sizes" in self._notation.keys else ""
            raise InputError(f"{whose} is dealt {plural(size, 'card')}, not {len(hand)}{advice}")
        for card in set(hand) - {HIDDEN}:
            if hand.count(card) > self._game.deck.copies.get(card, 1):
                raise InputError(f"{card} is dealt too often")
        return hand

    def _play(self, entry: Entry, number: int, moved: bool) -> None:
        for _ in range(_MOST_STEPS):
            if (step := self._rules.step) is None or (step.movers and moved and not self._notation.covers(step, entry)):
                entry.require_all_used()
                return
            note = None if step.foregone else self._notation.note(step, entry)
            events, answer = self._outcome(step, note, entry.last_key)
            if step.movers:
                self.seen.append(SeenMove(number, None if any(picks_in(events)) else step.read(self._game, note)))
                moved = True
            self.seen[-1].events += events
            self.seen[-1].foregone &= step.foregone
            for event in events:
                try:
                    require_sense(self._game, event)
                except InputError as error:
                    raise BadRules(f"{step}: {error}") from None
                self._follow(event)
            self._rules = self._rules.then(answer, self._hands)
        raise BadRules(f"{_MOST_STEPS:,} steps in a row take no decision; the last is {self._rules.step}")

    def _outcome(self, step: CardStep, note: object, key: str) -> Outcome:
        if not can_run_blind(step):
            raise _not_typed(step)
        if note is None and not step.foregone:
            if not step.movers and getattr(step, "place", None) in self._watched:
                return step.run(self._game, self._hands, None)  # the player can see the answer
            raise InputError(f'player {self._player} must have seen more than this says; give "{key}"')
        events, answer = step.blind(self._game, self._hands, note)
        if not are_plain(events):
            raise _not_typed(step)
        for pick in picks_in(events):
            if self._player in pick.witnesses and pick.card == HIDDEN:
                raise InputError(f"when {pick}, player {self._player} sees which; name the card")
            if self._player not in pick.witnesses and pick.card != HIDDEN:
                raise InputError(f'when {pick.seen_by(None)}, player {self._player} cannot see which; write "?" for it')
        return events, answer

    def _follow(self, event: Event) -> None:
        """Keeps the hands as the player sees them. A card that is not where it should be is left to the solver."""
        # A card that is shown stays where it is, and a watcher of that hand may not know which it was.
        if not (moved := [] if isinstance(event, Picked) and event.target == event.source else list(event.moved())):
            return
        hands = {place: list(hand) for place, hand in self._hands.items()}
        for card, source, _ in moved:
            if not (hand := hands[source]):
                raise IllegalMove(f"{source} has no card left")
            slot = getattr(event, "slot", None)
            del hand[slot - 1 if slot else hand.index(card) if card in hand else 0]
        for card, _, target in moved:
            hands[target].insert(0, card if target in self._watched else HIDDEN)
        self._hands = {place: tuple(hand) for place, hand in hands.items()}


def _not_typed(step: CardStep) -> InputError:
    return InputError(f"the step {type(step).__name__} is the game's own, so write this view with kripke view")


def can_run_blind(step: CardStep) -> bool:
    return tells_all(step) and type(step).blind is not CardStep.blind


def sights_in(seen: Sequence[SeenMove]) -> list[tuple[Event, ...]]:
    return [tuple(move.events) for move in seen]


def notations_of(game: CardGame, player: str) -> list[Notation]:
    """The game's own first. That may not suit a subclass with other rules."""
    return [kind(game, player) for kind in dict.fromkeys([game.notation, Notation])]
