"""An exact epistemic model checker: models, the questions that they answer, and the reasons."""

from typing import TYPE_CHECKING

from kripke.actions import action_model
from kripke.errors import InputError, Refusal
from kripke.explanation import Explanation, Step
from kripke.lazy import on_first_use
from kripke.limits import memory_limit
from kripke.model import Model
from kripke.progress import on_progress
from kripke.situation import Situation
from kripke.tables import Table
from kripke.verdict import Verdict
from kripke.worlds import WorldSet

if TYPE_CHECKING:
    from kripke.batches import workers
    from kripke.frames import Frame
    from kripke.logic.decisions import Satisfiability, Validity, satisfiable, valid
    from kripke.logic.schemes import axiom_table, axioms
    from kripke.logic.tableau import Tableau
    from kripke.smcdel.file import SmcdelFile

__all__ = [
    "Explanation", "Frame", "InputError", "Model", "Refusal", "Satisfiability", "Situation", "SmcdelFile", "Step",
    "Table", "Tableau", "Validity", "Verdict", "WorldSet",
    "action_model", "axiom_table", "axioms", "memory_limit", "on_progress", "satisfiable", "valid", "workers",
]  # fmt: skip

__getattr__ = on_first_use(
    __name__, __all__, ["batches", "frames", "logic.decisions", "logic.schemes", "logic.tableau", "smcdel.file"]
)


def __dir__() -> list[str]:
    return __all__
