"""What the records of all card games share: their atoms, their histories' names, and their panel."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from formulas.syntax import Atom, Variable
from games.cards.atoms import TABLE, Holding
from games.cards.events import Hands, picks_in, told
from games.cards.game import CardGame
from games.cards.history import History
from games.contract import Move
from games.records import Chances, Record, Spot


class CardRecord(Record):
    game: CardGame

    @property
    def hands(self) -> Hands:
        """The cards at each place at this turn, with the face-up ones as "table"."""
        return {place: self.game.deck.sort(hand) for place, hand in self.state.hands.items()}

    @property
    def actual(self) -> tuple[str, ...]:
        return (self._history.name,)

    @property
    def story(self) -> list[str]:
        return [told(events) for events in self._history.turns]

    @property
    def _history(self) -> History:
        opening = tuple(event for state in self._states[: self._start + 1] for event in state.events)
        return History(self.game, (opening, *(state.events for state in self._states[self._start + 1 : self._ply + 1])))

    def _plies_named(self, name: str) -> Sequence[Move]:
        other = self._history.named(name)
        cards, plies = iter(other.picks), list[Move]([other.events[0]])
        for move, state in zip(self._plies[1 : self._ply], self._states[2:], strict=False):
            picked = [next(cards) for _ in picks_in(state.events)]
            plies.append(tuple(picked) if len(picked) > 1 else picked[0] if picked else move)
        return plies

    def _holding(self, symbol: Atom | Variable) -> Holding:
        return Holding.of(symbol, self.game.deck, self.agents)

    def _require_symbol(self, symbol: Atom | Variable) -> None:
        self._holding(symbol)

    def _spots(self, chances: Iterable[Chances]) -> Sequence[Spot]:
        hands = {place: hand for place, hand in self.hands.items() if hand and place != TABLE}
        return [(card, place) for card in self.game.deck.sort(set().union(*hands.values())) for place in hands]

    def _face_up(self) -> Sequence[str]:
        return self.hands[TABLE]
