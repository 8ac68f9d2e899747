"""A short condition that picks out a set of worlds that is not listed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import add
from typing import TYPE_CHECKING

from formulas import all_of, any_of
from formulas import syntax as s
from formulas.vocabulary import LOCAL
from kripke.errors import Refusal
from kripke.explaining import conditions as listed
from kripke.explaining.comparing import has_value
from kripke.explicit.valuation import Stored
from kripke.large.stages import Region, Stage
from kripke.runtime.limits import if_it_fits
from kripke.symbolic.symmetry.engine import Tally
from kripke.symbolic.symmetry.quotient import own, shared, total

if TYPE_CHECKING:
    from kripke.symbolic.diagrams.evaluation import Place
    from kripke.symbolic.diagrams.nodes import Bdd

_MOST_CASES = 40


def condition(stage: Stage, region: Region, formula: s.Formula | None) -> s.Formula:
    """What it says of values that no world has is left free."""
    if formula is not None and (tally := stage.tally(formula)):
        with if_it_fits():
            return _by_counting(tally)
    found = stage.run(lambda place: _by_cases(place, region(place)))
    if formula is not None and all(isinstance(node, LOCAL) for node in formula.walk()):
        found.append(formula)
    if not found:
        raise Refusal(f"there is no short condition for these worlds: it takes more than {_MOST_CASES} cases")
    return min(found, key=lambda each: len(list(each.walk())))


def _by_counting(tally: Tally) -> s.Formula:
    """In terms of the shared variables, those of the named members, and the sum of each trait."""
    family, structure = tally.quotient.family, tally.place.structure
    variables = {shared(place): variable for place, variable in enumerate(family.shared)}
    for seat, member in enumerate(tally.named):
        variables |= {own(seat, trait): variable for trait, variable in enumerate(family.owned[member])}
    sums = {
        total(0, trait): reduce(add, [s.Variable(each[trait].name, each[trait].args) for each in family.owned])
        for trait, domain in enumerate(tally.quotient.domains)
        if not isinstance(domain[0], str)
    }
    columns = {symbol: structure.valuation.column(symbol).merged() for symbol in [*variables, *sums]}
    found = listed.condition(replace(structure, valuation=Stored(columns), worlds=tally.place.worlds), tally.true)

    def in_real_terms(node: s.Node, children: list[s.Node]) -> s.Node:
        if not isinstance(node, s.Atom | s.Variable):
            return node.with_children(*children)
        for made_up, variable in variables.items():
            if (node.name, node.args[: len(made_up.args)]) == (made_up.name, made_up.args):
                return type(node)(variable.name, (*variable.args, *node.args[len(made_up.args) :]))
        return sums[s.Atom(node.name, node.args)]

    result = found.fold(in_real_terms)
    assert isinstance(result, s.Formula)
    return result


def _by_cases(place: "Place", worlds: "Bdd") -> list[s.Formula]:
    """The set as a disjunction of cases, and its complement as one, as far as those are short."""
    inside, outside, found = place.worlds & worlds, place.worlds & ~worlds, []
    if not inside.satisfiable() or not outside.satisfiable():
        return [s.Constant(inside.satisfiable())]
    with suppress(_TooMany):
        found.append(any_of(map(all_of, _cover(place, inside, outside))))
    with suppress(_TooMany):
        found.append(all_of(any_of(map(listed.opposite, case)) for case in _cover(place, outside, inside)))
    return found


class _TooMany(Exception):
    pass


def _cover(place: "Place", wanted: "Bdd", unwanted: "Bdd") -> list[list[s.Formula]]:
    """Conjunctions that between them hold at all wanted worlds and at no unwanted one."""
    from kripke.symbolic.diagrams.points import picked, point, present_values

    def where(case: Sequence[s.Formula]) -> "Bdd":
        return place.nodes.all(map(place.truth, case))

    def will_do(case: Sequence[s.Formula]) -> bool:
        return not (where(case) & unwanted).satisfiable()

    cases: list[list[s.Formula]] = []
    left = wanted
    while left.satisfiable():
        if len(cases) == _MOST_CASES:
            raise _TooMany
        world = picked(place, left)
        case = [has_value(*each) for each in present_values(place, world, point(place, world)).items()]
        if not will_do(case):
            raise Refusal("no condition on atoms picks out these worlds: one is in, another is not, and they agree")
        step = len(case)
        while step:  # leave out long stretches first, as most variables do not matter
            for start in reversed(range(0, len(case), step)):
                if will_do(shorter := case[:start] + case[start + step :]):
                    case = shorter
            step //= 2
        for literal in [each for each in case if isinstance(each, s.Compare)]:
            at = case.index(literal)
            case[at] = _widest(place, literal, where(case[:at] + case[at + 1 :]) & unwanted)
        cases.append(case)
        left &= ~where(case)
    for case in cases[:]:
        if wanted.imp(place.nodes.any(where(other) for other in cases if other is not case)).valid():
            cases.remove(case)
    return cases


def _widest(place: "Place", equation: s.Compare, unwanted: "Bdd") -> s.Formula:
    """`x = 3` as `x <= 5` or the like, if no unwanted world has any of those values."""
    cases = place.cases(equation.left)
    values = sorted(value for value in cases if isinstance(value, int))
    bad = [value for value in values if (cases[value] & unwanted).satisfiable()]
    own_value = next(iter(place.cases(equation.right)))
    assert isinstance(own_value, int)
    low = min(value for value in values if all(each < value for each in bad if each < own_value))
    high = max(value for value in values if all(each > value for each in bad if each > own_value))
    if low == high:
        return equation
    bounds = [equation.left >= low] if low > values[0] else []
    return all_of([*bounds, equation.left <= high] if high < values[-1] else bounds)
