"""Finding a game by its name, or in a user's Python file."""

import inspect
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from games.catalog.names import GAMES, GDL_EXAMPLES, is_gdl, usual_name
from games.rules import settings
from games.rules.contract import Game
from games.rules.inspection import inspect_once
from games.rules.strategies import classes_in
from kripke import InputError, reading
from kripke.errors import commas, unknown
from kripke.formats import documents

GameLike = Game | type[Game] | str | Path


def game_of(game: GameLike, players: int | None = None, chosen: Mapping[str, object] = {}) -> Game:
    """`chosen` has arguments for the game's class."""
    found = rules_of(game)
    if isinstance(found, type):
        number = {"players": players} if players is not None and settings.takes(found, "players") else {}
        found = found(**settings.require_known(found, {**chosen, **number}))
    elif chosen:
        raise InputError(f"{found.display_name} has no settings")
    inspect_once(found)
    if players not in (None, len(found.players)):
        raise InputError(f"{found.name} is for {len(found.players)} players, not {players}")
    return found


def game_in(document: Mapping[str, Any], game: GameLike | None, folder: Path, view: bool = False) -> Game:
    """The game of a record, or a view. A record never makes code run: a user's game must be given."""
    name = reading.name(documents.entry(document, "game", getattr(game, "name", "")), "the game")
    if game is None and usual_name(name) == "gdl":
        game = _gdl(_rules_file(documents.required(document, "rules"), folder))
    if game is None and usual_name(name) not in GAMES:
        raise unknown("game", name, ["deal", "gdl", *GAMES], "(give your own with --game FILE.py, or game= in Python)")
    found = rules_of(usual_name(name) if game is None else game)
    rules = (found.for_view if view else found.for_record)(document) if isinstance(found, type) else found
    if usual_name(rules.name) != usual_name(name):
        raise InputError(f"this is a record of {name}, not of {rules.name}")
    for key, value in settings.saved(document).items():
        if settings.of(rules).get(key) != value:
            raise InputError(f"this is a record of {name} with {key} = {reading.shown(value)}, unlike the game given")
    return rules


def _rules_file(written: object, folder: Path) -> str | Path:
    if (example := usual_name(reading.name(written, "the file with the rules"))) in GDL_EXAMPLES:
        return example
    # A file's name keeps its exact spelling. A record that was typed on Windows may have backslashes.
    return folder / str(written).strip().replace("\\", "/")


def _gdl(path: str | Path) -> Game:
    from games.gdl.game import GdlGame

    return GdlGame.load(path)


def rules_of(game: GameLike) -> Game | type[Game]:
    if isinstance(game, Game) or (isinstance(game, type) and issubclass(game, Game)):
        return game
    if not isinstance(game, str | Path):
        raise InputError(f"expected a game or its name, but got {reading.shown(game)}")
    if usual_name(str(game)) in GAMES:
        found: type[Game] = resolve_name(GAMES[usual_name(str(game))])
        return found
    if is_gdl(game):
        return _gdl(game)
    if Path(game).suffix.lower() != ".py":
        raise unknown("game", game, [*GAMES, *GDL_EXAMPLES], "(neither built in nor a .gdl, .kif or .py file)")
    return _defined_in(Path(game))


def _defined_in(path: Path) -> type[Game]:
    own = classes_in(path, Game)  # type: ignore[type-abstract]
    if len(finished := [game for game in own if not inspect.isabstract(game)]) == 1:
        return finished[0]
    if len(own) == 1:
        raise InputError(f"{path}: {own[0].__name__} lacks {commas(sorted(own[0].__abstractmethods__))}")
    raise InputError(f"{path} must define one game, but defines {commas(game.__name__ for game in finished) or 'none'}")
