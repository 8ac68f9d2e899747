"""One player's view of a game of Cluedo."""

from games.catalog.cluedo.record import CluedoRecord
from games.views.view import View, stand_in
from kripke import Refusal, Table


class CluedoView(View):
    """A view of Cluedo, which can also rank the player's `suggestions`."""

    def suggestions(self) -> Table:
        """Every suggestion, by how many bits its answer is expected to tell the player about the envelope."""
        if not isinstance(record := stand_in(self), CluedoRecord):
            raise Refusal("this game's records do not rank suggestions")
        return record.suggestions(self.player)
