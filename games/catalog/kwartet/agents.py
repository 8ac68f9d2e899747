"""A player of Kwartet who remembers what was asked."""

from collections.abc import Sequence
from random import Random

from games.cards.events import Event, Fact
from games.cards.game import CardGame
from games.rules.agent import Agent


class Attentive(Agent):
    """Asks for the card that has the fewest possible holders, from one of those."""

    def __init__(self, game: CardGame, player: str, random: Random) -> None:
        super().__init__(game, player, random)
        self._holders = {card: set(game.players) for card in game.deck.cards}

    def see(self, sight: Sequence[Event]) -> None:
        for event in sight:
            if isinstance(event, Fact) and event.at_least == 1 and not event.true:
                for card in event.cards or ():
                    self._holders[card].discard(event.place)
            for card, _, target in event.moved():
                self._holders[card] = {target}

    def choose(self, moves: Sequence[tuple[str, str]]) -> tuple[str, str]:
        doubts = {ask: len(self._holders[ask[1]] - {self.player}) for ask in moves if ask[0] in self._holders[ask[1]]}
        least = min(doubts.values())
        return self.random.choice([ask for ask in doubts if doubts[ask] == least])
