"""The steps of The Crew that other card games lack."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from math import perm
from random import Random
from typing import Any, NamedTuple

from games.cards.decks import Deck
from games.cards.events import Fact, Hands, Said
from games.cards.game import CardGame
from games.cards.steps import CardStep, Choice, Outcome, Play, require_held
from games.catalog.crew.missions import ROCKET, Mission, Task
from games.rules.contract import CHANCE, IllegalMove, Move
from kripke import reading
from kripke.errors import commas, unknown
from kripke.runtime.limits import require_memory, rough

MARKS = ("highest", "only", "lowest")


class Signal(NamedTuple):
    """A move out of turn: the player shows a card as their "highest", "only" or "lowest" of its colour."""

    player: str
    card: str
    mark: str

    def __str__(self) -> str:
        return f"{self.player} shows {self.card} as their {self.mark} of that colour"

    def facts(self, deck: Deck) -> list[Fact]:
        """What everyone learns about the player's hand."""
        suit = suit_of(self.card, deck)
        beyond = {"highest": str.__gt__, "only": str.__ne__, "lowest": str.__lt__}[self.mark]
        return [
            Fact(self.player, frozenset([self.card]), 1, True, str(self)),
            Fact(self.player, frozenset(card for card in suit if beyond(card, self.card)), 1, False),
            Fact(self.player, suit, 2, self.mark != "only"),
        ]


def suit_of(card: str, deck: Deck) -> frozenset[str]:
    return frozenset(other for other in deck.cards if other[0] == card[0])


def signals(player: str, hand: Collection[str]) -> list[Signal]:
    found = []
    for colour in dict.fromkeys(card[0] for card in sorted(hand) if card[0] != ROCKET):
        low, *others = sorted(card for card in hand if card[0] == colour)
        ends = [(others[-1], "highest"), (low, "lowest")] if others else [(low, "only")]
        found += [Signal(player, card, mark) for card, mark in ends]
    return found


@dataclass(frozen=True)
class Command(CardStep):
    """Answers with the holder of the highest rocket."""

    tells_all = True

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        top = max(card for card in game.deck.cards if card[0] == ROCKET)
        commander = next(player for player in game.players if top in hands[player])
        return [Fact(commander, frozenset([top]), 1, True, f"{commander} is commander")], commander

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        if (commander := reading.name(note, "the commander")) not in game.players:
            raise unknown("player", commander, game.players, "as commander")
        return self.run(game, dict.fromkeys(game.players, ()) | {commander: game.deck.cards}, None)


@dataclass(frozen=True)
class DrawTasks(CardStep):
    """Answers with the mission."""

    tokens: Sequence[str | None]
    opening = True
    tells_all = True

    @property
    def movers(self) -> Sequence[str]:
        return [CHANCE]

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Mission]:
        ways = perm(len(self._cards(game)), len(self.tokens))
        require_memory(500 * ways, f"listing {rough(ways)} missions")
        return list(map(self._mission, permutations(self._cards(game), len(self.tokens))))

    def by_chance(self, game: CardGame, hands: Hands, random: Random) -> Mission:
        return self._mission(random.sample(self._cards(game), len(self.tokens)))

    def read(self, game: CardGame, written: Any) -> Mission:
        return written if isinstance(written, Mission) else Mission.read(written, game.deck, game.players)

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        return [Said(f"tasks: {commas(move.tasks, 36) or 'none'}", choice=move)], move

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        return self.run(game, hands, self.read(game, note))

    def _cards(self, game: CardGame) -> list[str]:
        return [card for card in game.deck.cards if card[0] != ROCKET]

    def _mission(self, cards: Sequence[str]) -> Mission:
        tasks = tuple(Task(card, None, token) for card, token in zip(cards, self.tokens, strict=True))
        return Mission(tasks, drafting=True)


@dataclass(frozen=True)
class Pick(Choice):
    cards: Sequence[str]
    opening = True
    tells_all = True

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[str]:
        return self.cards

    def read(self, game: CardGame, written: Any) -> str:
        return game.deck.card(written)

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        if move not in self.cards:
            raise IllegalMove(f"{self.player} must take one of the tasks {commas(self.cards)}")
        return [Said(f"{self.player} takes the task {move}", self.player, move)], move

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        return self.run(game, hands, self.read(game, note))


@dataclass(frozen=True)
class Turn(Play):
    """A card for the trick. Before its first card, those who have not yet communicated may. Answers with either."""

    silent: Sequence[str] = ()
    undrafted: Sequence[str] = ()
    tells_all = True

    def options(self, game: CardGame, hands: Hands, mover: str) -> Sequence[Move]:
        return () if self.undrafted else super().options(game, hands, mover)

    def interjections(self, game: CardGame, hands: Hands) -> Mapping[str, Sequence[Signal]]:
        if self.follow or self.undrafted:
            return {}
        return {player: signals(player, hands[player]) for player in self.silent}

    def read(self, game: CardGame, written: Any) -> Move:
        if not isinstance(written, Mapping):
            return written if isinstance(written, Signal) else game.deck.card(written)
        fields = reading.fields(written, "a signal", ["player", "show", "as"])
        if (player := reading.name(fields["player"], "a player")) not in game.players:
            raise unknown("player", player, game.players)
        if (mark := reading.word(fields["as"])) not in MARKS:
            raise unknown("mark", mark, MARKS)
        return Signal(player, game.deck.card(fields["show"]), mark)

    def written(self, move: Move) -> object:
        return {"player": int(move.player), "show": move.card, "as": move.mark} if isinstance(move, Signal) else move

    def run(self, game: CardGame, hands: Hands, move: Move) -> Outcome:
        if self.undrafted:
            raise IllegalMove(f"play starts after the draft, and {commas(self.undrafted)} still lacks a player")
        if not isinstance(move, Signal):
            return super().run(game, hands, move)
        if self.follow:
            raise IllegalMove("players communicate only between tricks")
        if move.player not in self.silent:
            raise IllegalMove(f"each player communicates once, and {move.player} has done so")
        if move.card[0] == ROCKET:
            raise IllegalMove("a rocket may not be shown")
        require_held(hands, move.player, [move.card])
        if move not in signals(move.player, hands[move.player]):
            suit = game.deck.sort(suit_of(move.card, game.deck).intersection(hands[move.player]))
            raise IllegalMove(f"the mark must be true, and a lone card is 'only'; {move.player} holds {commas(suit)}")
        return move.facts(game.deck), move

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        if not isinstance(move := self.read(game, note), Signal):
            return super().blind(game, hands, move)
        beside = {"highest": str.__lt__, "only": str.__eq__, "lowest": str.__gt__}[move.mark]
        hand = {move.card, *(card for card in suit_of(move.card, game.deck) if beside(card, move.card))}
        if move.mark != "only" and len(hand) == 1:
            raise IllegalMove(f"{move.card} cannot be the {move.mark} of several cards, and a lone card is 'only'")
        return self.run(game, {move.player: tuple(hand)}, move)
