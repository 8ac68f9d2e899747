"""The terms in which a card game states its moves. Each step answers with what everyone saw, and nothing more."""

from games.cards.steps.base import CardStep, Choice, Outcome, require_held, require_sense, tells_all, truth_in
from games.cards.steps.moving import Discard, Draw, Give, Pass, Play, TurnUp
from games.cards.steps.telling import Holds, Lacks, PointOut, Remark, Reveal, Say, Show

__all__ = [
    "CardStep", "Choice", "Discard", "Draw", "Give", "Holds", "Lacks", "Outcome", "Pass", "Play", "PointOut", "Remark",
    "Reveal", "Say", "Show", "TurnUp", "require_held", "require_sense", "tells_all", "truth_in",
]  # fmt: skip
