"""Structures from what users write: worlds with their values, and relations as classes, edges or observations."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from formulas.names import normal
from formulas.parser import parse_either
from formulas.syntax import Atom, Formula, Node, Term
from kripke import reading
from kripke.building.valuations import worlds_matching
from kripke.errors import InputError, commas, unknown
from kripke.explicit.bisimulation import agreement
from kripke.explicit.bits import Bits
from kripke.explicit.closure import close
from kripke.explicit.columns import Column, Value
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.labels import Labels
from kripke.explicit.relations import Clusters, Relation, from_pairs
from kripke.explicit.structure import Structure
from kripke.explicit.systems import properties_of
from kripke.runtime.limits import require_memory, rough
from kripke.worlds import WorldSet

Observation = str | Node | Callable[[dict[str, Value]], object]


def with_relations(bare: Structure, relations: object, agents: object = None) -> Structure:
    """Each relation is a table with "classes", "edges" or "observes", and perhaps "closure" and "plausibility"."""
    written = reading.by_name(relations, "agent", "relations")
    names = list(written) if agents is None else reading.names(agents, "agent", "agents")
    for agent in written:
        if agent not in names:
            raise unknown("agent", agent, names, "in relations")
    if missing := [agent for agent in names if agent not in written]:
        raise InputError(f"no relation is given for agent {commas(missing)}")
    related = replace(bare, agents=tuple(names), relations={a: _relation(bare, a, written[a]) for a in names})
    orders = {a: ranks for a in names for key, ranks in written[a].items() if reading.word(key) == "plausibility"}
    return with_orders(related, {agent: ranks for agent, ranks in orders.items() if ranks is not None})


def with_orders(structure: Structure, written: object) -> Structure:
    """For each of some agents, a table of ranks by world. The others keep their orders."""
    orders = dict(structure.plausibility)
    for agent, ranks in reading.by_name(written, "agent", "plausibility").items():
        structure.relation(agent)  # it must exist
        with reading.within(f"the plausibility of {agent}"):
            orders[agent] = _ranks(structure, ranks)
    return replace(structure, plausibility=orders)


def _ranks(structure: Structure, written: object) -> Labels:
    if not isinstance(written, Mapping):
        raise InputError(f'expected a rank by world, such as {{"u": 0, "v": 1}}, not {reading.shown(written)}')
    given = {}
    for name, rank in reading.by_name(written, "world", "it").items():
        if isinstance(rank, bool) or not isinstance(rank, Integral):
            raise InputError(
                f"world '{name}' has {reading.shown(rank)}, but a rank is a whole number, and lower is more plausible"
            )
        given[structure.naming.find(name)] = int(rank)
    places = {rank: place for place, rank in enumerate(sorted({0, *given.values()}))}
    codes = np.full(structure.size, places[0])
    codes[list(given)] = [places[rank] for rank in given.values()]
    return Labels.rank(codes, len(places))


def with_actual(structure: Structure, actual: object) -> Structure:
    """`actual` is a name, several names, a table of values, a formula, or None."""
    if isinstance(actual, Formula | Mapping):
        if isinstance(actual, Formula):
            found = Evaluation(structure).truth(actual)
        else:
            found = worlds_matching(structure, actual)
        if not found:
            raise InputError(f"no world fits {actual}")
        return replace(structure, actual={world: structure.naming.name(world) for world in found})
    atoms = [symbol.key for symbol in structure.valuation.symbols] if structure.naming.by_values else []
    worlds = {structure.naming.find(name): name for name in actual_names(actual, atoms)}
    for world, name in worlds.items():
        if world not in structure.worlds:
            raise InputError(f"an announcement has ruled out {structure.naming.noun} '{name}'")
    return replace(structure, actual=worlds)


def actual_names(actual: object, atoms: Iterable[str]) -> list[str]:
    """From a name, several names or None. `atoms` are those by which worlds go, if they do."""
    if actual is None:
        return []
    listed = actual if isinstance(actual, list | tuple | set | frozenset | WorldSet) else [actual]
    if not listed:
        raise InputError("the actual worlds are an empty set; use None for a model without an actual world")
    several = isinstance(actual, list | tuple) and len(actual) > 1
    if several and set(atoms) >= set(map(str, listed)):
        one = ", ".join(map(str, listed))
        raise InputError(f"{actual} could be one world or several; write '{one}' for one, or a set for several")
    return [reading.name(each, "a world") for each in listed]


def arrows_of(relation: Relation, bytes_each: int = 48) -> list[tuple[int, int]]:
    sources, targets = relation.pairs(bytes_each)
    return list(zip(sources.tolist(), targets.tolist(), strict=True))


def _relation(bare: Structure, agent: str, written: object) -> Relation:
    where = f"the relation of {agent}"
    if not isinstance(written, Mapping):
        raise InputError(
            f'{where} must be a table such as {{"classes": ...}} or {{"edges": ...}}, not {reading.shown(written)}'
        )
    fields = reading.fields(written, where, optional=["classes", "edges", "observes", "closure", "plausibility"])
    forms = [form for form in ("classes", "edges", "observes") if form in fields]
    if len(forms) != 1:
        raise InputError(f'{where} needs exactly one of "classes", "edges" and "observes"')
    closure = properties_of(fields["closure"]) if fields.get("closure") is not None else ()
    require_memory(16 * bare.size, f"relating {rough(bare.size)} worlds")
    with reading.within(where):
        if "edges" in fields:
            relation = _edges(bare, reading.items(fields["edges"], "edges"))
            return close(relation, closure) if closure else relation
        if "classes" in fields:
            return Clusters.partition(_classes(bare, reading.items(fields["classes"], "classes")))
        seen = fields["observes"]
        observations = [seen] if isinstance(seen, str | Node) or callable(seen) else reading.items(seen, "observes")
        return Clusters.partition(agreement((_observe(bare, each) for each in observations), bare.size))


def _worlds(bare: Structure, names: object, what: str) -> list[int]:
    return [bare.naming.find(reading.name(name, "a world")) for name in reading.items(names, what)]


def _edges(bare: Structure, edges: Sequence[object]) -> Relation:
    pairs = [_worlds(bare, edge, "an edge") for edge in edges]
    for edge, pair in zip(edges, pairs, strict=True):
        if len(pair) != 2:
            raise InputError(f"an edge is a pair [from, to], but {edge!r} is not")
    sources, targets = np.array(pairs, np.int64).reshape(-1, 2).T
    return from_pairs(sources, targets, bare.size)


def _classes(bare: Structure, classes: Sequence[object]) -> Labels:
    numbers: dict[int, int] = {}
    for number, members in enumerate(classes):
        for world in _worlds(bare, members, "a class"):
            if numbers.setdefault(world, number) != number:
                raise InputError(f"world '{bare.naming.name(world)}' is in two classes")
    if len(numbers) < bare.size:
        missing = (bare.naming.name(world) for world in range(bare.size) if world not in numbers)
        raise InputError(f"the classes must cover every world, but leave out {commas(missing)}")
    return Labels.of(numbers[world] for world in range(bare.size))


def _observe(bare: Structure, observation: Observation) -> Column:
    if isinstance(observation, str):
        literal = Atom(normal(observation))
        observation = literal if literal in bare.valuation.symbols else parse_either(observation)
    if isinstance(observation, Formula | Term):
        return Evaluation(bare).column(observation)
    if not callable(observation):
        raise InputError(f"an agent observes a variable, a term or a formula, not {observation!r}")
    labels = Labels.of(_frozen(observation(values)) for values in WorldSet(bare, Bits.all(bare.size)).values())
    return Column(labels, range(labels.count))


def _frozen(seen: Any) -> Any:
    """What an observation returned, in a form that can be hashed."""
    if isinstance(seen, Mapping):
        return frozenset((key, _frozen(value)) for key, value in seen.items())
    if isinstance(seen, set | frozenset):
        return frozenset(seen)
    return tuple(map(_frozen, seen)) if isinstance(seen, Iterable) and not isinstance(seen, str) else seen


def amounts_by_world(bare: Structure, written: object, what: str) -> list[int]:
    """A positive whole number for each world; 1 where none is given."""
    amounts = [1] * bare.size
    with reading.within(what):
        for name, amount in reading.by_name(written, "world", what).items():
            if isinstance(amount, bool) or not isinstance(amount, int) or amount < 1:
                raise InputError(f"world '{name}' has {amount!r}, which is not a positive whole number")
            amounts[bare.naming.find(name)] = amount
    return amounts
