"""The answer to one question."""

from dataclasses import dataclass, field
from typing import Any

from formulas import Formula
from kripke.errors import figure, plural
from kripke.explaining.explanation import brief


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the formula holds at the actual world(s), or in all worlds if none is actual.

    - `formula`: the formula as it was read. `holds`: its truth, which is also the verdict's in an `if`.
    - `has_actual`: whether it was asked at actual worlds, rather than of all.
    - `count` of `total`: the real worlds where it holds, or None if they were not counted.
    - `listed` and `stood_for`: the worlds of the model that gave the answer, and the real worlds behind those.
    - `noun`: what a real world is called, such as "deal".
    - `notes`: what to bear in mind, such as that an update left S5.
    - `method`: which engine gave the answer, and how. It is for people to read, and `==` ignores it.

    >>> from kripke import Model
    >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []}, actual="heads")
    >>> verdict = coin.check("K_a h", count=True)
    >>> verdict.holds, verdict.count, verdict.total, verdict.method
    (True, 1, 2, 'listed worlds')
    """

    formula: Formula
    holds: bool
    has_actual: bool
    count: int | None
    total: int | None
    listed: int
    stood_for: int
    noun: str = "world"
    notes: tuple[str, ...] = ()
    method: str = field(default="", compare=False)

    def __bool__(self) -> bool:
        return self.holds

    @property
    def words(self) -> str:
        """The verdict in short, as `kripke check` prints it."""
        return str(self.holds).lower()

    def as_dict(self) -> dict[str, Any]:
        """Plain data, as `kripke check --json` prints it."""
        return {"holds": self.holds, "listed": self.listed, "stood_for": self.stood_for}

    @property
    def details(self) -> str:
        """The counts and notes in one line, as they print after the verdict."""
        notes = []
        if self.count is not None:
            some, others = figure(self.count), (self.total or 0) - self.count
            if some.startswith("about") and others < self.count:  # rounding must not hide that it fails somewhere
                some = f"all but {figure(others)}" if others else "all"
            notes.append(f"holds in {some} of {plural(self.total or 0, self.noun)}")
        if self.listed != self.stood_for:
            those = "them" if self.stood_for == self.total else plural(self.stood_for, self.noun)
            notes.append(f"{plural(self.listed, 'world')} stood for {those}")
        return "; ".join([*notes, *self.notes])

    def __repr__(self) -> str:
        return f"{str(self.holds).lower()}: {brief(self.formula)}" + (f" ({self.details})" if self.details else "")
