"""What a diagram shows of a model that is not listed: its worlds by number, or the neighbourhood of one."""

from __future__ import annotations

import textwrap
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from formulas import syntax as s
from formulas.vocabulary import Vocabulary
from kripke.errors import commas, plural
from kripke.explicit.bits import Bits
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Stored
from kripke.large.rows import row_of
from kripke.large.stages import Region, Stage
from kripke.large.worlds import LargeSet, containing
from kripke.symbolic.description import World

if TYPE_CHECKING:
    from kripke.symbolic.diagrams.evaluation import Place

_MOST_AGENTS = 4
_WIDTH, _MOST_CHANGES = 30, 8  # of a box


def part_of(
    stage: Stage, actual: Sequence[World], marked: s.Formula | Region | None, limit: int
) -> tuple[Structure, Bits | None]:
    """A structure of at most `limit` worlds, and which of them are marked. Its notes say what it leaves out."""
    formula = marked if isinstance(marked, s.Formula) else None
    if not callable(marked) and (row := row_of(stage, actual, formula, limit)):
        return row
    agents = stage.description.agents
    named = () if formula is None else Vocabulary.of([formula], ()).agents
    drawn = list(dict.fromkeys([*named, *agents]))[:_MOST_AGENTS] if len(agents) > _MOST_AGENTS else list(agents)
    region = stage.region(marked) if isinstance(marked, s.Formula) else marked
    everywhere = stage.region(s.TRUE)
    centre = [*actual, *(stage.some(region, 1) if region and not actual else []), *stage.some(everywhere, 1)][0]
    if stage.total <= limit:
        worlds = stage.some(everywhere, limit)
    else:
        worlds = stage.run(lambda place: _nearby(place, centre, drawn, max(limit * 3 // 10, 1)))
    structure = stage.listed(containing(worlds), drawn)
    names = [structure.naming.name(number) for number in range(structure.size)]
    worlds = list(map(stage.names.read, names))
    notes = []
    if len(worlds) < stage.total:
        around = "the actual world" if actual else "one world"
        notes.append(f"Only {len(worlds)} of {plural(stage.total, 'world')} are drawn: the neighbourhood of {around}.")
    notes.append(f"A box says how its world differs from {stage.names.short(stage.names.of(centre))}.")
    if absent := [agent for agent in agents if agent not in drawn]:
        notes.append(f"The doubts of {commas(absent, 6)} are not drawn.")
    columns = {symbol: structure.valuation.column(symbol) for symbol in structure.valuation.symbols}
    structure = replace(
        structure,
        naming=replace(
            stage.names,
            listed=worlds.__getitem__,
            size=len(worlds),
            captions=[_caption(stage, w, centre) for w in worlds],
        ),
        valuation=Stored({symbol: column for symbol, column in columns.items() if len(set(column.listed())) > 1}),
        actual={number: names[number] for number, world in enumerate(worlds) if world in actual},
        notes=tuple(notes),
    )
    if marked is None:
        return structure, None
    if formula is None:
        inside = set(LargeSet(stage, marked) & set(names))
        return structure, Bits.of([number for number, name in enumerate(names) if name in inside], len(names))
    return structure, Bits.of(
        [number for number, world in enumerate(worlds) if stage.value(formula, world)], len(names)
    )


def _caption(stage: Stage, world: World, centre: World) -> str:
    changes = commas(stage.names.changes(world, centre), _MOST_CHANGES).replace("~", "¬") or "the same"
    events = "".join(f"/{names[event]}" for names, event in zip(stage.names.events, world.events, strict=True))
    return "\n".join([*textwrap.wrap(changes, _WIDTH), *([events] if events else [])])


def _nearby(place: Place, centre: World, agents: Sequence[str], most: int) -> list[World]:
    """Worlds in order of distance. From each, every agent adds one that is much like it, and then again."""
    from kripke.symbolic.diagrams.points import picked, point

    found, queue, taken = [centre], deque([centre]), point(place, centre)
    while queue and len(found) < most:
        world, before = queue.popleft(), len(found)
        for agent in agents:
            options = place.image((agent,), point(place, world)) & ~taken
            if len(found) < most and options.satisfiable():
                found.append(picked(place, options, world))
                taken |= point(place, found[-1])
        if len(found) > before:
            queue += [*found[before:], world]
    return found
