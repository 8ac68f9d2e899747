"""One answer of `kripke check`, as text and as JSON."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from textwrap import indent
from typing import TYPE_CHECKING, Any

from formulas import Formula, Term
from kripke import Refusal, Situation, Verdict
from kripke.cli import terminal
from kripke.errors import plural
from kripke.explaining.explanation import brief
from kripke.situation import read_with_notes
from kripke.worlds import members_of

if TYPE_CHECKING:
    from kripke.formats.smcdel.file import Query


def _shortened(condition: str) -> str:
    """Without the middle of a long sum. The JSON has it whole."""
    return re.sub(r"((?:[^\s()]+ \+ ){3})(?:[^\s()]+ \+ ){10,}", r"\1... + ", condition)


@dataclass
class Answer:
    text: str
    formula: Formula
    situation: Situation
    query: Query | None = None  # of an SMCDEL file
    term: Term | None = None  # a probability that is asked for its value
    verdict: Verdict | None = None
    states: list[list[int]] | None = None  # for its WHERE?
    refused: str | None = None
    _lines: list[str] = field(default_factory=list)
    _data: dict[str, Any] = field(default_factory=dict)

    @property
    def notes(self) -> tuple[str, ...]:
        """On how the text was read, which the parsed formula no longer shows."""
        return read_with_notes(self.situation, self.text)[1] if self.query is None and self.term is None else ()

    def find(self, *, count: bool, where: bool, reduce: bool, explain: bool, table: bool, method: bool) -> None:
        try:
            if self.query is not None:
                from kripke.formats.smcdel.file import require_meaning, states_of

                require_meaning(self.query)
                if self.query.kind == "WHERE?":  # first, as without its list such a query has no verdict
                    self.states = states_of(self.query)
            plain = self.formula
            if self.term is not None:
                self._find_value(self.term, say_which=count or where or table)
            verdict = self.situation.check(self.formula if count else plain, count=count, reduce=reduce)
            self.verdict = replace(verdict, notes=tuple(dict.fromkeys([*self.notes, *verdict.notes])))
            if self.verdict.details:
                self._lines.append(self.verdict.details)
            if method:
                self._lines.append(f"method: {verdict.method}")
                self._data["method"] = verdict.method
            if self.verdict.notes:
                self._data["notes"] = self.verdict.notes
            self._lines += map(str, self.states or ())
            if where:
                self._find_where()
            if explain:
                explanation = self.situation.explain(self.formula)
                self._lines.append(str(explanation))
                self._data["explanation"] = explanation.as_dict()
            if table:
                cells = self.situation.table(self.formula)
                self._lines.append(str(cells))
                self._data["table"] = [list(cells.header), *cells.rows]
        except Refusal as refusal:
            self.refused = str(refusal)
        except MemoryError:
            self.refused = terminal.OUT_OF_MEMORY

    def _find_value(self, term: Term, say_which: bool) -> None:
        """Counts, reasons and pictures are then about having that value, or about having any if there is none."""
        value = self.situation.value(term)
        self._data |= {"holds": None, "value": None if value is None else str(value)}
        if value is not None:
            self.formula = self.situation.read(f"{term} = {value}")
        if say_which:
            self._lines.append(f"for {self.formula}:")

    def _find_where(self) -> None:
        worlds = self.situation.where(self.formula)
        if named := worlds.count == members_of(worlds):
            self._lines.append(f"at {worlds}")
        self._data["condition"] = None
        try:
            self._data["condition"] = str(worlds.condition())
            self._lines.append(f"exactly where {_shortened(self._data['condition'])}")
        except Refusal:
            if not named:
                self._lines.append("no short condition on the formula's atoms says where")

    def as_text(self) -> str:
        if self.verdict is None:
            return f"refused  {brief(self.text)}"
        word = self.verdict.words if self.states is None else plural(len(self.states), "world")
        word = self._data.get("value", word) or "undefined"
        width = len("false" if type(self.verdict) is Verdict else "known false")
        lines = [indent(line, " " * (width + 2)) for line in self._lines]
        return "\n".join([f"{word:{width}}  {brief(self.text)}", *lines])

    def as_json(self, count: bool) -> dict[str, Any]:
        result: dict[str, Any] = {"formula": self.text, "holds": None, **({"count": None} if count else {})}
        if self.verdict is not None:
            result |= self.verdict.as_dict()
            result |= {"count": self.verdict.count} if count else {}
        if self.states is not None:
            del result["holds"]
            result["where"] = self.states
        return result | self._data | ({"refused": self.refused} if self.refused else {})
