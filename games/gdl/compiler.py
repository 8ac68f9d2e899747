"""Rules as indexed Python loops.

No text from a file becomes code: every name in the source is made up here, and every symbol is looked up by number.
Static rules run at once, so that the sizes of their relations can decide the order of later joins.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from games.gdl import rules as r
from games.gdl.kif import DEEPEST, Term, is_variable, variables_in
from games.gdl.rules import MOVE, STATE, STATIC, Program, Relation, Rule, Stratum, is_atom, relation_of
from kripke import Refusal

MOST_FACTS = 1_000_000  # of one relation
LARGEST_TERM = 1000  # symbols
MOST_TRIES = 50_000_000  # combinations of facts, for one state or move
_WATCHED_FROM = 1000  # expected combinations; counting them would slow smaller joins down
_WRAPPERS = (r.TRUE, r.NEXT, r.INIT)  # whose sets hold the fluents themselves
_MOST_BLOCKS = 16  # Python allows 20 nested loops
_GUESSED_SIZES = {r.DOES: 1.5, r.TRUE: 8}

Step = Callable[[Collection[Term]], tuple[set[Term], set[Term]]]  # from `does`, to `next` and `sees`
Evaluator = Callable[[frozenset[Term]], tuple[set[Term], set[Term], set[Term], Step]]  # terminal, legal, goal


def require_small(terms: Iterable[Term], culprit: object) -> None:
    for term in terms:
        level, size = [term], 0
        for _ in range(DEEPEST):
            if not (level := [part for each in level if isinstance(each, tuple) for part in each]):
                break
            if (size := size + len(level)) > LARGEST_TERM:
                break
        if level:
            raise Refusal(f"{culprit}\n  builds terms over {DEEPEST} deep, or with over {LARGEST_TERM:,} symbols")


def _overflow(rule: Rule) -> None:
    raise Refusal(f"{rule}\n  derives over {MOST_FACTS:,} facts")


class _Tries:
    """Counts the rounds of the loops in large joins, which may run for ever and derive nothing."""

    made = 0

    def __call__(self, facts: Collection[Term], rule: Rule) -> Collection[Term]:
        self.made += len(facts) + 5  # starting a loop costs about five rounds
        if self.made > MOST_TRIES:
            raise Refusal(f"{rule}\n  tries over {MOST_TRIES:,} combinations of facts")
        return facts


class Compiler:
    def __init__(self, program: Program) -> None:
        self._program = program
        helpers = {"any": any, "len": len, "set": set, "tuple": tuple, "small": require_small, "overflow": _overflow}
        self._globals: dict[str, Any] = {"__builtins__": helpers, "tries": _Tries()}
        self._names: dict[Hashable, str] = {("set", r.TRUE, STATE): "true", ("set", r.DOES, MOVE): "does"}
        self._lines: dict[int, list[str]] = {STATE: [], MOVE: []}
        for stratum in program.strata:
            self._stratum(stratum)

    def static(self, relation: Relation) -> set[Term]:
        facts: set[Term] = self._globals[self._set(relation, STATIC)]
        return facts

    def evaluator(self) -> Evaluator:
        results = [self._set(relation, STATE) for relation in (r.TERMINAL, r.LEGAL, r.GOAL)]
        step = ["tries.made = 0", *self._lines[MOVE], f"return {self._set(r.NEXT, MOVE)}, {self._set(r.SEES, MOVE)}"]
        body = [
            "tries.made = 0",
            *self._lines[STATE],
            "def step(does):",
            *_indented(step),
            f"return {', '.join(results)}, step",
        ]
        self._emit(STATIC, ["def evaluate(true):", *_indented(body)])
        evaluate: Evaluator = self._globals["evaluate"]
        return evaluate

    def _emit(self, phase: int, lines: Sequence[str]) -> None:
        if phase == STATIC:
            exec("\n".join(lines), self._globals)
        else:
            self._lines[phase] += lines

    def _name(self, key: Hashable) -> str:
        return self._names.setdefault(key, f"n{len(self._names)}")

    def _constant(self, value: Hashable) -> str:
        self._globals[name := self._name(("constant", value))] = value
        return name

    def _set(self, relation: Relation, phase: int, writing: bool = False) -> str:
        """A phase that adds to a relation starts from a copy of the one before."""
        if (key := ("set", relation, phase)) not in self._names:
            if phase == STATIC:
                self._globals[self._name(key)] = set(map(_stored, self._program.facts.get(relation, ())))
            elif not writing:
                return self._set(relation, phase - 1)
            else:
                self._emit(phase, [f"{self._name(key)} = {self._set(relation, phase - 1)}.copy()"])
        return self._names[key]

    def _stratum(self, stratum: Stratum) -> None:
        sets = {
            relation_of(rule.head): self._set(relation_of(rule.head), stratum.phase, True) for rule in stratum.rules
        }
        if not stratum.recursive:
            self._emit(
                stratum.phase, self._rule(rule := stratum.rules[0], sets[relation_of(rule.head)], stratum, None, [])
            )
            return
        # Semi-naive: in each round, some recursive atom must match a fact that the round before found.
        lines = [f"{name}_found = set()" for name in sets.values()]
        for rule in stratum.rules:
            inside = [x for x in rule.body if any(self._recurs(atom, stratum) for atom, _ in r.atoms_in(x))]
            for new in inside if all(map(is_atom, inside)) else [None]:
                lines += self._rule(rule, sets[relation_of(rule.head)] + "_found", stratum, new, lines)
        growing = any(isinstance(part, tuple) and variables_in(part) for rule in stratum.rules for part in rule.head)
        for name in sets.values():
            culprit = self._constant(stratum.rules[0])
            lines += [f"{name}_new = {name}_found - {name}", f"{name} |= {name}_new"]
            lines += [f"small({name}_new, {culprit})"] * growing
            lines.append(f"if len({name}) > {MOST_FACTS}: overflow({culprit})")
        lines.append(f"if not ({' or '.join(f'{name}_new' for name in sets.values())}): break")
        self._emit(
            stratum.phase, [*(f"{name}_new = {name}" for name in sets.values()), "while True:", *_indented(lines)]
        )

    def _recurs(self, atom: Term, stratum: Stratum) -> bool:
        return stratum.recursive and not set(stratum.rules).isdisjoint(self._program.sources(atom))

    def _rule(self, rule: Rule, target: str, stratum: Stratum, new: Term | None, each_round: list[str]) -> list[str]:
        """`each_round` takes the indexes that a recursion has to rebuild."""
        uses = Counter(v for part in (rule.head, *rule.body) for v in set(variables_in(part)))
        bound: dict[str, str] = {}
        clauses, settled, waiting = list[str](), None, list(dict.fromkeys(rule.body))
        expected = 1.0
        while waiting:
            if settled is None and bound.keys() >= set(variables_in(rule.head)):
                settled = len(clauses)
            ready = (each for each in waiting if bound.keys() >= set(variables_in(each)) and each != new)
            literal = next(ready, None) or min(filter(is_atom, waiting), key=lambda x: (x != new, self._cost(x, bound)))
            waiting.remove(literal)
            if literal != new and bound.keys() >= set(variables_in(literal)):
                clauses.append(f"if {self._test(literal, bound)}")
            else:
                rebuilt = each_round if self._recurs(literal, stratum) else None
                nested, expected = expected > 1, expected * max(self._cost(literal, bound), 1)
                watched = rule if nested and expected > _WATCHED_FROM else None
                clauses.append(self._loop(literal, bound, uses, literal == new, rebuilt, watched))
        # Once the head is settled, one way to satisfy the rest is enough.
        if settled is not None and sum(clause.startswith("for") for clause in clauses[settled:]) > 1:
            clauses[settled:] = [f"if any(True for _ in (0,) {' '.join(clauses[settled:])})"]
        head, guarded = (
            self._term(_stored(rule.head), bound),
            sum(c.startswith("for") for c in clauses) > 2 * bool(stratum.phase),
        )
        if len(clauses) > _MOST_BLOCKS:
            head, clauses = "fact", [f"for fact in ({head} for _ in (0,) {' '.join(clauses)})"]
        lines = [
            f"{target}.add({head})",
            *[f"if len({target}) > {MOST_FACTS}: overflow({self._constant(rule)})"] * guarded,
        ]
        for clause in reversed(clauses):
            lines = [f"{clause}:", *_indented(lines)]
        return lines

    def _cost(self, atom: Term, bound: Collection[str]) -> float:
        """About how many facts match."""
        variables, relation = set(variables_in(atom)), relation_of(atom)
        static = self._program.phase_of(atom) == STATIC
        size = len(self.static(relation)) if static else _GUESSED_SIZES.get(relation, 20)
        return float(size ** (len(variables - set(bound)) / max(len(variables), 1)))

    def _term(self, term: Term, bound: Mapping[str, str]) -> str:
        if not variables_in(term):
            return self._constant(term)
        return bound[term] if isinstance(term, str) else _tuple(self._term(part, bound) for part in term)

    def _test(self, literal: Term, bound: Mapping[str, str]) -> str:
        name, parts = relation_of(literal)[0], literal[1:] if isinstance(literal, tuple) else ()
        match name:
            case "not":
                return f"not {self._test(parts[0], bound)}"
            case "distinct":
                return f"{self._term(parts[0], bound)} != {self._term(parts[1], bound)}"
            case "and" | "or":
                return "(" + (f" {name} ".join(self._test(part, bound) for part in parts) or str(name == "and")) + ")"
        facts = self._set(relation_of(literal), self._program.phase_of(literal))
        return f"{self._term(_stored(literal), bound)} in {facts}"

    def _loop(
        self,
        atom: Term,
        bound: dict[str, str],
        uses: Counter[str],
        new: bool,
        rebuilt: list[str] | None,
        watched: Rule | None,
    ) -> str:
        """A clause that runs over the matching facts, through an index on the variables that are bound."""
        phase, paths = self._program.phase_of(atom), dict[str, str]()
        facts, tests = (
            self._set(relation_of(atom), phase) + "_new" * new,
            list(self._matches(_stored(atom), "f", paths)),
        )
        tests = tests[3 * (relation_of(atom) not in _WRAPPERS and bool(paths)) :]  # the relation's name is known
        keys, free = [v for v in paths if v in bound], [v for v in paths if v not in bound and uses[v] > 1]
        key, values, test = (
            _tuple(paths[v] for v in keys),
            _tuple(paths[v] for v in free),
            " and ".join(tests) or "True",
        )
        if not free or not keys:
            building = [f"@ = {{{values if free else key} for f in {facts} if {test}}}"]
        else:
            building = ["@ = {}", f"for f in {facts}:", f" if {test}: @.setdefault({key}, set()).add({values})"]
        known = (identity := (*building, rebuilt is None or len(self._names))) in self._names
        index = self._name(identity)
        if rebuilt is not None:
            rebuilt += [line.replace("@", index) for line in building]
        elif not known:
            self._emit(phase, [line.replace("@", index) for line in building])
        wanted = _tuple(bound[v] for v in keys)
        bound |= {variable: f"v{len(bound) + place}" for place, variable in enumerate(free)}
        if not free:
            return f"if {wanted} in {index}"
        matching = f"{index}.get({wanted}, ())" if keys else index
        counted = matching if watched is None else f"tries({matching}, {self._constant(watched)})"
        return f"for {_tuple(bound[v] for v in free)} in {counted}"

    def _matches(self, pattern: Term, path: str, paths: dict[str, str]) -> Iterator[str]:
        if not variables_in(pattern):
            yield f"{path} == {self._constant(pattern)}"
        elif isinstance(pattern, tuple):
            yield from (
                f"{path}.__class__ is tuple",
                f"{path}[0] == {self._constant(pattern[0])}",
                f"len({path}) == {len(pattern)}",
            )
            for place, part in enumerate(pattern[1:], 1):
                yield from self._matches(part, f"{path}[{place}]", paths)
        elif is_variable(pattern) and paths.setdefault(pattern, path) != path:
            yield f"{path} == {paths[pattern]}"


def _stored(atom: Term) -> Term:
    return atom[1] if relation_of(atom) in _WRAPPERS else atom


def _tuple(parts: Iterable[str]) -> str:
    """One part stands for itself."""
    return f"({', '.join(parts)})"


def _indented(lines: Iterable[str]) -> list[str]:
    return [f" {line}" for line in lines]
