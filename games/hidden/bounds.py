"""Exact answers from models that are too coarse or too small.

A formula with only boxes that holds in a model with more worlds and arrows holds in the real one, and if it fails in
a part of the real one then it fails. For a formula with only diamonds it is the other way round.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from formulas import syntax as s
from games.cards.history import History, portrait
from games.cards.valuation import ADVICE, Asked, Counts
from games.hidden.layers import Viewer
from games.hidden.lifting import Lifter
from games.hidden.rows import label_rows, orbits
from games.hidden.sweep import Sweep, top_layer
from games.hidden.sweeps import named_sets, swept
from kripke.engine.bits import Bits
from kripke.engine.evaluation import Evaluation
from kripke.engine.labels import Labels
from kripke.engine.naming import Computed
from kripke.engine.relations import Clusters
from kripke.engine.structure import Losses, Structure

_LOSSES = Losses(ADVICE, probabilities=True, counts=True)


class Shape(NamedTuple):
    """With negations pushed inwards, whether the formula has no diamonds, and whether it has no boxes."""

    boxes: bool
    diamonds: bool


def shape_of(formula: s.Node) -> Shape:
    def combine(node: s.Node, parts: list[Shape]) -> Shape:
        boxes, diamonds = all(part.boxes for part in parts), all(part.diamonds for part in parts)
        match node:
            case s.Not():
                return Shape(diamonds, boxes)
            case s.Junction():
                return Shape(boxes, diamonds)
            case s.Implies():
                return Shape(parts[0].diamonds and parts[1].boxes, parts[0].boxes and parts[1].diamonds)
            case s.Knows() | s.GroupOperator():
                return Shape(boxes, False)
            case s.Possible():
                return Shape(False, diamonds)
            case s.KnowsWhether() | s.KnowsValue():
                return Shape(boxes and diamonds, False)
            case s.Announcement() if all(parts[0]):
                return parts[1]
            case s.Announcement() | s.Probability() | s.Action():
                return Shape(False, False)
        return Shape(boxes and diamonds, boxes and diamonds)

    return formula.fold(combine)


def holds(structure: Structure, formula: s.Node) -> bool:
    assert isinstance(formula, s.Formula)
    return structure.asked() <= Evaluation(structure).truth(formula)


def coarse_structure(sweep: Sweep, root: History, asked: Asked, followed: Sequence[str]) -> Structure:
    """The players remember only what they saw together, and otherwise know just the cards that they hold now."""
    top, (layer,) = sweep.top, sweep.top.below
    places = np.concatenate([top.rows.places, layer.rows.places])
    colours = np.concatenate([top.colours(layer.own), layer.colours(layer.own)])
    counts = {held: np.concatenate([sweep.count(each.rows, *held) for each in (top, layer)]) for held in asked.held}
    return Structure(
        naming=Coarse.listed([root.name]),
        valuation=Counts(asked, counts),
        agents=root.game.players,
        relations={p: Clusters.partition(orbits([places == sweep.places.index(p), colours])) for p in followed},
        worlds=Bits.all(len(places)),
        actual={0: root.name},
        losses=_LOSSES,
    )


def neighbours(
    history: History, viewer: Viewer, asked: Asked, random: np.random.Generator, least: int = 1
) -> list[History]:
    """Random histories that look the same to the viewer: one for each way the atoms can be, and `least` others."""
    top = top_layer()
    layer = top.add(viewer)
    sweep = swept(history, top, named_sets(history, asked.held), [layer], random)
    rows = random.permutation(len(layer.rows))
    ways = label_rows([np.zeros(len(rows), np.uint8), *(sweep.count(layer.rows, *held)[rows] for held in asked.held)])
    lifter = Lifter.of(sweep, layer, history)
    return [lifter.lift(row, history, viewer) for row in dict.fromkeys([*rows[ways.examples()[:32]], *rows[:least]])]


def wander(root: History, viewers: Sequence[Viewer], asked: Asked, depth: int | None) -> Iterator[list[History]]:
    """Ever more real histories, each within `depth` steps of the root. The first steps try every viewer."""
    random, found = np.random.default_rng(0), {root: None}
    here, steps, last = root, 0, -1
    for viewer in viewers:
        found |= dict.fromkeys(neighbours(root, viewer, asked, random))
        yield list(found)
    while len(viewers) > 1:
        last = random.choice([number for number in range(len(viewers)) if number != last])
        options = neighbours(here, viewers[last], asked, random)
        found |= dict.fromkeys(options)
        here, steps = (root, 0) if steps + 1 == depth else (options[random.integers(len(options))], steps + 1)
        yield list(found)


def sample_structure(histories: Sequence[History], asked: Asked, followed: Sequence[str]) -> Structure:
    """The part of the real model that has these histories. The first is actual."""

    def count(history: History, place: str, cards: frozenset[str]) -> int:
        return sum(card in cards for card in history.hands.get(place, ()))

    return Structure(
        naming=Sample.listed([history.name for history in histories]),
        valuation=Counts(
            asked, {held: np.array([count(h, *held) for h in histories], np.uint8) for held in asked.held}
        ),
        agents=histories[0].game.players,
        relations={player: Clusters.partition(Labels.of(h.views[player] for h in histories)) for player in followed},
        worlds=Bits.all(len(histories)),
        actual={0: histories[0].name},
        losses=_LOSSES,
    )


@dataclass(frozen=True)
class Sample(Computed):
    noun = "history"

    def caption(self, world: int) -> str:
        return portrait(self.name(world))

    def portrait(self, name: str) -> str:
        return portrait(name)


class Coarse(Sample):
    """Only the actual history has a name: the other worlds need not be real."""
