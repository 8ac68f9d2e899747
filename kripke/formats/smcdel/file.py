"""An SMCDEL file: its model and its queries."""

from __future__ import annotations

import re
from dataclasses import dataclass

from formulas import Formula
from formulas.names import normal
from kripke import reading
from kripke.errors import InputError, Refusal
from kripke.formats.documents import FilePath, read_text
from kripke.formats.smcdel.reader import UNDEFINED, error_at, read
from kripke.model import Model, with_notes


@dataclass(frozen=True)
class Query:
    """`kind` is "VALID?", "WHERE?" or "TRUE?". For the last, the model has the query's state as its actual world."""

    kind: str
    text: str
    formula: Formula
    model: Model

    def answer(self) -> bool | list[list[int]]:
        """True or false; for WHERE?, the true variables of each world."""
        require_meaning(self)
        return states_of(self) if self.kind == "WHERE?" else self.model.holds(self.formula)


def require_meaning(query: Query) -> None:
    if UNDEFINED in set(query.formula.walk()):
        raise Refusal("a quantifier over knowledge or an announcement has no agreed meaning, even within SMCDEL")


def states_of(query: Query) -> list[list[int]]:
    """The worlds where its formula holds, as SMCDEL writes them: each as the numbers of its true variables."""
    rows = query.model.where(query.formula).values()
    return sorted(sorted(int(name[1:]) for name, true in row.items() if true) for row in rows)


class SmcdelFile:
    """The `model` and `queries` in the text of an SMCDEL file. Its variable 3 is the atom p3.

    >>> file = SmcdelFile("VARS 1, 2 LAW 1 -> 2 OBS a: 1 VALID? a knows whether 1 WHERE? a knows that 2")
    >>> file.answers()
    [True, [[1, 2]]]
    >>> file.model.holds("p1 -> K_a p2")
    True
    """

    def __init__(self, text: str) -> None:
        contents = read(text := normal(text))
        plain = Model.from_variables(contents.variables, contents.observes, law=contents.law)
        starts = [question.keyword.start_pos or 0 for question in contents.questions]
        ends = [*starts, len(text)]
        arrows = _arrows(text)

        def noted(start: int, end: int) -> Model:
            notes = tuple(note for place, note in arrows.items() if start < place <= end)
            return with_notes(plain, notes) if notes else plain

        self.notes = tuple(arrows.values())
        self.model = noted(0, ends[0])
        self.queries: list[Query] = []
        for question, start, end in zip(contents.questions, starts, ends[1:], strict=True):
            model = noted(start if self.queries else 0, end)  # the first query speaks for the LAW too
            if question.state is not None:
                try:
                    model = model.at(dict.fromkeys(contents.variables, False) | dict.fromkeys(question.state, True))
                except InputError:
                    raise error_at(text, start, "this state does not satisfy the LAW") from None
            written = _on_one_line(text[start:end])
            self.queries.append(Query(str(question.keyword), written, question.formula, model))

    @classmethod
    def load(cls, path: FilePath) -> SmcdelFile:
        """Read the file at a path. Bad input raises InputError, which says where it is."""
        text = read_text(path)
        with reading.within(path):
            return cls(text)

    def answers(self) -> list[bool | list[list[int]] | None]:
        """The answer to each query. None stands for a refused one, whose own `answer` raises the reason."""
        return [_answer_or_none(query) for query in self.queries]


def _arrows(text: str) -> dict[int, str]:
    """A note, by its position, for each comment that looks like an implication."""
    notes, line, counted = {}, 1, 0
    for comment in re.finditer("--.*", text):
        start = comment.start()
        if comment[0].startswith("-->"):
            before = text[text.rfind("\n", 0, start) + 1 : start].rstrip(" \t")
            if re.match(r"[\w)]", before[-1:]):
                line, counted = line + text.count("\n", counted, start), start
                notes[start + len("-->")] = f"line {line}: --> starts a comment; an implication is ->"
    return notes


def _on_one_line(text: str) -> str:
    """Without comments, and with single spaces."""
    return " ".join(re.sub("--.*", "", text).split())


def _answer_or_none(query: Query) -> bool | list[list[int]] | None:
    try:
        return query.answer()
    except Refusal:
        return None
