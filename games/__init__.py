"""Card games and their deals, at full size, and the contract for games of your own."""

from typing import TYPE_CHECKING

from kripke.runtime.lazy import on_first_use

if TYPE_CHECKING:
    from games import gdl, puzzles
    from games.cards.atoms import Feature
    from games.cards.game import CardGame
    from games.cards.steps import (
        CardStep,
        Choice,
        Discard,
        Draw,
        Give,
        Holds,
        Lacks,
        Pass,
        Play,
        PointOut,
        Remark,
        Reveal,
        Say,
        Show,
        TurnUp,
    )
    from games.catalog.avalon.game import Avalon
    from games.catalog.cluedo.game import Cluedo
    from games.catalog.crew.game import Crew
    from games.catalog.dou_dizhu.game import DouDizhu
    from games.catalog.ezelen.game import Ezelen
    from games.catalog.hanabi.game import Hanabi
    from games.catalog.kwartet.game import Kwartet
    from games.catalog.protocols import BitTransmission, CoordinatedAttack
    from games.catalog.zwarte_pieten import OldMaid, ZwartePieten
    from games.deal import Deal
    from games.loading.sources import load
    from games.playing.one_game import play
    from games.playing.simulation import Simulation, simulate
    from games.records.card_record import CardRecord
    from games.records.conventions import Convention
    from games.records.panel import Panel
    from games.records.record import Record
    from games.records.scene import Scene
    from games.records.turns import Timeline
    from games.rules.agent import Agent
    from games.rules.contract import CHANCE, Game, IllegalMove
    from games.views.view import View

__all__ = [
    "CHANCE",
    "Agent",
    "Avalon",
    "BitTransmission",
    "CardGame",
    "CardRecord",
    "CardStep",
    "Choice",
    "Cluedo",
    "Convention",
    "CoordinatedAttack",
    "Crew",
    "Deal",
    "Discard",
    "DouDizhu",
    "Draw",
    "Ezelen",
    "Feature",
    "Game",
    "Give",
    "Hanabi",
    "Holds",
    "IllegalMove",
    "Kwartet",
    "Lacks",
    "OldMaid",
    "Panel",
    "Pass",
    "Play",
    "PointOut",
    "Record",
    "Remark",
    "Reveal",
    "Say",
    "Scene",
    "Show",
    "Simulation",
    "Timeline",
    "TurnUp",
    "View",
    "ZwartePieten",
    "gdl",
    "load",
    "play",
    "puzzles",
    "simulate",
]  # fmt: skip

__getattr__ = on_first_use(
    __name__,
    {
        "cards.atoms": "Feature",
        "cards.game": "CardGame",
        "cards.steps": "CardStep Choice Discard Draw Give Holds Lacks Pass Play PointOut Remark Reveal Say Show TurnUp",
        "catalog.avalon.game": "Avalon",
        "catalog.cluedo.game": "Cluedo",
        "catalog.crew.game": "Crew",
        "catalog.hanabi.game": "Hanabi",
        "catalog.kwartet.game": "Kwartet",
        "catalog.dou_dizhu.game": "DouDizhu",
        "catalog.ezelen.game": "Ezelen",
        "catalog.protocols": "BitTransmission CoordinatedAttack",
        "catalog.zwarte_pieten": "OldMaid ZwartePieten",
        "deal": "Deal",
        "gdl": "",
        "loading.sources": "load",
        "playing.one_game": "play",
        "playing.simulation": "Simulation simulate",
        "puzzles": "",
        "records.card_record": "CardRecord",
        "records.conventions": "Convention",
        "records.panel": "Panel",
        "records.record": "Record",
        "records.scene": "Scene",
        "records.turns": "Timeline",
        "rules.agent": "Agent",
        "rules.contract": "CHANCE Game IllegalMove",
        "views.view": "View",
    },
)


def __dir__() -> list[str]:
    return __all__
