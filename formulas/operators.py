"""Formulas built in Python, as in `K("a", p) & ~q`. Wherever a function wants a formula, text or SymPy will do."""

from collections.abc import Iterable

from formulas import syntax as s
from formulas.actions import modality
from formulas.errors import InputError
from formulas.names import normal
from formulas.parser import parse, parse_action, parse_term
from formulas.symbolic import from_sympy, term_from_sympy

FormulaLike = s.Formula | str
Name = str | int
Agents = Iterable[Name] | Name | None


def as_formula(formula: FormulaLike) -> s.Formula:
    if isinstance(formula, str):
        return parse(formula)
    if s.is_sympy(formula):
        return from_sympy(formula)
    if not isinstance(formula, s.Formula):
        raise InputError(f"expected a formula or its text, but got {formula!r}")
    return formula


def as_term(term: s.Term | s.Atom | str) -> s.Term:
    if isinstance(term, str | s.Atom):
        return parse_term(str(term))
    if s.is_sympy(term):
        return term_from_sympy(term)
    if not isinstance(term, s.Term):
        raise InputError(f"expected a term or its text, but got {term!r}")
    return term


def as_action(action: s.Action | str) -> s.Action:
    if isinstance(action, str):
        return parse_action(action)
    if not isinstance(action, s.Action):
        raise InputError(f"expected an action or its text, such as '! p', but got {action!r}")
    return action


def as_group(agents: Agents) -> s.Group:
    """One agent, several, or text such as "a,b"."""
    if agents is None:
        return None
    if isinstance(agents, str):
        agents = [name.strip() for name in agents.split(",") if name.strip()]
    listed = [agents] if isinstance(agents, int) else agents
    group = tuple(dict.fromkeys(map(normal, listed)))
    if not group:
        raise InputError("a group needs at least one agent")
    return tuple(sorted(group)) if isinstance(agents, set | frozenset) else group


def atom(name: str, *args: Name) -> s.Atom:
    """An atom, perhaps with arguments: `atom("has", 3, "AH")` is `has(3, AH)`."""
    return s.Atom(normal(name), tuple(map(normal, args)))


def atoms(names: str) -> tuple[s.Atom, ...]:
    """An atom for each name in the text: `p, q = atoms("p q")`."""
    return tuple(map(atom, names.replace(",", " ").split()))


def var(name: str, *args: Name) -> s.Variable:
    """A variable with a number as its value: `var("count", 2, "A") >= 2`."""
    return s.Variable(normal(name), tuple(map(normal, args)))


def all_of(formulas: Iterable[FormulaLike]) -> s.Formula:
    """The conjunction of any number of formulas."""
    return _join(s.And, s.TRUE, formulas)


def any_of(formulas: Iterable[FormulaLike]) -> s.Formula:
    """The disjunction of any number of formulas."""
    return _join(s.Or, s.FALSE, formulas)


def _join(junction: type[s.Junction], empty: s.Formula, formulas: Iterable[FormulaLike]) -> s.Formula:
    operands = tuple(map(as_formula, [formulas] if isinstance(formulas, str) else formulas))
    if len(operands) > 1:
        return junction(operands)
    return operands[0] if operands else empty


def K(agent: Name, formula: FormulaLike) -> s.Formula:
    """The agent knows the formula.

    That is, it holds in every world that the agent considers possible.

    >>> p, q = atoms("p q")
    >>> print(K("a", p & ~K("b", q)))
    K_a (p & ~K_b q)
    >>> K(1, "p | q") is parse("K_1 (p | q)")
    True
    """
    return s.Knows(normal(agent), as_formula(formula))


def B(agent: Name, formula: FormulaLike, *, given: FormulaLike | None = None) -> s.Formula:
    """The formula holds in the most plausible worlds that the agent considers possible. Without an order, this is K.

    With `given`, only the worlds where that condition holds count.

    >>> print(B("a", "p"), "and", B("a", "p", given="q"))
    B_a p and B_a(p given q)
    """
    if given is None:
        return s.Believes(normal(agent), as_formula(formula))
    return s.ConditionalBelief(normal(agent), as_formula(formula), as_formula(given))


def M(agent: Name, formula: FormulaLike) -> s.Formula:
    """The agent considers the formula possible."""
    return s.Possible(normal(agent), as_formula(formula))


def Kw(agent: Name, formula: FormulaLike) -> s.Formula:
    """The agent knows whether the formula holds."""
    return s.KnowsWhether(normal(agent), as_formula(formula))


def Kv(agent: Name, term: s.Term | s.Atom | str) -> s.Formula:
    """The agent knows the value of the term."""
    return s.KnowsValue(normal(agent), as_term(term))


def P(agent: Name, formula: FormulaLike, *, given: FormulaLike | None = None) -> s.Term:
    """The agent's probability for the formula, as a term to compare: `P("a", p) >= Fraction(1, 2)`.

    With `given` it is conditional, and has no value where the agent rules the condition out.
    """
    return s.Probability(normal(agent), as_formula(formula), None if given is None else as_formula(given))


def E(formula: FormulaLike, *, group: Agents = None, times: int = 1) -> s.Formula:
    """Everyone in the group knows (that everyone knows ...) the formula, `times` deep. No group means all agents."""
    if not isinstance(times, int) or times < 0:
        raise InputError(f"times must be a whole number from 0 up, not {times!r}")
    return s.Everyone(as_group(group), as_formula(formula), int(times))


def C(formula: FormulaLike, *, group: Agents = None, star: bool = False) -> s.Formula:
    """The formula is common knowledge. With `star`, it must hold at the world itself too (C*)."""
    return (s.CommonStar if star else s.Common)(as_group(group), as_formula(formula))


def D(formula: FormulaLike, *, group: Agents = None) -> s.Formula:
    """The formula is distributed knowledge: the group, by default all agents, would know it by pooling their views."""
    return s.Distributed(as_group(group), as_formula(formula))


def after(news: FormulaLike | s.Action, body: FormulaLike, *, diamond: bool = False) -> s.Formula:
    """`[! news] body` for a formula and `[news] body` for an action; with `diamond`, the same between < and >."""
    action = news if isinstance(news, s.Action) else s.Telling("!", None, as_formula(news))
    return modality(action, as_formula(body), diamond)


def after_whether(announced: FormulaLike, body: FormulaLike) -> s.Formula:
    """`[?! announced] body`: the body holds after everyone hears whether the announced formula does."""
    return s.AnnouncementWhether(as_formula(announced), as_formula(body))


def private(group: Agents, formula: FormulaLike) -> s.Action:
    """The group is told the formula, and the others believe that nothing happened."""
    return s.Telling("private", as_group(group), as_formula(formula))


def semiprivate(group: Agents, formula: FormulaLike) -> s.Action:
    """The group is told whether the formula holds, and the others see that happen."""
    return s.Telling("semiprivate", as_group(group), as_formula(formula))


def lie(group: Agents, formula: FormulaLike) -> s.Action:
    """The group is told the formula, which is false, and believes it. The others see through the lie."""
    return s.Telling("lie", as_group(group), as_formula(formula))


def radical(formula: FormulaLike, *, group: Agents = None) -> s.Action:
    """All worlds where the formula holds become more plausible than the others. No group means for all agents.

    >>> print(after(radical("p"), "B_a p"))
    [radical p] B_a p
    """
    return s.Telling("radical", as_group(group), as_formula(formula))


def conservative(formula: FormulaLike, *, group: Agents = None) -> s.Action:
    """In each class, the best worlds where the formula holds move to the front. No group means for all agents.

    >>> print(after(conservative("p", group="a"), "B_a p"))
    [conservative{a} p] B_a p
    """
    return s.Telling("conservative", as_group(group), as_formula(formula))
