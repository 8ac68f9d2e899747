"""An exact epistemic model checker: models, the questions that they answer, and the reasons."""

from kripke.errors import InputError, Refusal
from kripke.explanation import Explanation, Step
from kripke.limits import memory_limit
from kripke.model import Model
from kripke.progress import on_progress
from kripke.situation import Situation
from kripke.tables import Table
from kripke.verdict import Verdict
from kripke.worlds import WorldSet

__all__ = [
    "Explanation", "InputError", "Model", "Refusal", "Situation", "Step", "Table", "Verdict", "WorldSet",
    "memory_limit", "on_progress",
]  # fmt: skip
