"""Which worlds a picture shows: all if they are few, else a quotient or a part."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from formulas import Formula
from formulas.vocabulary import Vocabulary
from kripke.errors import Refusal, commas, plural
from kripke.explicit.bisimulation import contract
from kripke.explicit.bits import Bits
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Structure

_CONTRACT_UP_TO = 20_000  # beyond this, a quotient is slow to find and seldom small
_FOR_EVERY_AGENT = 16  # worlds; beyond these, the lines of agents whom the formula ignores only get in the way
_SORT_UP_TO = 1_000_000
_WORTH_SEEING_WHOLE = 400


class Part(NamedTuple):
    structure: Structure
    worlds: list[int]
    marked: Bits | None
    captions: list[str]  # the structure's notes, and what is left out
    origin: Part | None = None  # the part before an announcement, whose layout this one shares


def part_of(
    structure: Structure, marked: Bits | None, formula: Formula | None, limit: int, before: Part | None = None
) -> Part:
    """After an announcement, a part is what is left of the one `before` it, if anything is."""
    captions, merged = [*structure.notes, *(structure.excerpt.notes if structure.excerpt else ())], False
    too_many = len(structure.worlds) > limit
    if too_many and (marked is None or formula is not None) and (smaller := _quotient(structure, formula, limit)):
        kept = "" if formula is None else " in the formula's atoms"
        captions.append(f"A quotient: worlds that are bisimilar{kept} are merged.")
        if marked is not None:
            originals = [structure.naming.find(smaller.naming.name(world)) for world in smaller.worlds]
            marked = Bits.where(np.array([world in marked for world in originals]))
        structure, merged = smaller, True
    size, real, noun = len(structure.worlds), structure.stood_for(structure.worlds), structure.naming.noun
    if real != size and structure.excerpt:
        captions.append("Doubts within a box are not drawn.")
    elif real != size:
        ending = "" if merged or noun != "deal" else ", and show only what tells them apart"
        boxes = "1 box stands" if size == 1 else f"{size:,} boxes stand"
        captions.append(f"{boxes} for {plural(real, noun)}{ending}. Doubts within a box are not drawn.")
    if absent := [agent for agent in structure.agents if agent not in structure.relations]:
        captions.append(f"The doubts of {commas(absent)} are not drawn.")
    if size <= limit:
        return Part(structure, list(structure.worlds), marked, captions)

    same_worlds = before is not None and before.structure.naming is structure.naming
    if before and same_worlds and (left := [world for world in before.worlds if world in structure.worlds]):
        captions.append(f"Only {len(left)} of {size:,} worlds are drawn: those that are left of the ones before.")
        return Part(structure, left, marked, captions, before)
    centre = (structure.asked() if structure.actual or not marked else marked).first()
    around = "the actual world" if structure.actual else "one world"
    if shown := _corner(structure, centre, (limit + 1) // 2):
        which = f"those whose values are nearest to {around}" if structure.actual or marked else "those in one corner"
    else:
        # Outside S5 a cluster may have to be drawn with all its arrows, so fewer worlds stay readable.
        dense = any(isinstance(r, Clusters) and not structure.worlds <= r.members for r in structure.relations.values())
        shown = list(islice(_nearby(structure, centre, limit), max(limit * (2 if dense else 3) // 8, 1)))
        which = f"the neighbourhood of {around}"
    more = f"--max-worlds {size} shows all" if size <= _WORTH_SEEING_WHOLE else "--max-worlds shows more"
    captions.append(f"Only {len(shown)} of {size:,} worlds are drawn: {which}. {more}.")
    return Part(structure, shown, marked, captions)


def _quotient(structure: Structure, formula: Formula | None, limit: int) -> Structure | None:
    """With every agent if that fits, and otherwise with those of the formula."""
    if len(structure.worlds) > _CONTRACT_UP_TO or structure.reduced:
        return None
    needed = None if formula is None else Vocabulary.of([formula], structure.agents)
    for vocabulary in [None] if needed is None else [replace(needed, agents=tuple(structure.relations)), needed]:
        with suppress(Refusal):
            smaller = contract(structure, vocabulary)
            if smaller.size <= (limit if vocabulary is needed else min(limit, _FOR_EVERY_AGENT)):
                return smaller
    return None


def _corner(structure: Structure, centre: int, limit: int) -> list[int]:
    """If a world is a pair of numbers, the worlds that lie nearest to the centre in that plane."""
    if len(structure.valuation.symbols) != 2 or len(structure.worlds) > _SORT_UP_TO:
        return []
    worlds, steps = structure.worlds.indices(), np.zeros(len(structure.worlds), int)
    for symbol in structure.valuation.symbols:
        values = structure.valuation.column(symbol).at(worlds).listed()
        if type(values[0]) is not int:
            return []
        ranks = np.unique(np.array(values, object), return_inverse=True)[1]
        steps += abs(ranks - ranks[worlds.searchsorted(centre)])
    return [int(world) for world in worlds[steps < np.sort(steps)[limit]]]


def _nearby(structure: Structure, centre: int, limit: int) -> Iterator[int]:
    """Worlds in order of distance, and then others. The agents take turns, so that each is seen."""
    seen: set[int] = set()
    for start in chain([centre], structure.worlds):
        queue = deque([] if start in seen else [start])
        seen.add(start)
        yield from list(queue)
        while queue:
            here = Bits.of([queue.popleft()], structure.size)
            views = [islice(each.image(here) & structure.worlds, limit) for each in structure.relations.values()]
            for world in (world for turn in zip_longest(*views) for world in turn if world is not None):
                if world not in seen:
                    seen.add(world)
                    queue.append(world)
                    yield world
