"""The syntax tree.

Nodes are immutable, and equal nodes are one object. Comparing and hashing therefore take constant time at any depth,
and a repeated subformula is evaluated once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational
from operator import is_
from threading import Lock
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform
from weakref import WeakValueDictionary

from formulas.errors import InputError

Group = tuple[str, ...] | None  # None is all the model's agents
T = TypeVar("T")

_nodes: WeakValueDictionary[tuple[object, ...], Node] = WeakValueDictionary()
_nodes_lock = Lock()


class _Interning(type):
    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        if not kwargs and (node := _nodes.get((cls, *args))) is not None:
            return node
        node = type.__call__(cls, *args, **kwargs)
        key = (cls, *vars(node).values())
        children: list[Node] = []
        for field in key[1:]:
            if isinstance(field, tuple):
                for item in field:
                    if isinstance(item, Node):
                        children.append(item)
            elif isinstance(field, Node):
                children.append(field)
        object.__setattr__(node, "children", tuple(children))
        with _nodes_lock:
            return _nodes.setdefault(key, node)


@dataclass_transform(eq_default=False, frozen_default=True)
class Node(metaclass=_Interning):
    """A formula, a term, or (part of) an action. Its `children` are the nodes directly below it, from left to right."""

    __slots__ = "__dict__", "__weakref__", "children"  # so that `vars` has only the fields
    __match_args__: ClassVar[tuple[str, ...]]
    children: ClassVar[tuple[Node, ...]]  # each node has its own, but it is no field

    def __init_subclass__(cls) -> None:
        if cls.__annotations__:  # the others inherit their fields, and making a dataclass is slow
            dataclass(frozen=True, eq=False, repr=False)(cls)

    def with_children(self, *children: Node) -> Self:
        """The same operator over other operands."""
        if len(children) == len(self.children) and all(map(is_, children, self.children)):
            return self
        supply = iter(children)

        def replaced(field: object) -> object:
            if isinstance(field, tuple):
                return tuple(map(replaced, field))
            return next(supply) if isinstance(field, Node) else field

        return type(self)(*map(replaced, vars(self).values()))

    def walk(self) -> Iterator[Node]:
        """Every distinct node in the tree, each after its children."""
        seen, stack = {self}, [(self, iter(self.children))]
        while stack:
            for child in stack[-1][1]:
                if child not in seen:
                    seen.add(child)
                    if child.children:
                        stack.append((child, iter(child.children)))
                        break
                    yield child
            else:
                yield stack.pop()[0]

    def fold(self, combine: Callable[[Node, list[T]], T]) -> T:
        """Structural recursion, without Python's limit on depth."""
        results: dict[Node, T] = {}
        for node in self.walk():
            results[node] = combine(node, [results[child] for child in node.children])
        return results[self]

    def __str__(self) -> str:
        from formulas.printing import TEXT

        return TEXT.write(self)

    def unicode(self) -> str:
        """The text with logical symbols, such as ¬ and ∧. `str` gives plain text."""
        from formulas.printing import UNICODE

        return UNICODE.write(self)

    def latex(self) -> str:
        """The text as LaTeX, without dollar signs."""
        from formulas.printing import LATEX

        return LATEX.write(self)

    def __repr__(self) -> str:
        return f"{'parse' if isinstance(self, Formula) else 'parse_term'}({str(self)!r})"

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    def __reduce__(self) -> tuple[Any, ...]:
        # A flat list, since pickle would recurse on a tree.
        places = {node: _Place(place) for place, node in enumerate(self.walk())}
        return _rebuilt, ([(type(node), _swapped(tuple(vars(node).values()), Node, places)) for node in places],)

    def __bool__(self) -> bool:
        # `p and q` would otherwise quietly mean q.
        raise TypeError("a formula has no truth value until a model is asked; join formulas with &, | and ~")


class _Place(int):
    """Stands for a node in a pickle."""


def _swapped(field: Any, kind: type, swaps: Any) -> Any:
    if isinstance(field, tuple):
        return tuple(_swapped(item, kind, swaps) for item in field)
    return swaps[field] if isinstance(field, kind) else field


def _rebuilt(rows: list[tuple[type[Node], tuple[Any, ...]]]) -> Node:
    nodes: list[Node] = []
    for kind, fields in rows:
        nodes.append(kind(*_swapped(fields, _Place, nodes)))
    return nodes[-1]


AnyNode = TypeVar("AnyNode", bound=Node)


class Formula(Node):
    """Something that is true or false at a world.

    `parse` reads one, and `~`, `&`, `|`, `implies` and `iff` combine them. Equal formulas are the same object.

    >>> from formulas import atoms
    >>> p, q = atoms("p q")
    >>> print((p & ~q).implies("K_a p"))
    p & ~q -> K_a p
    """

    def __invert__(self) -> Formula:
        return Not(self)

    def __and__(self, other: Formula | str) -> Formula:
        return And((*(self.operands if isinstance(self, And) else [self]), _formula(other)))

    def __rand__(self, other: Formula | str) -> Formula:
        return _formula(other) & self

    def __or__(self, other: Formula | str) -> Formula:
        return Or((*(self.operands if isinstance(self, Or) else [self]), _formula(other)))

    def __ror__(self, other: Formula | str) -> Formula:
        return _formula(other) | self

    def implies(self, other: Formula | str) -> Formula:
        """The formula `self -> other`."""
        return Implies(self, _formula(other))

    def iff(self, other: Formula | str) -> Formula:
        """The formula `self <-> other`."""
        return Iff(self, _formula(other))


def is_sympy(value: object) -> bool:
    """Without loading SymPy."""
    return type(value).__module__.startswith("sympy.")


def _formula(value: Any) -> Formula:
    if isinstance(value, Formula):
        return value
    if not isinstance(value, str) and not is_sympy(value):
        raise TypeError(f"{value!r} is not a formula; bracket comparisons, as in p & (x > 1)")
    from formulas.operators import as_formula

    return as_formula(value)


class Term(Node):
    """Something that has a number at a world. Python's comparisons, `==` included, build formulas."""

    def __add__(self, other: Operand) -> Term:
        return Arithmetic("+", self, _term(other))

    def __radd__(self, other: Operand) -> Term:
        return Arithmetic("+", _term(other), self)

    def __sub__(self, other: Operand) -> Term:
        return Arithmetic("-", self, _term(other))

    def __rsub__(self, other: Operand) -> Term:
        return Arithmetic("-", _term(other), self)

    def __mul__(self, other: Operand) -> Term:
        return Arithmetic("*", self, _term(other))

    def __rmul__(self, other: Operand) -> Term:
        return Arithmetic("*", _term(other), self)

    def __neg__(self) -> Term:
        return Negative(self)

    def __eq__(self, other: Operand) -> Formula:  # type: ignore[override]
        return Compare("=", self, _term(other))

    def __ne__(self, other: Operand) -> Formula:  # type: ignore[override]
        return Compare("!=", self, _term(other))

    def __lt__(self, other: Operand) -> Formula:
        return Compare("<", self, _term(other))

    def __le__(self, other: Operand) -> Formula:
        return Compare("<=", self, _term(other))

    def __gt__(self, other: Operand) -> Formula:
        return Compare(">", self, _term(other))

    def __ge__(self, other: Operand) -> Formula:
        return Compare(">=", self, _term(other))

    __hash__ = object.__hash__


Operand = Term | int | Fraction


def _term(value: object) -> Term:
    if isinstance(value, Term):
        return value
    if is_sympy(value):
        from formulas.symbolic import term_from_sympy

        return term_from_sympy(value)
    if not isinstance(value, Rational):
        raise TypeError(f"{value!r} is not a term; use an int, a Fraction or var(...), since floats are not exact")
    number = Fraction(int(value.numerator), int(value.denominator))
    return Negative(Number(-number)) if number < 0 else Number(number)


class Constant(Formula):
    """true or false"""

    value: bool


class Atom(Formula):
    """A basic fact, such as `p` or `has(3, AH)`."""

    name: str
    args: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """The spelling in files and tables of values, where a name needs no quotes."""
        return str(self) if self.args else self.name


class Not(Formula):
    """~operand"""

    operand: Formula


class Junction(Formula):
    """Two or more formulas in a flat row, so that 10,000 conjuncts are one level deep."""

    operands: tuple[Formula, ...]

    def __post_init__(self) -> None:
        if len(self.operands) < 2:
            raise InputError(f"{type(self).__name__} needs two operands; all_of and any_of take any number")


class And(Junction):
    """f & g & ..."""


class Or(Junction):
    """f | g | ..."""


class Implies(Formula):
    """premise -> conclusion"""

    premise: Formula
    conclusion: Formula


class Iff(Formula):
    """left <-> right"""

    left: Formula
    right: Formula


class AgentOperator(Formula):
    """What one agent knows or believes about a formula."""

    agent: str
    operand: Formula


class Knows(AgentOperator):
    """K_agent operand: it holds in every world that the agent considers possible."""


class Believes(Knows):
    """B_agent operand: it holds in the most plausible of those worlds. Without an order, that is in all of them."""


class ConditionalBelief(AgentOperator):
    """B_agent(operand given condition): belief, among the worlds where the condition holds."""

    given: Formula


class Possible(AgentOperator):
    """M_agent operand: it holds in some world that the agent considers possible."""


class KnowsWhether(AgentOperator):
    """Kw_agent operand: the agent knows it, or knows its negation."""


class KnowsValue(Formula):
    """Kv_agent term: it has one value in all worlds that the agent considers possible."""

    agent: str
    term: Term


class GroupOperator(Formula):
    """What a group knows about a formula. A group of None is all the model's agents."""

    group: Group
    operand: Formula


class Everyone(GroupOperator):
    """True where the operand holds after exactly `times` steps, each by any member of the group."""

    times: int = 1


class Common(GroupOperator):
    """True where the operand holds after one or more steps."""


class CommonStar(GroupOperator):
    """True where the operand holds after zero or more steps."""


class Distributed(GroupOperator):
    """True where the operand holds in every world that all members of the group consider possible."""


class Announcement(Formula):
    """What holds after everyone hears something true."""

    announced: Formula
    body: Formula


class AnnouncementBox(Announcement):
    """[! announced] body"""


class AnnouncementDiamond(Announcement):
    """<! announced> body"""


class AnnouncementWhether(Announcement):
    """[?! announced] body"""


class Action(Node):
    """Something that happens, and changes what agents know or what is true."""

    def __repr__(self) -> str:
        return f"<Action: {self}>"


class Telling(Action):
    """A ready-made announcement. `manner` is "!", "?!", "private", "semiprivate", "lie", or that of an upgrade."""

    manner: str
    group: Group
    formula: Formula


class Change(Node):
    """A new value that an event gives to an atom or variable."""

    symbol: Atom
    value: Node  # a formula or a term, read before the event


class Event(Node):
    """One thing that may happen, wherever its precondition holds."""

    name: str
    precondition: Formula
    changes: tuple[Change, ...] = ()


class EventModel(Node):
    """Events, which of them each agent considers possible when one happens, and which may really happen."""

    events: tuple[Event, ...]
    arrows: tuple[tuple[str, tuple[tuple[int, int], ...]], ...]  # by agent, between places in `events`
    actual: tuple[int, ...]


class Named(Action):
    """An action by name, perhaps at one of its events. A model supplies the meaning of a name that was parsed."""

    name: str  # empty for an event of a ready-made announcement
    event: str | None = None
    meaning: Telling | EventModel | Program | None = None


class Program(Action):
    """Actions that are put together. A *run* is one way through it: a list of single actions."""


class Sequence(Program):
    """a; b; ...: one after the other."""

    parts: tuple[Action, ...]


class Choice(Program):
    """a | b | ...: any one of them."""

    parts: tuple[Action, ...]


class Power(Program):
    """part^times"""

    part: Action
    times: int


class Star(Program):
    """part*: any number of times, or not at all."""

    part: Action


class Update(Formula):
    """What holds after an action."""

    action: Action
    body: Formula


class UpdateBox(Update):
    """[action] body"""


class UpdateDiamond(Update):
    """<action> body"""


class Future(Formula):
    """What holds in `every` play of a game from here to its end, or else in some."""

    every: bool


class Next(Future):
    """AX or EX operand: after the next move. At the end of the game AX is true and EX is false."""

    operand: Formula


class Eventually(Future):
    """AF or EF operand: now or at some later turn, which is at most `bound` moves ahead if that is given."""

    operand: Formula
    bound: int | None = None


class Always(Future):
    """AG or EG operand: now and at every later turn, up to `bound` moves ahead if that is given."""

    operand: Formula
    bound: int | None = None


class Until(Future):
    """A(meanwhile U goal) or E(meanwhile U goal): the goal comes to hold, and the other holds until then."""

    meanwhile: Formula
    goal: Formula


class Past(Formula):
    """What held at earlier turns of a game."""

    operand: Formula


class Yesterday(Past):
    """Y operand: it held one turn ago. This is false at turn 0."""


class Once(Past):
    """O operand: it held at some turn so far, this one included."""


class Historically(Past):
    """H operand: it held at every turn so far, this one included."""


class Compare(Formula):
    """left = right, or the same with !=, <, <=, > or >="""

    operator: str
    left: Term
    right: Term


class Number(Term):
    """An exact number."""

    value: Fraction  # never negative, so that each number has one tree


class Variable(Term):
    """A name for a number that differs between worlds, such as `x` or `count(2, A)`."""

    name: str
    args: tuple[str, ...] = ()


class Negative(Term):
    """-operand"""

    operand: Term


class Arithmetic(Term):
    """left + right, or the same with - or *"""

    operator: str
    left: Term
    right: Term


class Probability(Term):
    """P_agent(operand): its share of the weight of the worlds that the agent considers possible.

    P_agent(operand given condition) counts only those where the condition holds. Without any, it has no value.
    """

    agent: str
    operand: Formula
    given: Formula | None = None


TRUE, FALSE = Constant(True), Constant(False)
