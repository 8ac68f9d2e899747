"""The operators of time: their spellings, and telling them from atoms with the same names.

`Y`, `EF` and `AG(p)` are atoms wherever the text can be read that way. So an operator is *marked* as one only in text
that does not parse otherwise, and a source turns `AG(p)` into an operator only if it has no such atom.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from typing import cast

from formulas import syntax as s
from formulas.errors import InputError, Refusal
from formulas.names import QUOTED
from formulas.rewriting import Edit, Rewritten

MARK = "\x01"
AHEAD: dict[str, type[s.Next | s.Eventually | s.Always]] = {"X": s.Next, "F": s.Eventually, "G": s.Always}
BACK: dict[str, type[s.Past]] = {"Y": s.Yesterday, "O": s.Once, "H": s.Historically}
WORDS = (*(paths + letter for paths in "AE" for letter in AHEAD), *BACK)

_POWER = r"\s*\^\s*\{\s*[0-9]+\s*\}|[⁰¹²³⁴-⁹]+(?=[\s(~¬])"
_DIAMOND = r"<(?=\s*[!?>]|[^<>=&]*[^<>=&-]>)"
_OPERATOR = rf"(?<![\w'\"])(?P<word>{'|'.join(WORDS)}|[AE](?=\s*\())(?P<power>{_POWER}|(?!\w))"
_OPERAND = rf"\s*(?:[\^~¬∼\[□◻☐▢⬜◇◊⋄♢⬦⊤⊥⟂⟨〈'\"‘“]|!(?!=)|{_DIAMOND}|(?!(?:and|or|given|U\s+[^\s)&|])\b)\w)"
_TOKEN = re.compile(rf"{QUOTED}|\w+|\S")


def operator(word: str, operand: s.Formula, bound: int | None = None) -> s.Formula:
    """By its spelling, such as "AF"."""
    if bound is not None and (word in BACK or word[1] == "X"):
        raise InputError(f"{word} takes no bound")
    if bound is not None and (isinstance(bound, bool) or not isinstance(bound, Integral) or bound < 0):
        raise InputError(f"a bound is a whole number of moves, not {bound!r}")
    if word in BACK:
        return BACK[word](operand)
    if word[1] == "X":
        return s.Next(word[0] == "A", operand)
    kind = s.Eventually if word[1] == "F" else s.Always
    return kind(word[0] == "A", operand, None if bound is None else int(bound))


def word_for(formula: s.Past | s.Future) -> str:
    """For `A(f U g)` that is just "A"."""
    letter = next((letter for letter, kind in (AHEAD | BACK).items() if isinstance(formula, kind)), "")
    return letter if isinstance(formula, s.Past) else ("A" if formula.every else "E") + letter


def speaks_of_time(root: s.Node) -> bool:
    return any(isinstance(node, s.Past | s.Future) for node in root.walk())


def require_timeless(roots: Iterable[s.Node]) -> None:
    if any(map(speaks_of_time, roots)):
        raise Refusal("a model or a table holds one turn, and so cannot answer about time; ask the game or its record")


def marked(written: Rewritten) -> Rewritten:
    """With a mark before each of those words that has an operand after it."""
    written = written.edited(sorted(_round_brackets(written.text)))
    return written.edited(_marks(written.text))


def _round_brackets(text: str) -> Iterator[Edit]:
    """Textbooks write E[f U g]. With an operand after it, E[...] is 'everyone knows' and an action."""
    operand = re.compile(rf"(?!\s*U\b)(?:\s*\(|{_OPERAND})")
    opened: list[tuple[int, list[str]]] = []  # each open [, and the tokens directly inside it
    for token in _TOKEN.finditer(text):
        if token[0] == "[":
            opened.append((token.start(), []))
        elif opened and token[0] != "]":
            opened[-1][1].append(token[0])
        elif opened:
            start, inside = opened.pop()
            has_paths = re.search(r"(?<!\w)[AE]\s*$", text[max(start - 20, 0) : start])
            if has_paths and "U" in inside and not operand.match(text, token.end()):
                yield start, start + 1, "("
                yield token.start(), token.end(), ")"


def _marks(text: str) -> Iterator[Edit]:
    for found in re.finditer(f"(?P<quoted>{QUOTED})|{_OPERATOR}", text):
        if found["quoted"]:
            continue
        if found["power"]:
            bound = re.sub(r"\D", "", unicodedata.normalize("NFKC", found["power"]))
            yield found.start(), found.end(), f"{MARK}{found['word']}^{bound} "
            continue
        if re.compile(r"\s*\(").match(text, found.end()):
            inside = list(_bracketed(text, found.end()))
            if found[0] in ("A", "E"):
                is_operator = ("U", 1) in inside[2:-1]
            else:
                is_operator = not _could_be_arguments([token for token, _ in inside])
        else:
            is_operator = bool(re.compile(_OPERAND).match(text, found.end()))
        if is_operator:
            yield found.start(), found.end(), MARK + found[0]


def _bracketed(text: str, start: int) -> Iterator[tuple[str, int]]:
    """The tokens from an opening bracket to before its partner, each with its depth."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if not depth:
            return
        yield token[0], depth


def _could_be_arguments(tokens: list[str]) -> bool:
    shape = "".join(token if token in "()," else "w" if re.match(rf"\w|{QUOTED}", token) else "?" for token in tokens)
    return not re.search(r"\?|ww|\)w|\(\(", shape)


def as_operators(root: s.AnyNode, is_atom: Callable[[s.Atom], bool], parse: Callable[[str], s.Formula]) -> s.AnyNode:
    """With each of `AG(p)` and the like as an operator, unless it `is_atom`."""

    def looks_like_one(node: s.Node) -> bool:
        return isinstance(node, s.Atom) and node.name in WORDS and len(node.args) == 1

    def read(node: s.Node, children: list[s.Node]) -> s.Node:
        if isinstance(node, s.Atom) and looks_like_one(node) and not is_atom(node):
            return operator(node.name, as_operators(parse(node.args[0]), is_atom, parse))
        return node.with_children(*children)

    return cast(s.AnyNode, root.fold(read)) if any(map(looks_like_one, root.walk())) else root
