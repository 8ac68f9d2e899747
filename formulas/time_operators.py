"""Building formulas about time in Python."""

from formulas import syntax as s
from formulas import time
from formulas.operators import FormulaLike, as_formula


def AX(formula: FormulaLike) -> s.Formula:
    """The formula holds after every next move of a game. That is so at its end."""
    return time.operator("AX", as_formula(formula))


def EX(formula: FormulaLike) -> s.Formula:
    """The formula holds after some next move."""
    return time.operator("EX", as_formula(formula))


def AF(formula: FormulaLike, *, within: int | None = None) -> s.Formula:
    """In every play from here, the formula holds now or later: `within` so many moves, if that is given.

    >>> print(AF("K_a p", within=3))
    AF^3 K_a p
    """
    return time.operator("AF", as_formula(formula), within)


def EF(formula: FormulaLike, *, within: int | None = None) -> s.Formula:
    """In some play from here, the formula holds now or later: `within` so many moves, if that is given."""
    return time.operator("EF", as_formula(formula), within)


def AG(formula: FormulaLike, *, within: int | None = None) -> s.Formula:
    """In every play from here, the formula holds now and at every later turn, or for `within` so many moves."""
    return time.operator("AG", as_formula(formula), within)


def EG(formula: FormulaLike, *, within: int | None = None) -> s.Formula:
    """In some play from here, the formula holds now and at every later turn, or for `within` so many moves."""
    return time.operator("EG", as_formula(formula), within)


def AU(meanwhile: FormulaLike, goal: FormulaLike) -> s.Formula:
    """In every play from here the goal comes to hold, and the other formula holds until then."""
    return s.Until(True, as_formula(meanwhile), as_formula(goal))


def EU(meanwhile: FormulaLike, goal: FormulaLike) -> s.Formula:
    """In some play from here the goal comes to hold, and the other formula holds until then."""
    return s.Until(False, as_formula(meanwhile), as_formula(goal))


def Y(formula: FormulaLike) -> s.Formula:
    """The formula held one turn ago. That is not so at turn 0."""
    return time.operator("Y", as_formula(formula))


def O(formula: FormulaLike) -> s.Formula:
    """The formula held at some turn so far, this one included."""
    return time.operator("O", as_formula(formula))


def H(formula: FormulaLike) -> s.Formula:
    """The formula held at every turn so far, this one included."""
    return time.operator("H", as_formula(formula))
