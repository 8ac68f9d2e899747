"""Games in the Game Description Language, with or without `random`, `sees` and `knows`: run, check, build, evolve."""

from typing import TYPE_CHECKING

from games.gdl.game import GdlGame
from kripke.runtime.lazy import on_first_use

if TYPE_CHECKING:
    from games.gdl.blocks import Blocks
    from games.gdl.checking import Report, check
    from games.gdl.counting import count
    from games.gdl.evolution import Invention, evolve

__all__ = ["Blocks", "GdlGame", "Invention", "Report", "check", "count", "evolve"]

__getattr__ = on_first_use(
    __name__, {"blocks": "Blocks", "checking": "Report check", "counting": "count", "evolution": "Invention evolve"}
)
