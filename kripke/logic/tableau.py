"""A closed tableau, as a student reads it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from formulas import Formula
from formulas.printing import UNICODE
from kripke.display import Displayed
from kripke.explaining.explanation import brief


class Line(NamedTuple):
    """A formula that holds at a world or, with no formula, an agent's arrow from that world to another."""

    number: int
    world: str
    formula: Formula | None
    arrow: tuple[str, str] | None  # the agent and the other world
    rule: str
    uses: tuple[int, ...]

    @property
    def claim(self) -> str:
        """What the line says: "w0: p" for a formula, or "w0 R_a w1" for an arrow."""
        if self.arrow is not None:
            return f"{self.world} R_{self.arrow[0]} {self.arrow[1]}"
        return f"{self.world}: {brief(self.formula, 400, UNICODE)}"

    @property
    def reason(self) -> str:
        """The rule, and the numbers of the lines that it was applied to."""
        return f"{self.rule}, from {', '.join(map(str, self.uses))}" if self.uses else self.rule


@dataclass(frozen=True, repr=False)
class Tableau(Displayed):
    """Some lines, and then either branches or the numbers of lines that contradict each other."""

    lines: tuple[Line, ...]
    branches: tuple[Tableau, ...]
    clash: tuple[int, ...]

    @property
    def ending(self) -> str:
        """The last line of a part without branches, which names its contradiction."""
        numbers = " and ".join(map(str, self.clash))
        return f"✗ closed: {numbers} " + ("contradict each other" if len(self.clash) > 1 else "cannot hold")

    def _rows(self) -> Iterator[tuple[str, str]]:
        stack = [(self, "", "")]
        while stack:
            part, first, rest = stack.pop()
            for place, line in enumerate(part.lines):
                yield f"{rest if place else first}{line.number}. {line.claim}", line.reason
            if not part.branches:
                yield (rest if part.lines else first) + part.ending, ""
            for place, branch in enumerate(reversed(part.branches)):
                stack.append((branch, rest + ("├─ " if place else "└─ "), rest + ("│  " if place else "   ")))

    def __repr__(self) -> str:
        rows = list(self._rows())
        width = min(max(len(claim) for claim, reason in rows if reason), 70)
        return "\n".join(f"{claim:{width}}   {reason}".rstrip() for claim, reason in rows)
