"""A short condition on atoms and variables that picks out a set of worlds."""

from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import product
from operator import and_, or_

from formulas import Formula, all_of, any_of, from_sympy
from formulas import syntax as s
from kripke.errors import Refusal, commas
from kripke.explaining.comparing import has_value
from kripke.explicit.bisimulation import agreement
from kripke.explicit.bits import Bits
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.structure import Structure
from kripke.runtime.limits import require_total, rough

_MOST_CASES = 200
_SYMPY_UP_TO = 8  # conditions; its minimisation is exponential in their number

Literals = Mapping[Formula, Bits]


def condition(structure: Structure, worlds: Bits) -> Formula:
    """True at exactly these worlds of the structure. What it says of values that no world has is left free."""
    others = structure.worlds - worlds
    if not worlds or not others:
        return s.Constant(bool(worlds))
    _require_definable(structure, worlds, others)
    place, literals = Evaluation(structure), {}
    for literal in _literals(structure):
        literals[literal] = place.truth(literal)
        require_total(len(literals) * structure.size // 8, f"describing {rough(structure.size)} worlds")

    candidates = []
    if cases := _cover(worlds, others, literals):
        candidates.append(any_of(map(all_of, cases)))
    if cases := _cover(others, worlds, literals):
        candidates.append(all_of(any_of(map(opposite, case)) for case in cases))
    if not candidates:
        raise Refusal(f"there is no short condition for these worlds: it takes more than {_MOST_CASES} cases")
    candidates += [better for formula in candidates for better in _minimised(formula, place)]
    return min((formula for formula in candidates if place.truth(formula) == worlds), key=lambda f: len(str(f)))


def _require_definable(structure: Structure, worlds: Bits, others: Bits) -> None:
    alike = agreement(map(structure.valuation.column, structure.valuation.symbols), structure.size)
    if mixed := alike.select(alike.present(worlds) & alike.present(others)) & worlds:
        twin = (alike.select(alike.present(Bits.of([mixed.first()], structure.size))) & others).first()
        inside, outside = structure.naming.name(mixed.first()), structure.naming.name(twin)
        raise Refusal(
            f"no condition on atoms picks out these worlds: '{inside}' is in, '{outside}' is not, and they agree"
            f" on {commas(symbol.key for symbol in structure.valuation.symbols) or 'all atoms'}"
        )


def _literals(structure: Structure) -> Iterator[Formula]:
    for symbol in structure.valuation.symbols:
        column = structure.valuation.column(symbol)
        seen = {v for v, there in zip(column.values, column.labels.present(structure.worlds), strict=True) if there}
        values = sorted(seen, key=lambda value: (isinstance(value, str), value))
        for literal in (has_value(symbol, value) for value in values):
            yield from (literal, opposite(literal))
            if isinstance(literal, s.Compare):
                yield from (s.Compare(sign, literal.left, literal.right) for sign in ("<=", ">="))


def opposite(literal: Formula) -> Formula:
    if isinstance(literal, s.Compare):
        return s.Compare({"=": "!=", "!=": "=", "<=": ">", ">=": "<"}[literal.operator], literal.left, literal.right)
    return literal.operand if isinstance(literal, s.Not) else ~literal


def _cover(wanted: Bits, unwanted: Bits, literals: Literals) -> list[list[Formula]]:
    """Conjunctions, found greedily, that between them hold at all wanted worlds and at no unwanted one."""
    cases: list[tuple[list[Formula], Bits]] = []
    left = wanted
    while left:
        if len(cases) == _MOST_CASES:
            return []
        seed = left.first()
        usable = [literal for literal, true in literals.items() if seed in true]
        case, good, bad = list[Formula](), left, unwanted
        while bad:
            helpful = [literal for literal in usable if not bad <= literals[literal]]
            best = max(helpful, key=lambda f: len(good & literals[f]) * len(bad - literals[f]))
            case, good, bad = [*case, best], good & literals[best], bad & literals[best]
        for literal in case[:]:
            if not reduce(and_, [literals[f] for f in case if f is not literal], unwanted):
                case.remove(literal)
        covered = reduce(and_, [literals[f] for f in case], wanted)
        # "day = 16" reads better than "day != 14", where both pick out the same worlds.
        exact = {f.left: f for f in usable if isinstance(f, s.Compare) and f.operator == "=" and covered <= literals[f]}
        case = [exact.get(f.left, f) if isinstance(f, s.Compare) else f for f in case]
        cases.append(([f for f in usable if f in case], covered))
        left -= covered
    for each in cases[:]:
        if len(cases) > 1 and wanted <= reduce(or_, [other[1] for other in cases if other is not each]):
            cases.remove(each)
    return [case for case, _ in cases]


def _minimised(formula: Formula, place: Evaluation) -> Iterator[Formula]:
    """SymPy's least sums of products and products of sums, over the conditions that the formula uses."""
    parts = [node for node in formula.walk() if isinstance(node, s.Atom | s.Compare)]
    if not 2 <= len(parts) <= _SYMPY_UP_TO:
        return
    from sympy import POSform, SOPform, Symbol

    symbols, true, impossible = [Symbol(str(part)) for part in parts], [], []
    for row in product([0, 1], repeat=len(parts)):
        worlds = reduce(and_, [(place.truth if bit else place.falsity)(p) for bit, p in zip(row, parts, strict=True)])
        if not worlds:
            impossible.append(list(row))
        elif worlds <= place.truth(formula):
            true.append(list(row))
    yield from (from_sympy(form(symbols, true, impossible)) for form in (SOPform, POSform))
