"""The record of a game of Dou Dizhu."""

from itertools import chain

from games.catalog.dou_dizhu.game import DouDizhu, landlord_after
from games.records.card_record import CardRecord


class DouDizhuRecord(CardRecord):
    """A record that also has its `landlord`."""

    game: DouDizhu

    @property
    def landlord(self) -> str | None:
        """Nobody, until the bidding is over."""
        return landlord_after(self.game, chain(*self.events))
