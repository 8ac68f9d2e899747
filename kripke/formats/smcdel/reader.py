"""SMCDEL's text to our formulas. Its atom 3 becomes p3.

    file     VARS numbers LAW formula OBS (name : numbers)+ query*
    query    VALID? formula  |  WHERE? formula  |  TRUE? { numbers? } formula
    formula  unaries joined by & and |, and then by -> and iff. Each pair shares a level, and groups to the left.
    unary    number  |  Top  |  Bot  |  ( formula )  |  AND, OR, XOR or ONEOF ( formulas )  |  ~ unary
             name knows that unary  |  name knows whether unary  |  name knows whether ( formulas )
             names or ( names ), then comknow or distknow, then that or whether, then unary
             [ names? ?? ! formula ] unary, or the same between < and >
             K name formula  |  Kw name formula  |  Forall numbers formula  |  Exists numbers formula

This is written by hand, because programs write these files by the megabyte. Lark takes several seconds for each,
and cannot skip text that it has read before.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

from formulas import FormulaError, all_of
from formulas import syntax as s
from formulas.recursion import Recursive, unwind
from kripke.errors import unknown
from kripke.runtime.checkpoints import checkpoint
from kripke.symbolic.quantifiers import Exists, for_all, for_some

# Stands for a quantifier over knowledge. SMCDEL's engines disagree on what that means.
UNDEFINED = s.Atom("quantified knowledge")

_Prefix = Callable[[s.Formula], s.Formula]
_Places = list[tuple[str, int]]  # words, each with its position

_GAP = r"\s*+(?:--.*+\s*+)*+"
_WORD = r"[^\W\d_][^\W_]*"
_QUERY = r"VALID\?|WHERE\?|TRUE\?"
_STARTS = rf"[0-9]+|[(~¬\[<]|{_WORD}"


def _tokens(choices: str) -> re.Pattern[str]:
    """What may come next. Where none of it does, the token is empty."""
    return re.compile(f"{_GAP}({choices}|)")


_OPERAND = _tokens(_STARTS)
_NAME = _tokens(_WORD)
_SIGN = _tokens(r"VARS|[(){}:,?!]")
_NUMBERS = _tokens(f"[0-9]++(?:,[0-9]++|{_GAP},{_GAP}[0-9]++)*+")
_AFTER_NUMBERS = _tokens(f"{_QUERY}|[,}}]|{_STARTS}")
_AFTER_NAME = _tokens(r"(?:knows|comknow|distknow)\s+(?:that|whether)|[,)]")
_AFTER_FORMULA = _tokens(rf"[,)&|\]>∧∨→]|->|iff|OBS|{_QUERY}")
# The rest of a bracket that only joins atoms by one sign, as in (1 & 2). A large law has thousands of these.
_ROW = re.compile(r"( *+[0-9]++ *+([&|]) *+[0-9]++ *+(?:\2 *+[0-9]++ *+)*+)\)")
_GROUP = re.compile(rf"{_GAP}((?>{_WORD}))(?:{_GAP},{_GAP}(?>{_WORD}))*+{_GAP}\)")

_NEGATIONS = {"~", "¬", "not", "Not"}
_LISTS = {"AND", "OR", "XOR", "ONEOF"}
_QUANTIFIERS = {"Forall", "ForAll", "Exists"}
_KEYWORDS = {*_NEGATIONS, *_LISTS, *_QUANTIFIERS, "K", "Kw", "Top", "Bot"}
_QUERIES = {"VALID?", "WHERE?", "TRUE?"}
_JUNCTIONS = {"&": s.And, "∧": s.And, "|": s.Or, "∨": s.Or}
_ARROWS = {"->": s.Implies, "→": s.Implies, "iff": s.Iff}
_A_FORMULA, _A_NUMBER = "a formula", "the number of an atom"
_SECTIONS = {"LAW": "LAW Top", "OBS": "OBS a: 1"}
_OPENING = 32  # characters by which bracketed text is looked up; less than this is quick to read again
_STRIDE = 10_000  # characters between checkpoints


class Keyword(str):
    """The word that starts a query."""

    start_pos: int


class Question(NamedTuple):
    keyword: Keyword
    state: Sequence[s.Atom] | None
    formula: s.Formula


class Contents(NamedTuple):
    """Quantifiers stay in the law, as `Exists`. In the questions they are expanded."""

    variables: Sequence[s.Atom]
    law: s.Formula
    observes: dict[str, Sequence[s.Atom]]
    questions: Sequence[Question]


def read(text: str) -> Contents:
    return _Reader(text).contents()


def error_at(text: str, position: int | None, problem: str) -> FormulaError:
    before = text[:position]
    start = before.rfind("\n") + 1
    line = text[start:].partition("\n")[0]
    return FormulaError(f"line {before.count(chr(10)) + 1}: {problem}", line, len(before) - start)


def _hint(expected: str, before: str, rest: str) -> str:
    """`expected` is in words, or is a section, which is named only if the text so far lacks it."""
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
    if expected in _SECTIONS:
        missing = not re.search(rf"\b{expected}", re.sub("--.*", "", before))
        return f"; expected the {expected} section, such as {_SECTIONS[expected]}" if missing else ""
    return f"; expected {expected}" if expected else ""


def _plain(number: str) -> str:
    return number.lstrip("0") or "0"


def _is_name(token: str) -> bool:
    return token[:1].isalnum() and not token.isdecimal() and token not in _KEYWORDS and token not in _QUERIES


def _none_and_one(formulas: Sequence[s.Formula]) -> tuple[s.Formula, s.Formula]:
    """That none of the formulas holds, and that exactly one does."""
    if len(formulas) == 1:
        return ~formulas[0], formulas[0]
    half = len(formulas) // 2
    (none, one), (no_other, one_other) = _none_and_one(formulas[:half]), _none_and_one(formulas[half:])
    return none & no_other, one & no_other | none & one_other


def _parity(formulas: Iterable[s.Formula]) -> s.Formula:
    first, *rest = list(formulas) or [s.FALSE]
    return reduce(lambda f, g: s.Not(s.Iff(f, g)), rest, first)


def _joined(junction: type[s.Junction], row: Sequence[s.Formula]) -> s.Formula:
    """As Python's & and | would join them one by one."""
    first = row[0]
    return junction((*first.operands, *row[1:]) if isinstance(first, junction) else tuple(row))


class _Reader:
    """Recursive descent. The steps are generators, so that depth needs no recursion in Python."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._token, self._start, self._end = "", 0, 0  # what was taken last
        self._next_checkpoint = 0
        self._in_law = True
        self._last_modal = -1  # a formula that was just read is modal if it starts at or before this position
        self._variables: dict[str, s.Atom] = {}
        # Unknown names are reported at the end, since a slip in the syntax may be their cause.
        self._strays: _Places = []
        self._agents: dict[str, int] = {}
        self._seen: dict[str, tuple[int, int, s.Formula, bool]] = {}  # by opening: start, end, formula, modal

    def contents(self) -> Contents:
        self._expect("VARS", "VARS")
        declared = self._numbers()
        numbers = list(map(_plain, re.findall("[0-9]+", re.sub("--.*", "", declared[0]))))
        self._variables = {number: s.Atom("p" + number, ()) for number in numbers}
        if self._after_numbers() != "LAW":
            raise self._unexpected("LAW")
        law_start = self._start
        law: s.Formula = unwind(self._formula())
        if self._token != "OBS":
            raise self._unexpected("OBS")
        modal_law, self._in_law = self._last_modal >= 0, False
        self._seen.clear()  # quantifiers are read differently from here on
        agents, observed = self._observations()
        questions = []
        while self._token in _QUERIES:
            questions.append(self._question())
        if self._start < len(self._text):
            raise self._unexpected()

        if len(self._variables) < len(numbers):
            self._require_distinct([(_plain(number), at) for number, at in self._places(*declared)], "VARS")
        self._require_distinct(agents, "OBS")
        observes = {agent: atoms for (agent, _), atoms in zip(agents, observed, strict=True)}
        if self._strays:
            number, at = self._strays[0]
            raise error_at(self._text, at, f"atom {number} is not in VARS")
        for agent, at in self._agents.items():
            if agent not in observes:
                raise error_at(self._text, at, str(unknown("agent", agent, observes)))
        if modal_law:
            raise error_at(self._text, law_start, "the LAW may not speak of knowledge or announcements")
        return Contents(list(self._variables.values()), law, observes, questions)

    def _observations(self) -> tuple[_Places, list[Sequence[s.Atom]]]:
        agents: _Places = [self._name()]
        observed: list[Sequence[s.Atom]] = []
        while True:
            self._expect(":", "':'")
            observed.append(self._atoms(*self._numbers()))
            if not _is_name(token := self._after_numbers()) or token == "LAW":
                return agents, observed
            agents.append((token, self._start))

    def _question(self) -> Question:
        keyword = Keyword(self._token)
        keyword.start_pos = self._start
        if keyword != "TRUE?":
            return Question(keyword, None, unwind(self._formula()))
        self._expect("{")
        state = self._take(_NUMBERS), self._start
        if not state[0]:
            self._expect("}", _A_NUMBER)
        elif self._after_numbers() != "}":
            raise self._unexpected()
        formula = unwind(self._formula())
        return Question(keyword, self._atoms(*state), formula)

    def _require_distinct(self, places: _Places, section: str) -> None:
        first: dict[str, int] = {}
        for name, at in places:
            if first.setdefault(name, at) != at:
                raise error_at(self._text, at, f"{name} appears twice in {section}")

    # Tokens

    def _take(self, tokens: re.Pattern[str]) -> str:
        found: Any = tokens.match(self._text, self._end)
        self._start, self._end = found.span(1)
        if self._end >= self._next_checkpoint:
            self._next_checkpoint = self._end + _STRIDE
            checkpoint()
        token: str = found[1]
        self._token = token
        return token

    def _put_back(self) -> None:
        self._end = self._start

    def _accept(self, sign: str) -> bool:
        if self._take(_SIGN) != sign:
            self._put_back()
        return self._token == sign

    def _expect(self, token: str, expected: str = "") -> None:
        if self._take(_SIGN) != token:
            raise self._unexpected(expected)

    def _unexpected(self, expected: str = "") -> FormulaError:
        text = self._text
        found = re.match(r"\w+\??|.", text[self._start :])
        position = self._start if found else len(text.rstrip())
        problem = f"unexpected {found[0]!r}" if found else "the file ends too soon"
        return error_at(text, position, problem + _hint(expected, text[:position], text[position:]))

    def _is_unreadable(self) -> bool:
        """Whether text follows that is no token here, as opposed to one that is out of place."""
        return not self._token and self._start < len(self._text)

    # Lists of numbers and of names

    def _numbers(self) -> tuple[str, int]:
        """A whole list is one token."""
        if not self._take(_NUMBERS):
            raise self._unexpected(_A_NUMBER)
        return self._token, self._start

    def _after_numbers(self) -> str:
        if self._take(_AFTER_NUMBERS) == ",":
            self._take(_NUMBERS)
            raise self._unexpected(_A_NUMBER)
        if self._is_unreadable():
            raise self._unexpected(_A_NUMBER)
        return self._token

    def _places(self, numbers: str, start: int) -> _Places:
        return [(found[1], start + found.start()) for found in re.finditer("--.*|([0-9]+)", numbers) if found[1]]

    def _atoms(self, numbers: str, start: int) -> list[s.Atom]:
        try:
            return list(map(self._variables.__getitem__, map(str.strip, numbers.split(","))))
        except KeyError:  # a comment, a leading zero or a stray
            return [self._atom(*place) for place in self._places(numbers, start)]

    def _atom(self, number: str, at: int) -> s.Atom:
        if _plain(number) not in self._variables:
            self._strays.append((number, at))
        return s.Atom("p" + _plain(number))

    def _name(self) -> tuple[str, int]:
        if not self._take(_NAME):
            raise self._unexpected()
        return self._token, self._start

    def _names(self, first: tuple[str, int]) -> _Places:
        names = [first]
        while self._accept(","):
            names.append(self._name())
        return names

    def _group(self, names: _Places) -> tuple[str, ...]:
        for name, at in names:
            self._agents.setdefault(name, at)
        return tuple(dict(names))

    # Formulas

    def _formula(self, parity: list[s.Formula] | None = None) -> Recursive[s.Formula]:
        """Takes the token after the formula too. `parity` has the operands so far, if this is the next of an XOR."""
        left: _Prefix | None = None  # all up to the last arrow
        junction: type[s.Junction] | None = None
        row: list[s.Formula] = []
        while True:
            f: s.Formula | None = self._variables.get(self._take(_OPERAND))
            if f is None:
                f = yield from self._unary(None if row or left else parity)
            following = _JUNCTIONS.get(token := self._take(_AFTER_FORMULA))
            if junction is not None and following is not junction:
                f, row = _joined(junction, [*row, f]), []
            if junction := following:
                row.append(f)
                continue
            if left is not None:
                f = left(f)
            if token in _ARROWS:
                left = partial(_ARROWS[token], f)
            elif self._is_unreadable():
                raise self._unexpected("OBS")
            else:
                return f

    def _unary(self, parity: list[s.Formula] | None) -> Recursive[s.Formula]:
        """From the token at hand."""
        prefixes: list[_Prefix] = []
        f: s.Formula
        list_at = -1  # after "knows whether", brackets may hold several formulas
        while True:
            token, start = self._token, self._start
            if token in _NEGATIONS:
                prefixes.append(s.Not)
            elif token == "(" and (row := _ROW.match(self._text, self._end)):
                atoms = self._atoms(row[1].replace(row[2], ","), self._end)
                f, self._end = _JUNCTIONS[row[2]](tuple(atoms)), row.end()
                break
            elif token == "(" and (names := self._bracketed_names()):
                prefixes.append(self._group_operator(names))
            elif token == "(" or token in _LISTS:
                if (recalled := self._recalled()) is not None:
                    f = recalled
                    break
                # An XOR that is a whole operand of an XOR adds its operands to that one's, so that they can cancel.
                operands = parity if token == "XOR" and parity is not None and not prefixes else []
                earlier = len(operands)
                yield from self._arguments(token, operands, several=token != "(" or list_at == len(prefixes))
                if operands is parity and self._ends_operand():
                    return operands.pop()
                formulas, operands[earlier:] = operands[earlier:], []
                if token == "(" and len(formulas) > 1:
                    f = all_of(map(prefixes.pop(), formulas))
                else:
                    f = self._remembered(start, self._combined(token, formulas, start))
                break
            elif token in ("[", "<"):
                prefixes.append((yield from self._announcement()))
            elif _is_name(token):
                prefixes.append(self._knowledge())
                if self._token.split() == ["knows", "whether"]:
                    list_at = len(prefixes)
            else:
                f = yield from self._other()
                break
            self._take(_OPERAND)
        for prefix in reversed(prefixes):
            f = prefix(f)
        return f

    def _other(self) -> Recursive[s.Formula]:
        token, start = self._token, self._start
        if token.isdecimal():
            return self._variables[token] if token in self._variables else self._atom(token, start)
        if token in ("Top", "Bot"):
            return s.Constant(token == "Top")
        if token in ("K", "Kw"):
            self._last_modal = start
            prefix: _Prefix = partial(self._knows, s.Knows if token == "K" else s.KnowsWhether, self._name())
        elif token in _QUANTIFIERS:
            prefix = partial(self._quantified, token, *self._numbers())
            if self._after_numbers() in ("LAW", "}", *_QUERIES):
                raise self._unexpected(_A_FORMULA)
            self._put_back()
        else:
            raise self._unexpected(_A_NUMBER if self._is_unreadable() else _A_FORMULA)
        f = yield self._formula()
        self._put_back()
        return prefix(f)

    def _quantified(self, word: str, numbers: str, start: int, f: s.Formula) -> s.Formula:
        atoms = tuple(self._atoms(numbers, start))
        if self._last_modal >= start:
            return UNDEFINED
        if self._in_law:
            return Exists(atoms, f) if word == "Exists" else ~Exists(atoms, ~f)
        return for_some(atoms, f) if word == "Exists" else for_all(atoms, f)

    # Brackets

    def _recalled(self) -> s.Formula | None:
        """Skips bracketed text that is the same as the last with its opening."""
        opening = self._text[self._start : self._start + _OPENING]
        if opening not in self._seen:
            return None
        start, end, formula, modal = self._seen[opening]
        if not self._text.startswith(self._text[start:end], self._start):
            del self._seen[opening]  # or a run of brackets would compare it again at each
            return None
        self._end = self._start + end - start
        if modal:
            self._last_modal = self._start
        return formula

    def _remembered(self, start: int, formula: s.Formula) -> s.Formula:
        if self._end - start >= _OPENING:
            self._seen[self._text[start : start + _OPENING]] = start, self._end, formula, self._last_modal >= start
        return formula

    def _arguments(self, word: str, formulas: list[s.Formula], several: bool) -> Recursive[None]:
        """Adds what is between the brackets to the formulas."""
        if word != "(":
            self._expect("(")
            inside, numbers = self._end, (self._take(_NUMBERS), self._start)
            if numbers[0] and self._accept(")"):
                formulas += self._atoms(*numbers)
                return
            self._end = inside
        while True:
            f = yield self._formula(formulas if word == "XOR" else None)
            formulas.append(f)
            if self._token == ")":
                return
            if self._token != "," or not several:
                raise self._unexpected()

    def _ends_operand(self) -> bool:
        end, token = self._end, self._take(_SIGN)
        self._end = end
        return token in (",", ")")

    def _combined(self, word: str, formulas: list[s.Formula], start: int) -> s.Formula:
        if word == "XOR":
            # Equal operands cancel. Modal ones stay, since a query with UNDEFINED in it must be refused.
            modal = self._last_modal >= start
            return _parity(formulas if modal else (f for f, count in Counter(formulas).items() if count % 2))
        if len(formulas) == 1:
            return formulas[0]
        if word == "ONEOF":
            return _none_and_one(formulas)[1]
        return s.And(tuple(formulas)) if word == "AND" else s.Or(tuple(formulas))

    # Knowledge and announcements

    def _bracketed_names(self) -> _Places:
        """The group in `(a, b) comknow that`. Where the bracket starts a formula instead, nothing is taken."""
        if not (found := _GROUP.match(self._text, self._end)) or found[1] in _KEYWORDS:
            return []
        names = self._names(self._name())
        self._take(_SIGN)
        self._take(_AFTER_NAME)
        return names

    def _knowledge(self) -> _Prefix:
        first = self._token, self._start
        self._last_modal = self._start
        words = self._take(_AFTER_NAME)
        if words.startswith("knows"):
            return partial(self._knows, s.Knows if words.endswith("that") else s.KnowsWhether, first)
        if not words:
            raise self._unexpected("'knows that', 'knows whether' or their kin")
        self._put_back()
        names = self._names(first)
        self._take(_AFTER_NAME)
        return self._group_operator(names)

    def _knows(self, operator: type[s.AgentOperator], agent: tuple[str, int], f: s.Formula) -> s.Formula:
        self._agents.setdefault(*agent)
        return operator(agent[0], f)

    def _group_operator(self, names: _Places) -> _Prefix:
        words, self._last_modal = self._token, self._start
        if not words.startswith(("comknow", "distknow")):
            raise self._unexpected()

        def known(f: s.Formula) -> s.Formula:
            operator, group = s.Common if words.startswith("com") else s.Distributed, self._group(names)
            return operator(group, f) if words.endswith("that") else operator(group, f) | operator(group, ~f)

        return known

    def _announcement(self) -> Recursive[_Prefix]:
        box, self._last_modal = self._token == "[", self._start
        names = self._names((self._token, self._start)) if self._take(_NAME) else []
        whether = self._accept("?")
        self._expect("!")
        f = yield self._formula()
        if self._token != ("]" if box else ">"):
            raise self._unexpected()

        def after(g: s.Formula) -> s.Formula:
            if not names:
                return (s.AnnouncementWhether if whether else s.AnnouncementBox if box else s.AnnouncementDiamond)(f, g)
            told = s.UpdateBox(s.Telling("semiprivate", self._group(names), f), g)
            return told if whether else f.implies(told) if box else s.And((f, told))

        return after
