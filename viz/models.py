"""The picture of a model: all of it if that is readable, else its quotient or a neighbourhood."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, islice, zip_longest

import numpy as np

from formulas import Formula
from formulas.vocabulary import Vocabulary
from kripke.errors import Refusal, commas, plural
from kripke.explicit.bisimulation import contract
from kripke.explicit.bits import Bits
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Structure
from viz.picture import Link, Picture, box_of

_CONTRACT_UP_TO = 20_000  # beyond this, a quotient is slow to find and seldom small


def picture_of(structure: Structure, marked: Bits | None, formula: Formula | None, limit: int) -> Picture:
    captions = [*structure.notes]
    if len(structure.worlds) > limit and (marked is None or formula is not None):
        smaller = _quotient(structure, formula, limit)
        if smaller is not None:
            kept = "" if formula is None else " in the formula's atoms and agents"
            captions.append(f"A quotient: worlds that are bisimilar{kept} are merged.")
            if marked is not None:
                originals = [structure.naming.find(smaller.naming.name(world)) for world in smaller.worlds]
                marked = Bits.where(np.array([world in marked for world in originals]))
            structure = smaller
    size, real = len(structure.worlds), structure.stood_for(structure.worlds)
    if real != size:
        noun, merged = structure.naming.noun, len(captions) > len(structure.notes)
        ending = "." if merged or noun == "world" else ", and show only what tells them apart."
        verb = "stands" if size == 1 else "stand"
        captions.append(f"{plural(size, 'world')} {verb} for {plural(real, noun)}{ending}")
    if size <= limit:
        shown = list(structure.worlds)
    else:
        centre = (structure.asked() if structure.actual or not marked else marked).first()
        # Outside S5 a cluster has to be drawn with all its arrows, so fewer worlds stay readable.
        dense = any(isinstance(r, Clusters) and not structure.worlds <= r.members for r in structure.relations.values())
        shown = list(islice(_nearby(structure, centre, limit), max(limit * (1 if dense else 3) // 8, 1)))
        around = "the actual world" if structure.actual else "one world"
        captions.append(
            f"Too big to draw whole: this is the neighbourhood of {around}, {len(shown)} of {size:,} worlds. "
            "To see more, raise --max-worlds."
        )
    if marked is not None and not marked:
        captions.append("No world is shaded." if formula is None else "The formula holds at none of these.")

    picture = Picture(structure.agents, captions=captions)
    mark = "in the set" if formula is None else picture.written(formula, 80)
    for world in shown:
        box = box_of(structure, world, structure.naming.caption(world), structure.naming.name(world))
        if structure.counts is not None and real != size:
            box.lines = [*box.lines, f"({plural(int(structure.counts[world]), structure.naming.noun)})"]
        box.actual, box.marked = world in structure.actual, marked is not None and world in marked
        picture.boxes.append(box)
    picture.mark = "" if marked is None else mark
    add_links(picture, structure, shown)
    if structure.regions and real == size:
        places = {structure.naming.name(world): place for place, world in enumerate(shown)}
        for label, names in structure.regions.items():
            picture.frames.append((label, [places[name] for name in names if name in places]))
    return picture


def _quotient(structure: Structure, formula: Formula | None, limit: int) -> Structure | None:
    if len(structure.worlds) <= _CONTRACT_UP_TO and not structure.reduced:
        with suppress(Refusal):
            smaller = contract(structure, None if formula is None else Vocabulary.of([formula], structure.agents))
            if smaller.size <= limit:
                return smaller
    return None


def _nearby(structure: Structure, centre: int, limit: int) -> Iterator[int]:
    """Worlds in order of distance. The agents take turns, so that each is seen."""
    seen, queue = {centre}, deque([centre])
    yield centre
    while queue:
        here = Bits.of([queue.popleft()], structure.size)
        views = [islice(relation.image(here) & structure.worlds, limit) for relation in structure.relations.values()]
        for world in (world for turn in zip_longest(*views) for world in turn if world is not None):
            if world not in seen:
                seen.add(world)
                queue.append(world)
                yield world


def add_links(picture: Picture, structure: Structure, shown: Sequence[int]) -> None:
    sources, targets = np.divmod(np.arange(len(shown) ** 2), len(shown))
    sees: dict[tuple[int, int], list[str]] = {}
    for agent, relation in structure.relations.items():
        related = relation.relates(np.array(shown)[sources], np.array(shown)[targets])
        for pair in zip(sources[related].tolist(), targets[related].tolist(), strict=True):
            sees.setdefault(pair, []).append(agent)
    s5 = [a for a, r in structure.relations.items() if isinstance(r, Clusters) and structure.worlds <= r.members]
    implied = _implied(sees, s5, len(shown))

    for (source, target), agents in sees.items():
        back = sees.get((target, source), [])
        one_way, two_way = [a for a in agents if a not in back], [a for a in agents if a in back]
        if one_way:
            picture.links.append(Link(source, target, one_way, "forward"))
        if source == target and (looping := [a for a in agents if a not in s5]):
            picture.links.append(Link(source, target, looping, "forward"))
        elif source < target and two_way and not set(two_way) <= set(s5):
            picture.links.append(Link(source, target, two_way, "both"))
        elif source < target and two_way and (source, target) not in implied:
            picture.links.append(Link(source, target, two_way, "none"))
    if s5:
        whose = "S5" if len(s5) == len(structure.relations) else f"S5 for {commas(s5)}"
        by_path = any((s, t) in implied and set(sees[s, t]) <= set(s5) for s, t in sees)
        paths = "\nWorlds joined by a path of one agent's lines look alike to that agent too." if by_path else ""
        picture.captions.append(f"{whose}: lines go both ways and loops are left out.{paths}")


def _implied(sees: Mapping[tuple[int, int], Sequence[str]], s5: Sequence[str], size: int) -> set[tuple[int, int]]:
    """The lines that can go: a large class is drawn as a path through its worlds, not as every pair."""
    needed: set[tuple[int, int]] = set()
    classes = [(a, tuple(t for t in range(size) if a in sees.get((s, t), ()))) for a in s5 for s in range(size)]
    for _, members in sorted(dict.fromkeys(classes), key=lambda each: len(each[1])):
        if len(members) <= (4 if size <= 8 else 2):
            needed.update(combinations(members, 2))
            continue
        part = {world: world for world in members}
        place = {world: number for number, world in enumerate(members)}
        for a, b in sorted(combinations(members, 2), key=lambda p: (p not in needed, place[p[1]] - place[p[0]])):
            if part[a] != part[b]:
                needed.add((a, b))
                part = {world: part[a] if joined == part[b] else joined for world, joined in part.items()}
    return {(s, t) for s, t in sees if s < t} - needed
