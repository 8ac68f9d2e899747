"""What a formula says once the names of a family's members are taken out.

`Kw_a muddy_a` and `Kw_b muddy_b` have one *shape*, and differ in the member who fills it. A conjunction with that shape
for every member says "each of them", and so names nobody. The same goes for disjunctions, sums and groups, and for
all members but a few, whom it then names.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from formulas import syntax as s
from formulas.actions import plain
from formulas.errors import Refusal
from formulas.recursion import Recursive, unwind
from kripke.symbolic.description import Description
from kripke.symbolic.symmetry.families import Family

MOST_NAMED = 3  # members, in any one subformula
BOUND = -1  # in place of the member over whom "each" ranges


class NotSymmetric(Refusal):
    """Counting the agents does not serve here. Another engine may."""


@dataclass(frozen=True, eq=False)
class Shape:
    """Equal shapes are one object. The kinds, with their detail and their parts:

    - "member": none and none. "outsider": the name of an agent who is no member.
    - "own": the class of the symbol, its trait, and the value that it asks about if that is text; the owner.
    - "shared": the same with the variable's place among the shared ones, and no owner.
    - "group": whether the members among the parts are the ones left out; agents. "all": a group that names nobody.
    - "each": the class that joins them; the body, and then the members who are left out.
    - "node": the class and its other fields; its agent or group if it has one, and its operands.
    """

    kind: str
    detail: Any
    parts: tuple[tuple[Shape, tuple[int, ...]], ...]  # each with the places, among this one's members, of its own


class Pattern(NamedTuple):
    shape: Shape
    members: tuple[int, ...]  # who fill it, in order of first mention


class Patterns:
    def __init__(self, description: Description, family: Family) -> None:
        self._description, self._family = description, family
        self._shapes: dict[Hashable, Shape] = {}
        self._found: dict[s.Node, Pattern] = {}
        self._member = Shape("member", None, ())

    def of(self, root: s.Node) -> Pattern:
        """Raises NotSymmetric if it names too many members, or has an operator that counting does not serve."""
        return unwind(self._pattern(root))

    def _pattern(self, node: s.Node) -> Recursive[Pattern]:
        if node not in self._found:
            self._found[node] = yield from self._new(node)
        return self._found[node]

    def _new(self, node: s.Node) -> Recursive[Pattern]:
        operands, before, fields = node.children, list[Pattern](), tuple[object, ...]()
        match node:
            case s.Atom() | s.Variable():
                return self._symbol(node)
            case s.Constant(value) | s.Number(value):
                fields = (value,)
            case s.Arithmetic("+"):
                operands, fields = _summands(node), ("+",)
            case s.Arithmetic(sign) | s.Compare(sign):
                fields = (sign,)
            case s.Knows() | s.ConditionalBelief() | s.Possible() | s.KnowsWhether() | s.KnowsValue() | s.Probability():
                before = [self._agent(node.agent)]
            case s.Everyone(group, _, times):
                before, fields = [self._group(group)], (times,)
            case s.Common(group) | s.CommonStar(group) | s.Distributed(group):
                before = [self._group(group)]
            case s.Telling("!" | "?!" | "semiprivate" as manner, group):
                before, fields = [self._group(group)], (manner,)
            case s.Named() if plain(node) is not node:
                told: Pattern = yield self._pattern(plain(node))
                return told
            case s.Named(meaning=s.Program() as program):
                whole: Pattern = yield self._pattern(program)
                return whole
            case s.Power(_, times):
                fields = (times,)
            case s.Sequence() | s.Choice() | s.Star():  # each run is translated as its nested modalities would be
                pass
            case s.Not() | s.And() | s.Or() | s.Implies() | s.Iff() | s.Negative():
                pass
            case s.AnnouncementBox() | s.AnnouncementDiamond() | s.AnnouncementWhether():
                pass
            case s.UpdateBox() | s.UpdateDiamond():
                pass
            case _:
                raise NotSymmetric(f"counting agents does not know {type(node).__name__}")
        parts = []
        for operand in operands:
            parts.append(self._found.get(operand) or (yield self._pattern(operand)))
        if isinstance(node, s.Junction) or fields == ("+",):
            parts = self._gathered(type(node), parts)
        return self._made("node", (type(node), *fields), [*before, *parts])

    def _symbol(self, symbol: s.Atom | s.Variable) -> Pattern:
        variable = self._description.variable_of(symbol)
        value = symbol.args[len(variable.args) :]
        if variable not in self._family.owners:
            return self._made("shared", (type(symbol), self._family.shared.index(variable), value), [])
        member, trait = self._family.owners[variable]
        return self._made("own", (type(symbol), trait, value), [Pattern(self._member, (member,))])

    def _agent(self, agent: str) -> Pattern:
        if agent in self._family.numbers:
            return Pattern(self._member, (self._family.numbers[agent],))
        return self._made("outsider", agent, [])

    def _group(self, group: s.Group) -> Pattern:
        if not group or set(group) == set(self._description.agents):
            return self._made("all", None, [])
        members, inside = self._family.members, set(group)
        outsiders = [
            agent for agent in self._description.agents if agent in inside and agent not in self._family.numbers
        ]
        all_but = 2 * len(inside.intersection(members)) > len(members)
        listed = [member for member in members if (member in inside) != all_but]
        return self._made("group", all_but, list(map(self._agent, [*outsiders, *listed])))

    def _gathered(self, joining: type, parts: Sequence[Pattern]) -> list[Pattern]:
        """The same operands, in which those that differ in just one member are one "each", if they have nearly all."""
        size = len(self._family.members)
        if 2 * len(parts) <= size:
            return list(parts)
        rows: dict[Pattern, dict[int, int]] = {}  # by body, the place of the operand for each member
        for place, (shape, members) in enumerate(parts):
            for member in members:
                body = Pattern(shape, tuple(BOUND if each == member else each for each in members))
                rows.setdefault(body, {}).setdefault(member, place)
        gathered, taken = [], set[int]()
        for body, places in sorted(rows.items(), key=lambda row: -len(row[1])):
            if 2 * len(places) > size and len(places) + MOST_NAMED >= size and taken.isdisjoint(places.values()):
                taken.update(places.values())
                left_out = dict.fromkeys([*body.members, *(member for member in range(size) if member not in places)])
                others = [Pattern(self._member, (member,)) for member in left_out if member != BOUND]
                gathered.append(self._made("each", joining, [body, *others]))
        return gathered + [part for place, part in enumerate(parts) if place not in taken]

    def _made(self, kind: str, detail: Hashable, parts: Sequence[Pattern]) -> Pattern:
        places: dict[int, int] = {}
        links = tuple(
            (shape, tuple(BOUND if each == BOUND else places.setdefault(each, len(places)) for each in members))
            for shape, members in parts
        )
        if len(places) > MOST_NAMED:
            raise NotSymmetric("the formula tells the agents apart")
        key = kind, detail, links
        return Pattern(self._shapes.get(key) or self._shapes.setdefault(key, Shape(*key)), tuple(places))


def _summands(term: s.Term) -> tuple[s.Term, ...]:
    found = []
    while isinstance(term, s.Arithmetic) and term.operator == "+":
        found.append(term.right)
        term = term.left
    return term, *reversed(found)
