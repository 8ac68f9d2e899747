"""An exact epistemic model checker: models, the questions that they answer, and the reasons."""

from typing import TYPE_CHECKING

from kripke.runtime.lazy import on_first_use

if TYPE_CHECKING:
    from kripke.building.actions import action_model
    from kripke.errors import InputError, Refusal
    from kripke.explaining.bisimulation import Bisimulation
    from kripke.explaining.explanation import Explanation, Step
    from kripke.formats.smcdel.file import SmcdelFile
    from kripke.logic.decisions import Satisfiability, Validity, satisfiable, valid
    from kripke.logic.frames import Frame
    from kripke.logic.proofs.checking import check_proof
    from kripke.logic.proofs.deriving import derive
    from kripke.logic.proofs.proof import Proof
    from kripke.logic.schemes import axiom_table, axioms
    from kripke.logic.tableau import Tableau
    from kripke.model import Model
    from kripke.planning.plan import Plan
    from kripke.runtime.limits import memory_limit, time_limit
    from kripke.runtime.progress import on_progress
    from kripke.runtime.workers import workers
    from kripke.situation import Situation
    from kripke.tables import Table
    from kripke.verdict import Verdict
    from kripke.worlds import WorldSet

__all__ = [
    "Bisimulation",
    "Explanation", "Frame", "InputError", "Model", "Plan", "Proof", "Refusal", "Satisfiability", "Situation",
    "SmcdelFile", "Step", "Table", "Tableau", "Validity", "Verdict", "WorldSet",
    "action_model", "axiom_table", "axioms", "check_proof", "derive", "memory_limit", "on_progress", "satisfiable",
    "time_limit", "valid", "workers",
]  # fmt: skip

__getattr__ = on_first_use(
    __name__,
    {
        "building.actions": "action_model",
        "runtime.workers": "workers",
        "errors": "InputError Refusal",
        "explaining.bisimulation": "Bisimulation",
        "explaining.explanation": "Explanation Step",
        "logic.frames": "Frame",
        "runtime.limits": "memory_limit time_limit",
        "logic.decisions": "Satisfiability Validity satisfiable valid",
        "logic.proofs.checking": "check_proof",
        "logic.proofs.deriving": "derive",
        "logic.proofs.proof": "Proof",
        "logic.schemes": "axiom_table axioms",
        "logic.tableau": "Tableau",
        "model": "Model",
        "planning.plan": "Plan",
        "runtime.progress": "on_progress",
        "situation": "Situation",
        "formats.smcdel.file": "SmcdelFile",
        "tables": "Table",
        "verdict": "Verdict",
        "worlds": "WorldSet",
    },
)


def __dir__() -> list[str]:
    return __all__
