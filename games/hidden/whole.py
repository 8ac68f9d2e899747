"""The S5 model of the histories up to symmetry, for C and for counting."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from games.cards.history import History, portrait
from games.cards.patterns import PUBLIC, Viewer
from games.cards.valuation import ADVICE, Asked, Counts
from games.hidden.lifting import Lifter
from games.hidden.rows import orbits
from games.hidden.sweep import Sweep
from kripke import Refusal
from kripke.engine.bits import Bits
from kripke.engine.labels import Labels
from kripke.engine.naming import Naming
from kripke.engine.relations import Clusters
from kripke.engine.structure import Losses, Structure


def whole_structure(sweep: Sweep, root: History, asked: Asked) -> Structure:
    top, (layer,) = sweep.top, sweep.top.below
    rows, amounts = layer.rows, layer.rows.amounts
    pairs = [(top.rows.places, rows.places), *((top.colours(view), layer.colours(view)) for view in layer.views)]
    classes = [np.concatenate([top.classes(view), layer.classes(view)]) for view in layer.views]
    alike = orbits(map(np.concatenate, pairs), classes).codes
    actual = int(np.flatnonzero(alike[1:] == alike[0])[0])
    relations = {
        view.viewer.players: Clusters.partition(Labels.rank(layer.classes(view), int(layer.classes(view).max()) + 1))
        for view in layer.views[1:]
    }
    counts = None if amounts is None or layer.connected else amounts[:, 1] // sweep.copies
    return Structure(
        naming=_Rows(Lifter.of(sweep, layer, root), {root.name: actual}, actual),
        valuation=Counts(asked, {held: sweep.count(rows, *held) for held in asked.held}),
        agents=root.game.players,
        relations={
            player: relations[group] for player in root.game.players if (group := frozenset([player])) in relations
        },
        pooled={g: relation for g, relation in relations.items() if len(g) > 1 and g <= set(root.game.players)},
        worlds=Bits.all(len(rows)),
        actual={actual: root.name},
        counts=None if counts is None or counts.max() == 1 else counts,
        weights=None if amounts is None else amounts[:, 0].copy(),
        losses=Losses(ADVICE, counts=layer.connected, probabilities=amounts is None),
    )


@dataclass(frozen=True)
class _Rows(Naming):
    lifter: Lifter
    found: dict[str, int] = field(repr=False)
    actual: int

    noun = "history"

    def name(self, world: int) -> str:
        return self.lifter.root.name if world == self.actual else self._lifted(world, self.lifter.root, PUBLIC)

    def follow(self, name: str, agents: Sequence[str], world: int) -> str:
        return self._lifted(world, self.lifter.root.named(name), Viewer.of(*agents))

    def _lifted(self, world: int, base: History, viewer: Viewer) -> str:
        name = self.lifter.lift(world, base, viewer).name
        self.found[name] = world
        return name

    def find(self, name: str) -> int:
        if name not in self.found:
            raise Refusal("this model finds only the histories that it has named; ask the record with at=")
        return self.found[name]

    def caption(self, world: int) -> str:
        return portrait(self.name(world))

    def portrait(self, name: str) -> str:
        return portrait(name)
