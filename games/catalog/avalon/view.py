"""One player's view of a game of Avalon, in keys that they can type."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from games.catalog.avalon.game import Avalon
from games.catalog.avalon.notes import Notes, written
from games.records.record import Record, history_of
from games.rules.contract import record_class
from games.views.view import View
from kripke import InputError
from kripke.formats import documents


class AvalonView(View):
    """A view of Avalon. Only the night, the quests and the assassination say anything about the deal."""

    game: Avalon

    def _fitting(self, document: Mapping[str, Any]) -> Record:
        game, own = self.game, self.game.view_keys(None)
        found = documents.fields(document, "a view", ["player", "role"], ["game", "shown", "moves", *own])
        if Avalon.for_view(own | found).view_keys(None) != Avalon.view_keys(game, None):
            raise InputError('the "players", "with" or "leader" of this view differ from the game given')
        roles, moves = Notes(game, self.player, found).history()
        return record_class(game)(game, [roles], moves)

    @staticmethod
    def _keys_in(record: Record, player: str) -> dict[str, Any]:
        sights = record.seen_by(player)
        night, *turns = [
            {key: value for sight in sights[start:end] for key, value in written(sight).items()}
            for start, end in history_of(record).spans
        ]
        return {**night, "moves": turns}
