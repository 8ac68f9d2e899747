"""Whether a formula is an instance of an axiom, and if not, which part is to blame."""

from collections import Counter
from collections.abc import Callable

from formulas import syntax as s
from formulas.operators import all_of
from formulas.printing import TEXT
from kripke.explicit.systems import SYSTEMS
from kripke.logic.proofs.abbreviations import Abbreviations
from kripke.logic.schemes import axioms

SCHEMES = {name: scheme for name, scheme in axioms().items() if name != "A1"}
_NEEDS = {
    "D": "serial", "T": "reflexive", "A3": "reflexive", "B": "symmetric",
    "4": "transitive", "A4": "transitive", "5": "euclidean", "A5": "euclidean",
}  # fmt: skip
_IN_SCHEMES = Abbreviations(("a", "b"))
_PATTERNS = {name: _IN_SCHEMES.expanded(scheme) for name, scheme in SCHEMES.items()}
Speller = Callable[[s.Formula], str]


def properties(logic: str) -> frozenset[str]:
    """Those that define it, and those that follow."""
    return SYSTEMS[logic] | {"serial"} if "reflexive" in SYSTEMS[logic] else SYSTEMS[logic]


def lacking(logic: str, axiom: str) -> str | None:
    """The property that the axiom needs, if the logic's relations need not have it."""
    return None if axiom not in _NEEDS or _NEEDS[axiom] in properties(logic) else _NEEDS[axiom]


def stated(axiom: str) -> str:
    """A mismatch may lie inside an abbreviation, so that is written out too."""
    scheme = SCHEMES[axiom]
    if any(isinstance(node, s.Possible) for node in scheme.walk()):
        return f"{scheme}, which is short for {_PATTERNS[axiom]}"
    return str(scheme)


def axiom_for(formula: s.Formula, logic: str) -> str | None:
    """The first of the logic's axioms of which this expanded formula is an instance."""
    fitting = (name for name in SCHEMES if not lacking(logic, name) and not mismatch(name, formula, lambda _: ""))
    return next(fitting, None)


def definition(everyone: s.Everyone) -> s.Formula:
    """The right side of A6, for an expanded formula."""
    return all_of(s.Knows(agent, everyone.operand) for agent in everyone.group or ())


def mismatch(axiom: str, formula: s.Formula, text: Speller) -> str | None:
    """Why this expanded formula is no instance. `text` writes its parts."""
    if axiom == "A6":
        return _mismatch_with_a6(formula, text)
    meanings: dict[s.Atom, s.Formula] = {}
    subscripts: dict[str, str] = {}
    pairs: list[tuple[s.Node, s.Node]] = [(_PATTERNS[axiom], formula)]
    while pairs:
        pattern, part = pairs.pop()
        assert isinstance(pattern, s.Formula) and isinstance(part, s.Formula)
        if isinstance(pattern, s.Atom):
            if (meaning := meanings.setdefault(pattern, part)) is not part:
                return f"{pattern} would have to be both {text(meaning)} and {text(part)}"
            continue
        if type(part) is not type(pattern) or len(part.children) != len(pattern.children):
            if isinstance(pattern, s.Not) and isinstance(f := pattern.operand, s.Atom) and f in meanings:
                wanted = f"{f} is {text(meanings[f])} here, so {pattern} is {text(~meanings[f])}"
                return f"{wanted}, but in that place the line has {text(part)}"
            return f"where the axiom has {_IN_SCHEMES.text(pattern)}, the line has {text(part)}"
        if isinstance(part, s.Knows | s.GroupOperator):
            kind, name = ("agent", part.agent) if isinstance(part, s.Knows) else ("group", _braced(part.group))
            if (first := subscripts.setdefault(kind, name)) != name:
                return f"the {kind} would have to be both {first} and {name}"
        pairs += reversed(list(zip(pattern.children, part.children, strict=True)))
    return None


def _braced(group: s.Group) -> str:
    return TEXT.group_operator("", group)


def _mismatch_with_a6(formula: s.Formula, text: Speller) -> str | None:
    """It has a conjunct for each member of the group, in any order."""
    if not isinstance(formula, s.Iff):
        return "the line is no equivalence"
    if not isinstance(formula.left, s.Everyone):
        return f"where the axiom has E f, the line has {text(formula.left)}"
    wanted = definition(formula.left)
    if _conjuncts(formula.right) != _conjuncts(wanted):
        return f"for the agents {', '.join(formula.left.group or ())}, the right side must be {text(wanted)}"
    return None


def _conjuncts(formula: s.Formula) -> Counter[s.Formula]:
    found, rest = Counter[s.Formula](), [formula]
    while rest:
        if isinstance(part := rest.pop(), s.And):
            rest += part.operands
        else:
            found[part] += 1
    return found
