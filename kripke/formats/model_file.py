"""The model file, to and from a structure."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from formulas import Formula, all_of
from kripke import reading
from kripke.building import guides
from kripke.building.relations import amounts_by_world, arrows_of, with_relations
from kripke.building.valuations import all_worlds, domains_of, listed_worlds
from kripke.errors import InputError, unknown
from kripke.explicit.arrays import exact
from kripke.explicit.relations import Clusters, Relation
from kripke.explicit.structure import Losses, Structure
from kripke.formats import documents, drawing
from kripke.runtime.checkpoints import checkpoint
from kripke.worlds import WorldSet

T = TypeVar("T")

_ANY_MODEL = ["agents", "actual", "actions", "after", *guides.KEYS]
_BY_WORLD = ["counts", "weights", "regions", "reduced", "drawing"]  # these need a list of the worlds


def _fields(document: Mapping[str, Any]) -> dict[str, Any]:
    if documents.entry(reading.table(document, "a model"), "game") is not None:
        raise InputError("this is a deal or a game record; open it with games.load")
    if documents.entry(document, "worlds") is None and {"hands", "cards"} & set(map(reading.word, document)):
        raise InputError('a deal needs the key "game", as in "game": "deal"')
    if documents.entry(document, "variables") is None:
        if documents.entry(document, "law") is not None:
            raise InputError('a "law" goes with "variables", in place of "worlds"')
        return documents.fields(document, "a model", ["worlds", "relations"], ["atoms", *_ANY_MODEL, *_BY_WORLD])
    if documents.entry(document, "worlds") is not None:
        raise InputError('a model has either "worlds" or "variables", not both')
    return documents.fields(document, "a model", ["variables", "relations"], ["law", *_ANY_MODEL, *_BY_WORLD])


def as_variables(document: Mapping[str, Any]) -> dict[str, Any] | None:
    """The arguments of `Model.from_variables`, if the file says nothing that needs a list of the worlds."""
    fields = _fields(document)
    if "variables" not in fields or not fields.keys().isdisjoint(_BY_WORLD):
        return None
    relations = reading.by_name(fields["relations"], "agent", "relations")
    agents = reading.names(fields.get("agents", list(relations)), "agent", "agents")
    plain = all(isinstance(each, Mapping) and [*map(reading.word, each)] == ["observes"] for each in relations.values())
    if not plain or set(agents) != set(relations):
        return None
    observes = {agent: documents.entry(relations[agent], "observes") for agent in agents}
    return {"variables": fields["variables"], "observes": observes, "law": _law(fields)}


def _law(fields: Mapping[str, Any]) -> Formula:
    written = fields.get("law", [])
    with reading.within("law"):
        return all_of([written] if isinstance(written, str) else reading.items(written, "it is a formula, or else"))


def updates_in(document: Mapping[str, Any]) -> list[Any]:
    written = documents.entry(document, "after", [])
    return [written] if isinstance(written, str) else reading.items(written, "its actions")


def actual_in(document: Mapping[str, Any]) -> Any:
    return None if (actual := documents.entry(document, "actual")) == [] else actual


def to_structure(document: Mapping[str, Any]) -> Structure:
    """Before the file's updates, and without its actual worlds."""
    fields = _fields(document)
    if "variables" in fields:
        bare = all_worlds(domains_of(fields["variables"]), _law(fields))
    else:
        bare = listed_worlds(fields["worlds"], fields.get("atoms", ()))
    structure = with_relations(bare, fields["relations"], fields.get("agents"))
    counts, weights = (
        exact(amounts_by_world(structure, fields[key], key)) if key in fields else None for key in ("counts", "weights")
    )
    regions = _regions(structure, fields.get("regions", {}))
    structure = replace(structure, counts=counts, weights=weights, regions=regions)
    structure = replace(structure, drawing=drawing.in_model(fields.get("drawing", {}), structure))
    return _reduced(structure, fields["reduced"]) if "reduced" in fields else structure


def _reduced(structure: Structure, written: object) -> Structure:
    fields = reading.fields(written, "reduced", optional=["agents", "refuses"])
    agents = reading.names(fields.get("agents", []), "agent", "reduced")
    refuses = reading.names(fields.get("refuses", []), "operator", "refuses")
    for name in set(refuses) - {"P", "D", "counts"}:
        raise unknown("operator", name, ["P", "D", "counts"], "in refuses")
    return replace(
        structure,
        agents=tuple(dict.fromkeys([*agents, *structure.agents])),
        pooled={} if "D" in refuses else None,
        losses=Losses(probabilities="P" in refuses, counts="counts" in refuses),
    )


def _regions(structure: Structure, written: object) -> dict[str, list[str]]:
    regions = {k: reading.names(v, "world", k) for k, v in reading.by_name(written, "region", "regions").items()}
    with reading.within("regions"):
        for name in reading.names([name for names in regions.values() for name in names], "world", "them"):
            structure.naming.find(name)
    return regions


def to_document(structure: Structure) -> dict[str, Any]:
    whole = structure.compact()
    rows = WorldSet(whole, whole.worlds).values()
    names = [whole.naming.name(world) for world in _watched(range(whole.size))]
    document: dict[str, Any] = {"format": documents.FORMAT, "agents": list(whole.relations)}
    if actual := [names[world] for world in whole.actual]:
        document["actual"] = actual if len(actual) > 1 else actual[0]
    if all(isinstance(value, bool) for value in rows[0].values()):
        document["atoms"] = list(rows[0])
        document["worlds"] = {n: [key for key in row if row[key]] for n, row in _watched(zip(names, rows, strict=True))}
    else:
        document["worlds"] = dict(zip(names, rows, strict=True))
    document["relations"] = {agent: _relation(relation, names) for agent, relation in whole.relations.items()}
    for agent, ranks in named_ranks(whole, names).items():
        document["relations"][agent]["plausibility"] = ranks
    return document | extras(whole, names)


def named_ranks(whole: Structure, names: list[str]) -> dict[str, dict[str, int]]:
    return {agent: dict(zip(names, ranks.codes.tolist(), strict=True)) for agent, ranks in whole.plausibility.items()}


def extras(whole: Structure, names: list[str]) -> dict[str, Any]:
    """What a structure may carry besides worlds, values and relations."""
    amounts = {"counts": whole.counts, "weights": whole.weights}
    found: dict[str, Any] = {k: dict(zip(names, v.tolist(), strict=True)) for k, v in amounts.items() if v is not None}
    lost = {"P": whole.losses.probabilities, "D": whole.pooled is not None, "counts": whole.losses.counts}
    if any(lost.values()) or len(whole.relations) < len(whole.agents):
        found["reduced"] = {"agents": list(whole.agents), "refuses": [name for name in lost if lost[name]]}
    if whole.regions:
        present = set(names)
        found["regions"] = {label: [n for n in members if n in present] for label, members in whole.regions.items()}
    if whole.drawing and (wishes := drawing.restricted(whole.drawing, set(names), whole.agents)):
        found["drawing"] = wishes
    return found


def _relation(relation: Relation, names: list[str]) -> dict[str, list[list[str]]]:
    if isinstance(relation, Clusters) and len(relation.members) == len(names):
        classes: dict[int, list[str]] = {}
        for name, code in zip(names, relation.labels.codes.tolist(), strict=True):
            classes.setdefault(code, []).append(name)
        return {"classes": list(classes.values())}
    return {"edges": named_pairs(relation, names)}


def named_pairs(relation: Relation, names: list[str]) -> list[list[str]]:
    return [[names[source], names[target]] for source, target in _watched(arrows_of(relation, bytes_each=500))]


def _watched(items: Iterable[T]) -> Iterator[T]:
    """With a checkpoint now and then."""
    for number, item in enumerate(items):
        if number % 1000 == 0:
            checkpoint()
        yield item
