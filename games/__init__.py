"""Card games and their deals, at full size."""

from games import puzzles
from games.deals.deal import Deal
from games.sources import load

__all__ = ["Deal", "load", "puzzles"]
