"""Terms, and reading and writing them as KIF. A term is a symbol, a variable such as "?x", or a tuple of terms."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator

from formulas.names import normal
from kripke import InputError, Refusal

Term = str | tuple["Term", ...]
DEEPEST = 100
_TOKEN = re.compile(r";[^\r\n]*|[()\n]|[^\s();]+")


def sentences(text: str) -> Iterator[tuple[Term, int]]:
    """Each with its line. Letter case does not matter, and (p) is p."""
    stack: list[list[Term]] = []
    line = first = 1
    for token in _TOKEN.findall(normal(text.lower())):
        line += token == "\n"
        first = first if stack else line
        if token == "(":
            stack.append([])
            if len(stack) > DEEPEST:
                raise Refusal(f"line {line}: brackets are nested over {DEEPEST} deep")
        elif token != "\n" and token[0] != ";":
            if token == ")" and not stack:
                raise InputError(f"line {line}: this ) closes nothing")
            term = _compound(stack.pop(), line) if token == ")" else sys.intern(token)
            if stack:
                stack[-1].append(term)
            else:
                yield term, first
    if stack:
        raise InputError(f"line {first}: this ( is never closed")


def _compound(parts: list[Term], line: int) -> Term:
    if not parts or not isinstance(parts[0], str) or is_variable(parts[0]):
        raise InputError(f"line {line}: {written(tuple(parts))[:80]} must start with a name")
    return tuple(parts) if len(parts) > 1 else parts[0]


def term_of(text: object) -> Term:
    if not isinstance(text, str | int) or len(terms := list(sentences(str(text)))) != 1:
        raise InputError(f"{text!r} is not one term of KIF")
    return terms[0][0]


def written(term: Term) -> str:
    return term if isinstance(term, str) else f"({' '.join(map(written, term))})"


def is_variable(term: Term) -> bool:
    return isinstance(term, str) and term[0] == "?"


def symbols_in(term: Term) -> list[str]:
    return [term] if isinstance(term, str) else [symbol for part in term for symbol in symbols_in(part)]


def variables_in(term: Term) -> list[str]:
    """In order, with repeats."""
    return [symbol for symbol in symbols_in(term) if symbol[0] == "?"]


def may_match(one: Term, other: Term) -> bool:
    """Whether they can be equal, if a variable may stand for something else each time it occurs."""
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(may_match, one, other))
    return one == other or is_variable(one) or is_variable(other)
