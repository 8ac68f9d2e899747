"""The language of epistemic logic: parse formulas, build them in Python, and print them."""

from formulas.errors import FormulaError, InputError
from formulas.operators import B, C, D, E, K, Kv, Kw, M, P, after, after_whether, all_of, any_of, atom, atoms, var
from formulas.parser import parse, parse_term
from formulas.syntax import FALSE, TRUE, Formula, Term

__all__ = [
    "FALSE", "TRUE", "B", "C", "D", "E", "Formula", "FormulaError", "InputError", "K", "Kv", "Kw", "M", "P", "Term",
    "after", "after_whether", "all_of", "any_of", "atom", "atoms", "parse", "parse_term", "var",
]  # fmt: skip
