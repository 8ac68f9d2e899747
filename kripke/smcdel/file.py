"""An SMCDEL file: its model and its queries."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from formulas import Formula
from kripke import reading
from kripke.errors import InputError, Refusal
from kripke.files.documents import FilePath, read_text
from kripke.model import Model
from kripke.smcdel.reader import UNDEFINED, error_at, read


@dataclass(frozen=True)
class Query:
    """`kind` is "VALID?", "WHERE?" or "TRUE?". For the last, the model has the query's state as its actual world."""

    kind: str
    text: str
    formula: Formula
    model: Model

    def answer(self) -> bool | list[list[int]]:
        """True or false; for WHERE?, the true variables of each world."""
        self._require_meaning()
        return self._states() if self.kind == "WHERE?" else self.model.holds(self.formula)

    def _require_meaning(self) -> None:
        if UNDEFINED in set(self.formula.walk()):
            raise Refusal("a quantifier over knowledge or an announcement has no agreed meaning, even within SMCDEL")

    def _states(self) -> list[list[int]]:
        rows = self.model.where(self.formula).values()
        return sorted(sorted(int(name[1:]) for name, true in row.items() if true) for row in rows)


class SmcdelFile:
    """The `model` and `queries` in the text of an SMCDEL file. Its variable 3 is the atom p3."""

    def __init__(self, text: str) -> None:
        contents = read(text)
        self.model = Model.from_variables(contents.variables, contents.observes, law=contents.law)
        for arrow in re.finditer(r"^(?:(?!--).)*[\d)] *-->", text, re.MULTILINE):
            note = f"line {text.count(chr(10), 0, arrow.end()) + 1}: --> starts a comment; an implication is ->"
            self.model = Model._of(replace(self.model._own, notes=(*self.model.notes, note)))
        starts = [question.keyword.start_pos for question in contents.questions]
        self.queries: list[Query] = []
        for question, start, end in zip(contents.questions, starts, [*starts[1:], None], strict=False):
            model = self.model
            if question.state is not None:
                try:
                    model = model.at({atom: atom in question.state for atom in contents.variables})
                except InputError:
                    raise error_at(text, start, "this state does not satisfy the LAW") from None
            written = " ".join(re.sub("--.*", "", text[start:end]).split())
            self.queries.append(Query(str(question.keyword), written, question.formula, model))

    @classmethod
    def load(cls, path: FilePath) -> SmcdelFile:
        text = read_text(path)
        with reading.within(path):
            return cls(text)

    def answers(self) -> list[bool | list[list[int]]]:
        return [query.answer() for query in self.queries]
