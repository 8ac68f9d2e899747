"""NetworkX graphs, to and from model files."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from kripke import reading
from kripke.errors import InputError, unknown
from kripke.explicit.structure import Structure
from kripke.formats.model_file import extras, named_pairs, named_ranks
from kripke.worlds import WorldSet

if TYPE_CHECKING:
    import networkx as nx

_GRAPH_KEYS = ("actual", "atoms", "counts", "weights", "regions", "reduced", "actions", "drawing")


def to_graph(structure: Structure) -> nx.MultiDiGraph[str]:
    import networkx as nx

    whole = structure.compact()
    names = [whole.naming.name(world) for world in range(whole.size)]
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    graph.graph.update(agents=list(whole.relations), actual=[names[w] for w in whole.actual], **extras(whole, names))
    if whole.plausibility:
        graph.graph["plausibility"] = named_ranks(whole, names)
    graph.add_nodes_from(zip(names, WorldSet(whole, whole.worlds).values(), strict=True))
    for agent, relation in whole.relations.items():
        for source, target in named_pairs(relation, names):
            graph.add_edge(source, target, key=agent, agent=agent)
    return graph


def to_document(graph: nx.Graph[Any], closure: object, actual: object) -> dict[str, Any]:
    if not hasattr(graph, "is_directed"):
        raise InputError(f"expected a NetworkX graph, but got {reading.shown(graph)}")
    edges: dict[str, list[list[str]]] = {a: [] for a in reading.names(graph.graph.get("agents", []), "agent", "agents")}
    for source, target, data in graph.edges(data=True):
        agents = data.get("agents", data.get("agent"))
        if agents is None:
            raise InputError(f'the edge from {source} to {target} needs an attribute "agent" or "agents"')
        arrows = [[str(source), str(target)]]
        if not graph.is_directed():
            arrows.append([str(target), str(source)])
        for agent in reading.names([agents] if isinstance(agents, str | int) else agents, "agent", "an edge"):
            edges.setdefault(agent, []).extend(arrows)
    if isinstance(actual, tuple) and actual in graph:
        actual = str(actual)
    names = reading.names(map(str, graph), "node", "the graph")
    relations: dict[str, Any] = {agent: {"edges": arrows, "closure": closure} for agent, arrows in edges.items()}
    for agent, ranks in reading.by_name(graph.graph.get("plausibility", {}), "agent", "plausibility").items():
        if agent not in relations:
            raise unknown("agent", agent, relations, "in plausibility")
        relations[agent]["plausibility"] = {str(node): rank for node, rank in reading.table(ranks, "an order").items()}
    return {
        **{key: graph.graph[key] for key in _GRAPH_KEYS if key in graph.graph},
        **({} if actual is None else {"actual": actual}),
        "worlds": {name: _values(graph.nodes[node]) for name, node in zip(names, graph, strict=True)},
        "relations": relations,
    }


def _values(attributes: dict[str, Any]) -> dict[str, Any]:
    """An attribute "atoms" may list the true atoms."""
    if not isinstance(attributes.get("atoms"), list | tuple | set | frozenset):
        return attributes
    values = dict(attributes)
    return dict.fromkeys(reading.items(values.pop("atoms"), "atoms"), True) | values
