"""Exact answers from models that are too large or too small.

A *box* says that something holds in all worlds that are considered possible, and a *diamond* that it holds in one. If a
formula has only boxes, more worlds can only make it false. So it is true if it holds in a *forgetful* model, which has
more worlds and arrows than the real one, and it is false if it fails in a *sample*, which is a part of the real one.
For a formula with only diamonds it is the other way round. In every other case a bound is silent.

For example, `K_1 K_2 ~has(3, AS)` is false as soon as a search finds one real history that 1 allows, and from there one
that 2 allows in which 3 holds the ace.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from formulas import syntax as s
from formulas.errors import unknown_operator
from formulas.vocabulary import ACTIONS, LOCAL, UPDATES
from games.cards.event_log import EventLog
from games.knowledge.contract import CardEngine, Found, Inconclusive, Question
from games.knowledge.goals import Argument
from games.knowledge.naming import Lifted
from games.knowledge.patterns import Viewer
from games.knowledge.valuation import ADVICE
from kripke.errors import plural
from kripke.explicit.bits import Bits
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.labels import Labels
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Losses, Structure
from kripke.explicit.valuation import Valuation
from kripke.runtime.limits import memory_allowed
from kripke.runtime.progress import report

FORGETFUL = "a model in which the players forget"
BYTES_PER_STEP = 25_000_000  # a search takes about as long as a model that fills the memory allowed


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
            case s.ConditionalBelief():  # a game has no order but after an upgrade, which has no shape
                return Shape(parts[0].boxes and parts[1].diamonds, False)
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


def holds(found: Found, formula: s.Node) -> bool:
    assert isinstance(formula, s.Formula)
    return found.holds if isinstance(found, Argument) else found.asked() <= Evaluation(found).truth(formula)


def by_forgetting(engine: CardEngine) -> Structure | None:
    """A forgetful model, if one settles the question. Only its actual world has a name: the others need not be real."""
    if not any(shape := shape_asked(engine.question)) or (model := engine.forgetful()) is None:
        return None
    codes, views, size = model
    structure = _bound(engine, [engine.log], engine.valuation(codes, size), views, size, FORGETFUL)
    return structure if holds(structure, engine.question.formula) == shape.boxes else None


def by_sampling(engine: CardEngine, steps: int | None = None) -> Structure | None:
    """A few real histories that settle the question. Raises Inconclusive if so many random steps find none."""
    question, steps = engine.question, steps or max(memory_allowed() // BYTES_PER_STEP, 1)
    if not any(shape := shape_asked(question)):
        return None
    depth = max(len(path) for path, _ in question.pattern) if question.pattern else None
    logs = [engine.log]
    for done, logs in enumerate(islice(wander(engine, question.viewers, depth), steps)):
        report("searching for a chain of histories", done, steps)
        if holds(structure := sample(engine, logs, question.followed), question.roots[0]) != shape.boxes:
            return structure
    raise Inconclusive(f"a random search found no counterexample in {plural(len(logs), 'history')}")


def wander(
    engine: CardEngine, viewers: Sequence[Viewer], depth: int | None, near: bool = True, least: int = 1
) -> Iterator[list[EventLog]]:
    """Ever more real histories, within `depth` steps of the actual one. With `near`, every viewer is tried first."""
    random, found = np.random.default_rng(0), {engine.log: None}
    here, steps, last = engine.log, 0, -1
    if near:
        for viewer in viewers:
            found |= dict.fromkeys(engine.neighbours(engine.log, viewer, random, least))
            yield list(found)
    while len(viewers) > 1:
        last = random.choice([number for number in range(len(viewers)) if number != last])
        options = engine.neighbours(here, viewers[last], random, least)
        found |= dict.fromkeys(options)
        here, steps = (engine.log, 0) if steps + 1 == depth else (options[random.integers(len(options))], steps + 1)
        yield list(found)


def sample(engine: CardEngine, logs: Sequence[EventLog], followed: Sequence[str]) -> Structure:
    """The part of the real model that has these histories, of which the first is actual."""
    views = {player: Labels.of(log.views[player] for log in logs) for player in followed}
    return _bound(engine, logs, engine.valuation_in(logs), views, len(logs), "a search for real histories")


def shape_asked(question: Question) -> Shape:
    single = len(question.roots) == 1 and isinstance(question.roots[0], s.Formula)
    return shape_of(question.roots[0]) if single else Shape(False, False)


def _bound(
    engine: CardEngine,
    named: Sequence[EventLog],
    valuation: Valuation,
    views: Mapping[str, Labels],
    size: int,
    method: str,
) -> Structure:
    return Structure(
        naming=Lifted("history", engine.log, 0, lambda world, *_: named[world]),
        valuation=valuation,
        agents=engine.game.players,
        relations={player: Clusters.partition(labels) for player, labels in views.items()},
        worlds=Bits.all(size),
        actual={0: engine.log.name},
        losses=Losses(ADVICE, probabilities=True, counts=True, frame=True),
        method=f"{engine.name}, {method}",
    )
