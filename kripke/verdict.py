"""The answer to one question."""

from dataclasses import dataclass, field

from formulas import Formula
from kripke.errors import plural
from kripke.explaining.explanation import brief


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the formula holds at the actual world(s), or in all worlds if none is actual."""

    formula: Formula
    holds: bool
    has_actual: bool
    count: int | None  # the real worlds where the formula holds, if they were counted
    total: int | None  # all real worlds, likewise
    listed: int  # the worlds of the model that gave the answer
    stood_for: int  # the real worlds that those stand for
    noun: str = "world"  # what a real world is: "deal", for one
    notes: tuple[str, ...] = ()  # such as that an update left S5
    method: str = field(default="", compare=False)  # the engine that gave it, and how

    def __bool__(self) -> bool:
        return self.holds

    @property
    def details(self) -> str:
        notes = []
        if self.count is not None:
            notes.append(f"holds in {self.count:,} of {plural(self.total or 0, self.noun)}")
        if self.listed != self.stood_for:
            those = "them" if self.stood_for == self.total else plural(self.stood_for, self.noun)
            notes.append(f"{plural(self.listed, 'world')} stood for {those}")
        return "; ".join([*notes, *self.notes])

    def __repr__(self) -> str:
        return f"{str(self.holds).lower()}: {brief(self.formula)}" + (f" ({self.details})" if self.details else "")
