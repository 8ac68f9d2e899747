"""Text to syntax tree."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from formulas import names, time
from formulas import syntax as s
from formulas.actions import action_of
from formulas.errors import FormulaError, InputError
from formulas.rewriting import Rewritten
from formulas.slips import bars_in_beliefs, doubts
from formulas.spelling import respelled


class Reading(NamedTuple):
    """A formula, and what its text left in doubt."""

    formula: s.Formula
    notes: tuple[str, ...] = ()
    subscripts: tuple[str, ...] = ()  # lone words under E, C or D, which the formula takes for one agent each


def parse(text: str) -> s.Formula:
    """Read a formula in plain text, Unicode or LaTeX. Raises FormulaError, with a caret, if the text is not one.

    >>> parse("K_a p → ¬K_b q")
    parse('K_a p -> ~K_b q')
    >>> parse("K_a (p & q)").unicode()
    'K_a (p ∧ q)'
    """
    return read(text).formula


def read(text: str, agents: Collection[str] = ()) -> Reading:
    """Read a formula as it looks. Known `agents` help to tell where a subscript ends."""
    node, notes, subscripts = _as_it_looks(text, agents)
    return Reading(_whole_formula(node, text), (*notes, *bars_in_beliefs(text)), subscripts)


def read_plainly(text: str) -> Reading:
    """Read a formula in which every word is one name, even `K₁q`."""
    return Reading(_whole_formula(parse_either(text), text), (*doubts(names.normal(text)), *bars_in_beliefs(text)))


def parse_term(text: str) -> s.Term:
    """Read a term, such as `x + y` or `P_a(p)`."""
    from formulas.trees import whole_term

    return whole_term(_as_it_looks(text, ())[0], text)


def parse_action(text: str) -> s.Action:
    """Read what may stand between [ and ] in a formula, such as `! p`, `private{a} p`, `peek` or `(a | b)*`."""
    try:
        boxed = parse(f"[{text}] true")
    except FormulaError as error:
        problem = error.problem if error.position <= len(text) else "the action ends too soon"
        position = min(max(error.position - 1, 0), len(text))
        if text.count("[", 0, position) == text.count("]", 0, position):  # the open bracket is not the user's
            problem = problem.replace("expected ']'", "expected one action, such as '! p', 'private{a} p' or a name")
            problem = problem.replace("or ']'", "or the end")
        raise FormulaError(problem, text, position) from None
    if not isinstance(boxed, s.Announcement | s.Update) or boxed.body is not s.TRUE:
        raise FormulaError("expected one action, such as '! p' or a name", text, 0)
    return action_of(boxed)


def parse_either(text: str) -> s.Node:
    """Read a formula or a term, with no respelling. A lone name comes back as an atom."""
    text = _normal(text)
    if inside := _pasted(text):
        with suppress(FormulaError):
            return parse_either(inside)
    return _parsed(Rewritten.of(text), text)


def _as_it_looks(text: str, agents: Collection[str]) -> tuple[s.Node, tuple[str, ...], tuple[str, ...]]:
    """The tree, its notes and its doubtful subscripts."""
    text = _normal(text)
    if inside := _pasted(text):
        with suppress(FormulaError):
            return _as_it_looks(inside, agents)
    written, subscripts, notes = respelled(text, agents)
    try:
        node = _parsed(written, text)
    except FormulaError:
        # What looks like an operator and does not fit as one may be a name, as in P₁(a) & q.
        # But not with a superscript, which would then start the next name, as in □ⁿp.
        if written.text.count("^") <= text.count("^"):
            with suppress(FormulaError):
                return parse_either(text), doubts(text), ()
        if (in_time := time.marked(written)) is written:
            raise
        node = _parsed(in_time, text)
    if isinstance(node, s.Probability) and not text.isascii():
        with suppress(FormulaError):
            if isinstance(atom := parse_either(text), s.Atom):
                return atom, (), ()
    return node, (*notes, *doubts(written.text)), subscripts


def _normal(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"expected the text of a formula, but got {text!r}")
    return names.normal(text)


def _pasted(text: str) -> str | None:
    """A shell leaves curly quotes in place. Read as one atom's name, “p -> p” would not be valid."""
    pasted = re.fullmatch(r"\s*(?:[“”„]([^“”]*)[“”]|[‘’]([^‘’]*)[‘’])\s*", text)
    return pasted[1] or pasted[2] if pasted else None


def _whole_formula(node: s.Node, text: str) -> s.Formula:
    if not isinstance(node, s.Formula):
        raise FormulaError("this is a number; expected a comparison such as '= 1'", text, len(text))
    return node


def _parsed(written: Rewritten, original: str) -> s.Node:
    from formulas.trees import parsed  # Lark loads with the first text: a check of an SMCDEL file has none

    return parsed(written, original)
