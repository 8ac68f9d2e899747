"""Quantifiers over atoms, which the law of an SMCDEL file may have."""

from collections.abc import Sequence

from formulas import all_of, any_of
from formulas import syntax as s
from kripke.runtime.limits import require_memory


class Exists(s.Formula):
    """The operand holds for some values of the atoms. It has only atoms, connectives and more of these.

    This is no part of the language: only decision diagrams read it. For all else it is `expanded`.
    """

    atoms: tuple[s.Atom, ...]
    operand: s.Formula


def for_some(atoms: Sequence[s.Atom], formula: s.Formula) -> s.Formula:
    """The formula with each choice of values for the atoms, joined by "or"."""
    return _for_each(s.TRUE | s.TRUE, atoms, formula)


def for_all(atoms: Sequence[s.Atom], formula: s.Formula) -> s.Formula:
    """The same, joined by "and"."""
    return _for_each(s.TRUE & s.TRUE, atoms, formula)


def expanded(formula: s.Formula) -> s.Formula:
    """The same formula without quantifiers. It may double in size for each quantified atom."""

    def without(node: s.Node, children: list[s.Node]) -> s.Node:
        node = node.with_children(*children)
        return for_some(node.atoms, node.operand) if isinstance(node, Exists) else node

    result = formula.fold(without) if any(isinstance(node, Exists) for node in formula.walk()) else formula
    assert isinstance(result, s.Formula)
    return result


def _for_each(junction: s.Formula, atoms: Sequence[s.Atom], formula: s.Formula) -> s.Formula:
    for atom in atoms:
        require_memory(20_000 * len(list(formula.walk())), "expanding a quantifier")
        formula = _simplified(junction, [_substituted(formula, atom, value) for value in (s.TRUE, s.FALSE)])
    return formula


def _simplified(node: s.Node, operands: list[s.Formula]) -> s.Formula:
    """A connective over new operands, without the constants among them."""
    constants = [f.value for f in operands if isinstance(f, s.Constant)]
    rest = list(dict.fromkeys(f for f in operands if not isinstance(f, s.Constant)))
    match node:
        case s.Not() if constants:
            return s.Constant(not constants[0])
        case s.And():
            return all_of(rest) if all(constants) else s.FALSE
        case s.Or():
            return s.TRUE if any(constants) else any_of(rest)
        case s.Implies() if constants:
            return _simplified(s.TRUE | s.TRUE, [_simplified(~s.TRUE, operands[:1]), operands[1]])
        case s.Iff() if constants:
            other = rest[0] if rest else operands[1]
            return other if constants[0] else _simplified(~s.TRUE, [other])
    assert isinstance(node, s.Formula)
    return node.with_children(*operands)


def _substituted(formula: s.Formula, atom: s.Atom, value: s.Formula) -> s.Formula:
    result: s.Formula = formula.fold(lambda node, operands: value if node is atom else _simplified(node, operands))
    return result
