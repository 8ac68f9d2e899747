"""The rules of Ezelen."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

from games.cards.decks import FRENCH, hands_in
from games.cards.game import CardGame, CardState, Rules
from games.cards.layout import require_distinct
from games.cards.steps import Pass, Reveal
from games.catalog.ezelen.agents import Collector
from games.catalog.ezelen.notation import EzelenNotation, usual_cards, winners_in
from games.rules.agent import Agent
from games.rules.contract import IllegalMove
from kripke import InputError, reading
from kripke.errors import commas
from kripke.formats import documents


class Ezelen(CardGame):
    """All pass a card to the next seat at once, until someone holds a whole rank. n players use n ranks of n cards.

    >>> import games
    >>> record = games.Ezelen(2).record([["AS", "KH"]], hands=["AS KS", "AH KH"])
    >>> record.hands["1"], record.result
    (('KS', 'KH'), 'payoffs: 1 for 1, 1 for 2')
    """

    name = "ezelen"
    keeps_settings = False
    trusts_options = memoryless = symmetric = True
    notation = EzelenNotation
    record_type = "games.catalog.ezelen.beliefs:EzelenRecord"
    agents: ClassVar[Mapping[str, type[Agent]]] = {"collector": Collector, "random": Agent}
    move_limit = 300

    def __init__(self, players: int = 4, *, cards: Iterable[str] | str | None = None) -> None:
        if not 2 <= reading.whole_number(players, "the number of players") <= 4:
            raise InputError(f"ezelen is for 2 to 4 players, not {players}")
        deck = FRENCH.only(require_distinct(FRENCH.hand(usual_cards(players) if cards is None else cards)))
        self.ranks = tuple(dict.fromkeys(card[0] for card in deck.cards))
        if [len(deck.matching(rank)) for rank in self.ranks] != [players] * players:
            raise InputError(f"{players} players use {players} ranks of {players} cards, not {deck.write(deck.cards)}")
        super().__init__(deck, [players] * players, kinds=self.ranks)

    def rules(self, sizes: Mapping[str, int]) -> Rules:
        while True:
            winners = []
            for player in self.players:
                if (yield Reveal(player, alike=len(self.players))):
                    winners.append(player)
            if winners:
                return dict.fromkeys(winners, 1)
            yield Pass(dict(zip(self.players, [*self.players[1:], self.players[0]], strict=True)))

    @classmethod
    def for_record(cls, document: Mapping[str, Any]) -> Self:
        hands = hands_in(documents.required(document, "hands"))
        return cls(len(hands), cards=[card for hand in hands for card in FRENCH.hand(hand)])

    def read_turn(self, state: CardState, written: object) -> list[object]:
        """A move may name its winners, as in a view."""
        if not isinstance(written, Mapping):
            return [written]
        fields = reading.fields(written, "a move", ["pass"], ["winners"])
        payoffs = self.payoffs(self.after(state, self.read_move(state, fields["pass"])))
        winners = [player for player, score in payoffs.items() if score]
        if "winners" in fields and sorted(winners_in(self, fields)) != winners:
            raise IllegalMove(f"the winners are {commas(winners) or 'none'}")
        return [fields["pass"]]
