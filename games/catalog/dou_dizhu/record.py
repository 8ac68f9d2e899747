"""The record of a game of Dou Dizhu."""

from itertools import chain

from games.cards.events import Played, Said
from games.cards.visibility import TABLE
from games.catalog.dou_dizhu.game import PASS, DouDizhu, landlord_after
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
        """The bids and then the roles, the play to beat, and who has passed on it."""
        badges: dict[str, list[str]] = {player: [] for player in self.agents}
        last, answers = None, list[Said]()
        for event in chain(*self.events):
            if isinstance(event, Played) and event.target == TABLE:
                last, answers = event, []
            elif isinstance(event, Said) and event.player:
                answers.append(event)
        if landlord := self.landlord:
            badges = {player: ["landlord" if player == landlord else "farmer"] for player in self.agents}
        if last and len(answers) == 2:
            badges[last.source].append("leads")
            last = None
        elif last or not landlord:
            for said in answers:
                badges[str(said.player)].append("passed" if said.choice == PASS else str(said.choice))
        return Scene(badges=badges, centre=[(f"{last.source} played", last.cards)] if last else [], stock_name="kitty")
