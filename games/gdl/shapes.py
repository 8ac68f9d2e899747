"""A shape is a term in which each leaf is a slot: GIVEN if its value is known beforehand, and otherwise WANTED."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from games.gdl.kif import Term, variables_in

Shape = Term
GIVEN, WANTED = "?given", "?wanted"


def shape_of(term: Term, bound: Collection[str], heads: Sequence[Term] = (), building: bool = True) -> Shape:
    """The term, opened as far as all the heads are open. Without `building`, no given value is a newly made term."""
    opened = [head for head in heads if isinstance(head, tuple)]
    if isinstance(term, tuple) and len(opened) == len(heads):
        parts = (shape_of(term[n], bound, [head[n] for head in opened], building) for n in range(1, len(term)))
        return (term[0], *parts)
    variables = variables_in(term)
    if variables and isinstance(term, tuple) and not building:
        return WANTED
    return GIVEN if all(variable in bound for variable in variables) else WANTED


def fits(term: Term, shape: Shape) -> bool:
    if isinstance(shape, str):
        return True
    if isinstance(term, str) or len(term) != len(shape) or term[0] != shape[0]:
        return False
    return all(map(fits, term[1:], shape[1:]))


def parts_at(slot: str, term: Term, shape: Shape) -> tuple[Term, ...]:
    """What a term that fits the shape has in the GIVEN slots, or in the WANTED ones."""
    if isinstance(shape, str):
        return (term,) if shape == slot else ()
    return tuple(each for n in range(1, len(shape)) for each in parts_at(slot, term[n], shape[n]))
