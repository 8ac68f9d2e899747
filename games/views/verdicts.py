"""A view's answers, which have three values: known true, known false, and open."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from formulas import Formula
from formulas import syntax as s
from games.records.turns import Timeline
from kripke import Verdict
from kripke.explaining.explanation import brief

KNOWN_TRUE, KNOWN_FALSE, OPEN, NOT_KNOWN = "known true", "known false", "open", "not known"
_SHORT = 100  # a fraction with a smaller denominator is shown as it is


@dataclass(frozen=True, repr=False)
class ViewVerdict(Verdict):
    """What the player of a view makes of a formula. It `holds` only if they know that it is true.

    - `status`: "known true", "known false" or "open". It is "not known" if telling the last two apart was refused.
    - `probability`: the player's, or None if that was refused.
    """

    status: str = NOT_KNOWN
    probability: Fraction | None = None

    @property
    def words(self) -> str:
        """The status, and for an open formula the probability: a short fraction, or a rounded percentage."""
        if self.status != OPEN or (chance := self.probability) is None:
            return self.status
        if chance.denominator < _SHORT:
            return f"open {chance}"
        percent = round(chance * 100)
        return "open " + ("<1%" if percent == 0 else ">99%" if percent == 100 else f"{percent}%")

    @property
    def details(self) -> str:
        exact = self.probability is not None and self.probability.denominator >= _SHORT
        return "; ".join(filter(None, [f"the probability is {self.probability}" if exact else "", super().details]))

    def as_dict(self) -> dict[str, Any]:
        chance = None if self.probability is None else str(self.probability)
        return super().as_dict() | {"status": self.status, "probability": chance}

    def __repr__(self) -> str:
        return f"{self.words}: {brief(self.formula)}" + (f" ({self.details})" if self.details else "")


@dataclass(frozen=True, repr=False)
class ViewTimeline(Timeline):
    """`timeline[formula]` lists by turn whether the player knew it, and `verdicts` has each whole answer."""

    verdicts: Mapping[Formula, Sequence[ViewVerdict | None]]

    def _words(self, formula: Formula) -> list[str]:
        return ["refused" if verdict is None else verdict.status for verdict in self.verdicts[formula]]

    def _cell(self, formula: Formula, turn: int) -> str:
        return "refused" if (verdict := self.verdicts[formula][turn]) is None else verdict.words

    def as_dict(self) -> dict[str, Any]:
        data = super().as_dict()
        for result, verdicts in zip(data["results"], self.verdicts.values(), strict=True):
            result["verdicts"] = [None if verdict is None else verdict.as_dict() for verdict in verdicts]
        return data


def is_settled(root: s.Node, player: str) -> bool:
    """Whether its shape shows that it has one value in all the histories that the player cannot tell apart."""
    stack, seen = [root], set[s.Node]()
    while stack:
        if (node := stack.pop()) in seen:
            continue
        seen.add(node)
        match node:
            case s.Constant() | s.Number():
                pass
            case s.AgentOperator() | s.KnowsValue() | s.Probability() if node.agent == player:
                pass
            case s.Common() | s.CommonStar() if not node.group or player in node.group:
                pass
            case s.Not(part) | s.Negative(part):
                stack.append(part)
            case s.Junction(parts):
                stack += parts
            case s.Implies(left, right) | s.Iff(left, right) | s.Compare(_, left, right) | s.Arithmetic(_, left, right):
                stack += [left, right]
            case _:
                return False
    return True
