"""Rules as Python functions: one for a state, one for a joint move, and one for each query."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress

from games.gdl import guards
from games.gdl import rules as r
from games.gdl.joins import Context, Join
from games.gdl.kif import Term, variables_in
from games.gdl.memo import Traits
from games.gdl.planning import Planner, Query
from games.gdl.rules import MOVE, STATE, STATIC, Program, Rule, Stratum, atoms_in, is_atom, relation_of
from games.gdl.shapes import GIVEN, WANTED, fits, parts_at
from games.gdl.source import Source, indented

Transition = Callable[[Collection[Term]], tuple[set[Term], set[Term]]]  # from `does`, to `next` and `sees`
Results = tuple[set[Term], set[Term], set[Term], Transition]  # terminal, legal, goal
Evaluator = Callable[[Collection[Term], Collection[Term]], Results]  # from the fluents, and the facts of `knows`


class Compiler:
    """With `deferring`, large helpers are derived only for the values that they are asked about."""

    def __init__(self, program: Program, deferring: bool) -> None:
        self._program, self._source = program, Source(program)
        self.static = self._source.static
        self._planner = Planner(program, self.static, deferring)
        self._context = Context(program, self._source, self._planner, self._procedure)

    @property
    def has_deferred(self) -> bool:
        return bool(self._planner.deferred)

    def evaluator(self) -> Evaluator:
        """Applies the static rules, and compiles the others."""
        source = self._source
        if self._program.introspects:
            source.receive_knowledge()
        for stratum in self._program.strata:
            self._planner.settle(stratum, self._in_full, self._tried)
        before = ["if meter.tries: meter.reset()"]
        after = [f"{source.memo(STATE)}.trim()"] if ("memo", STATE) in source.names else []
        of_state = ", ".join(source.facts(relation, STATE) for relation in self._program.results)
        of_move = ", ".join(source.facts(relation, MOVE) for relation in (r.NEXT, r.SEES))
        step = ["def step(does):", *indented([*before, *source.lines[MOVE], *after, f"return {of_move}"])]
        body = [*before, *source.lines[STATE], *after, *step, f"return {of_state}, step"]
        source.emit(STATIC, ["def evaluate(true, known=()):", *indented(body)])
        evaluate: Evaluator = source.globals["evaluate"]
        return evaluate

    def _tried(self, stratum: Stratum, budget: int) -> int | None:
        """Compiles the stratum in full, unless that takes more tries, or gives more facts, than the budget."""
        source = self._source
        if stratum.phase == STATE:
            source.rehearse()
        mark, relations = source.mark(), {relation_of(rule.head) for rule in stratum.rules}

        def size() -> int:
            return sum(len(source.globals[source.facts(relation, stratum.phase)]) for relation in relations)

        before, gained = size(), None
        source.meter.reset(budget)
        with suppress(guards.Overflow):
            self._in_full(stratum)
            source.rehearse()
            gained = size() - before
        source.meter.reset()
        if gained is None or gained > budget:
            source.undo(mark)  # the facts that static sets have gained are true, and may stay
            return None
        return gained

    def _in_full(self, stratum: Stratum) -> None:
        source = self._source
        targets = {rule: source.facts(relation_of(rule.head), stratum.phase, writing=True) for rule in stratum.rules}
        if not stratum.recursive:
            (rule,) = stratum.rules
            source.emit(stratum.phase, Join(self._context, rule, stratum).in_full(targets[rule]))
            return
        # Semi-naive: in each round, some recursive atom must match a fact that the round before found.
        sets, culprit = list(dict.fromkeys(targets.values())), source.constant(stratum.rules[0])
        lines = [f"{name}_found = set()" for name in sets]
        for rule in stratum.rules:
            inside = [x for x in rule.body if self._recursive_atoms([x], stratum)]
            news: Sequence[Term | None] = inside if all(map(is_atom, inside)) else [None]
            for new in news:
                lines += Join(self._context, rule, stratum).in_full(f"{targets[rule]}_found", new, lines)
        many = min(guards.MANY_FACTS, guards.MOST_FACTS)
        for name in sets:
            lines += [f"{name}_new = {name}_found - {name}", f"{name} |= {name}_new", f"tries({name}_found, {culprit})"]
            if _builds_terms(stratum.rules):
                lines.append(f"small({name}_new, {culprit})")
            lines.append(f"if len({name}) > {many}: hold({name}, len({name}), {culprit})")
        lines.append(f"if not ({' or '.join(f'{name}_new' for name in sets)}): break")
        source.emit(stratum.phase, [*(f"{name}_new = {name}" for name in sets), "while True:", *indented(lines)])

    def _procedure(self, query: Query) -> str:
        """The name of the query's Procedure, which is compiled when it is first needed."""
        source, home = self._source, query.home
        if query in source.names:
            return source.names[query]
        name = source.name(query)
        given = [f"g{place}" for place, _ in enumerate(parts_at(GIVEN, query.shape, query.shape))]
        recursive = home.recursive and home.rules[0] in self._planner.deferred
        counts = {rule: self._recursive_atoms(rule.body, home) if recursive else 0 for rule in query.rules}
        once, again = self._listed_answers(query), list[str]()
        for rule, count in counts.items():
            lines = Join(self._context, rule, home).on_demand(query, given, "found")
            (again if count else once).extend(lines)
        if recursive and once:
            once = ["if first:", *indented(once)]
        traits = Traits(query.rules[-1], recursive, max(counts.values()) <= 1, _builds_terms(query.rules))
        body = [f"_, {', '.join(given)} = call", "found = set()", *once, *again, "return found"]
        made = f"{name} = Procedure({name}, {source.constant(traits)})"
        source.emit(home.phase, [f"def {name}(call, ask=None, first=True):", *indented(body), made])
        return name

    def _listed_answers(self, query: Query) -> list[str]:
        """The lines for the answers that the file states as facts."""
        listed: dict[Term, set[Term]] = {}
        for fact in self._program.facts.get(relation_of(query.rules[0].head), ()):
            if fits(fact, query.shape):
                wanted = parts_at(WANTED, fact, query.shape)
                answers = listed.setdefault(parts_at(GIVEN, fact, query.shape), set())
                answers.add(wanted[0] if len(wanted) == 1 else wanted)
        if not listed:
            return []
        self._source.globals[name := self._source.name(("listed", query))] = listed
        return [f"found.update({name}.get(call[1:], ()))"]

    def _recursive_atoms(self, literals: Iterable[Term], stratum: Stratum) -> int:
        return sum(self._program.recurs(atom, stratum) for literal in literals for atom, _ in atoms_in(literal))


def _builds_terms(rules: Iterable[Rule]) -> bool:
    return any(isinstance(part, tuple) and variables_in(part) for rule in rules for part in rule.head)
