"""An exact epistemic model checker: models, the questions that they answer, and the reasons."""

from typing import TYPE_CHECKING

from kripke.lazy import on_first_use

if TYPE_CHECKING:
    from kripke.actions import action_model
    from kripke.batches import workers
    from kripke.errors import InputError, Refusal
    from kripke.explanation import Explanation, Step
    from kripke.frames import Frame
    from kripke.limits import memory_limit, time_limit
    from kripke.logic.decisions import Satisfiability, Validity, satisfiable, valid
    from kripke.logic.schemes import axiom_table, axioms
    from kripke.logic.tableau import Tableau
    from kripke.model import Model
    from kripke.progress import on_progress
    from kripke.situation import Situation
    from kripke.smcdel.file import SmcdelFile
    from kripke.tables import Table
    from kripke.verdict import Verdict
    from kripke.worlds import WorldSet

__all__ = [
    "Explanation", "Frame", "InputError", "Model", "Refusal", "Satisfiability", "Situation", "SmcdelFile", "Step",
    "Table", "Tableau", "Validity", "Verdict", "WorldSet",
    "action_model", "axiom_table", "axioms", "memory_limit", "on_progress", "satisfiable", "time_limit", "valid",
    "workers",
]  # fmt: skip

__getattr__ = on_first_use(
    __name__,
    {
        "actions": "action_model",
        "batches": "workers",
        "errors": "InputError Refusal",
        "explanation": "Explanation Step",
        "frames": "Frame",
        "limits": "memory_limit time_limit",
        "logic.decisions": "Satisfiability Validity satisfiable valid",
        "logic.schemes": "axiom_table axioms",
        "logic.tableau": "Tableau",
        "model": "Model",
        "progress": "on_progress",
        "situation": "Situation",
        "smcdel.file": "SmcdelFile",
        "tables": "Table",
        "verdict": "Verdict",
        "worlds": "WorldSet",
    },
)


def __dir__() -> list[str]:
    return __all__
