"""Players of Kwartet: one who remembers what was asked, and two who ask their view."""

from collections.abc import Sequence
from random import Random

from games.cards.events import Event, Fact
from games.cards.game import CardGame
from games.rules.agent import Agent

Ask = tuple[str, str]  # who is asked, and for which card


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

    def choose(self, moves: Sequence[Ask]) -> Ask:
        doubts = {ask: len(self._holders[ask[1]] - {self.player}) for ask in moves if ask[0] in self._holders[ask[1]]}
        least = min(doubts.values())
        return self.random.choice([ask for ask in doubts if doubts[ask] == least])


class FirstOrder(Agent):
    """Asks for a card whose holder it knows, or else from someone who may have it, and is known to collect its set."""

    def odds(self, moves: Sequence[Ask]) -> Sequence[Ask]:
        holds = self.view.holds
        possible = [(other, card) for other, card in moves if holds(f"M_{self.player} has({other}, {card})")]
        certain = [(other, card) for other, card in possible if holds(f"has({other}, {card})")]
        return certain or [(other, card) for other, card in possible if holds(f"has({other}, {card[0]})")] or possible


class SecondOrder(FirstOrder):
    """To ask for a card is to tell that you collect its set. Of the best asks, this prefers those that tell nobody."""

    def odds(self, moves: Sequence[Ask]) -> Sequence[Ask]:
        best = super().odds(moves)
        others = [other for other in self.game.players if other != self.player]
        everyone_knows = " & ".join(f"K_{other} has({self.player}, {{0}})" for other in others)
        return [(other, card) for other, card in best if self.view.holds(everyone_knows.format(card[0]))] or best
