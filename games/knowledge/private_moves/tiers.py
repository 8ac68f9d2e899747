"""Tiers of rows, and the views that connect them.

A *tier* is a layer of the unfolding while it is still being carried through the game: the rows that its owner
considers possible in any row of the tier above. It follows only the views of its owner and of the owners just below.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from games.knowledge.patterns import Viewer
from games.knowledge.private_moves.rows import Rows, across, orbits
from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.labels import Labels
from kripke.explicit.reach import reached
from kripke.explicit.relations import Clusters
from kripke.explicit.tuples import packed, scrambled
from kripke.runtime.checkpoints import checkpoint


@dataclass(eq=False)
class View:
    """One viewer's colours and classes, which mean the same in all the tiers that follow it."""

    viewer: Viewer
    tiers: list[Tier] = field(default_factory=list)

    def arrays(self) -> list[tuple[Array, Array]]:
        return [(tier.colours(self), tier.classes(self)) for tier in self.tiers]

    def split(self, keys: Sequence[Array]) -> None:
        """Number the classes anew: rows, in each tier, stay together if their keys are equal."""
        joined = np.concatenate(keys)
        codes = Labels.rank(joined, int(joined.max()) + 1).codes.astype(np.int64)
        for tier, part in zip(self.tiers, np.split(codes, np.cumsum([len(k) for k in keys])[:-1]), strict=True):
            tier.rows.classes[tier.views.index(self)] = part

    def repaint(self, table: Array) -> None:
        """Replace each colour by table[class, colour]."""
        for tier, (colours, classes) in zip(self.tiers, self.arrays(), strict=True):
            checkpoint()
            where = colours if len(table) == 1 else colours + (classes * table.shape[1])[:, None, None]
            tier.rows.colours[tier.views.index(self)] = table.astype(colours.dtype).take(where)

    def examples(self) -> Array:
        """The colours of one row of each class. All rows of a class have the same, up to symmetry."""
        checkpoint()
        arrays = self.arrays()
        found = np.zeros((max(int(classes.max()) for _, classes in arrays) + 1, *arrays[0][0].shape[1:]), np.int64)
        for colours, classes in arrays:
            some = np.full(len(found), -1)
            some[classes] = np.arange(len(classes))
            found[some >= 0] = colours[some[some >= 0]]
        return found

    def compact(self) -> None:
        """Number each class's colours without gaps."""
        examples = self.examples()
        used = np.zeros((len(examples), int(examples.max(initial=0)) + 1), bool)
        used[np.arange(len(examples))[:, None, None], examples] = True
        used[:, 0] = False
        self.repaint(np.cumsum(used, axis=1))


@dataclass(eq=False)
class Tier:
    views: list[View]  # the public's comes first
    own: View | None = None  # None for the top tier, whose one row is the actual history, with every card in its slot
    above: Tier | None = None
    below: list[Tier] = field(default_factory=list)
    weighted: bool = False
    connected: bool = False  # whether it keeps only the rows that a chain of views leads to from the top
    rows: Rows = field(init=False)

    @property
    def viewer(self) -> Viewer:
        assert self.own is not None
        return self.own.viewer

    def follow(self, view: View) -> None:
        self.views.append(view)
        view.tiers.append(self)

    def add(self, viewer: Viewer, weighted: bool = False) -> Tier:
        tier = Tier([], View(viewer), self, weighted=weighted)
        assert tier.own is not None
        self.follow(tier.own)
        tier.follow(self.views[0])
        tier.follow(tier.own)
        self.below.append(tier)
        return tier

    def add_whole(self, viewers: Sequence[Viewer], weighted: bool, connected: bool) -> None:
        """One tier of all that looks the same in public, which follows every viewer at once."""
        tier = Tier([], self.views[0], self, weighted=weighted, connected=connected)
        tier.follow(self.views[0])
        for view in map(View, viewers):
            self.follow(view)
            tier.follow(view)
        self.below.append(tier)

    def downwards(self) -> Iterator[Tier]:
        yield self
        for tier in self.below:
            yield from tier.downwards()

    def colours(self, view: View | None) -> Array:
        assert view is not None
        return self.rows.colours[self.views.index(view)]

    def classes(self, view: View | None) -> Array:
        assert view is not None
        return self.rows.classes[self.views.index(view)]

    def prune(self) -> None:
        """Drop the classes that no row above leads to."""
        assert self.above is not None
        wanted = np.isin(self.classes(self.own), self.above.classes(self.own))
        if self.connected:
            views = [Clusters.partition(Labels(classes, int(classes.max()) + 1)) for classes in self.rows.classes[1:]]
            start = Bits.where(self.rows.classes[1] == self.above.rows.classes[1][0])
            wanted = reached(views, start, Bits.all(len(self.rows))).flags()
        if not wanted.all():
            self.rows = self.rows.at(np.flatnonzero(wanted))

    def merge_classes(self) -> None:
        """Merge the owner's classes that hold the same rows once recoloured: they are bisimilar, now and later."""
        view, classes = self.own, self.classes(self.own)
        if view is None or self.weighted or classes.min() == classes.max():
            return
        view.repaint(self._telling_colours(view))
        others = [self.classes(other) for other in self.views if other is not view]
        contents = orbits([self.rows.places, *self.rows.colours], [*others, *self.rows.noted])
        merged = Labels.of_sets(classes, contents.codes.astype(np.int64), int(classes.max()) + 1)
        view.split([merged.codes[tier.classes(view)] for tier in view.tiers])
        self.rows = self.rows.at(np.flatnonzero(merged.examples()[merged.codes[classes]] == classes))

    def _telling_colours(self, view: View) -> Array:
        """Number each class's colours by where their cards may be. Any order is sound; in this one, classes match."""
        examples, classes = view.examples(), self.classes(view)
        count, span = len(examples), int(examples.max(initial=0)) + 1
        others = [other for other in self.views if other is not view]
        keys = packed([self.rows.places, *map(self.colours, others)])
        cards = scrambled(np.arange(1 << 16)).take(keys) if keys.size > 1 << 16 > keys.max() else scrambled(keys)
        kinds = scrambled(across(np.add, cards))
        rows = scrambled(across(np.add, kinds) + scrambled(packed(map(self.classes, others))))
        checkpoint()
        cards *= (kinds + rows[:, None])[:, :, None]
        cards >>= np.uint64(40)
        where = self.colours(view) + (classes * span)[:, None, None]
        totals = np.bincount(where.ravel(), cards.ravel(), count * span).reshape(count, span)
        totals[:, 0] = 0
        # The colours of one kind stay together, so that a tie between kinds is broken alike for all their cards.
        each = np.arange(count)[:, None, None]
        of_kind, kind = np.full((count, span), np.inf), np.zeros((count, span), np.int64)
        of_kind[each, examples] = totals[each, examples].sum(axis=2, keepdims=True)
        kind[each, examples] = examples.max(axis=2, keepdims=True)
        of_kind[:, 0] = -1
        return np.lexsort((totals, kind, of_kind)).argsort(axis=1)
