"""Copies of worlds, so that the agents' relations meet only where a group's arrow says that they do.

The search treats a group under D as one more agent, and uses one world for many purposes. So an arrow of a and an
arrow of b may happen to join the same two worlds, which D would see. A tree has no such accidents but may have no end,
so each arrow goes to an existing copy of its target if that is harmless, and otherwise to a new one.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from operator import and_

from kripke.logic.logics import Logic
from kripke.runtime.limits import Deadline
from kripke.symbolic.circuit import Pool, Viewer, members

Arrow = tuple[int, Viewer, int]
Rows = list[int]  # a relation: for each world, its successors as a bit set

_MOST_COPIES = 200  # beyond ten for each world


def unravelled(
    arrows: Sequence[Arrow], pools: Collection[Pool], logic: Logic, deadline: Deadline
) -> tuple[list[int], list[Arrow]] | None:
    """For each copy its original, and the arrows between the copies. None if there seems to be no end to them."""
    leaving: dict[int, list[tuple[Viewer, int]]] = {}
    for source, viewer, wanted in sorted(arrows, key=lambda arrow: -len(members(arrow[1]))):  # the choosiest first
        leaving.setdefault(source, []).append((viewer, wanted))
    frame = _Frame({agent for pool in pools for agent in pool}, pools, logic)
    originals, joined = [frame.new_world()], list[Arrow]()
    copies: dict[tuple[Viewer, int], list[int]] = {}
    for source, original in enumerate(originals):  # which grows as copies are made
        for viewer, wanted in leaving.get(original, ()):
            deadline.check()
            options = copies.setdefault((viewer, wanted), [])
            if (target := frame.harmless_target(source, viewer, options)) is None:
                originals.append(wanted)
                options.append(target := frame.new_world())
            frame.relations = frame.with_arrow(source, viewer, target)
            joined.append((source, viewer, target))
        if len(originals) > _MOST_COPIES + 10 * len(leaving):
            return None
    return originals, joined


class _Frame:
    """The relations of the agents who are in a pool, each kept closed under its properties."""

    def __init__(self, agents: Collection[str], pools: Collection[Pool], logic: Logic) -> None:
        self._pools, self._size = pools, 0
        viewers: list[Viewer] = [*agents, *pools]
        self._properties = {viewer: logic.properties(viewer) for viewer in viewers}
        self.relations: dict[str, Rows] = {agent: [] for agent in agents}

    def new_world(self) -> int:
        for agent, rows in self.relations.items():
            rows.append(1 << self._size if "reflexive" in self._properties[agent] else 0)
        self._size += 1
        return self._size - 1

    def with_arrow(self, source: int, viewer: Viewer, target: int) -> dict[str, Rows]:
        return {
            agent: _closed_with(rows, source, target, self._properties[agent]) if agent in members(viewer) else rows
            for agent, rows in self.relations.items()
        }

    def harmless_target(self, source: int, viewer: Viewer, options: Sequence[int]) -> int | None:
        """One of the options, such that no pool gains more than the arrow to it is meant to give."""
        seen = [rows[source] for agent, rows in self.relations.items() if agent in members(viewer)]
        for target in options:
            if all(row >> target & 1 for row in seen):
                return target
        for target in options:
            after = self.with_arrow(source, viewer, target)
            if all(_pooled(after, pool) == self._meant(pool, source, viewer, target) for pool in self._pools):
                return target
        return None

    def _meant(self, pool: Pool, source: int, viewer: Viewer, target: int) -> Rows:
        rows = _pooled(self.relations, pool)
        return _closed_with(rows, source, target, self._properties[pool]) if set(pool) <= members(viewer) else rows


def _pooled(relations: Mapping[str, Rows], pool: Pool) -> Rows:
    return [reduce(and_, rows) for rows in zip(*(relations[agent] for agent in pool), strict=True)]


def _closed_with(rows: Rows, source: int, target: int, properties: Collection[str]) -> Rows:
    """A closed relation with one more arrow, closed again."""
    if "euclidean" in properties:  # and so, in every system here, transitive
        cluster = rows[source] | rows[target] | 1 << target
        return [cluster if row & cluster or w in (source, target) else row for w, row in enumerate(rows)]
    if "transitive" in properties:
        beyond = rows[target] | 1 << target
        return [row | beyond if w == source or row >> source & 1 else row for w, row in enumerate(rows)]
    rows = list(rows)
    rows[source] |= 1 << target
    if "symmetric" in properties:
        rows[target] |= 1 << source
    return rows
