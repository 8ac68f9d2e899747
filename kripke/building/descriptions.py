"""From what users write to a description, and from that to a list of worlds."""

from collections.abc import Mapping, Sized
from typing import Any

from formulas import syntax as s
from formulas.names import normal
from formulas.parser import parse_either
from formulas.vocabulary import LOCAL
from kripke import reading
from kripke.building.relations import with_relations
from kripke.building.valuations import all_worlds
from kripke.explicit.structure import Structure
from kripke.runtime.limits import memory_allowed
from kripke.symbolic.description import Description, Domain
from kripke.symbolic.quantifiers import Exists

CHEAP_WORLDS, _CHEAP_STEPS = 1 << 16, 1 << 23


def observations_in(observes: object) -> dict[str, list[Any]]:
    """A list for each agent."""
    found = {}
    for agent, seen in reading.by_name(observes, "agent", "observes").items():
        with reading.within(f"the relation of {agent}"):
            found[agent] = (
                [seen] if isinstance(seen, str | s.Node) or callable(seen) else reading.items(seen, "observes")
            )
    return found


def is_cheap(worlds: int, observes: Mapping[str, Sized]) -> bool:
    """Whether so many worlds are listed and related in a moment."""
    return worlds <= CHEAP_WORLDS and worlds * sum(map(len, observes.values())) <= _CHEAP_STEPS


def described(
    domains: Mapping[s.Atom, Domain], law: s.Formula, observes: Mapping[str, list[Any]]
) -> Description | None:
    """None if only a list of worlds will do: the law or an observation is modal, or a Python function."""
    by_text: dict[str, s.Node] = {symbol.key: symbol for symbol in domains}

    def read(observation: object) -> Any:
        if not isinstance(observation, str):
            return observation
        if observation not in by_text:
            literal = s.Atom(normal(observation))
            by_text[observation] = literal if literal in domains else parse_either(observation)
        return by_text[observation]

    observed = {}
    for agent, seen in observes.items():
        kinds = set(map(type, seen))  # there may be a million of them
        if not all(issubclass(kind, str | s.Formula | s.Term) for kind in kinds):
            return None
        with reading.within(f"the relation of {agent}"):
            observed[agent] = seen if kinds == {s.Atom} else list(map(read, seen))
    description = Description(domains, law, observed)
    for node in (node for root in [law, *description.derived] for node in root.walk()):
        if isinstance(node, s.Atom | s.Variable):
            description.variable_of(node)
        elif not isinstance(node, LOCAL | Exists):
            return None
    return description if description.has_clear_names else None


def fits(description: Description) -> bool:
    """Whether there is room to list it, whatever its law."""
    each = 2 * len(description.domains) + 4 * len(description.agents) + 24
    return description.combinations * each <= memory_allowed()


def listed(description: Description) -> Structure:
    relations = {agent: {"observes": observed} for agent, observed in description.observes.items()}
    return with_relations(all_worlds(description.domains, description.law), relations)
