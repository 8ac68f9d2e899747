"""Python source in the making, and the values that its names stand for.

No text from a file becomes code: every name in the source is made up here, and every symbol is looked up by number.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from games.gdl import rules as r
from games.gdl.guards import Meter, require_small
from games.gdl.kif import Term, is_variable, variables_in
from games.gdl.memo import Memo, Procedure
from games.gdl.rules import MOVE, STATE, STATIC, Program, Relation


class Source:
    """Static lines run at once, so that the sizes of their relations can decide the order of later joins."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.meter = meter = Meter()
        helpers = {"any": any, "len": len, "set": set, "tuple": tuple, "Memo": Memo, "Procedure": Procedure}
        guards = {"meter": meter, "tries": meter.loop, "hold": meter.hold, "small": require_small}
        self.globals: dict[str, Any] = {"__builtins__": helpers, **guards}
        self.names: dict[Hashable, str] = {("set", r.TRUE, STATE): "true", ("set", r.DOES, MOVE): "does"}
        self.lines: dict[int, list[str]] = {STATE: [], MOVE: []}
        self._rehearsed = 0  # lines

    def emit(self, phase: int, lines: Sequence[str]) -> None:
        if phase == STATIC:
            exec("\n".join(lines), self.globals)
        else:
            self.lines[phase] += lines

    def receive_knowledge(self) -> None:
        """Sorts the argument `known` into the sets of the two kinds of `knows`."""
        self.globals["known"] = ()  # for `rehearse`, which only measures
        for relation in r.KNOWS, r.COMMON:
            name = self.name(("set", relation, STATE))
            self.emit(STATE, [f"{name} = {{f for f in known if len(f) == {relation[1] + 1}}}"])

    def rehearse(self) -> None:
        """Runs the lines of a state that have not run yet, on the first state. They leave their sets in `globals`."""
        lines, self._rehearsed = self.lines[STATE][self._rehearsed :], len(self.lines[STATE])
        self.globals["true"] = self.static(r.INIT)
        exec("\n".join(lines), self.globals)

    def mark(self) -> tuple[int, int]:
        """A point for `undo` to go back to."""
        return len(self.names), len(self.lines[STATE])

    def undo(self, mark: tuple[int, int]) -> None:
        """Drops the names and the lines of a state that were made since."""
        while len(self.names) > mark[0]:
            self.globals.pop(self.names.popitem()[1], None)
        del self.lines[STATE][mark[1] :]
        self._rehearsed = min(self._rehearsed, mark[1])

    def name(self, key: Hashable) -> str:
        return self.names.setdefault(key, f"n{len(self.names)}")

    def constant(self, value: Hashable) -> str:
        self.globals[name := self.name(("constant", value))] = value
        return name

    def facts(self, relation: Relation, phase: int, writing: bool = False) -> str:
        """The name of its set. A phase that adds to a relation starts from a copy of the one before."""
        if (key := ("set", relation, phase)) not in self.names:
            if phase == STATIC:
                self.globals[self.name(key)] = set(map(r.stored, self._program.facts.get(relation, ())))
            elif not writing:
                return self.facts(relation, phase - 1)
            else:
                self.emit(phase, [f"{self.name(key)} = {self.facts(relation, phase - 1)}.copy()"])
        return self.names[key]

    def static(self, relation: Relation) -> set[Term]:
        facts: set[Term] = self.globals[self.facts(relation, STATIC)]
        return facts

    def memo(self, phase: int) -> str:
        if (key := ("memo", phase)) not in self.names:
            self.emit(phase, [f"{self.name(key)} = Memo(meter)"])
        return self.names[key]

    def term(self, term: Term, bound: Mapping[str, str]) -> str:
        if not variables_in(term):
            return self.constant(term)
        return bound[term] if isinstance(term, str) else grouped(self.term(part, bound) for part in term)

    def matches(self, pattern: Term, path: str, paths: dict[str, str]) -> Iterator[str]:
        """Tests that the value at `path` matches. Each variable that is new to `paths` gets its own path there."""
        if not variables_in(pattern):
            yield f"{path} == {self.constant(pattern)}"
        elif isinstance(pattern, tuple):
            yield f"{path}.__class__ is tuple"
            yield f"{path}[0] == {self.constant(pattern[0])}"
            yield f"len({path}) == {len(pattern)}"
            for place, part in enumerate(pattern[1:], 1):
                yield from self.matches(part, f"{path}[{place}]", paths)
        elif is_variable(pattern) and paths.setdefault(pattern, path) != path:
            yield f"{path} == {paths[pattern]}"


def grouped(parts: Iterable[str]) -> str:
    """A tuple, except that one part stands for itself."""
    return f"({', '.join(parts)})"


def indented(lines: Iterable[str]) -> list[str]:
    return [f" {line}" for line in lines]
