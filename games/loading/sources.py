"""Opening a source: a built-in name or a file."""

from __future__ import annotations

import inspect
import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import kripke
from games.catalog.names import GAMES, GDL_EXAMPLES, is_gdl, usual_name
from kripke import InputError, Situation, reading
from kripke.errors import unknown
from kripke.formats import documents
from kripke.formats.smcdel.detection import is_smcdel
from kripke.runtime.limits import metered

if TYPE_CHECKING:
    from games.loading.rulebook import GameLike
    from games.records.histories import Histories
    from games.rules.contract import Game

# Each module loads only when it is wanted.
BUILT_IN = {
    "ezelen-deals": "games.catalog.ezelen.models:deals",
    "ezelen-strategies": "games.catalog.ezelen.models:strategies",
    "ezelen-beliefs": "games.catalog.ezelen.models:beliefs",
    "muddy-children": "games.puzzles:muddy_children",
    "sum-and-product": "games.puzzles:sum_and_product",
    "cheryl": "games.puzzles:cheryl",
    "russian-cards": "games.puzzles:russian_cards",
    "dining-cryptographers": "games.puzzles:dining_cryptographers",
    "sally-anne": "games.puzzles:sally_anne",
    "gossip": "games.puzzles:gossip",
    "russian-protocols": "games.puzzles:russian_protocols",
}


@metered()
def load(source: documents.FilePath | Game, game: GameLike | None = None) -> Situation:
    """A built-in source, such as "cheryl" or "muddy-children:5,2", or a file. Records of your own game need `game`.

    A file may hold a model, a deal, a record, a player's view, an SMCDEL model or the rules of a game. A game,
    by its name, file or object, gives all its histories at once.

    >>> import games
    >>> games.load("muddy-children:3,2").holds("[father] [nobody_knows] K_a muddy_a")
    True
    """
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "histories_type"):
            raise InputError(f"expected the name of a file, or a game, but got {reading.shown(source)}")
        return _all_histories(source)
    name, _, arguments = str(source).partition(":")
    if isinstance(source, str) and usual_name(name) in BUILT_IN:
        return _built_in(usual_name(name), arguments)
    if isinstance(source, str) and usual_name(source) in GDL_EXAMPLES and not os.path.lexists(source):
        source = usual_name(source)
    if is_gdl(documents.as_path(source)) or source in GDL_EXAMPLES:
        return _all_histories(source if isinstance(source, str) else Path(source))
    if not os.path.lexists(documents.as_path(source)) and name == Path(name).stem and len(name) > 1:
        if usual_name(name) in GAMES:
            return _all_histories(usual_name(name), arguments)
        raise unknown("source", source, [*BUILT_IN, *GAMES, *GDL_EXAMPLES], "(neither a file nor built in)")
    if Path(source).suffix.lower() == ".py":
        return _all_histories(Path(source))
    if is_smcdel(source):
        return kripke.SmcdelFile.load(source).model
    document = documents.read(source)
    with reading.within(source):
        if _is_hanabi_export(document):
            from games.catalog.hanabi.export import as_record

            document = as_record(document)
        name = documents.entry(document, "game")
        if name is None and game is None:
            if documents.entry(document, "player") is not None:
                raise InputError('a view needs the key "game", as in "game": "cluedo"')
            return kripke.Model.from_dict(document)
        if reading.word(name) == "deal":
            from games.deal import Deal

            return Deal.from_dict(document)
        from games.loading.records import record_or_view

        return record_or_view(document, game, Path(source).parent)


def _all_histories(game: GameLike, number: str = "") -> Situation:
    """The `number` after a game's name is its first setting, such as how many play."""
    from games.loading.rulebook import game_of, rules_of

    settings = list(inspect.signature(rules).parameters) if isinstance(rules := rules_of(game), type) else []
    if number and not (settings and re.fullmatch("[0-9]{1,9}", number.strip())):
        written = f"{game}:{settings[0].upper()}" if settings else game
        raise InputError(f"cannot read '{number}' after '{game}'; write {written}")
    found = game_of(rules, chosen={settings[0]: int(number)} if number else {})
    kind: type[Histories] = resolve_name(found.histories_type)
    return kind(found)


def _is_hanabi_export(document: Mapping[str, Any]) -> bool:
    """From hanab.live. No file of our own has a deck without a game."""
    return documents.entry(document, "game") is None and documents.entry(document, "deck") is not None


def narrowed(situation: Situation, turn: int | None, model: str | None) -> Situation:
    """A record at a turn, in one of its models."""
    if turn is not None:
        if not hasattr(situation, "at_turn"):
            raise InputError("--turn needs a game record; kripke play makes one")
        situation = situation.at_turn(turn)
    if model != "beliefs":
        return situation
    if not isinstance(beliefs := getattr(situation, "beliefs", None), Situation):
        raise InputError("--model beliefs needs a record of ezelen")
    return beliefs


def assumed(situation: Situation, strategy: str | None, noise: str, conventions: Sequence[str]) -> Situation:
    """A record or a view, under what the command line assumes."""
    if strategy is None and noise == "0" and not conventions:
        return situation
    if not hasattr(situation, "assume"):
        raise InputError("--assume, --noise and --convention need a game record or a view; kripke play makes one")
    found: Situation = situation.assume(strategy, noise=noise, conventions=conventions)
    return found


def builder(name: str) -> Callable[..., Situation]:
    """The function behind a built-in source."""
    build: Callable[..., Situation] = resolve_name(BUILT_IN[name])
    return build


def usage(name: str) -> str:
    """A built-in source's name, with the numbers that it takes."""
    parameters = ",".join(inspect.signature(builder(name)).parameters).upper()
    return f"{name}[:{parameters}]" if parameters else name


def _built_in(name: str, arguments: str) -> Situation:
    words = [word.strip() for word in arguments.split(",")] if arguments else []
    too_many = len(words) > len(inspect.signature(builder(name)).parameters)
    if too_many or not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise InputError(f"cannot read '{arguments}' after '{name}'; write {usage(name)}")
    return builder(name)(*map(int, words))
