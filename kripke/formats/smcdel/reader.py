"""SMCDEL's text to our formulas. Its atom 3 becomes p3."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from lark import Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from formulas import FormulaError, all_of, any_of
from formulas import syntax as s
from formulas.actions import modality
from formulas.grammars import parser_for
from kripke.errors import unknown
from kripke.symbolic.quantifiers import for_all, for_some

# Stands for a quantifier over knowledge. SMCDEL's engines disagree on what that means.
UNDEFINED = s.Atom("quantified knowledge")


@dataclass(frozen=True)
class Question:
    keyword: Token
    state: Sequence[s.Atom] | None
    formula: s.Formula


@dataclass(frozen=True)
class Contents:
    variables: Sequence[s.Atom]
    law: s.Formula
    observes: dict[str, Sequence[s.Atom]]
    questions: Sequence[Question]


def read(text: str) -> Contents:
    # A new builder each time, since it remembers the names that it met.
    builder = _Builder(text)
    try:
        contents: Any = parser_for(Path(__file__).with_name("grammar.lark"), builder).parse(text)
    except UnexpectedInput as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        position = len(text.rstrip()) if ended else error.pos_in_stream or 0
        found = re.match(r"\w+\??|.", text[position:])
        problem = f"unexpected {found[0]!r}" if found and not ended else "the file ends too soon"
        raise error_at(text, position, problem + _hint(error, text[:position], text[position:])) from None
    assert isinstance(contents, Contents)
    return contents


def error_at(text: str, position: int | None, problem: str) -> FormulaError:
    before = text[:position]
    start = before.rfind("\n") + 1
    line = text[start:].partition("\n")[0]
    return FormulaError(f"line {before.count(chr(10)) + 1}: {problem}", line, len(before) - start)


def _hint(error: UnexpectedInput, before: str, rest: str) -> str:
    allowed = getattr(error, "expected", None) or getattr(error, "allowed", None) or set()
    if rest.startswith(("<->", "↔")):
        return "; SMCDEL writes iff"
    # A stray word passes for an agent's name, so the slip may be one word back.
    last = re.findall(r"\w*\??$", re.sub("--.*", "", before).rstrip()[-40:])[0]
    for word in re.findall(r"^\w*\??", rest)[0], last:
        if (keyword := word.upper().rstrip("?")) in ("VALID", "WHERE", "TRUE") and word not in (
            f"{keyword}?",
            "true",
            "True",
        ):
            return f"; a query starts with {keyword}?"
        if atom := re.fullmatch("[pP]([0-9]+)", word):
            return f"; an atom is a bare number, so write {atom[1]} for {word}"
        if word.lower() in ("true", "false"):
            return "; SMCDEL writes Top and Bot"
    if last == "TRUE?":
        return "; TRUE? needs a state first, as in TRUE? {1, 2} 1. VALID? asks about all states"
    for section, example in ("LAW", "LAW Top"), ("OBS", "OBS a: 1"):
        if not re.search(rf"\b{section}", re.sub("--.*", "", before)) and section in allowed:
            return f"; expected the {section} section, such as {example}"
    for terminal, words in (
        ("VARS", "VARS"),
        ("TOP", "a formula"),
        ("_KNOWS_THAT", "'knows that', 'knows whether' or their kin"),
        ("NUMBER", "the number of an atom"),
        ("COLON", "':'"),
    ):
        if terminal in allowed:
            return f"; expected {words}"
    return ""


def _atom(number: Token) -> s.Atom:
    return s.Atom("p" + (number.lstrip("0") or "0"))


def _is_modal(formula: s.Formula) -> bool:
    modal = s.AgentOperator | s.GroupOperator | s.Announcement | s.Update
    return any(isinstance(node, modal) or node is UNDEFINED for node in formula.walk())


def _none_and_one(formulas: Sequence[s.Formula]) -> tuple[s.Formula, s.Formula]:
    """That none of the formulas holds, and that exactly one does."""
    if len(formulas) == 1:
        return ~formulas[0], formulas[0]
    half = len(formulas) // 2
    (none, one), (no_other, one_other) = _none_and_one(formulas[:half]), _none_and_one(formulas[half:])
    return none & no_other, one & no_other | none & one_other


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def __init__(self, text: str) -> None:
        self._text = text
        self._atoms: list[Token] = []
        self._agents: list[Token] = []

    def start(self, numbers: Sequence[Token], keyword: Token, law: s.Formula, *rest: Any) -> Contents:
        variables = self._distinct(numbers, lambda number: _atom(number).name[1:], "VARS")
        observations = [entry for entry in rest if not isinstance(entry, Question)]
        agents = self._distinct([agent for agent, _ in observations], str, "OBS")
        for number in self._atoms:
            if _atom(number).name[1:] not in variables:
                raise error_at(self._text, number.start_pos, f"atom {number} is not in VARS")
        for agent in self._agents:
            if agent not in agents:
                raise error_at(self._text, agent.start_pos, str(unknown("agent", agent, agents)))
        if _is_modal(law):
            raise error_at(self._text, keyword.start_pos, "the LAW may not speak of knowledge or announcements")
        observes = {str(agent): atoms for agent, atoms in observations}
        return Contents(list(map(_atom, numbers)), law, observes, [q for q in rest if isinstance(q, Question)])

    def _distinct(self, tokens: Sequence[Token], name: Callable[[Token], str], section: str) -> dict[str, Token]:
        found: dict[str, Token] = {}
        for token in tokens:
            if found.setdefault(name(token), token) is not token:
                raise error_at(self._text, token.start_pos, f"{name(token)} appears twice in {section}")
        return found

    def _group(self, names: Sequence[Token]) -> tuple[str, ...]:
        self._agents += names
        return tuple(dict.fromkeys(map(str, names)))

    def row(self, *items: Any) -> tuple[Any, ...]:
        return items

    def longer(self, row: tuple[Token, ...], item: Token) -> tuple[Token, ...]:
        return *row, item

    def atom(self, number: Token) -> s.Atom:
        self._atoms.append(number)
        return _atom(number)

    def observation(self, agent: Token, numbers: Sequence[Token]) -> tuple[Token, list[s.Atom]]:
        return agent, list(map(self.atom, numbers))

    def question(self, keyword: Token, formula: s.Formula) -> Question:
        return Question(keyword, None, formula)

    def question_at(self, keyword: Token, numbers: Sequence[Token] | None, formula: s.Formula) -> Question:
        return Question(keyword, list(map(self.atom, numbers or ())), formula)

    def top(self) -> s.Formula:
        return s.TRUE

    def bottom(self) -> s.Formula:
        return s.FALSE

    def negation(self, f: s.Formula) -> s.Formula:
        return ~f

    def both(self, f: s.Formula, g: s.Formula) -> s.Formula:
        return f & g

    def either(self, f: s.Formula, g: s.Formula) -> s.Formula:
        return f | g

    def implies(self, f: s.Formula, g: s.Formula) -> s.Formula:
        return f.implies(g)

    def iff(self, f: s.Formula, g: s.Formula) -> s.Formula:
        return f.iff(g)

    def conjunction(self, formulas: Sequence[s.Formula]) -> s.Formula:
        return all_of(formulas)

    def disjunction(self, formulas: Sequence[s.Formula]) -> s.Formula:
        return any_of(formulas)

    def parity(self, formulas: Sequence[s.Formula]) -> s.Formula:
        return reduce(lambda f, g: ~f.iff(g), formulas)

    def one_of(self, formulas: Sequence[s.Formula]) -> s.Formula:
        return _none_and_one(formulas)[1]

    def for_all(self, numbers: Sequence[Token], f: s.Formula) -> s.Formula:
        return self._quantified(for_all, numbers, f)

    def exists(self, numbers: Sequence[Token], f: s.Formula) -> s.Formula:
        return self._quantified(for_some, numbers, f)

    def _quantified(self, quantify: Callable[..., s.Formula], numbers: Sequence[Token], f: s.Formula) -> s.Formula:
        atoms = list(map(self.atom, numbers))
        return UNDEFINED if _is_modal(f) else quantify(atoms, f)

    def knows(self, agent: Token, f: s.Formula) -> s.Formula:
        return s.Knows(self._group([agent])[0], f)

    def knows_whether(self, agent: Token, *formulas: s.Formula) -> s.Formula:
        return all_of(s.KnowsWhether(self._group([agent])[0], f) for f in formulas)

    def group_knows(self, names: Sequence[Token], words: Token, f: s.Formula) -> s.Formula:
        operator, group = s.Common if words.startswith("com") else s.Distributed, self._group(names)
        return operator(group, f) if words.endswith("that") else operator(group, f) | operator(group, ~f)

    def box(self, names: Sequence[Token] | None, whether: Token | None, f: s.Formula, g: s.Formula) -> s.Formula:
        if names is None:
            return modality(s.Telling("?!" if whether else "!", None, f), g)
        after = modality(s.Telling("semiprivate", self._group(names), f), g)
        return after if whether else f.implies(after)

    def diamond(self, names: Sequence[Token] | None, whether: Token | None, f: s.Formula, g: s.Formula) -> s.Formula:
        if whether:
            return self.box(names, whether, f, g)
        return (
            s.AnnouncementDiamond(f, g) if names is None else s.And((f, self.box(names, Token("WHETHER", "?"), f, g)))
        )
