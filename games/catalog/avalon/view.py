"""One player's view of a game of Avalon, in keys that they can type."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from formulas.operators import Name
from games.catalog.avalon.files import player_in
from games.catalog.avalon.game import Avalon
from games.catalog.avalon.notes import Notes, written
from games.records.record import Record, heading, history_of
from games.rules.contract import Game, record_class
from games.views.view import View
from kripke import InputError
from kripke.formats import documents


class AvalonView(View):
    """A view of Avalon. Only the night, the quests and the assassination say anything about the deal."""

    def __init__(self, game: Game, document: Mapping[str, Any]) -> None:
        """From the contents of a file. Raises InputError if no history fits."""
        assert isinstance(game, Avalon)
        own = game.view_keys(None)
        found = documents.fields(document, "a view", ["player", "role"], ["game", "shown", "moves", *own])
        if Avalon.for_view(own | found).view_keys(None) != Avalon.view_keys(game, None):
            raise InputError('the "players", "with" or "leader" of this view differ from the game given')
        self.game, self.player = game, player_in(found["player"], len(game.players))
        roles, moves = Notes(game, self.player, found).history()
        self._record = record_class(game)(game, [roles], moves)
        self._last = self._turn = self._record.turn

    @classmethod
    def of(cls, record: Record, player: Name) -> Self:
        """The same as `record.view(player)`."""
        return cls(record.game, _keys(record, player_in(player, len(record.agents)))).with_actions(record.actions)

    def then(self, *moves: object) -> Self:
        """The view up to this turn, and then these moves, written as in its file."""
        document = _keys(self._record, self.player)
        document["moves"] += moves
        return type(self)(self.game, document).with_actions(self.actions)

    def _document(self, folder: Path | None) -> dict[str, Any]:
        return heading(self.game) | self.game.view_keys(folder) | _keys(self._record, self.player)


def _keys(record: Record, player: str) -> dict[str, Any]:
    sights = record.seen_by(player)
    night, *turns = [
        {key: value for sight in sights[start:end] for key, value in written(sight).items()}
        for start, end in history_of(record).spans
    ]
    return {"player": int(player), **night, "moves": turns}
