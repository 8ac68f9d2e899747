"""Single worlds in a model of diagrams: finding them, and what holds at one."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from formulas import syntax as s
from formulas.actions import action_of
from formulas.recursion import Recursive, unwind
from kripke.explicit.columns import Value
from kripke.explicit.evaluation import OPERATIONS
from kripke.symbolic.description import World
from kripke.symbolic.diagrams.evaluation import Place
from kripke.symbolic.diagrams.nodes import Bdd, digits, nearest


def point(place: Place, world: World) -> Bdd:
    """The set of just this world. It is empty if that is no world of the place."""
    return place.worlds & place.nodes.only(_digits(place, world))


def picked(place: Place, worlds: Bdd, near: World | None = None) -> World:
    """One of these worlds: the first, or one that has much in common with `near`."""
    wanted = [False] * place.width
    for bit, value in _digits(place, near) if near else ():
        wanted[bit] = value
    row = nearest(worlds & place.worlds, wanted)

    def spelt(bits: range) -> int:
        return sum(row[bit] << shift for shift, bit in enumerate(reversed(bits)))

    codes = tuple(spelt(place.encoding.bits[symbol]) for symbol in place.encoding.description.domains)
    return World(codes, tuple(spelt(choice.bits) for choice in place.choices if choice.named))


def one_by_one(place: Place, worlds: Bdd, most: int, near: World | None = None) -> Iterator[World]:
    left = worlds & place.worlds
    for _ in range(most):
        if not left.satisfiable():
            return
        place.nodes.tidy()
        yield (world := picked(place, left, near))
        left &= ~point(place, world)


def present_values(place: Place, world: World, here: Bdd) -> dict[s.Atom, Value]:
    """With the changes that actions have made."""
    changed = place.changed.items()
    now = {symbol: value for symbol, cases in changed for value, case in cases.items() if (case & here).satisfiable()}
    return place.encoding.description.values(world.codes) | now


def _digits(place: Place, world: World) -> list[tuple[int, bool]]:
    fields: list[Sequence[int]] = [place.encoding.bits[symbol] for symbol in place.encoding.description.domains]
    fields += [choice.bits for choice in place.choices if choice.named]
    numbers = zip(fields, [*world.codes, *world.events], strict=False)  # a world from before an action has fewer
    return [digit for bits, number in numbers for digit in digits(bits, number)]


def value_at(place: Place, node: s.Node, here: Bdd) -> Value:
    """The value of a formula or term at one world.

    A probability at one world is two counts, where at all worlds it may take millions of values. So the way down to
    each is followed here, as far as it stays at this world.
    """
    with_odds = set[s.Node]()
    for part in node.walk():
        if isinstance(part, s.Probability) or not with_odds.isdisjoint(part.children):
            with_odds.add(part)
    found: dict[tuple[Place, s.Node, Bdd], Any] = {}

    def value(place: Place, node: s.Node, here: Bdd) -> Recursive[Any]:
        if (place, node, here) not in found:
            found[place, node, here] = yield from clause(place, node, here)
        return found[place, node, here]

    def clause(place: Place, node: s.Node, here: Bdd) -> Recursive[Any]:
        match node if node in with_odds else None:
            case s.Probability(agent, f, given):
                among = place.image((agent,), here) & place.truth(s.TRUE if given is None else given)
                return Fraction(place.count(among & place.truth(f)), whole) if (whole := place.count(among)) else None
            case s.Not() | s.And() | s.Or() | s.Implies() | s.Iff() | s.Compare() | s.Negative() | s.Arithmetic():
                operands = []
                for child in node.children:
                    operands.append((yield value(place, child, here)))
                    if isinstance(operands[-1], str) and isinstance(child, s.Variable):
                        raise place.encoding.description.misused(s.Atom(child.name, child.args))
                return _applied(node, operands)
            case s.Announcement(body=body) | s.Update(body=body):
                after, results = place.updated(action_of(node)), []
                for world in one_by_one(after, outcomes := place.outcomes(after, here), after.count(outcomes)):
                    results.append((yield value(after, body, point(after, world))))
                return all(results) if isinstance(node, s.AnnouncementBox | s.UpdateBox) else any(results)
        if isinstance(node, s.Formula):
            return (place.truth(node) & here).satisfiable()
        return next(each for each, worlds in place.cases(node).items() if (worlds & here).satisfiable())

    result: Value = unwind(value(place, node, here))
    return result


def _applied(node: s.Node, operands: list[Any]) -> Any:
    match node:
        case s.Not():
            return not operands[0]
        case s.And():
            return all(operands)
        case s.Or():
            return any(operands)
        case s.Implies():
            return not operands[0] or operands[1]
        case s.Iff():
            return operands[0] == operands[1]
        case s.Compare(sign):
            return None not in operands and OPERATIONS[sign](*operands)
        case s.Arithmetic(sign):
            return None if None in operands else OPERATIONS[sign](*operands)
    return None if operands[0] is None else -operands[0]
