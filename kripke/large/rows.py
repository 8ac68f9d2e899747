"""A picture of a model with interchangeable agents: one box for each number of them."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from formulas import syntax as s
from kripke.errors import commas
from kripke.explicit.arrays import Array, exact
from kripke.explicit.bits import Bits
from kripke.explicit.labels import Labels
from kripke.explicit.naming import words_for
from kripke.explicit.relations import Relation, from_pairs
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Stored
from kripke.large.stages import Stage
from kripke.symbolic.description import World
from kripke.symbolic.symmetry.engine import Tally
from kripke.symbolic.symmetry.quotient import seat

_LONGEST_ROW = 7  # boxes, at the usual limit of 40, when it is only a part


def row_of(
    stage: Stage, actual: Sequence[World], formula: s.Formula | None, limit: int
) -> tuple[Structure, Bits | None] | None:
    """None if counting the agents does not serve. The members whom the formula names stay apart."""
    asked = s.TRUE if formula is None else formula
    if not (first := stage.tally(asked)) or not first.quotient.domains:
        return None
    if not (tally := stage.tally(asked, seats=len(first.named) + 1)):
        return None
    quotient, taken, alive = tally.quotient, len(tally.named), tally.place.worlds
    members, numbers = quotient.family.members, quotient.numbers(taken)
    kinds = Labels.meet(
        (
            Labels(codes, int(codes.max()) + 1)
            for codes in [*quotient.shared, *quotient.seated[:taken], *numbers.T[::-1]]
        ),
        quotient.size,
    )
    others = "any other agent" if taken or len(members) < len(stage.description.agents) else "any agent"
    viewers = {agent: agent for agent in stage.description.agents if agent not in quotient.family.numbers}
    viewers |= {members[member]: seat(number) for number, member in enumerate(tally.named)} | {others: seat(taken)}
    relations = {agent: tally.place.relation(viewer) for agent, viewer in viewers.items()}

    def successors(relation: Relation, kind: int) -> list[int]:
        worlds = relation.image(Bits.where(kinds.codes == kind) & alive) & alive
        return [int(each) for each in np.flatnonzero(kinds.present(worlds))]

    real = {int(kinds.codes[tally.index(world)]): world for world in actual}
    every = np.flatnonzero(kinds.present(alive)).tolist()
    shown = every
    if len(every) > limit:
        start = next(iter(real), int(kinds.codes[(tally.true or alive).first()]))
        shown, queue = [start], deque([start])
        while queue:
            kind = queue.popleft()
            for other in (other for relation in relations.values() for other in successors(relation, kind)):
                if other not in shown and len(shown) < max(limit * _LONGEST_ROW // 40, 1) * 2**taken <= max(
                    limit, 2**taken
                ):
                    shown.append(other)
                    queue.append(other)
        shown = sorted(shown[:limit])

    def among_shown(relation: Relation) -> Relation:
        pairs = [(n, shown.index(b)) for n, a in enumerate(shown) for b in successors(relation, a) if b in shown]
        sources, targets = np.array(pairs, np.int64).reshape(-1, 2).T
        return from_pairs(sources, targets, len(shown))

    examples = kinds.examples()[shown].tolist()
    worlds = [real.get(kind) or quotient.example(e, tally.named) for kind, e in zip(shown, examples, strict=True)]
    captions = [_caption(tally, example, numbers[example]) for example in examples]
    structure = Structure(
        replace(stage.names, listed=worlds.__getitem__, size=len(worlds), captions=captions),
        Stored({}),
        tuple(relations),
        {agent: among_shown(relation) for agent, relation in relations.items()},
        Bits.all(len(shown)),
        {shown.index(kind): stage.names.of(world) for kind, world in real.items() if kind in shown},
        counts=exact([tally.place.structure.count(Bits.where(kinds.codes == kind) & alive) for kind in shown]),
        notes=_notes(tally, len(shown), len(every), bool(actual)),
    )
    return structure, None if formula is None else Bits.where(tally.true.flags()[examples])


def _traits(tally: Tally) -> list[str]:
    """A name for each: what the names of its variables start with."""
    columns = list(zip(*tally.quotient.family.owned, strict=True))
    stems = [_stem([variable.key for variable in column]) for column in columns]
    if all(stems) and len(set(stems)) == len(stems):
        return stems
    return [f"like {column[0].key}" for column in columns]


def _stem(names: Sequence[str]) -> str:
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in alike).rstrip("_(, ")


def _caption(tally: Tally, world: int, numbers: Array) -> str:
    quotient, family, domains = tally.quotient, tally.quotient.family, tally.quotient.description.domains
    codes = {variable: each[world] for variable, each in zip(family.shared, quotient.shared, strict=True)}
    for member, states in zip(tally.named, quotient.seated, strict=False):
        codes.update(zip(family.owned[member], quotient.states[states[world]], strict=True))
    values = [(variable, domains[variable][code]) for variable, code in codes.items()]
    lines = [f"¬{variable.key}" if value is False else words_for([(variable, value)])[0] for variable, value in values]
    traits = list(map(s.Atom, _traits(tally)))
    for state, number in zip(quotient.states, numbers.tolist(), strict=True):
        words = words_for(
            zip(traits, (domain[code] for domain, code in zip(quotient.domains, state, strict=True)), strict=True)
        )
        if words and (number or len(quotient.states) == 2):
            lines.append(f"{number:,} × {' '.join(words)}")
    return "\n".join(lines) or "none"


def _notes(tally: Tally, shown: int, every: int, has_actual: bool) -> tuple[str, ...]:
    members = tally.quotient.family.members
    named = [members[member] for member in tally.named]
    others = [member for member in members if member not in named]
    who = f"the {len(others):,} agents {commas(others, 3)}"
    notes = [f"A box counts {who}, who are interchangeable, and leaves open which of them is which."]
    if shown < every:
        around = "the actual world" if has_actual else "one of them"
        notes.append(
            f"Only {shown} of {every:,} such boxes are drawn: those nearest to {around}. --max-worlds shows more."
        )
    return tuple(notes)
