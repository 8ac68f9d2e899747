"""Formulas as people write them, respelled for the grammar.

A *stack* is a run of modal operators with no space between them, such as `K_aK_b` or `E²K₁`. The grammar would take
it for one word, perhaps together with its operand, so each operator is rewritten and set apart.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from formulas import names
from formulas.latex import is_latex, without_latex
from formulas.letters import ANY, GROUP_MODALS, MANNER, MODAL, OF_AGENT, OF_GROUP, OPERATORS
from formulas.names import LOWERED, QUOTED, RAISED, WORD
from formulas.rewriting import Edit, Rewritten

_LETTER = rf"(?:(?!{LOWERED}|{RAISED})[^\W\d_])"
_BOX, _DIAMOND = r"[□◻☐▢⬜]|\[\s*\]", r"[◇◊⋄♢⬦]|<>|⟨\s*⟩"
_HEAD = rf"[KB]\u0302|{ANY}|(?:{_BOX}|{_DIAMOND})(?=_|{LOWERED}|\s*(?:\^|{RAISED}))"
_POWER = rf"\s*\^\s*(?:\{{[^{{}}]+\}}|[0-9]+(?:\.[0-9]+)?|[*∗+]|{_LETTER})|\s*{RAISED}+"
_MEMBERS = rf"\s*(?:{WORD}|{QUOTED})\s*(?:,\s*(?:{WORD}|{QUOTED})\s*)*"
_CONNECTIVE = r"(?:and|or)\b|given\s+(?!(?:and|or|given)\b)[\w~¬]"  # any other `given` may be an atom
_OPERAND = rf"\s*(?!{_CONNECTIVE})(?:[\w(\[~¬∼'\"‘’“”„⊤⊥⟂□◻☐▢⬜◇◊⋄♢⬦⟨〈]|!(?!=)|<(?![-–−=]))"
_NEXT_OPERATOR = rf"{OF_AGENT}(?:_|\s*\{{|{LOWERED}|{RAISED}|\^|\u0302)|{OF_GROUP}(?:_|\{{|{LOWERED}|{RAISED})"
# Where an agent's name ends before an operator. A name in capitals, such as TEAM_1, is not cut.
_STACKED_AGENT = (
    rf"(?:[a-z]|[0-9]+)(?={OF_GROUP}+(?:(?!\w)|{_NEXT_OPERATOR})|{MODAL}[0-9]+(?![a-z_]))"
    rf"|(?:[^\W_]|\w*?[^\W_A-Z])(?={_NEXT_OPERATOR})"
)
# Where it ends before its operand. K_ann and K_al more likely lack an operand than mean K_a nn and K_a l.
_GLUED_AGENT = (
    rf"[0-9]+(?={_LETTER})"
    rf"|{_LETTER}(?=(?:(?![a-eh-o]){_LETTER}|{_LETTER}(?:[0-9]+|_\w+|{LOWERED}+)|true|false)(?!\w))"
)
_NO_OPERATOR_BEFORE = "".join(f"(?<!{letter})" for letter in OPERATORS)
# Quotes, groups and the names of actions hold no operators.
_PASSED = (
    rf"{QUOTED}|\{{{_MEMBERS}\}}|[\[<⟨/]\s*{WORD}\s*(?=[\]>⟩/])|[\[<⟨]\s*\(?\s*(?:{MANNER})\b"
    r"|(?:not|and|or)\b"
)


class Respelled(NamedTuple):
    written: Rewritten
    subscripts: tuple[str, ...]  # lone words under E, C or D, such as G or ab: each may be an agent or a group
    notes: tuple[str, ...]


def respelled(text: str, agents: Collection[str] = ()) -> Respelled:
    """The text in the grammar's own spellings. Known `agents` help to tell where a subscript ends."""
    written, notes = Rewritten.of(text), []
    if is_latex(text):
        written = without_latex(written)
        if "~" in re.sub(QUOTED, "", written.text):
            notes.append(r"~ is read as 'not', although in LaTeX it is a space; write \neg or \, to be clear")
        if "&" in re.sub(QUOTED, "", written.text) and re.search(r"\\\\|\\begin", re.sub(QUOTED, "", text)):
            notes.append(r"& is read as 'and', although in LaTeX it starts a column; write \land to be clear")
    if not text.isascii():
        written = written.replaced(f"{names.STYLED}+", lambda styled: _unstyled(styled[0]).replace("⁄", "/"))
    if "_{" in written.text:
        written = written.replaced(rf"\b({MANNER})_(?:\{{\s*(\{{{_MEMBERS}\}})\s*\}}|(?=\{{))", r"\1\2")
        written = written.replaced(
            rf"\^[0-9]+_|(?<=\w){_NO_OPERATOR_BEFORE}(?<!{RAISED})_\{{\s*(\w+(?:\s*,\s*\w+)*)\s*\}}", _index
        )
    scanner = _Scanner(written.text, agents)
    edits = list(scanner.edits())
    if scanner.doubted & scanner.seen:
        edits = list(scanner.edits())
    return Respelled(written.edited(edits), tuple(scanner.subscripts), (*notes, *scanner.notes))


def is_plain(text: str) -> bool:
    """Whether respelling leaves it as it is."""
    return respelled(text).written.text == text


def _index(found: re.Match[str]) -> str:
    """An atom's p_{1} is p_1, and p_{1,2} is p_1_2. What follows a power, as in E^2_{a,b}, is no index."""
    return "_" + re.sub(r"\s*,\s*", "_", found[1]) + " " if found[1] else found[0]


def _unstyled(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _exponent(power: str) -> str:
    return re.sub(r"[\s^{}]", "", _unstyled(power))


def _plain_power(power: str) -> str:
    """A power such as n+1 becomes a letter, for the parser to refuse."""
    if not power:
        return ""
    return f"^{_exponent(power)}" if re.fullmatch("[0-9]+|[a-z]", _exponent(power)) else "^n"


class _Operator(NamedTuple):
    plain: str  # as the grammar spells it
    end: int
    subscript: str | None = None  # as in `Respelled.subscripts`


class _Scanner:
    def __init__(self, text: str, agents: Collection[str]) -> None:
        self.text, self.agents = text, sorted(agents, key=len, reverse=True)
        self.subscripts: dict[str, None] = {}
        self.notes: dict[str, None] = {}
        # C_G(p) is an atom, unless the same text also has C_G where only an operator fits.
        self.seen: set[str] = set()
        self.doubted: set[str] = set()

    def edits(self) -> Iterator[Edit]:
        position, token = 0, re.compile(rf"(?P<passed>{_PASSED})|{_BOX}|{_DIAMOND}|{names.WORD_PART}+")
        while found := token.search(self.text, position):
            position = found.end()
            if found["passed"]:
                continue
            if stack := self._stack(found.start(), found[0]):
                position = stack[-1].end
                self.seen.update(operator.plain for operator in stack)
                self.subscripts |= {operator.subscript: None for operator in stack if operator.subscript}
                plain = " ".join(operator.plain for operator in stack)
                if plain != self.text[found.start() : position] or self._at(r"\w", position):
                    yield found.start(), position, f" {plain} "
            elif re.match(r"\w", found[0]):
                position = self._arguments_end(position) or position

    def _at(self, pattern: str, position: int) -> str:
        found = re.compile(pattern).match(self.text, position)
        return found[0] if found else ""

    def _stack(self, start: int, word: str) -> list[_Operator]:
        """The operators that this word begins with. There are none if it is a name."""
        if (first := self._operator(start)) is None:
            return []
        stack, end = [first], first.end
        if end > start + len(word) or re.match(rf"{names.RESERVED}|{OF_AGENT}_\w", word):
            return stack  # no name is spelled like this
        while end < start + len(word) and (operator := self._operator(end)):
            stack.append(operator)
            end = operator.end
        if not self._at(_OPERAND, end):
            return []
        if re.search(rf"{LOWERED}|{RAISED}|\u0302", self.text[start:end]):
            while re.fullmatch(f"{OF_GROUP}|{OF_AGENT}[0-9]+", stack[-1].plain) and self._at(r"\w", stack[-1].end):
                stack.pop()  # the C of K₁Cheryl
            return stack
        if end < start + len(word):
            # EK_ap and C_Gp are operators, but DB_id and D_up are names.
            likely = re.match(f"{OF_GROUP}+K_|{OF_GROUP}_[A-Z]", word)
            return stack if likely and re.fullmatch(r"[p-sφψχ]_?[0-9]*", word[end - start :]) else []
        if self._arguments_end(end) and end == start + len(word) and stack[-1].plain not in self.seen - {*GROUP_MODALS}:
            self.doubted.add(stack[-1].plain)
            return []
        return stack

    def _operator(self, start: int) -> _Operator | None:
        if not (head := self._at(_HEAD, start)):
            return None
        position = start + len(head)
        if head in GROUP_MODALS:
            return self._group_operator(head, position)
        power = self._at(_POWER, position)  # before the agent, or after it
        agent, end = self._subscript(position + len(power))
        subscript = agent if agent[:1] in ("", "{") else f"_{agent}"
        if not agent and not power and (agent := self._at("[0-9]+", position)):
            subscript, end = agent if head in OPERATORS else f"_{agent}", position + len(agent)
        if not power:
            power = self._at(_POWER, end)
            end += len(power)
        scripts = subscript + _plain_power(power)
        if head in OPERATORS:
            if not agent and scripts[1:].isalpha():
                return _Operator(f"{head}_a^n", end)  # the power is the graver fault
            return _Operator(head + scripts, end) if agent else None
        if head == "B\u0302":
            return _Operator(f"~B{scripts} ~", end) if agent else None
        if not agent and not power and head != "K\u0302":
            return None
        named, lone = ("K", "□") if re.fullmatch(_BOX, head) else ("M", "◇")
        return _Operator((named if agent else lone) + scripts, end)

    def _group_operator(self, letter: str, position: int) -> _Operator:
        """Its power may come before the group or after it."""
        power = self._at(rf"{_POWER}|\*" if letter == "C" else _POWER, position)
        position += len(power)
        group, end = self._subscript(position)
        if power == "*" and not self._at(_OPERAND, end):
            group, end = "", position
        members = group.strip("{}").strip()
        is_set = self._at(r"\s*\{|_\s*\{\s*\{", position)
        subscript = members if re.fullmatch(r"\w+", members) and not is_set else None
        if not power:
            power = self._at(_POWER, end)
            end += len(power)
        if letter == "C" and _exponent(power) in ("*", "∗", "+"):
            letter, power = ("C" if _exponent(power) == "+" else "C*"), ""
        head = f"{letter}{{{members}}}" if members else letter
        return _Operator(head + _plain_power(power), end, subscript)

    def _subscript(self, position: int) -> tuple[str, int]:
        """An agent's name or a list in braces, and its end. Without either, an empty text."""
        if braced := self._at(rf"_?\s*\{{(?:{_MEMBERS}|\s*\{{{_MEMBERS}\}}\s*)\}}", position):
            return "{" + braced.lstrip("_").strip("{} \t\n") + "}", position + len(braced)
        if lowered := self._at(rf"_?{LOWERED}+(?:,{LOWERED}+)*", position):
            agents = _unstyled(lowered.lstrip("_"))
            return f"{{{agents}}}" if "," in agents else agents, position + len(lowered)
        if word := self._at(rf"_\w{names.WORD_PART}*", position)[1:]:
            if word not in self.agents:
                word = word[0] + re.split(RAISED, word[1:])[0]
            agent = self._agent_in(word, position + 1)
            return agent, position + 1 + len(agent)
        return "", position

    def _agent_in(self, word: str, start: int) -> str:
        """The word after an underscore may run on into the next operator, or into the operand."""
        if word in self.agents:
            return word
        if (agent := self._at(_STACKED_AGENT, start)) and len(agent) < len(word):
            if not re.fullmatch(r".[0-9]*|[0-9]+", agent) and agent not in self.agents:
                self.notes[f"{word} is read as the agent {agent} and an operator; for one agent, write {{{word}}}"] = (
                    None
                )
            return agent
        end = start + len(word)
        if self._at(rf"{_OPERAND}|{_POWER}|\s*[-–−](?![-–−]?>)", end) and not self._at(r"\([\w\s]*,", end):
            return word
        for agent in self.agents:
            if word.startswith(agent) and word[len(agent)].isalpha():
                return agent
        return self._at(_GLUED_AGENT, start) or word

    def _arguments_end(self, position: int) -> int | None:
        """Where a list of arguments such as `(ann, card(3))` ends, if one starts here."""
        depth, step = 0, self._at(r"\s*\(", position)
        while step:
            position += len(step)
            depth += {"(": 1, ")": -1, ",": 0}[step[-1]]
            if depth == 0:
                return position
            step = self._at(r"\s*[),]" if step[-1] == ")" else rf"\s*(?:{WORD}|{QUOTED})\s*[(),]", position)
        return None
