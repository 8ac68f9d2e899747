"""Which rules to apply on demand, and in what order to join a body. A poor plan costs time, and changes no answer."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Set
from math import inf, prod, sqrt
from operator import itemgetter
from typing import NamedTuple

from games.gdl import rules as r
from games.gdl.kif import Term, may_match, variables_in
from games.gdl.rules import MOVE, STATE, STATIC, Program, Relation, Rule, Stratum, atoms_in, is_atom, relation_of
from games.gdl.shapes import GIVEN, WANTED, Shape, fits, parts_at, shape_of

# By phase: a helper that is expected to have more combinations of facts than this is deferred at once.
HOPELESS = {STATIC: 200_000, STATE: 20_000, MOVE: 5000}
# By phase: a helper in doubt is tried out, on the first state, and deferred if it takes more tries or facts than this.
AFFORDABLE = {STATIC: 3_000_000, STATE: 1500}
_DOUBTFUL = 200  # expected combinations, from which a helper of a state is in doubt. So is any recursion
WIDE = 2  # expected matches, from which a loop may turn out long
_FEW = 20  # facts that a rule is expected to give, for want of more evidence
_MOST_COUNTED = 10_000  # facts; for a larger relation, the matches of a nested shape are guessed

# Compiles a stratum in full and gives the number of its facts, or gives None if it goes past the budget.
Trial = Callable[[Stratum, int], int | None]


class Query(NamedTuple):
    """One way to ask for facts on demand: from values for the GIVEN slots, to those for the WANTED ones."""

    shape: Shape
    rules: tuple[Rule, ...]  # all that may derive such a fact
    home: Stratum  # the last of their strata. Only queries with the same home can wait for each other


class Link(NamedTuple):
    """A literal in its place in a join."""

    literal: Term
    matches: float | None  # expected for each combination so far; None for a test, which binds nothing


class Planner:
    """A helper is a relation that is no keyword. It is deferred, or derived on demand, if it looks large."""

    def __init__(self, program: Program, static: Callable[[Relation], Collection[Term]], deferring: bool) -> None:
        self._program, self._static = program, static
        self._places = {rule: place for place, stratum in enumerate(program.strata) for rule in stratum.rules}
        self._pinned = self._needed_in_full() if deferring else set(self._places)
        self.deferred = set[Rule]()
        self._sizes: dict[Rule, float] = {}  # expected facts
        self._answers: dict[Query, float] = {}  # expected
        self._averages: dict[Hashable, float] = {}
        self._at_first: dict[Term, bool] = {}  # whether a pattern matches a fluent of the first state

    def settle(self, stratum: Stratum, in_full: Callable[[Stratum], None], tried: Trial) -> None:
        """Defers the stratum, or has it compiled by `in_full` or by `tried`. Call this for each stratum in turn."""
        helper = self._pinned.isdisjoint(stratum.rules)
        # What it is asked about may narrow down what it has to ask.
        if helper and any(self.asks(literal) for rule in stratum.rules for literal in rule.body):
            self.deferred.update(stratum.rules)
            return
        sizes = {rule: _combinations(self.join(rule)) for rule in stratum.rules}
        expected = sum(sizes.values())
        in_doubt = stratum.phase != MOVE if stratum.recursive else stratum.phase == STATE and expected > _DOUBTFUL
        leeway = 10 if stratum.recursive and stratum.phase == STATIC else 1  # its trial is paid for only once
        if helper and expected > leeway * HOPELESS[stratum.phase]:
            self.deferred.update(stratum.rules)
        elif not (helper and in_doubt):
            in_full(stratum)
            self._sizes |= sizes
        elif (facts := tried(stratum, AFFORDABLE[stratum.phase])) is None:
            self.deferred.update(stratum.rules)
        else:
            self._sizes |= dict.fromkeys(stratum.rules, max(facts / len(stratum.rules), _FEW))

    def asks(self, literal: Term) -> bool:
        """Whether it needs a deferred rule."""
        sources = self._program.sources
        return bool(self.deferred) and any(not self.deferred.isdisjoint(sources(a)) for a, _ in atoms_in(literal))

    def query(self, atom: Term, bound: Collection[str], within: Stratum | None) -> Query:
        """`within` is the home of the query that asks, if any."""
        rules = tuple(self._program.sources(atom))
        home = self._program.strata[max(self._places[rule] for rule in rules)]
        # A recursion that built its own given values could ask about ever larger terms, though the facts are few.
        return Query(shape_of(atom, bound, [rule.head for rule in rules], building=home is not within), rules, home)

    def join(self, rule: Rule, query: Query | None = None, first: Term | None = None) -> list[Link]:
        """Each test as soon as it can be made, and otherwise the atom with the fewest matches."""
        bound = set(variables_in(parts_at(GIVEN, rule.head, query.shape))) if query else set()
        within, links = query.home if query else None, list[Link]()
        waiting = {literal: set(variables_in(literal)) for literal in rule.body}
        while waiting:
            if tests := [literal for literal, needed in waiting.items() if needed <= bound and literal != first]:
                chosen = [Link(test, None) for test in sorted(tests, key=self.asks)]
            else:
                atoms = [first] if first is not None and first in waiting else filter(is_atom, waiting)
                options = [Link(atom, self._matches(atom, bound, within)) for atom in atoms]
                chosen = [min(options, key=lambda link: self._rank(link, bound))]
            for link in chosen:
                bound |= waiting.pop(link.literal)
            links += chosen
        return links

    def _rank(self, link: Link, bound: Set[str]) -> float:
        matches = link.matches or 0
        if self.asks(link.literal):
            return sqrt(matches)  # guesses at answers run high, and to bind the variables first takes many calls
        if matches >= WIDE and bound and bound.isdisjoint(variables_in(link.literal)):
            return 3 * matches  # it cannot rule out any combination so far, as another atom may
        return matches

    def _needed_in_full(self) -> set[Rule]:
        """The rules for keywords. If one is in a recursion, also all that this recursion starts from."""
        pinned, sources = set[Rule](), self._program.sources
        for stratum in reversed(self._program.strata):
            if any(rule in pinned or relation_of(rule.head) in (*r.KEYWORDS, r.ASKED) for rule in stratum.rules):
                pinned.update(stratum.rules)
                atoms = [atom for rule in stratum.rules for literal in rule.body for atom, _ in atoms_in(literal)]
                pinned.update(rule for atom in atoms if self._program.recurs(atom, stratum) for rule in sources(atom))
        return pinned

    def _matches(self, atom: Term, bound: Collection[str], within: Stratum | None) -> float:
        """About how many facts match."""
        if self.asks(atom):
            return self._expected_answers(self.query(atom, bound, within))
        relation, variables = relation_of(atom), set(variables_in(atom))
        free = len(variables.difference(bound))
        share = free / max(len(variables), 1)
        if relation == r.DOES:
            return float(1.5**share)
        if relation == r.TRUE:
            return self._fluents(atom[1], bound, free, share)
        if self._program.phase_of(atom) == STATIC:
            return self._average(relation, shape_of(r.stored(atom), bound), share)
        size = len(self._static(relation)) + sum(self._sizes.get(rule, _FEW) for rule in self._program.sources(atom))
        return float(min(size, 10 ** min(len(variables), 6)) ** share)

    def _fluents(self, fluent: Term, bound: Collection[str], free: int, share: float) -> float:
        """Later states are taken to be like the first, except that a board may start nearly empty."""
        if fluent not in self._at_first:
            self._at_first[fluent] = any(may_match(fluent, each) for each in self._static(r.INIT))
        average = self._average(r.INIT, shape_of(fluent, bound), share)
        if not self._at_first[fluent]:
            average = min(average or inf, 3.0 ** min(free, 3))
        return max(average, 5.0 ** min(free - 1, 2))

    def _average(self, relation: Relation, shape: Shape, share: float) -> float:
        """How many static facts of this shape agree on the given slots. `share` is that of the free variables."""
        facts = self._static(relation)
        if (key := (relation, shape, len(facts))) not in self._averages:
            given: list[Hashable]
            if len(facts) <= _MOST_COUNTED:
                given = [parts_at(GIVEN, fact, shape) for fact in facts if fits(fact, shape)]
            elif relation != r.INIT and set(shape[1:]) == {GIVEN, WANTED}:  # every fact fits, so counting is quick
                given = list(map(itemgetter(*(n for n, slot in enumerate(shape) if slot == GIVEN)), facts))
            else:
                return float(len(facts) ** share)
            self._averages[key] = len(given) / max(len(set(given)), 1)
        return self._averages[key]

    def _expected_answers(self, query: Query) -> float:
        if query not in self._answers:
            self._answers[query] = 5.0 ** min(len(parts_at(WANTED, query.shape, query.shape)), 9)  # if it asks itself
            self._answers[query] = sum(_combinations(self.join(rule, query)) for rule in query.rules)
        return self._answers[query]


def _combinations(links: Iterable[Link]) -> float:
    return prod(max(link.matches or 1.0, 1.0) for link in links)
