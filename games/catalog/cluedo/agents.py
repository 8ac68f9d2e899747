"""Players of Cluedo who cross cards off, as people do, and two who ask their view."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from random import Random

from games.cards.events import HIDDEN, Dealt, Event, Fact, Picked, Said
from games.cards.game import CardGame
from games.cards.visibility import STOCK
from games.catalog.cluedo.cards import GROUPS
from games.catalog.cluedo.claims import ACCUSE, SUGGEST, Claim
from games.rules.agent import Agent


class Guesser(Agent):
    """Suggests at random, and accuses once crossing off leaves one card of each group."""

    game: CardGame

    def __init__(self, game: CardGame, player: str, random: Random) -> None:
        super().__init__(game, player, random)
        self._may_hold = {each: set(game.deck.cards) for each in game.players}
        self._shown: list[tuple[str, frozenset[str]]] = []  # who holds at least one of which cards
        self._crossed_off: set[str] = set()

    def see(self, sight: Sequence[Event]) -> None:
        for event in sight:
            match event:
                case Dealt(hands):
                    self._may_hold[self.player] = set(own := dict(hands)[self.player])
                    self._shown += [(self.player, frozenset([card])) for card in own]
                case Fact(place, frozenset(cards), true=False) if place in self._may_hold:
                    self._may_hold[place] -= cards
                case Picked(source=source, card=card, among=frozenset(among)):
                    self._shown.append((source, among if card == HIDDEN else frozenset([card])))
        self._cross_off()

    def _cross_off(self) -> None:
        """Someone who showed one of three cards, and cannot hold two of them, holds the third."""
        before = None
        while before != self._crossed_off:
            before = set(self._crossed_off)
            for holder, cards in self._shown:
                if len(left := cards & self._may_hold[holder]) == 1:
                    self._crossed_off |= left
                    for other in self._may_hold.keys() - {holder}:
                        self._may_hold[other] -= left

    def _suspected(self) -> list[list[str]]:
        """By group, the cards that may be in the envelope."""
        held = set().union(*self._may_hold.values())
        groups = [self.game.deck.sort(self.game.deck.groups[group] - self._crossed_off) for group in GROUPS]
        return [[card for card in cards if card not in held] or list(cards) for cards in groups]

    def _worth_naming(self) -> Sequence[Sequence[str]]:
        return [self.game.deck.sort(self.game.deck.groups[group]) for group in GROUPS]

    def choose(self, moves: Sequence[Claim | str]) -> Claim | str:
        if not isinstance(moves[0], Claim):
            return self.random.choice(moves)
        if all(len(cards) == 1 for cards in self._suspected()):
            return Claim(self.player, ACCUSE, tuple(card for (card,) in self._suspected()))
        return Claim(self.player, SUGGEST, tuple(map(self.random.choice, self._worth_naming())))


class Detective(Guesser):
    """Suggests only cards that are not crossed off."""

    def _worth_naming(self) -> Sequence[Sequence[str]]:
        return self._suspected()


class FirstOrder(Agent):
    """Suggests cards that may be in the envelope, and accuses once it knows which are."""

    game: CardGame

    def odds(self, moves: Sequence[Claim | str]) -> Sequence[Claim | str]:
        if not isinstance(moves[0], Claim):
            return moves
        if all(known := [self._known(group, STOCK) for group in GROUPS]):
            return [Claim(self.player, ACCUSE, tuple(card for (card,) in known))]
        return [Claim(self.player, SUGGEST, cards) for cards in product(*map(self._worth_naming, GROUPS))]

    def _worth_naming(self, group: str) -> list[str]:
        """Once a group is solved, any card will do that nobody else can show."""
        if solved := self._known(group, STOCK):
            return self._known(group, self.player) or solved
        return [card for card in self._cards(group) if not self.view.holds(f"~has(envelope, {card})")]

    def _known(self, group: str, place: str) -> list[str]:
        return [card for card in self._cards(group) if self.view.holds(f"has({place}, {card})")]

    def _cards(self, group: str) -> Sequence[str]:
        return self.game.deck.sort(self.game.deck.groups[group])


class SecondOrder(FirstOrder):
    """Where it can choose at no cost, it shows or names the card that others are likeliest to have ruled out."""

    def see(self, sight: Sequence[Event]) -> None:
        for event in sight:
            if isinstance(event, Said):
                self._suggester = event.player

    def odds(self, moves: Sequence[Claim | str]) -> Sequence[Claim | str]:
        if isinstance(moves[0], Claim):
            return super().odds(moves)
        return _best(list(map(str, moves)), lambda card: self._old_news(card, self._suggester))

    def _worth_naming(self, group: str) -> list[str]:
        cards, others = super()._worth_naming(group), [other for other in self.game.players if other != self.player]
        if not self._known(group, STOCK):
            return cards
        return _best(cards, lambda card: sum(self._old_news(card, other) for other in others))

    def _old_news(self, card: str, other: str | None) -> Fraction:
        return self.view.probability(f"K_{other} ~has(envelope, {card})")


def _best(cards: Sequence[str], worth: Callable[[str], Fraction | int]) -> list[str]:
    worths = list(map(worth, cards)) if len(cards) > 1 else [0]
    return [card for card, each in zip(cards, worths, strict=True) if each == max(worths)]
