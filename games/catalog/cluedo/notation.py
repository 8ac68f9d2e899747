"""How a view of Cluedo is written: as a record, with "card" only where the player asked or showed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from games.cards.events import HIDDEN
from games.cards.notation import Entry, Notation, Note, given_in, is_hidden, players_in, unusual_sizes
from games.cards.steps import CardStep, Reveal, Show
from games.cards.visibility import STOCK
from games.catalog.cluedo import files
from games.catalog.cluedo.cards import CARDS
from games.catalog.cluedo.claims import ACCUSE
from games.rules.contract import IllegalMove
from kripke import InputError


class CluedoNotation(Notation):
    keys = ("sizes", "cards", "envelope")

    @staticmethod
    def arguments(document: Mapping[str, Any]) -> dict[str, Any]:
        return {"players": players_in(document)} | given_in(document, "sizes", "cards")

    @staticmethod
    def setup(game: Any) -> dict[str, Any]:
        return ({} if list(game.deck.cards) == CARDS else {"cards": list(game.deck.cards)}) | unusual_sizes(game)

    def read_opening(self, fields: Mapping[str, Any]) -> list[Entry]:
        if not is_hidden(fields.get("envelope", HIDDEN)):
            raise InputError(f"player {self.player} cannot see the envelope; leave it out")
        return [Entry({})]

    def read_move(self, written: object) -> Entry:
        claim, fields = files.claim_in(self.game, written)
        if (shower := files.shower_in(self.game, fields)) == claim.by:
            raise IllegalMove("the one who asks shows no card")
        if shower is None and fields.get("card") not in (None, "", HIDDEN):
            raise IllegalMove('a card is shown, so say by whom with "shown_by"')
        return Entry({"claim": claim, "shown_by": shower} | given_in(fields, "card", "waiting", "right"))

    def covers(self, step: CardStep, entry: Entry) -> bool:
        return step.same_turn and entry.get("waiting") is not True

    def note(self, step: Any, entry: Entry) -> Any:
        if isinstance(step, Reveal):
            return entry.get("right") if step.place == STOCK else entry.get("shown_by") == step.place
        if isinstance(step, Show):
            if not entry.last_key:
                raise IllegalMove("the suggestion before it is still waiting for its card")
            return entry.get("card") or (None if self.player in (step.player, step.to) else HIDDEN)
        return entry.get("claim")

    def write_turn(self, moves: Sequence[Sequence[Note]]) -> list[object]:
        ((_, claim), *answers), *shows = moves
        entry: dict[str, Any] = {"by": int(claim.by), claim.verb: " ".join(claim.cards)}
        if claim.verb == ACCUSE:
            return [entry | {"right": answers[0].value}]
        entry["shown_by"] = next((int(step.place) for step, held in answers if held and isinstance(step, Reveal)), None)
        card = shows[0][0].value if shows else HIDDEN
        return [entry if card == HIDDEN else entry | {"card": card}]

    def unfinished(self, entry: Any) -> object:
        return entry | {"waiting": True}
