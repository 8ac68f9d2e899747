"""The steps that move cards."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING, Any

from games.cards.events import HIDDEN, Event, Fact, Hands, Passed, Picked, Played
from games.cards.steps.base import (
    CardStep,
    Choice,
    Outcome,
    card_or_hidden,
    require_chooser,
    require_held,
    require_kinds,
    require_ordered,
    require_place,
)
from games.cards.visibility import TABLE
from games.rules.contract import CHANCE, BadRules, IllegalMove, Move, joint
from kripke import InputError, reading
from kripke.errors import commas, plural

if TYPE_CHECKING:
    from games.cards.game import CardGame


def _handed(game: CardGame, verb: str, source: str, target: str, card: str) -> Picked:
    """A card moves face down, which shows to whoever watches either place."""
    watchers = game.visibility.watchers
    witnesses = watchers(source) | watchers(target)
    return Picked(verb, source, target, card, witnesses=witnesses, into_slot=target in game.ordered_hands)


@dataclass(frozen=True)
class Draw(CardStep):
    """The player takes a card blind from another hand or a pile. Whoever watches either place sees it.

    With `same_turn`, the draw is part of the turn before it.
    """

    player: str
    source: str
    same_turn: bool = field(default=False, kw_only=True)
    tells_all = True

    @property
    def movers(self) -> Sequence[str]:
        return [CHANCE]

    def check(self, game: CardGame) -> None:
        require_place(self.player, game.players)
        require_place(self.source, game.sizes)

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Move]:
        return game.deck.sort(hands[self.source])

    def read(self, game: CardGame, written: Any) -> Move:
        return game.deck.card(written)

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        require_held(hands, self.source, [move], f"{self.player} must draw from {self.source}, and ")
        return [_handed(game, "draws", self.source, self.player, move)], None

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        card = card_or_hidden(game, note)
        return self.run(game, {self.source: (card,)}, card)


@dataclass(frozen=True)
class Pass(CardStep):
    """Each giver chooses a card and hands it, face down, to their receiver. All do so at once."""

    receivers: Mapping[str, str]
    tells_all = True

    def __post_init__(self) -> None:
        pairs = reading.table(self.receivers, "the receivers").items()
        object.__setattr__(self, "receivers", {str(giver): str(receiver) for giver, receiver in pairs})

    def check(self, game: CardGame) -> None:
        for giver, receiver in self.receivers.items():
            require_chooser(game, giver)
            require_place(receiver, game.sizes)

    @property
    def movers(self) -> Sequence[str]:
        return list(self.receivers)

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Move]:
        return game.deck.sort(hands[mover])

    def read(self, game: CardGame, written: Any) -> Move:
        cards = game.deck.hand(written)
        if len(cards) != len(self.receivers):
            raise IllegalMove(f"{commas(self.receivers)} pass one card each, but the move has {len(cards)}")
        return joint(cards)

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        cards = move if len(self.receivers) > 1 else [move]
        picks = [_handed(game, "passes", *pair, card) for pair, card in zip(self.receivers.items(), cards, strict=True)]
        for pick in picks:
            require_held(hands, pick.source, [pick.card], "a player passes a card from their own hand, and ")
        return [Passed(tuple(picks))], None

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        written = note if isinstance(note, str) else ",".join(map(str, reading.items(note, "the cards passed")))
        cards = list[str]()
        for part in re.split(r"(\?)", written):
            cards += [part] if part == HIDDEN else game.deck.hand(part)
        if len(cards) != len(self.receivers):
            raise IllegalMove(f"{commas(self.receivers)} pass one card each, but the move has {len(cards)}")
        return self.run(game, dict(zip(self.receivers, zip(cards), strict=True)), joint(cards))


@dataclass(frozen=True)
class Play(Choice):
    """The player lays cards face up: `size` of them, which `allowed` accepts. Answers with the card, or the cards.

    A player who holds any of the cards in `follow` must play from those, so not doing so reveals that they hold none.
    """

    _: KW_ONLY
    size: int = 1
    allowed: Callable[[Any], bool] | None = None
    follow: Collection[str] | None = ()
    tells_all = True

    def check(self, game: CardGame) -> None:
        require_chooser(game, self.player)
        reading.whole_number(self.size, "size", least=1)
        game.deck.named(self.follow or ())
        if self.allowed is not None and not callable(self.allowed):
            raise InputError("allowed must be a function that says whether a play is")

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Move]:
        hand, follow = game.deck.sort(hands[mover]), game.deck.named(self.follow or ())
        choices = [
            cards for cards in combinations(hand, self.size) if follow.isdisjoint(hand) or not follow.isdisjoint(cards)
        ]
        return list(filter(self.allowed, map(joint, choices)))

    def read(self, game: CardGame, written: Any) -> Move:
        return game.deck.sort(game.deck.hand(written)) if self.size > 1 else game.deck.card(written)

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        cards, follow = move if self.size > 1 else (move,), game.deck.named(self.follow or ())
        require_held(hands, self.player, cards, f"it is the turn of {self.player}, and ")
        if len(cards) != self.size or (self.allowed is not None and not self.allowed(move)):
            raise IllegalMove(f"{self.player} may play {commas(self.options(game, hands, self.player))}")
        if not follow or not follow.isdisjoint(cards):
            return [Played(self.player, cards)], move
        if could := game.deck.sort(follow.intersection(hands[self.player])):
            raise IllegalMove(f"{self.player} must follow suit, and holds {commas(could)}")
        return [Fact(self.player, follow, 1, False, f"{self.player} cannot follow"), Played(self.player, cards)], move

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        move = self.read(game, note)
        cards = move if self.size > 1 else (move,)
        if len(cards) != self.size or (self.allowed is not None and not self.allowed(move)):
            raise IllegalMove(f"{self.player} may not play {' '.join(cards)}")
        return self.run(game, {self.player: cards}, move)


@dataclass(frozen=True)
class Discard(CardStep):
    """The player lays `size` cards of one kind face up. In the opening they choose; later there must be one way."""

    player: str
    size: int
    opening: bool = False
    tells_all = True

    def check(self, game: CardGame) -> None:
        require_place(self.player, game.players)
        if self.opening:
            require_chooser(game, self.player)
        require_kinds(game, self.size)

    @property
    def movers(self) -> Sequence[str]:
        return [self.player] if self.opening else []

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Move]:
        held = [game.deck.sort(card for card in hands[mover] if card in kind) for kind in game.kinds]
        return list(dict.fromkeys(cards for kind in held for cards in combinations(kind, self.size)))

    def read(self, game: CardGame, written: Any) -> Move:
        return game.deck.sort(game.deck.hand(written))

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        options = self.options(game, hands, self.player)
        if (move not in options) if self.opening else len(options) != 1:
            raise IllegalMove(
                f"{self.player} must discard {self.size} of a kind, and has {plural(len(options), 'way')} to"
            )
        cards = move if self.opening else options[0]
        return [Played(self.player, cards, TABLE, "discards", only_way=not self.opening)], cards

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        cards = self.read(game, note)
        if self.options(game, {self.player: cards}, self.player) != [cards]:
            raise IllegalMove(f"{self.player} must discard {self.size} of a kind, not {' '.join(cards)}")
        return self.run(game, {self.player: cards}, cards)


@dataclass(frozen=True)
class Give(CardStep):
    """The place hands these cards over face up, to another place or the table. It must hold them."""

    place: str
    cards: Collection[str]
    to: str = TABLE
    tells_all = True
    foregone = True

    def check(self, game: CardGame) -> None:
        require_place(self.place, game.sizes)
        require_place(self.to, [*game.sizes, TABLE])
        self.named(game)

    def may_reject(self, game: CardGame, before: Sequence[Event]) -> bool:
        """Not if the place has just been revealed to hold these cards."""
        cards, last = self.named(game), before[-1] if before else None
        if not isinstance(last, Fact) or (last.place, last.cards, last.true) != (self.place, frozenset(cards), True):
            return True
        return last.at_least < (1 if len(cards) == 1 else sum(map(game.deck.pack.count, set(cards))))

    def named(self, game: CardGame) -> tuple[str, ...]:
        """The cards themselves. A group stands for one of each of its cards."""
        if isinstance(self.cards, str) and game.deck.spelling(self.cards) in game.deck.groups:
            return game.deck.sort(game.deck.matching(self.cards))
        return game.deck.sort(game.deck.hand(self.cards))

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        require_held(hands, self.place, cards := self.named(game))
        verb = "lays down" if self.to == TABLE else "gives"
        return [Played(self.place, cards, self.to, verb, into_slot=self.to in game.ordered_hands)], None

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        return self.run(game, {self.place: self.named(game)}, None)


@dataclass(frozen=True)
class TurnUp(CardStep):
    """All the cards of a place are shown to everyone, and go to another place. Answers with the cards.

    With `slot`, just that card of an ordered hand is, and the answer is the card. `verb` is for the story.
    """

    place: str
    to: str = TABLE
    _: KW_ONLY
    slot: int | None = None
    verb: str = "turns up"
    tells_all = True

    def may_reject(self, game: CardGame, before: Sequence[Event]) -> bool:
        return False

    def check(self, game: CardGame) -> None:
        require_place(self.place, game.sizes)
        require_place(self.to, [*game.sizes, TABLE])
        if self.slot is not None:
            require_ordered(game, self.place)
            reading.whole_number(self.slot, "the slot", least=1)

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        hand, into_slot = hands[self.place], self.to in game.ordered_hands
        if self.slot is None:
            cards = game.deck.sort(hand)
            return [Played(self.place, cards, self.to, self.verb, into_slot=into_slot)], cards
        if self.slot > len(hand):
            raise BadRules(f"{self}: {self.place} holds only {plural(len(hand), 'card')}")
        card = hand[self.slot - 1]
        return [Played(self.place, (card,), self.to, self.verb, slot=self.slot, into_slot=into_slot)], card

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        cards, size = tuple(game.deck.hand(note)), len(hands[self.place])
        if len(cards) != (wanted := size if self.slot is None else 1):
            raise IllegalMove(f"{self.place} {self.verb} {plural(wanted, 'card')}, not {len(cards)}")
        return self.run(game, {self.place: cards if self.slot is None else cards * size}, None)
