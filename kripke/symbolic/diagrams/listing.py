"""Some worlds of a model of diagrams, as an explicit structure."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import and_

import numpy as np

from formulas import syntax as s
from kripke.explicit.arrays import Array, index_type
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.labels import Labels
from kripke.explicit.relations import Clusters, Relation, from_pairs
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Stored
from kripke.runtime.limits import require_memory, rough
from kripke.symbolic.description import World
from kripke.symbolic.diagrams.evaluation import Place
from kripke.symbolic.diagrams.nodes import Bdd, listed, width_for
from kripke.symbolic.names import Names


def structure_of(place: Place, worlds: Bdd, names: Names, agents: Sequence[str]) -> Structure:
    """These worlds, with the arrows that these agents have among them."""
    nodes, domains, size = place.nodes, place.encoding.description.domains, place.count(worlds)
    require_memory(size * (7 * place.width + 4 * len(agents) + 64), f"listing {rough(size)} worlds")
    worlds, width, present = worlds & place.worlds, place.width, {}
    for symbol, cases in place.changed.items():  # for the listing, a changed variable gets bits for its present value
        present[symbol] = range(width, width := width + width_for(len(cases) or 1))
        nodes.reserve(width)
        worlds &= nodes.any(map(and_, cases.values(), nodes.numbered(present[symbol], len(cases))))
    table = listed(worlds, width, size)
    if [node for node in place.encoding.bits if node in domains] != list(domains):
        table = table[:, np.lexsort([table[bit] for symbol in domains for bit in place.encoding.bits[symbol]][::-1])]

    def spelt(bits: range) -> Labels:
        codes = np.zeros(size, index_type(1 << len(bits)))
        for bit in bits:
            codes = codes << 1 | table[bit]
        return Labels(codes, 1 << len(bits))

    labels = {node: spelt(bits) for node, bits in place.encoding.bits.items()}
    columns = {symbol: Column(Labels(labels[symbol].codes, len(domain)), domain) for symbol, domain in domains.items()}
    for symbol, cases in place.changed.items():
        columns[symbol] = Column(Labels(spelt(present[symbol]).codes, len(cases)), list(cases))
    events = [spelt(choice.bits).codes for choice in place.choices]
    named = [codes for codes, choice in zip(events, place.choices, strict=True) if choice.named]

    def world(number: int) -> World:
        codes = tuple(int(labels[symbol].codes[number]) for symbol in domains)
        return World(codes, tuple(int(each[number]) for each in named))

    varying = {node: each for node, each in labels.items() if (each.codes != each.codes[:1]).any()}
    relations = {agent: _relation(place, agent, varying, events, size) for agent in agents}
    naming = replace(names, listed=world, size=size)
    return Structure(naming, Stored(columns), tuple(agents), relations, Bits.all(size), {})


def _relation(
    place: Place, agent: str, labels: Mapping[s.Node, Labels], events: Sequence[Array], size: int
) -> Relation:
    seen = place.encoding.seen_by([agent])
    relation: Relation = Clusters.partition(Labels.meet((labels[node] for node in labels if node in seen), size))
    for choice, happened in zip(place.choices, events, strict=True):
        sources, targets = np.array(sorted(choice.arrows([agent])), np.int64).reshape(-1, 2).T
        among = from_pairs(sources, targets, len(choice.cases))
        if isinstance(among, Clusters):
            relation &= Clusters(among.labels.at(happened), Bits.where(among.members.flags()[happened]))
        else:
            sources, targets = relation.pairs()
            kept = among.relates(happened[sources], happened[targets])
            relation = from_pairs(sources[kept], targets[kept], size)
    return relation
