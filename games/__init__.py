"""Card games and their deals, at full size, and the contract for games of your own."""

from typing import TYPE_CHECKING

from games import puzzles
from games.deals.deal import Deal
from games.sources import load
from kripke.lazy import on_first_use

if TYPE_CHECKING:
    from games import gdl
    from games.cards.game import CardGame
    from games.cards.steps import Discard, Draw, Pass, Play, Reveal, Say, Show, TurnUp
    from games.contract import CHANCE, Agent, Game, IllegalMove
    from games.crew.game import Crew
    from games.dou_dizhu.game import DouDizhu
    from games.ezelen.game import Ezelen
    from games.panel import Panel
    from games.playing import play
    from games.records import Record
    from games.simulation import Simulation, simulate
    from games.turns import Timeline
    from games.zwarte_pieten import OldMaid, ZwartePieten

__all__ = [
    "CHANCE", "Agent", "CardGame", "Crew", "Deal", "Discard", "DouDizhu", "Draw", "Ezelen", "Game", "IllegalMove",
    "OldMaid", "Panel", "Pass", "Play", "Record", "Reveal", "Say", "Show", "Simulation", "Timeline", "TurnUp",
    "ZwartePieten", "gdl", "load", "play", "puzzles", "simulate",
]  # fmt: skip

__getattr__ = on_first_use(
    __name__,
    {
        "cards.game": "CardGame",
        "cards.steps": "Discard Draw Pass Play Reveal Say Show TurnUp",
        "contract": "CHANCE Agent Game IllegalMove",
        "crew.game": "Crew",
        "dou_dizhu.game": "DouDizhu",
        "ezelen.game": "Ezelen",
        "gdl": "",
        "panel": "Panel",
        "playing": "play",
        "records": "Record",
        "simulation": "Simulation simulate",
        "turns": "Timeline",
        "zwarte_pieten": "OldMaid ZwartePieten",
    },
)


def __dir__() -> list[str]:
    return __all__
