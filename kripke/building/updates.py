"""The structure after an action."""

from dataclasses import replace

from formulas.syntax import Action, Telling
from kripke.errors import InputError
from kripke.explaining.explanation import brief
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.properties import departure
from kripke.explicit.structure import Structure


def updated(structure: Structure, action: Action) -> Structure:
    """Raises InputError if the action cannot happen. The result's notes say if it left S5 or KD45."""
    before = Evaluation(structure)
    after = before.updated(action)
    result = after.snapshot()
    if not after.sources(after.worlds) or (structure.actual and not result.actual):
        raise impossible(action, structure.naming.noun if structure.actual else None)
    return replace(result, notes=(*structure.notes, *departure(before, action, after)))


def impossible(action: Action, actual: str | None) -> InputError:
    """`actual` is what the actual world is called, if there is one."""
    where = f"at the actual {actual}" if actual else "everywhere"
    if isinstance(action, Telling) and action.manner == "!":
        return InputError(f"{brief(action.formula)} cannot be truthfully announced: it is false {where}")
    return InputError(f"[{brief(action)}] cannot happen: its precondition is false {where}")
