"""The names of the built-in games, which can be told without loading any."""

import re
from pathlib import Path

from kripke import reading
from kripke.formats import documents

# Each game's module loads only when it is wanted.
GAMES = {
    "zwarte-pieten": "games.catalog.zwarte_pieten:ZwartePieten",
    "old-maid": "games.catalog.zwarte_pieten:OldMaid",
    "ezelen": "games.catalog.ezelen.game:Ezelen",
    "dou-dizhu": "games.catalog.dou_dizhu.game:DouDizhu",
    "crew": "games.catalog.crew.game:Crew",
    "cluedo": "games.catalog.cluedo.game:Cluedo",
    "kwartet": "games.catalog.kwartet.game:Kwartet",
    "hanabi": "games.catalog.hanabi.game:Hanabi",
    "avalon": "games.catalog.avalon.game:Avalon",
    "coordinated-attack": "games.catalog.protocols:CoordinatedAttack",
    "bit-transmission": "games.catalog.protocols:BitTransmission",
}
GDL_EXAMPLES = ("monty-hall", "kuhn-poker", "war", "muddy-foreheads")


def is_game(source: str) -> bool:
    """Whether this names rules, and not a record or a model."""
    return usual_name(source) in GAMES or is_gdl(source) or Path(source).suffix.lower() == ".py"


def is_gdl(source: documents.FilePath) -> bool:
    return source in GDL_EXAMPLES or Path(source).suffix.lower() in (".gdl", ".kif")


def usual_name(name: str) -> str:
    """The same for "The Crew" and "crew", and for "DouDizhu" and "dou-dizhu"."""
    usual = re.sub(r"[\s_‐-–-]+", "-", reading.word(name)).removeprefix("the-")
    if usual == "clue":
        return "cluedo"
    if usual.replace(":", "") == "resistance-avalon":
        return "avalon"
    return next((each for each in (*GAMES, *GDL_EXAMPLES) if each.replace("-", "") == usual.replace("-", "")), usual)
