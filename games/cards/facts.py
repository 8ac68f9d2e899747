"""Formulas that say no more than some facts about hands do."""

from collections.abc import Callable
from math import ceil, floor

from formulas import syntax as s
from games.cards.atoms import Holding, Meaning
from games.cards.events import Fact

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}


def facts_in(formula: s.Formula, meaning: Callable[[s.Atom], Meaning | None]) -> list[Fact] | None:
    """Facts that hold together just where the formula does. None if it is not a conjunction of such."""
    found, stack = list[Fact](), [(formula, True)]
    while stack:
        match stack.pop():
            case s.Not(f), true:
                stack.append((f, not true))
            case (s.And(operands), True as true) | (s.Or(operands), False as true):
                stack += [(f, true) for f in operands]
            case s.Atom() as atom, true if isinstance(held := meaning(atom), Holding) and not held.counts:
                found.append(Fact(held.place, held.cards, 1, true, slot=held.slot))
            case s.Compare(sign, s.Variable(name, args), s.Number(number)), true:
                sign, held = sign if true else _OPPOSITE[sign], meaning(s.Atom(name, args))
                if sign == "!=" or not isinstance(held, Holding) or not held.counts or held.slot or number < 0:
                    return None
                reaching, passing = ceil(number), floor(number) + 1
                if (least := {">": passing, ">=": reaching, "=": reaching}.get(sign, 0)) > 0:
                    found.append(Fact(held.place, held.cards, least, True))
                if (too_many := {"<": reaching, "<=": passing, "=": passing}.get(sign)) is not None:
                    found.append(Fact(held.place, held.cards, too_many, False))
            case _:
                return None
    return found if all(fact.at_least > 0 and fact.cards for fact in found) else None
