"""Whose views a formula needs, and in which order."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from formulas import syntax as s


class Viewer(NamedTuple):
    """Sees what any of the players sees, as for D. If `shared`, sees only what all of them see together."""

    players: frozenset[str]
    shared: bool = False

    @classmethod
    def of(cls, *players: str) -> Viewer:
        return cls(frozenset(players))

    def sees(self, witnesses: Collection[str]) -> bool:
        return self.players <= set(witnesses) if self.shared else not self.players.isdisjoint(witnesses)


PUBLIC = Viewer(frozenset())


Path = tuple[Viewer, ...]
Need = bool | s.Atom  # an atom's value, or with True the probabilities
Pattern = frozenset[tuple[Path, Need]]  # each path of viewers, with what is needed at its end

MOST_LAYERS = 40
_HERE: Pattern = frozenset({((), False)})


def paths_in(pattern: Pattern) -> list[Path]:
    """Each comes after the paths that it extends."""
    return sorted({path for path, _ in pattern}, key=lambda path: [sorted(viewer.players) for viewer in path])


def pattern_of(roots: Sequence[s.Node], everyone: Sequence[str]) -> Pattern | None:
    """None if the paths have no end, as with C, or are too many. An action among the roots comes before the rest."""

    def combine(node: s.Node, parts: list[Pattern | None]) -> Pattern | None:
        known = [part for part in parts if part is not None]
        if len(known) < len(parts):
            return None
        inner = _HERE.union(*known)
        match node:
            case s.Atom(name, args) | s.Variable(name, args):
                inner |= {((), s.Atom(name, args))}
            case s.AgentOperator(agent) | s.KnowsValue(agent) | s.Probability(agent):
                inner = _then({((Viewer.of(agent),), isinstance(node, s.Probability))}, inner)
            case s.Common(group) | s.CommonStar(group) if len(group or everyone) > 1:
                return None
            case s.Distributed(group) | s.Common(group) | s.CommonStar(group):
                inner = _then({((Viewer.of(*group or everyone),), False)}, inner)
            case s.Everyone(group, _, times):
                for _ in range(min(times, MOST_LAYERS)):
                    inner = _then({((Viewer.of(agent),), False) for agent in group or everyone}, inner)
                    if len(paths_in(inner)) > MOST_LAYERS:
                        break
            case s.Announcement() | s.Update():
                inner = _then(known[1], known[0])  # what was announced is asked wherever the body looks
        return inner | _HERE if len({path for path, _ in inner}) <= MOST_LAYERS else None

    pattern: Pattern | None = _HERE
    for root in reversed(roots):
        own = root.fold(combine)
        later = pattern and own and _then(pattern, own) if isinstance(root, s.Action) else pattern
        pattern = combine(s.TRUE, [own, later])
    return pattern


def _then(first: Iterable[tuple[Path, Need]], second: Pattern) -> Pattern:
    """A viewer knows their own view, so a viewer twice in a row is one step."""
    joined = {(a + b[bool(a and b and a[-1] == b[0]) :], need) for (a, _), (b, need) in product(first, second)}
    return frozenset({*first, *joined})
