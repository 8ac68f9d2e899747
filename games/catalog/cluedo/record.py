"""The record of a game of Cluedo, with the detective's notebook."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from formulas.operators import Name
from games.cards.events import Fact
from games.cards.visibility import STOCK
from games.catalog.cluedo.cards import GROUPS
from games.catalog.cluedo.claims import ACCUSE, SUGGEST, Claim
from games.catalog.cluedo.game import Cluedo
from games.records.card_record import EVEN_SHOWS, CardRecord
from games.records.panel import Panel, PanelLayout
from games.records.scene import Scene
from kripke import Table


class _NotebookLayout(PanelLayout):
    """A line for every card, as on the pad in the box, with the envelope first."""

    merges_rows = False

    def places(self, player: str) -> list[str]:
        return sorted(super().places(player), key=lambda place: place != STOCK)

    def subjects(self, player: str) -> list[str]:
        return [card for card in dict.fromkeys(card for card, _ in self._anyone) if card not in self._hands[player]]

    def column(self, place: str) -> str:
        return "envelope" if place == STOCK else super().column(place)

    def common_claims(self) -> Iterator[tuple[str, list[str]]]:
        return ((words.replace(STOCK, "the envelope"), cards) for words, cards in super().common_claims())

    def section(self, player: str) -> tuple[str, Table | None]:
        heading, grid = super().section(player)
        assert grid is not None
        exact = [self._panel[player, row[0], STOCK].probability for row in grid.rows]
        rows = [[*row, odds if odds.denominator >= 100 else ""] for row, odds in zip(grid.rows, exact, strict=True)]
        columns = len(grid.header) + any(row[-1] for row in rows)
        groups = [[row[:columns] for row in rows if row[0] in cards] for cards in GROUPS.values()]
        gap: list[object] = [""] * columns
        return heading, Table([*grid.header, "envelope, exactly"][:columns], [r for g in groups for r in [gap, *g]][1:])


@dataclass(frozen=True, repr=False)
class _Notebook(Panel):
    _layout = _NotebookLayout


class CluedoRecord(CardRecord):
    """A record of Cluedo, which can also rank a player's `suggestions`."""

    game: Cluedo

    def knows(self, player: Name | None = None) -> Panel:
        """The panel, as a detective's notebook."""
        panel = super().knows(player)
        return _Notebook(**vars(replace(panel, notes=panel.notes or (EVEN_SHOWS,))))

    def suggestions(self, player: Name) -> Table:
        """Every suggestion, by how many bits its answer is expected to tell the player about the envelope.

        If the player knows the envelope there are none, and the caption says what to accuse.

        >>> import games
        >>> games.play("cluedo", seed=1).at_turn(8).suggestions(1).rows[0]
        ['peacock revolver kitchen', 0.993]
        """
        who = self._chosen(player)[0]
        options = [claim.cards for claim in self.game.claims[who] if claim.verb == SUGGEST]
        doubt, bits = self.worth_asking(who, options, asked=self.game.seats_after(who))
        if not doubt:
            solution = [card for (card, place), odds in self.chances(who).items() if place == STOCK and odds == 1]
            return Table(
                ["suggestion", "bits"], [], f"{who} knows the envelope: accuse {self.game.deck.write(solution)}"
            )
        ranked = sorted(zip(options, (round(each, 3) for each in bits), strict=True), key=lambda pair: -pair[1])
        rows = [[" ".join(cards), worth] for cards, worth in ranked]
        return Table(["suggestion", "bits"], rows, f"{who} lacks {doubt:.3f} bits about the envelope; {EVEN_SHOWS}")

    def replay_scene(self) -> Scene:
        """The latest claim, who has passed or shown, and who is out."""
        claims = [move for move in self.moves if isinstance(move, Claim)]
        payoffs = self.payoffs or {}
        badges = {claim.by: ["out"] for claim in claims if claim.verb == ACCUSE and not payoffs.get(claim.by)}
        for event in self.events[-1]:
            if isinstance(event, Fact) and event.place != STOCK:
                badges.setdefault(event.place, []).append("shows a card" if event.true else "passes")
        centre = [(f"{claim.by} {claim.verb}s", claim.cards) for claim in claims[-1:]]
        return Scene(badges=badges, centre=centre, stock_name="envelope")
