"""Noticing that an update leaves S5 or KD45."""

from collections.abc import Iterator

from formulas import syntax as s
from formulas.actions import action_of, inputs
from kripke.explicit.properties import leaving
from kripke.symbolic.diagrams.encoding import Arrows
from kripke.symbolic.diagrams.evaluation import Place


def departures(start: Place, root: s.Node) -> Iterator[str]:
    """A sentence for each update in the formula that does."""
    stack, seen = [(start, root)], set()
    while stack:
        if (entry := stack.pop()) in seen:
            continue
        seen.add(entry)
        place, node = entry
        if isinstance(node, s.Announcement | s.Update):
            after = place.updated(action := action_of(node))
            yield from departure(place, action, after)
            stack += [(after, node.body), *((place, part) for part in inputs(action))]
        else:
            stack += [(place, child) for child in node.children]


def departure(before: Place, action: s.Action, after: Place) -> Iterator[str]:
    """Nothing is said of an action whose own arrows are not transitive and Euclidean."""
    agents = after.encoding.description.agents
    if all(_is_k45(choice.arrows([agent])) for choice in after.choices for agent in agents):
        yield from leaving(action, _standing(before), _standing(after), is_k45=lambda _: True)


def _is_k45(arrows: Arrows) -> bool:
    def seen_from(event: int) -> set[int]:
        return {target for source, target in arrows if source == event}

    return all(seen_from(source) == seen_from(target) for source, target in arrows)


def _standing(place: Place) -> dict[str, int]:
    """Per agent: 2 for S5, 1 for KD45, and 0 for neither."""
    nodes, standing = place.nodes, {}
    for agent in place.encoding.description.agents if place.worlds.satisfiable() else ():
        doubtful = [choice for choice in place.choices if not choice.loops <= choice.arrows([agent])]
        loops = nodes.all(nodes.any(c.cases[e] for e, _ in c.loops & c.arrows([agent])) for c in doubtful)
        if place.worlds.imp(loops).valid():
            standing[agent] = 2
        else:
            standing[agent] = int(place.worlds.imp(place.diamond((agent,), nodes.true)).valid())
    return standing
