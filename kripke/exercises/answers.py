"""Reading a student's answer, and the limits that an exercise may put on its form."""

from collections.abc import Iterable

from formulas import syntax as s
from formulas.letters import OPERATORS
from kripke import reading
from kripke.errors import InputError, commas, unknown
from kripke.explaining.explanation import brief

FORMULA = "a formula in quotes"
VERDICT = "True or False"

_VERDICTS = {
    "true": True,
    "yes": True,
    "valid": True,
    "false": False,
    "no": False,
    "invalid": False,
    "not valid": False,
}
_LETTERS = {kind: letter for letter, (kind, _) in OPERATORS.items()} | {s.CommonStar: "C", s.ConditionalBelief: "B"}
_PLAIN = s.Constant | s.Atom | s.Not | s.Junction | s.Implies | s.Iff | s.Compare | s.Term


def as_verdict(answer: object) -> bool:
    if (word := str(answer).strip().lower()) not in _VERDICTS:
        raise InputError(f"expected {VERDICT}, but got {reading.shown(answer)}")
    return _VERDICTS[word]


def with_notes(message: str, notes: Iterable[str]) -> str:
    return "\n".join([message, *(f"note: {note}" for note in dict.fromkeys(notes))])


class Form:
    """Which operators a formula may use, and how deeply it may nest them. None is no limit."""

    def __init__(self, operators: str | None, depth: int | None) -> None:
        if not isinstance(operators, str | None):
            raise InputError(f'operators must be text such as "K M", not {reading.shown(operators)}')
        self._letters = None if operators is None else operators.replace(",", " ").split()
        self._depth = None if depth is None else reading.whole_number(depth, "depth")
        for letter in self._letters or ():
            if letter not in OPERATORS:
                raise unknown("operator", letter, OPERATORS)

    def fault(self, formula: s.Formula) -> str | None:
        if self._letters is not None:
            for node in filter(_is_modal, formula.walk()):
                if _LETTERS.get(type(node)) not in self._letters:
                    allowed = commas(["atoms", "connectives", *self._letters])
                    return f"{brief(node)} is not allowed here. Use only: {allowed}."
        if self._depth is not None and (depth := formula.fold(_depth)) > self._depth:
            return f"Your formula nests its operators {depth} deep, and the limit is {self._depth}."
        return None


def _is_modal(node: s.Node) -> bool:
    return type(node) in _LETTERS or (isinstance(node, s.Formula) and not isinstance(node, _PLAIN))


def _depth(node: s.Node, below: list[int]) -> int:
    return max(below, default=0) + (node.times if isinstance(node, s.Everyone) else _is_modal(node))
