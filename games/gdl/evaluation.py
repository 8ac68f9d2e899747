"""Evaluating rules on demand where that looks cheaper, and in full if it turns out to go past a limit."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial

from games.gdl.compiler import Compiler, Evaluator, Results, Transition
from games.gdl.guards import Overflow
from games.gdl.kif import Term
from games.gdl.rules import Program, Relation
from kripke import Refusal

Facts = Collection[Term]
Static = Callable[[Relation], set[Term]]  # the facts of `role` or `init`
_TOO_DEEP = (RecursionError, SyntaxError, MemoryError)  # Python's compiler raises any of these


def compiled(program: Program, deferring: bool = True) -> tuple[Static, Evaluator]:
    compiler = Compiler(program, deferring)
    try:
        evaluate = compiler.evaluator()
    except (Overflow, *_TOO_DEEP) as error:
        if not compiler.has_deferred:
            raise _refusal(error) from None
    else:
        return compiler.static, _Fallback(program, evaluate).evaluate if compiler.has_deferred else evaluate
    return compiled(program, deferring=False)


class _Fallback:
    """Many queries may together cost more than the whole relation. Both ways give the same facts."""

    def __init__(self, program: Program, on_demand: Evaluator) -> None:
        self._program, self._on_demand = program, on_demand
        self._in_full: Evaluator | None = None  # once it has been needed, and has worked

    def evaluate(self, state: Facts, known: Facts = ()) -> Results:
        if self._in_full is not None:
            return self._in_full(state, known)
        try:
            terminal, legal, goals, step = self._on_demand(state, known)
        except (Overflow, RecursionError) as error:
            return self._instead(state, known, _refusal(error))
        return terminal, legal, goals, partial(self._step, state, known, step)

    def _step(self, state: Facts, known: Facts, step: Transition, does: Facts) -> tuple[set[Term], set[Term]]:
        try:
            return step(does)
        except (Overflow, RecursionError) as error:
            return self._instead(state, known, _refusal(error))[3](does)

    def _instead(self, state: Facts, known: Facts, refusal: Refusal) -> Results:
        try:
            in_full = self._in_full or compiled(self._program, deferring=False)[1]
            results = in_full(state, known)
        except Overflow:
            raise refusal from None
        self._in_full = in_full
        return results


def _refusal(error: BaseException) -> Refusal:
    return error if isinstance(error, Refusal) else Overflow("a rule is too long or too deeply nested to compile")
