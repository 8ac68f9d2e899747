"""Opening a source: a built-in name or a file."""

import inspect
import os
import re
from collections.abc import Callable
from pathlib import Path

import kripke
from games import puzzles
from games.deals.deal import Deal
from games.ezelen import models as ezelen
from kripke import InputError, Model, Situation, reading
from kripke.errors import unknown
from kripke.files import documents

BUILT_IN: dict[str, Callable[..., Situation]] = {
    "ezelen-deals": ezelen.deals,
    "ezelen-strategies": ezelen.strategies,
    "ezelen-beliefs": ezelen.beliefs,
    "muddy-children": puzzles.muddy_children,
    "sum-and-product": puzzles.sum_and_product,
    "cheryl": puzzles.cheryl,
    "russian-cards": puzzles.russian_cards,
    "dining-cryptographers": puzzles.dining_cryptographers,
    "sally-anne": puzzles.sally_anne,
}


def load(source: documents.FilePath) -> Situation:
    """A built-in source, such as "cheryl" or "muddy-children:5,2", or what a file holds."""
    name, _, arguments = str(source).partition(":")
    if isinstance(source, str) and name.lower() in BUILT_IN:
        return _built_in(name.lower(), arguments)
    if not os.path.lexists(documents.as_path(source)) and name == Path(name).stem and len(name) > 1:
        raise unknown("source", source, BUILT_IN, "(neither a file nor built in)")
    if is_smcdel(source):
        return kripke.SmcdelFile.load(source).model
    document = documents.read(source)
    with reading.within(source):
        game = documents.entry(document, "game")
        if game is None:
            return Model.from_dict(document)
        if str(game).strip().lower() != "deal":
            raise unknown("game", game, ["deal"])
        return Deal.from_dict(document)


def is_smcdel(source: documents.FilePath) -> bool:
    path = Path(source)
    if path.suffix.lower() in (".json", ".toml") or not path.is_file():
        return False
    return ".smcdel" in path.name.lower() or bool(re.match(r"(?:\s|--.*\n)*VARS\b", documents.read_text(path)))


def usage(name: str) -> str:
    """A built-in source's name, with the numbers that it takes."""
    parameters = ",".join(inspect.signature(BUILT_IN[name]).parameters).upper()
    return f"{name}[:{parameters}]" if parameters else name


def _built_in(name: str, arguments: str) -> Situation:
    words = [word.strip() for word in arguments.split(",")] if arguments else []
    too_many = len(words) > len(inspect.signature(BUILT_IN[name]).parameters)
    if too_many or not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise InputError(f"cannot read '{arguments}' after '{name}'; write {usage(name)}")
    return BUILT_IN[name](*map(int, words))
