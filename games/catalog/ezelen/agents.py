"""The agent of the Ezelen project, which collects the rank that the others seem to leave alone."""

from collections.abc import Sequence
from random import Random

from games.cards.events import Dealt, Event, picks_in
from games.cards.game import CardGame
from games.rules.agent import Agent

MEMORY = 4  # rounds for which a received card is remembered
PATIENCE, PATIENCE_WITH_THREE = 2, 8  # rounds before a target is reviewed


class Collector(Agent):
    """Every tie goes to the higher rank, and then to the suit in the order spades, hearts, diamonds, clubs."""

    game: CardGame

    def __init__(self, game: CardGame, player: str, random: Random) -> None:
        super().__init__(game, player, random)
        self._ranks = list(dict.fromkeys(card[0] for card in game.deck.cards))
        self.hand: list[str] = []
        self.received: list[str] = []  # ranks, oldest first
        self.target = self._ranks[0]
        self._held = 0  # passes since the target changed

    def see(self, sight: Sequence[Event]) -> None:
        if isinstance(sight[0], Dealt):
            self.hand = list(dict(sight[0].hands)[self.player])
            self.target = self._commonest([card[0] for card in self.hand])
        for pick in picks_in(sight):
            if pick.source == self.player:
                self.hand.remove(pick.card)
                self._held += 1
            elif pick.receiver == self.player:
                self.hand.append(pick.card)
                self.received.append(pick.card[0])

    def review(self) -> None:
        """Settle on the target for the coming round."""
        ranks, aim = [card[0] for card in self.hand], self.target
        if ranks.count(most := self._commonest(ranks)) == len(ranks) - 1 and self._held < PATIENCE_WITH_THREE:
            aim = most
        elif self._held >= PATIENCE:
            aim = self._commonest(self.received[-MEMORY:])
        if aim != self.target:
            self.target, self._held = aim, 0

    def odds(self, moves: Sequence[str]) -> list[str]:
        """Pass on the rank that came in most recently: nobody upstream seems to want it."""
        self.review()
        latest = [*reversed(self.received), *self._ranks]
        return [min((card for card in moves if card[0] != self.target), key=lambda card: latest.index(card[0]))]

    def facts(self) -> list[str]:
        """The target with which the last pass was made."""
        return [f"collects({self.player}, {self.target})"]

    def _commonest(self, ranks: Sequence[str]) -> str:
        return max(self._ranks, key=ranks.count)
