"""An exact epistemic model checker: models, the questions that they answer, and the reasons."""

from importlib import import_module
from typing import TYPE_CHECKING

from kripke.actions import action_model
from kripke.errors import InputError, Refusal
from kripke.explanation import Explanation, Step
from kripke.limits import memory_limit
from kripke.model import Model
from kripke.progress import on_progress
from kripke.situation import Situation
from kripke.tables import Table
from kripke.verdict import Verdict
from kripke.worlds import WorldSet

if TYPE_CHECKING:
    from kripke.frames import Frame
    from kripke.logic.decisions import Satisfiability, Validity, satisfiable, valid
    from kripke.logic.schemes import axiom_table, axioms
    from kripke.logic.tableau import Tableau
    from kripke.smcdel.file import SmcdelFile

__all__ = [
    "Explanation", "Frame", "InputError", "Model", "Refusal", "Satisfiability", "Situation", "SmcdelFile", "Step",
    "Table", "Tableau", "Validity", "Verdict", "WorldSet",
    "action_model", "axiom_table", "axioms", "memory_limit", "on_progress", "satisfiable", "valid",
]  # fmt: skip

# What a small check does not need loads on first use.
_LATER = ["frames", "logic.decisions", "logic.schemes", "logic.tableau", "smcdel.file"]


def __getattr__(name: str) -> object:
    for module in _LATER if name in __all__ else ():
        if hasattr(loaded := import_module(f"kripke.{module}"), name):
            return getattr(loaded, name)
    raise AttributeError(f"module 'kripke' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
