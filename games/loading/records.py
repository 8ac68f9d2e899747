"""Opening the contents of a record file, which may be one player's view."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from games.cards.decks import hands_in
from games.cards.notation import is_hidden
from games.catalog.names import usual_name
from games.loading.rulebook import GameLike, game_in
from games.records.assumed import without_announcements
from games.records.record import under, with_announcements
from games.rules.contract import record_class, view_class
from kripke import InputError, Situation, reading
from kripke.formats import documents


def record_or_view(document: Mapping[str, Any], game: GameLike | None, folder: Path) -> Situation:
    if game is None:
        _require_built_in(document)
    hides = _hides_a_hand(document) or documents.entry(document, "sights") is not None
    if documents.entry(document, "player") is None:
        if hides and game is None:
            raise InputError('a file that leaves out what a player did not see is a view; say whose with "player"')
        return _record(document, game, folder)
    if game is not None and not hides:
        with suppress(InputError):  # in a user's game, "player" may be a key of an ordinary record
            return _record(document, game, folder)
    rules = game_in(document, game, folder, view=True)
    return view_class(rules)(rules, document)


def _require_built_in(document: Mapping[str, Any]) -> None:
    """People give these names to rules of their own too, whose moves the built-in game could misread."""
    if (name := usual_name(str(documents.entry(document, "game")))) in ("cluedo", "kwartet", "hanabi"):
        for number, move in enumerate(reading.items(documents.entry(document, "moves", []), "moves"), 1):
            if not isinstance(move, Mapping) or documents.entry(move, "move") is not None:
                raise InputError(
                    f"move {number} ({reading.shown(move)}) is not written as the built-in {name} has them, in a table "
                    "of its own keys; for rules of your own, give --game FILE.py, or game= in Python"
                )


def _record(document: Mapping[str, Any], game: GameLike | None, folder: Path) -> Situation:
    rules = game_in(document, game, folder)
    moves = reading.items(documents.entry(document, "moves", []), "moves")
    try:
        document, heard = without_announcements(document)
    except InputError:
        with suppress(InputError):  # a user's game may have a key of that name
            return record_class(rules)(rules, rules.read_opening(document), moves)
        raise
    record = record_class(rules)(rules, rules.read_opening(document), moves)
    return under(record, with_announcements(record, heard))


def _hides_a_hand(document: Mapping[str, Any]) -> bool:
    with suppress(InputError):
        return any(map(is_hidden, hands_in(documents.entry(document, "hands", []))))
    return False
