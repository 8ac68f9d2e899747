"""Formulas to and from SymPy's Boolean expressions. SymPy loads on first use."""

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import Any

from formulas import syntax as s
from formulas.actions import definitions
from formulas.errors import FormulaError, InputError
from formulas.names import normal
from formulas.parser import parse, parse_either


def to_sympy(formula: s.Formula | str) -> Any:
    """What SymPy has no operator for, such as `K_a p`, becomes a symbol with that text as its name."""
    import sympy

    operators = {s.Not: sympy.Not, s.And: sympy.And, s.Or: sympy.Or, s.Implies: sympy.Implies, s.Iff: sympy.Equivalent}
    arithmetic = {"+": sympy.Add, "-": lambda left, right: left - right, "*": sympy.Mul}

    def convert(node: s.Node) -> Any:
        match node:
            case s.Constant(value):
                return sympy.true if value else sympy.false
            case s.Atom(name, args) | s.Variable(name, args):
                atom = s.Atom(name, args)
                return sympy.Symbol(atom.key if _named(atom.key) is atom else str(atom))
            case s.Number(value):
                return sympy.Rational(value.numerator, value.denominator)
            case s.Negative(operand):
                return -convert(operand)
            case s.Arithmetic(sign, left, right):
                return arithmetic[sign](convert(left), convert(right))
            # SymPy would turn ~(P < 1) into P >= 1, which differs where P has no value.
            case s.Compare(sign, left, right) if not any(isinstance(part, s.Probability) for part in node.walk()):
                return sympy.Rel(convert(left), convert(right), "==" if sign == "=" else sign)
        if type(node) in operators:
            return operators[type(node)](*map(convert, node.children))
        return sympy.Symbol(str(node))

    root = parse(formula) if isinstance(formula, str) else formula
    definitions([root])  # two actions with one name would become one symbol
    try:
        return convert(root)
    except RecursionError:
        raise InputError("this formula is nested too deeply for SymPy") from None


def from_sympy(expression: Any) -> s.Formula:
    """A symbol's name is read as a formula if it is one, and is an atom's name otherwise."""
    import sympy
    from sympy.logic import boolalg

    match expression:
        case boolalg.BooleanAtom() | bool():
            return s.Constant(bool(expression))
        case sympy.Symbol():
            return _named(expression.name)
        case sympy.Rel():
            left, right = term_from_sympy(expression.lhs), term_from_sympy(expression.rhs)
            return s.Compare(expression.rel_op.replace("==", "="), left, right)
        case sympy.Not():
            return ~from_sympy(expression.args[0])
        case sympy.And() | sympy.Or():
            return (s.And if isinstance(expression, sympy.And) else s.Or)(tuple(map(from_sympy, expression.args)))
        case sympy.Implies():
            return s.Implies(*map(from_sympy, expression.args))
        case sympy.Equivalent():
            first, *others = map(from_sympy, expression.args)
            return reduce(s.Formula.__and__, map(first.iff, others))
        case sympy.Xor():
            return reduce(lambda left, right: ~left.iff(right), map(from_sympy, expression.args))
        case sympy.ITE():
            condition, then, otherwise = map(from_sympy, expression.args)
            return condition & then | ~condition & otherwise
    raise InputError(f"cannot read {expression!r} as a formula")


def either_from_sympy(expression: Any) -> s.Node:
    """A formula or a term. A lone symbol comes back as an atom."""
    from sympy.logic.boolalg import Boolean

    return from_sympy(expression) if isinstance(expression, Boolean) else term_from_sympy(expression)


def _named(name: str) -> s.Formula:
    with suppress(FormulaError):
        if isinstance(parsed := parse_either(name), s.Formula):
            return parsed
    return s.Atom(normal(name))


def term_from_sympy(expression: Any) -> s.Term:
    if expression.is_Symbol and isinstance(atom := _named(expression.name), s.Atom):
        return s.Variable(atom.name, atom.args)
    if expression.is_Rational:
        number = s.Number(Fraction(abs(expression.p), expression.q))
        return -number if expression.p < 0 else number
    if expression.is_Add or expression.is_Mul:
        return reduce(add if expression.is_Add else mul, map(term_from_sympy, expression.args))
    if expression.is_Pow and expression.exp.is_Integer and 0 < expression.exp <= 100:
        return reduce(mul, [term_from_sympy(expression.base)] * int(expression.exp))
    raise InputError(f"cannot read {expression} as a term: terms have variables, exact numbers, +, - and *")
