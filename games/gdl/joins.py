"""The body of one rule, as nested Python loops over indexes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from games.gdl import guards
from games.gdl import rules as r
from games.gdl.kif import Term, variables_in
from games.gdl.planning import WIDE, Planner, Query
from games.gdl.rules import STATIC, Program, Rule, Stratum, relation_of
from games.gdl.shapes import GIVEN, WANTED, parts_at
from games.gdl.source import Source, grouped, indented

_WATCHED_FROM = 1000  # expected combinations; counting them would slow smaller joins down
_MOST_BLOCKS = 16  # Python allows 20 nested loops


class Context(NamedTuple):
    """What all the joins of a game share."""

    program: Program
    source: Source
    planner: Planner
    procedure: Callable[[Query], str]  # compiles a query, and gives its name


class Join:
    """Writes the lines for one rule: either `in_full` or `on_demand`, once."""

    def __init__(self, context: Context, rule: Rule, stratum: Stratum) -> None:
        self._program, self._source, self._planner, self._procedure = context
        self._rule, self._stratum = rule, stratum
        self._uses = Counter(v for part in (rule.head, *rule.body) for v in set(variables_in(part)))
        self._bound: dict[str, str] = {}  # the expression for each variable
        self._clauses: list[str] = []  # each a `for` or an `if`, inside the one before
        self._query: Query | None = None
        self._new: Term | None = None
        self._each_round: list[str] = []
        self._watched = False

    def in_full(self, target: str, new: Term | None = None, each_round: list[str] | None = None) -> list[str]:
        """Adds the rule's facts to the set `target`.

        In a recursion, the atom `new` reads only the latest facts, and `each_round` takes the indexes to rebuild.
        """
        self._new, self._each_round = new, [] if each_round is None else each_round
        self._join([self._rule.head])
        return self._adding(self._source.term(r.stored(self._rule.head), self._bound), target)

    def on_demand(self, query: Query, given: Sequence[str], target: str) -> list[str]:
        """Adds the rule's answers to the set `target`. `given` names the values that it is asked about."""
        self._query = query
        self._match(parts_at(GIVEN, self._rule.head, query.shape), given)
        if not (wanted := parts_at(WANTED, self._rule.head, query.shape)):
            self._join(None)
            return self._nested("()", lambda answer: [f"return ({answer},)"])
        self._join(wanted)
        return self._adding(self._terms(wanted), target)

    def _join(self, results: Sequence[Term] | None) -> None:
        needed, settled = set(variables_in(tuple(results or ()))), None
        expected, wide = 1.0, 0
        for literal, matches in self._planner.join(self._rule, self._query, self._new):
            if settled is None and self._bound.keys() >= needed:
                settled = len(self._clauses)
            if matches is None:
                self._clauses.append(f"if {self._test(literal)}")
                continue
            nested, expected = expected > 1, expected * max(matches, 1)
            watched = nested and expected > _WATCHED_FROM
            if matches >= WIDE:
                # A state may grow far beyond what was expected.
                unrelated = self._bound.keys().isdisjoint(variables_in(literal))
                watched = watched or wide >= (1 if unrelated else 2)
                wide += 1
            if self._planner.asks(literal):
                self._loop_over_answers(literal, watched)
            else:
                self._loop_over_facts(literal, watched)
        # Once the result is settled, one way to satisfy the rest is enough.
        if results is not None and settled is not None and _loops(rest := self._clauses[settled:]) > 1:
            self._clauses[settled:] = [f"if any(True for _ in (0,) {' '.join(rest)})"]

    def _adding(self, result: str, target: str) -> list[str]:
        guard = []
        if self._watched or _loops(self._clauses) > (0 if self._stratum.phase == STATIC else 2):
            culprit, many = self._source.constant(self._rule), min(guards.MANY_FACTS, guards.MOST_FACTS)
            guard.append(f"if len({target}) > {many}: hold({target}, len({target}), {culprit})")
        return self._nested(result, lambda fact: [f"{target}.add({fact})", *guard])

    def _nested(self, result: str, using: Callable[[str], list[str]]) -> list[str]:
        clauses = self._clauses
        if len(clauses) > _MOST_BLOCKS:
            result, clauses = "fact", [f"for fact in ({result} for _ in (0,) {' '.join(clauses)})"]
        lines = using(result)
        for clause in reversed(clauses):
            lines = [f"{clause}:", *indented(lines)]
        return lines

    def _terms(self, terms: Sequence[Term]) -> str:
        return grouped(self._source.term(term, self._bound) for term in terms)

    def _match(self, patterns: Sequence[Term], values: Sequence[str]) -> None:
        pairs = zip(patterns, values, strict=True)
        if tests := [test for pattern, value in pairs for test in self._source.matches(pattern, value, self._bound)]:
            self._clauses.append(f"if {' and '.join(tests)}")

    def _test(self, literal: Term) -> str:
        name, parts = relation_of(literal)[0], literal[1:] if isinstance(literal, tuple) else ()
        match name:
            case "not":
                return f"not {self._test(parts[0])}"
            case "distinct":
                return " != ".join(self._source.term(part, self._bound) for part in parts)
            case "and" | "or":
                return "(" + (f" {name} ".join(map(self._test, parts)) or str(name == "and")) + ")"
        if self._planner.asks(literal):
            answers, wanted = self._asking(literal)
            return f"{self._terms(wanted)} in {answers}" if wanted else answers
        facts = self._source.facts(relation_of(literal), self._program.phase_of(literal))
        return f"{self._source.term(r.stored(literal), self._bound)} in {facts}"

    def _asking(self, atom: Term) -> tuple[str, Sequence[Term]]:
        """The expression for the answers to an atom, and the parts of it that each answer has values for."""
        within = self._query.home if self._query else None
        query = self._planner.query(atom, self._bound, within)
        given = [self._source.term(part, self._bound) for part in parts_at(GIVEN, atom, query.shape)]
        call = f"({self._procedure(query)}, {', '.join(given)})"
        answers = f"ask({call})" if query.home is within else f"{self._source.memo(query.home.phase)}[{call}]"
        return answers, parts_at(WANTED, atom, query.shape)

    def _loop_over_answers(self, atom: Term, watched: bool) -> None:
        answers, wanted = self._asking(atom)
        names = [f"a{len(self._clauses)}_{place}" for place in range(len(wanted))]
        self._loop(names, answers, watched)
        self._match(wanted, names)

    def _loop_over_facts(self, atom: Term, watched: bool) -> None:
        """Through an index on the variables that are bound."""
        bound, paths = self._bound, dict[str, str]()
        tests = list(self._source.matches(r.stored(atom), "f", paths))
        if paths and r.stored(atom) is atom:
            del tests[:3]  # the relation's name is known
        keys, free = [v for v in paths if v in bound], [v for v in paths if v not in bound and self._uses[v] > 1]
        index = self._index(atom, tests, [paths[v] for v in keys], [paths[v] for v in free])
        key = grouped(bound[v] for v in keys)
        bound |= {variable: f"v{len(bound) + place}" for place, variable in enumerate(free)}
        if free:
            self._loop([bound[v] for v in free], f"{index}.get({key}, ())" if keys else index, watched)
        else:
            self._clauses.append(f"if {key} in {index}")

    def _index(self, atom: Term, tests: Sequence[str], keys: Sequence[str], values: Sequence[str]) -> str:
        source, phase = self._source, self._program.phase_of(atom)
        facts, test = source.facts(relation_of(atom), phase), " and ".join(tests) or "True"
        if atom == self._new:
            facts += "_new"
        if keys and values:
            adding = f"@.setdefault({grouped(keys)}, set()).add({grouped(values)})"
            building = ["@ = {}", f"for f in {facts}:", f" if {test}: {adding}"]
        else:
            building = [f"@ = {{{grouped(values or keys)} for f in {facts} if {test}}}"]
        if self._query is None and self._program.recurs(atom, self._stratum):
            index = source.name(("rebuilt", len(source.names)))
            self._each_round += [line.replace("@", index) for line in building]
            return index
        if (key := tuple(building)) not in source.names:
            source.emit(phase, [line.replace("@", source.name(key)) for line in building])
        return source.name(key)

    def _loop(self, names: Sequence[str], facts: str, watched: bool) -> None:
        if watched:
            self._watched = True
            facts = f"tries({facts}, {self._source.constant(self._rule)})"
        self._clauses.append(f"for {grouped(names)} in {facts}")


def _loops(clauses: Sequence[str]) -> int:
    return sum(clause.startswith("for") for clause in clauses)
