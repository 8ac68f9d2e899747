"""An agent that sheds its cards in few plays, and weighs the exact chance that a play will be beaten."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from random import Random

from games.cards.events import Dealt, Event, Played, Said
from games.cards.game import CardGame
from games.cards.visibility import STOCK
from games.catalog.dou_dizhu.plays import BOMB, RANKS, ROCKET, packed, play_of, plays_in
from games.rules.agent import Agent

_STRENGTH = {"R": 4, "B": 3, "2": 2, "A": 1}
_CANDIDATES = 3  # whose chances are worked out
_ENDGAME = 3  # plays left, from which keeping the lead decides the game


class Sensible(Agent):
    game: CardGame

    def __init__(self, game: CardGame, player: str, random: Random) -> None:
        super().__init__(game, player, random)
        self._sizes = Counter(game.sizes)
        self._hand: list[str] = []
        self._landlord = self._leader = player

    def see(self, sight: Sequence[Event]) -> None:
        for event in sight:
            for _, source, target in event.moved():
                self._sizes.update({source: -1, target: 1})
            if isinstance(event, Dealt):
                self._hand = list(dict(event.hands)[self.player])
            elif isinstance(event, Said) and " is landlord " in event.words:
                self._landlord = event.words.split()[0]
            elif isinstance(event, Played) and event.source == STOCK:
                self._landlord = event.target
                if event.target == self.player:
                    self._hand += event.cards
            elif isinstance(event, Played):
                self._leader = event.source
                if event.source == self.player:
                    for card in event.cards:
                        self._hand.remove(card)

    def choose(self, moves: Sequence[str]) -> str:
        if "bid 3" in moves:
            bombs = sum(self._hand.count(rank) == 4 for rank in RANKS)
            strength = sum(_STRENGTH.get(card, 0) for card in self._hand) + 4 * bombs
            return bid if (bid := f"bid {min((strength - 4) // 2, 3)}") in moves else "pass"
        hand, following = packed(self._hand), "pass" in moves
        left = {move: _plays_needed(hand - packed(move)) for move in moves if move != "pass"}
        if not left or min(left.values()) == 0:
            return min(left, key=left.__getitem__, default="pass")
        if following and self._leader not in self._opponents:
            return "pass"

        def cost(move: str) -> float:
            shape, low, _ = play_of(move)
            waste = 2 if shape in (BOMB, ROCKET) and left[move] > 1 else 0
            return left[move] + low / len(RANKS) + waste

        best = sorted(left, key=cost)[:_CANDIDATES]
        danger = min(self._sizes[player] for player in self._opponents) <= 2
        if len(best) > 1 and (danger or left[best[0]] < _ENDGAME):
            return min(best, key=lambda move: left[move] + 2 * self._beaten(move))
        return "pass" if following and not danger and cost(best[0]) > _plays_needed(hand) + 1.5 else best[0]

    @property
    def _opponents(self) -> list[str]:
        others = [player for player in self.game.players if player != self.player]
        return others if self.player == self._landlord else [self._landlord]

    def _beaten(self, play: str) -> float:
        """The probability that an opponent can beat the play."""
        return float(self.view.probability(" | ".join(f"beats({player}, {play})" for player in self._opponents)))


@lru_cache(1 << 16)
def _plays_needed(hand: int) -> int:
    """The fewest plays that shed the hand. One of them takes a card of its lowest rank."""
    lowest = 15 << ((hand & -hand).bit_length() - 1) // 4 * 4 if hand else 0
    return min((1 + _plays_needed(hand - cards) for *_, cards in plays_in(hand) if cards & lowest), default=0)
