"""The language of epistemic logic: parse formulas, build them in Python, and print them."""

from formulas.errors import FormulaError, InputError
from formulas.operators import (
    B,
    C,
    D,
    E,
    K,
    Kv,
    Kw,
    M,
    P,
    after,
    after_whether,
    all_of,
    any_of,
    atom,
    atoms,
    conservative,
    lie,
    private,
    radical,
    semiprivate,
    var,
)  # fmt: skip
from formulas.parser import parse, parse_action, parse_term
from formulas.symbolic import from_sympy, to_sympy
from formulas.syntax import FALSE, TRUE, Action, Formula, Term

__all__ = [
    "FALSE", "TRUE", "Action", "B", "C", "D", "E", "Formula", "FormulaError", "InputError", "K", "Kv", "Kw", "M", "P",
    "Term", "after", "after_whether", "all_of", "any_of", "atom", "atoms", "conservative", "from_sympy", "lie", "parse",
    "parse_action", "parse_term", "private", "radical", "semiprivate", "to_sympy", "var",
]  # fmt: skip
