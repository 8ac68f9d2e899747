"""A player of Hanabi who takes clues literally."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from games.cards.events import Dealt, Event, Fact, Picked, Played
from games.cards.game import CardGame
from games.catalog.hanabi.board import Board
from games.rules.agent import Agent
from games.rules.contract import Move


class Careful(Agent):
    """Plays a card that is sure to be playable, or else gives the clue that says most about the playable cards of
    others, or else discards the card that is most likely to be of no use."""

    game: CardGame

    def __init__(self, game: CardGame, player: str, random: Random) -> None:
        super().__init__(game, player, random)
        self._board = Board()
        self._hands: dict[str, list[str]] = {}
        self._clued: dict[str, list[frozenset[str]]] = {}  # by player and slot, the cards that the clues allow

    def see(self, sight: Sequence[Event]) -> None:
        self._board, anything = self._board.after(sight), frozenset(self.game.deck.cards)
        for event in sight:
            match event:
                case Dealt(hands):
                    self._hands = {place: list(hand) for place, hand in hands if place in self.game.players}
                    self._clued = {player: [anything] * len(hand) for player, hand in self._hands.items()}
                case Played(source=player, slot=int(slot)):
                    del self._hands[player][slot - 1], self._clued[player][slot - 1]
                case Picked(receiver=player, card=card):
                    self._hands[player].insert(0, card)
                    self._clued[player].insert(0, anything)
                case Fact(player, frozenset(cards), true=true, slot=int(slot)):
                    self._clued[player][slot - 1] &= cards if true else anything - cards

    def choose(self, moves: Sequence[Move]) -> Move:
        seen = [*self._board.fireworks, *self._board.discards, *(c for hand in self._hands.values() for c in hand)]
        unseen = list((Counter(self.game.deck.pack) - Counter(seen)).elements())
        options = {n: [c for c in unseen if c in cards] for n, cards in enumerate(self._clued[self.player], 1)}
        for slot, cards in options.items():
            if all(map(self._board.is_playable, cards)):
                return "play", slot
        clues = sorted((move for move in moves if move[0] == "clue"), key=self._help, reverse=True)
        discards = [move for move in moves if move[0] == "discard"]
        if clues and (self._help(clues[0]) or not discards):
            return clues[0]

        def uselessness(move: Move) -> tuple[float, int, int]:
            cards = options[move[1]]
            return sum(card in self._board.fireworks for card in cards) / len(cards), len(cards), move[1]

        return max(discards, key=uselessness) if discards else self.random.choice(moves)

    def _help(self, clue: Move) -> float:
        """How much surer the clue makes its receiver of the playable cards that it touches."""
        _, player, value = clue
        named = self.game.deck.matching(value)

        def sureness(cards: frozenset[str]) -> float:
            return sum(map(self._board.is_playable, cards)) / len(cards)

        return sum(
            max(sureness(cards & named) - sureness(cards), 0)
            for card, cards in zip(self._hands[player], self._clued[player], strict=True)
            if card in named and self._board.is_playable(card)
        )
