"""Rules: their meaning, whether they are safe, and the order in which to apply them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from games.gdl.kif import Term, is_variable, may_match, sentences, variables_in, written
from kripke import InputError, Refusal
from kripke.errors import commas

Relation = tuple[str, int]  # one name may have two arities
ROLE, INIT, TRUE, NEXT, TERMINAL = ("role", 1), ("init", 1), ("true", 1), ("next", 1), ("terminal", 0)
LEGAL, DOES, GOAL, SEES = ("legal", 2), ("does", 2), ("goal", 2), ("sees", 2)
KNOWS, COMMON = ("knows", 2), ("knows", 1)  # keywords only in a file that does not define its own `knows`
ASKED = ("is asked", 1)  # no file can write this name
STATIC, STATE, MOVE = range(3)  # what a rule depends on
CONNECTIVES = ("not", "or", "and", "distinct")
MOST_CASES = 10_000  # into which the `or`s of a file may split its rules
_LATEST = {ROLE: STATIC, INIT: STATIC, TERMINAL: STATE, LEGAL: STATE, GOAL: STATE, NEXT: MOVE, SEES: MOVE}
KEYWORDS = (*_LATEST, TRUE, DOES, ("distinct", 2))


def relation_of(atom: Term) -> Relation:
    return (atom, 0) if isinstance(atom, str) else (str(atom[0]), len(atom) - 1)


def is_atom(literal: Term) -> bool:
    return relation_of(literal)[0] not in CONNECTIVES


def stored(atom: Term) -> Term:
    """What the set of its relation holds for it. Those of `true`, `next` and `init` hold the fluents themselves."""
    return atom[1] if relation_of(atom) in (TRUE, NEXT, INIT) else atom


def atoms_in(literal: Term, positive: bool = True) -> Iterator[tuple[Term, bool]]:
    name = relation_of(literal)[0]
    if name not in CONNECTIVES:
        yield literal, positive
    elif name != "distinct" and isinstance(literal, tuple):
        for part in literal[1:]:
            yield from atoms_in(part, positive != (name == "not"))


@dataclass(frozen=True, eq=False)
class Rule:
    """The atoms of the body bind every variable. Its other literals are tests."""

    head: Term
    body: tuple[Term, ...]
    line: int
    sentence: Term

    def __str__(self) -> str:
        text = written(self.sentence)
        return f"line {self.line}: " + (text if len(text) < 300 else text[:296] + " ...")


def atoms_read(rule: Rule) -> list[Term]:
    return [atom for literal in rule.body for atom, _ in atoms_in(literal)]


@dataclass(frozen=True, eq=False)
class Stratum:
    """Rules that depend on each other, or one that stands alone."""

    rules: Sequence[Rule]
    phase: int
    recursive: bool


class Program:
    """With rules for ASKED, it derives only their facts, and gives those in place of the goals."""

    def __init__(self, text: str, asked: Sequence[Rule] = ()) -> None:
        self.text = text
        self.facts: dict[Relation, list[Term]] = defaultdict(list)
        self.rules: dict[Relation, list[Rule]] = defaultdict(list)
        self._cases, self._phases = 0, dict[Rule, int]()
        self.written: list[Rule] = []  # before any is split
        for sentence, line in sentences(text):
            parts = sentence[1:] if relation_of(sentence)[0] == "<=" and isinstance(sentence, tuple) else (sentence,)
            self.written.append(_well_formed(Rule(parts[0], parts[1:], line, sentence)))
            for rule in self._safe(self.written[-1]):
                if rule.body:
                    self.rules[relation_of(rule.head)].append(rule)
                else:
                    self.facts[relation_of(rule.head)].append(rule.head)
        self._sources: dict[Term, list[Rule]] = {}
        read = {relation_of(atom) for rule in self.written for atom in atoms_read(rule)}
        self.introspects = bool({KNOWS, COMMON} & read - {relation_of(rule.head) for rule in self.written})  # GDL-III
        self._given = {TRUE: STATE, DOES: MOVE} | ({KNOWS: STATE, COMMON: STATE} if self.introspects else {})
        self.results = (TERMINAL, LEGAL, ASKED if asked else GOAL)  # of a state
        self._wanted = (INIT, ASKED) if asked else tuple(_LATEST)
        self.rules[ASKED] += asked

    def sources(self, atom: Term) -> list[Rule]:
        """The rules that may derive it. So one goal value may be defined by negating another."""
        if atom not in self._sources:
            self._sources[atom] = [r for r in self.rules.get(relation_of(atom), ()) if may_match(r.head, atom)]
        return self._sources[atom]

    def recurs(self, atom: Term, stratum: Stratum) -> bool:
        """Whether an atom in the stratum may be derived by the stratum itself."""
        return stratum.recursive and not set(stratum.rules).isdisjoint(self.sources(atom))

    def phase_of(self, atom: Term) -> int:
        given = self._given.get(relation_of(atom), STATIC)
        return max([given, *(self._phases.get(rule, STATIC) for rule in self.sources(atom))])

    @cached_property
    def strata(self) -> list[Stratum]:
        """Those that the game needs, each after all that it depends on."""
        rules = [rule for own in self.rules.values() for rule in own]
        atoms = {rule: [each for literal in rule.body for each in atoms_in(literal)] for rule in rules}
        needs = {rule: list(dict.fromkeys(r for atom, _ in atoms[rule] for r in self.sources(atom))) for rule in rules}
        strata, seen = [], set[Rule]()
        for wanted in True, False:
            for group in _components(
                [rule for rule in rules if not wanted or relation_of(rule.head) in self._wanted], needs, seen
            ):
                phase = max(self.phase_of(atom) for rule in group for atom, _ in atoms[rule] or [("", True)])
                self._phases |= dict.fromkeys(group, phase)
                for rule in group:
                    self._check(rule, group, [atom for atom, positive in atoms[rule] if not positive])
                if wanted:
                    strata.append(Stratum(group, phase, not set(group).isdisjoint(needs[group[0]])))
        return sorted(strata, key=lambda stratum: stratum.phase)

    def _check(self, rule: Rule, group: Sequence[Rule], negated: Sequence[Term]) -> None:
        if circular := [atom for atom in negated if not set(group).isdisjoint(self.sources(atom))]:
            raise InputError(f"{rule}\n  negates {written(circular[0])}, which depends on this very rule")
        if self._phases[rule] > _LATEST.get(relation := relation_of(rule.head), MOVE):
            cause = "does" if self._phases[rule] == MOVE else "true or knows" if self.introspects else "true"
            raise InputError(f"{rule}\n  {relation[0]} may not depend on {cause}")

    def _safe(self, whole: Rule) -> Iterator[Rule]:
        """An `or` splits a rule only where it has to bind a variable."""
        waiting = [whole.body]
        while waiting:
            body = [each for literal in waiting.pop() for each in _conjuncts(literal)]
            bound = {variable for atom in filter(is_atom, body) for variable in variables_in(atom)}
            choices = [x for x in body if relation_of(x)[0] == "or" and not bound.issuperset(variables_in(x))]
            if choices:
                rest = [literal for literal in body if literal is not choices[0]]
                waiting += [(*rest, case) for case in reversed(choices[0][1:] if isinstance(choices[0], tuple) else ())]
                self._cases += 1
                if self._cases > MOST_CASES:
                    raise Refusal(f"{whole}\n  the `or`s split the rules into over {MOST_CASES:,} cases")
            elif unsafe := [v for v in dict.fromkeys(variables_in((whole.head, *body))) if v not in bound]:
                raise InputError(
                    f"{whole}\n  {commas(unsafe)} is unsafe: it must occur in a positive literal of the body"
                )
            else:
                yield Rule(whole.head, tuple(body), whole.line, whole.sentence)


def _conjuncts(literal: Term, positive: bool = True) -> list[Term]:
    """With each negation pushed in to an atom or a `distinct`."""
    name, parts = relation_of(literal)[0], literal[1:] if isinstance(literal, tuple) else ()
    if name == "not":
        return _conjuncts(parts[0], not positive)
    if name not in ("and", "or"):
        return [literal if positive else ("not", literal)]
    if (name == "and") == positive:
        return [each for part in parts for each in _conjuncts(part, positive)]
    return [("or", *(("and", *_conjuncts(part, positive)) for part in parts))]


def _well_formed(rule: Rule) -> Rule:
    name = relation_of(rule.head)[0]
    if name in (*CONNECTIVES, "<=") or is_variable(rule.head) or relation_of(rule.head) in (TRUE, DOES):
        raise InputError(f"{rule}\n  a rule cannot conclude {name}")
    waiting = list(rule.body)
    while waiting:
        name, arity = relation_of(literal := waiting.pop())
        if is_variable(literal) or name == "<=" or arity != {"not": 1, "distinct": 2}.get(name, arity):
            raise InputError(f"{rule}\n  {written(literal)[:80]} is no literal")
        waiting += literal[1:] if name in ("not", "or", "and") and isinstance(literal, tuple) else ()
    return rule


def _components(roots: Sequence[Rule], needs: dict[Rule, list[Rule]], seen: set[Rule]) -> Iterator[list[Rule]]:
    """Strongly connected components, dependencies first, by the path-based method. NetworkX is slow to load."""
    path: list[Rule] = []
    starts: list[int] = []
    places: dict[Rule, int] = {}
    stack: list[tuple[Rule | None, Iterator[Rule]]] = [(None, iter(roots))]
    while stack:
        rule, following = stack[-1]
        if (other := next(following, None)) is None:
            stack.pop()
            if rule is not None and starts[-1] == places[rule]:
                group, path = path[starts[-1] :], path[: starts.pop()]
                seen.update(group)
                yield group
        elif other not in seen and other not in places:
            places[other] = len(path)
            starts.append(len(path))
            path.append(other)
            stack.append((other, iter(needs[other])))
        elif other not in seen:
            while starts[-1] > places[other]:
                starts.pop()
