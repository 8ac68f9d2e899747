"""The largest bisimulation between two structures, as classes of worlds that match."""

from collections import defaultdict

from kripke.explicit.labels import Labels
from kripke.explicit.structure import Structure

Match = tuple[tuple[str, ...], tuple[str, ...]]


def matches(first: Structure, second: Structure, blocks: Labels) -> list[Match]:
    """The classes that have worlds of both, by name. `blocks` is bisimilarity on the worlds of one, then the other."""
    sides = defaultdict[int, tuple[list[str], list[str]]](lambda: ([], []))
    codes = iter(blocks.codes.tolist())
    for side, structure in enumerate([first, second]):
        for world in structure.worlds:
            sides[next(codes)][side].append(structure.naming.name(world))
    return [(tuple(left), tuple(right)) for left, right in sides.values() if left and right]
