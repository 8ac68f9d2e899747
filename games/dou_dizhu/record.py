"""The record of a game of Dou Dizhu, with the atoms that its players care about."""

from __future__ import annotations

from formulas import syntax as s
from games.cards.atoms import STOCK, TABLE, Holding
from games.dou_dizhu.cards import DECK, cards_in
from games.dou_dizhu.features import Beats, Holds
from games.dou_dizhu.game import PASS, DouDizhu
from games.dou_dizhu.plays import RANKS, play_of
from games.public.record import PublicRecord
from games.public.worlds import Meaning
from kripke import InputError
from kripke.errors import unknown

_EXAMPLES = {"rocket": "rocket(1)", "bomb": "bomb(1)", "beats": "beats(1, 88999)", "landlord": "landlord(1)"}


class DouDizhuRecord(PublicRecord):
    game: DouDizhu

    @property
    def landlord(self) -> str | None:
        """Nobody, until the bidding is over."""
        if self.game._bidding:
            return self.game._bidding.landlord
        bids = [*self.moves[:3], PASS, PASS, PASS]
        bidders = [player for player, move in zip(self.agents, bids, strict=False) if move.startswith("bid")]
        return bidders[-1] if bidders and (self.turn >= 3 or "bid 3" in bids) else None

    def _meaning(self, symbol: s.Atom | s.Variable) -> Meaning:
        if symbol.name not in _EXAMPLES:
            atom = s.Atom(symbol.name, tuple(STOCK if word.lower() == "kitty" else word for word in symbol.args))
            return Holding.of(atom, DECK, self.agents, _EXAMPLES.values())
        if len(symbol.args) != 1 + (symbol.name == "beats"):
            raise InputError(f"{symbol} should be written like {_EXAMPLES[symbol.name]}")
        if (player := symbol.args[0]) not in self.agents:
            raise unknown("player", player, self.agents, f"in {symbol}")
        match symbol.name:
            case "rocket":
                return Holds(player, frozenset("BR"), copies=1, times=2)
            case "bomb":
                return Holds(player, frozenset(RANKS[:-2]) - set(self.hands[TABLE]), copies=4, times=1)
            case "beats":
                return Beats.of_play(player, play_of("".join(cards_in(symbol.args[1]))))
        return player == self.landlord
