"""Exact answers from models that are too coarse or too small.

A formula with only boxes that holds in a model with more worlds and arrows holds in the real one, and if it fails in
a part of the real one then it fails. For a formula with only diamonds it is the other way round.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from formulas import syntax as s
from formulas.errors import unknown_operator
from formulas.vocabulary import ACTIONS, LOCAL, UPDATES
from games.cards.history import History, portrait
from games.cards.patterns import Viewer
from games.cards.valuation import ADVICE
from kripke.engine.bits import Bits
from kripke.engine.evaluation import Evaluation
from kripke.engine.labels import Labels
from kripke.engine.naming import Computed
from kripke.engine.relations import Clusters
from kripke.engine.structure import Losses, Structure
from kripke.engine.valuation import Valuation

Neighbours = Callable[[History, Viewer, np.random.Generator], list[History]]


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
            case s.And() | s.Or():
                return Shape(boxes, diamonds)
            case s.Implies():
                return Shape(parts[0].diamonds and parts[1].boxes, parts[0].boxes and parts[1].diamonds)
            case s.Knows() | s.Everyone() | s.Common() | s.CommonStar() | s.Distributed():
                return Shape(boxes, False)
            case s.Possible():
                return Shape(False, diamonds)
            case s.KnowsWhether() | s.KnowsValue():  # the operand counts both ways
                return Shape(boxes and diamonds, False)
            case s.AnnouncementBox() | s.AnnouncementDiamond() | s.AnnouncementWhether() if all(parts[0]):
                return parts[1]  # news without modal operators removes the same worlds from every model
        if isinstance(node, s.Probability | UPDATES | ACTIONS):
            return Shape(False, False)
        if isinstance(node, LOCAL):
            return Shape(boxes and diamonds, boxes and diamonds)
        raise unknown_operator(node, "finding a formula's polarity")

    return formula.fold(combine)


def holds(structure: Structure, formula: s.Node) -> bool:
    assert isinstance(formula, s.Formula)
    return structure.asked() <= Evaluation(structure).truth(formula)


def wander(
    root: History, viewers: Sequence[Viewer], neighbours: Neighbours, depth: int | None, near: bool = True
) -> Iterator[list[History]]:
    """Ever more real histories, each within `depth` steps of the root. With `near`, every viewer is tried first."""
    random, found = np.random.default_rng(0), {root: None}
    here, steps, last = root, 0, -1
    for viewer in viewers if near else ():
        found |= dict.fromkeys(neighbours(root, viewer, random))
        yield list(found)
    while len(viewers) > 1:
        last = random.choice([number for number in range(len(viewers)) if number != last])
        options = neighbours(here, viewers[last], random)
        found |= dict.fromkeys(options)
        here, steps = (root, 0) if steps + 1 == depth else (options[random.integers(len(options))], steps + 1)
        yield list(found)


def bound(root: History, naming: Sample, valuation: Valuation, views: Mapping[str, Labels], size: int) -> Structure:
    """An S5 structure whose first world is actual."""
    relations = {player: Clusters.partition(labels) for player, labels in views.items()}
    losses = Losses(ADVICE, probabilities=True, counts=True)
    return Structure(naming, valuation, root.game.players, relations, Bits.all(size), {0: root.name}, losses=losses)


def sample_structure(histories: Sequence[History], valuation: Valuation, followed: Sequence[str]) -> Structure:
    """The part of the real model that has these histories."""
    views = {player: Labels.of(history.views[player] for history in histories) for player in followed}
    return bound(histories[0], Sample.listed([each.name for each in histories]), valuation, views, len(histories))


@dataclass(frozen=True)
class Sample(Computed):
    noun = "history"

    def caption(self, world: int) -> str:
        return portrait(self.name(world))

    def portrait(self, name: str) -> str:
        return portrait(name)


class Coarse(Sample):
    """Only the actual history has a name: the other worlds need not be real."""
