"""The record of a game of Kwartet."""

from itertools import chain

from games.cards.events import Played
from games.cards.visibility import TABLE
from games.records.card_record import CardRecord
from games.records.scene import Scene


class KwartetRecord(CardRecord):
    """A record of Kwartet, which also has the `sets` that were laid down."""

    @property
    def sets(self) -> dict[str, list[str]]:
        """By player, the letters of their sets on the table."""
        laid = [event for event in chain(*self.events) if isinstance(event, Played) and event.target == TABLE]
        return {player: [event.cards[0][0] for event in laid if event.source == player] for player in self.agents}

    def replay_scene(self) -> Scene:
        """Each player's sets."""
        return Scene(badges={player: ["laid down: " + ", ".join(sets)] for player, sets in self.sets.items() if sets})
