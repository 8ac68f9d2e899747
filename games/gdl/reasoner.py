"""What the rules say about one state."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from games.gdl.compiler import Transition
from games.gdl.evaluation import compiled
from games.gdl.guards import BYTES_PER_FACT, MANY_FACTS, MOST_FACTS, require_small
from games.gdl.kif import Term, written
from games.gdl.rules import INIT, ROLE, SEES, Program
from kripke import InputError, Refusal
from kripke.runtime.limits import require_total, rough

RANDOM = "random"
Joint = tuple[Term, ...]  # a move for each role


class State(Collection[Term], Hashable, Protocol):
    """The fluents that are true. Before GDL-III it is a frozenset."""


class Node(NamedTuple):
    terminal: bool
    legal: Sequence[Sequence[Term]]  # by role, in a fixed order
    goals: set[Term]
    step: Transition
    state: State


class Reasoner:
    """Threads may share one: its caches hold only finished results, and each thread's work is measured apart."""

    def __init__(self, program: Program) -> None:
        self.program = program
        static, self._evaluate = compiled(program)
        self._text = lru_cache(1 << 16)(written)
        declared = [*program.facts.get(ROLE, ()), *sorted(static(ROLE), key=written)]
        self.roles = tuple(dict.fromkeys(fact[1] for fact in declared))
        if not self.roles:
            raise InputError("the game has no role; declare one, as in (role player)")
        self.names = tuple(map(written, self.roles))
        self.start: State = frozenset(static(INIT))
        # Whether it is GDL-II or GDL-III.
        self.hides = RANDOM in self.roles or SEES in program.rules or SEES in program.facts or program.introspects
        self._fluents = set(self.start)  # those that are known to be small

    def at(self, state: State, known: Collection[Term] = ()) -> Node:
        terminal, legal, goals, step = self._evaluate(state, known)
        moves = [sorted([fact[2] for fact in legal if fact[1] == role], key=self._text) for role in self.roles]
        return Node(bool(terminal), moves, goals, step, state)

    def after(self, here: Node, joint: Joint) -> tuple[State, set[Term]]:
        """The next state, and the facts about who sees what."""
        fluents, sees = here.step([("does", role, move) for role, move in zip(self.roles, joint, strict=False)])
        if not fluents <= self._fluents:
            require_small(fluents - self._fluents, "a rule for next, applied move after move,")
            self._fluents.update(fluents)
            if (met := len(self._fluents)) > MOST_FACTS:
                raise Refusal(f"play has made over {MOST_FACTS:,} different fluents true")
            if met > MANY_FACTS:
                require_total(BYTES_PER_FACT * met, f"keeping {rough(met)} different fluents")
        return frozenset(fluents), sees

    def sight(self, seat: int, joint: Joint, sees: set[Term]) -> tuple[Term, frozenset[Term]]:
        """A role's own move and its percepts. In plain GDL, everyone sees every move."""
        role = self.roles[seat]
        return joint[seat], frozenset(
            [fact[2] for fact in sees if fact[1] == role] if self.hides else [("moves", *joint)]
        )

    def goals(self, here: Node, seat: int) -> list[int]:
        values = [written(fact[2]) for fact in here.goals if fact[1] == self.roles[seat]]
        if strange := [value for value in values if not (value.removeprefix("-").isdecimal() and len(value) < 19)]:
            raise InputError(f"the goal value {strange[0]} of {self.names[seat]} is not a whole number")
        return sorted(map(int, values))

    def words(self, joint: Joint) -> str:
        return " ".join(map(self._text, joint))
