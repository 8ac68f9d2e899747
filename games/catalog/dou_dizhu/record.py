"""The record of a game of Dou Dizhu."""

from itertools import chain

from games.cards.events import Played
from games.cards.visibility import TABLE
from games.catalog.dou_dizhu.game import DouDizhu, landlord_after
from games.records.card_record import CardRecord
from games.records.scene import Scene


class DouDizhuRecord(CardRecord):
    """A record that also has its `landlord`."""

    game: DouDizhu

    @property
    def landlord(self) -> str | None:
        """Nobody, until the bidding is over."""
        return landlord_after(self.game, chain(*self.events))

    def replay_scene(self) -> Scene:
        """The roles, and the last play."""
        plays = [event for event in chain(*self.events) if isinstance(event, Played) and event.target == TABLE]
        landlord = self.landlord
        return Scene(
            badges={player: ["landlord" if player == landlord else "farmer"] for player in self.agents if landlord},
            centre=[(f"{last.source} played", last.cards) for last in plays[-1:]],
        )
