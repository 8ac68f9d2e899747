"""The record of a game of Hanabi."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain

from formulas.operators import Name
from games.catalog.hanabi.board import STRIKES, Board
from games.catalog.hanabi.game import Hanabi
from games.records.card_record import CardRecord
from games.records.panel import Panel
from games.records.scene import Scene
from games.records.slot_panel import SlotPanel
from kripke.errors import plural


class HanabiRecord(CardRecord):
    """A record of Hanabi, which also has its `board`."""

    game: Hanabi

    @property
    def board(self) -> Board:
        """The fireworks, the discards, the clue tokens and the strikes at this turn."""
        return Board().after(chain(*self.events))

    @property
    def result(self) -> str:
        if self.board.strikes == STRIKES:
            return f"the game is lost to {STRIKES} strikes"
        return plural(len(self.board.fireworks), "point") + (" so far" if self.payoffs is None else "")

    def knows(self, player: Name | None = None) -> Panel:
        """For each slot: a player's odds, what they know that its holder knows, and what is common knowledge."""
        panel, board, deck = super().knows(player), self.board, self.game.deck
        notes = (
            f"Fireworks: {deck.write(self._tops) or 'none'}; {self._tokens}",
            "Discards: " + (deck.write(board.discards) or "none"),
        )
        if not isinstance(panel, SlotPanel):
            return panel
        return replace(panel, notes=notes, marks={"playable": tuple(filter(board.is_playable, deck.cards))})

    def replay_scene(self) -> Scene:
        """The fireworks, the tokens and the discards."""
        return Scene(
            centre=[(f"{'fireworks' if self._tops else 'no fireworks'}, {self._tokens}", self._tops)],
            pile=self.game.deck.sort(self.board.discards),
            pile_name="discards",
        )

    @property
    def _tops(self) -> tuple[str, ...]:
        return self.game.deck.sort({card[0]: card for card in self.board.fireworks}.values())

    @property
    def _tokens(self) -> str:
        return f"{plural(self.board.clues, 'clue token')}, {plural(self.board.strikes, 'strike')}"
