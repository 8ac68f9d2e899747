"""Whose views a formula needs, and in which order."""

from collections.abc import Iterable, Sequence
from itertools import product

from formulas import syntax as s
from games.hidden.layers import Layer, Viewer
from games.hidden.sweep import top_layer

Path = tuple[Viewer, ...]
Pattern = frozenset[tuple[Path, bool]]  # each path of viewers, and whether probabilities are needed at its end

MOST_LAYERS = 40
_HERE: Pattern = frozenset({((), False)})


def pattern_of(roots: Sequence[s.Node], everyone: Sequence[str]) -> Pattern | None:
    """None if the paths have no end, as with C, or are too many. An action among the roots comes before the rest."""

    def combine(node: s.Node, parts: list[Pattern | None]) -> Pattern | None:
        known = [part for part in parts if part is not None]
        if len(known) < len(parts):
            return None
        inner = _HERE.union(*known)
        match node:
            case s.AgentOperator(agent) | s.KnowsValue(agent) | s.Probability(agent):
                inner = _then({((Viewer.of(agent),), isinstance(node, s.Probability))}, inner)
            case s.Common(group) | s.CommonStar(group) if len(group or everyone) > 1:
                return None
            case s.Distributed(group) | s.Common(group) | s.CommonStar(group):
                inner = _then({((Viewer.of(*group or everyone),), False)}, inner)
            case s.Everyone(group, _, times):
                for _ in range(min(times, MOST_LAYERS)):
                    inner = _then({((Viewer.of(agent),), False) for agent in group or everyone}, inner)
                    if len(inner) > MOST_LAYERS:
                        break
            case s.Announcement() | s.Update():
                inner = _then(known[1], known[0])  # what was announced is asked wherever the body looks
        return inner | _HERE if len(inner) <= MOST_LAYERS else None

    pattern: Pattern | None = _HERE
    for root in reversed(roots):
        own = root.fold(combine)
        later = pattern and own and _then(pattern, own) if isinstance(root, s.Action) else pattern
        pattern = combine(s.TRUE, [own, later])
    return pattern


def _then(first: Iterable[tuple[Path, bool]], second: Pattern) -> Pattern:
    """A viewer knows their own view, so a viewer twice in a row is one step."""
    joined = {(a + b[bool(a and b and a[-1] == b[0]) :], weighted) for (a, _), (b, weighted) in product(first, second)}
    return frozenset({*first, *joined})


def layers_for(pattern: Pattern) -> Layer:
    """The top layer, with one below it for each path."""
    layers: dict[Path, Layer] = {(): top_layer()}
    for path in sorted({path for path, _ in pattern if path}, key=lambda path: [sorted(v.players) for v in path]):
        layers[path] = layers[path[:-1]].add(path[-1], (path, True) in pattern)
    return layers[()]
