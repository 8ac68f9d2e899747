"""Deciding `C f` without following everyone's hand at once.

It holds if f does in every deal, which is a question about f alone. Otherwise take a deal in which f fails, and walk
there: each step keeps what one player sees, and brings the other hands as close to that deal as they can get.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from games.cards.event_log import EventLog
from games.knowledge.contract import CardEngine, Inconclusive
from games.knowledge.goals import Argument, Chain, Goal, Steps, opened, unwrapped
from games.knowledge.patterns import PUBLIC, Viewer
from games.knowledge.public_moves.position import Position, Spread
from games.knowledge.public_moves.tallying import Dealing
from kripke.explicit.arrays import Array
from kripke.explicit.evaluation import Evaluation

EVERYWHERE, WALKING = "the operand holds in every deal", "a walk to a deal in which the operand fails"
_TARGETS, _LONGEST_WALK = 3, 24


def argued(engine: CardEngine, position: Position) -> Argument | None:
    root = Goal(engine.question.formula)
    steps = opened(goal := unwrapped(root), engine.game.players)
    if not isinstance(steps, Steps) or steps.most is not None:
        return None
    if (anywhere := replace(engine.question, roots=[steps.end.body], anywhere=True)).pattern is None:
        return None
    structure = type(engine)(anywhere).unfolded()
    pooled = dict(structure.pooled or {})
    deals = pooled.pop(PUBLIC.players).image(structure.asked())
    failing = deals - Evaluation(replace(structure, pooled=pooled)).truth(steps.end.body)

    def found(is_met: bool, method: str, chain: Chain) -> Argument:
        met = goal if is_met else goal.opposite
        return Argument(is_met, f"{engine.name}, {method}", engine.noun, {met}, {met: chain})

    if not failing:
        return found(steps.none, EVERYWHERE, [])
    for world in islice(failing, _TARGETS):
        target = engine.log.named(structure.naming.name(world))
        if chain := _walk(position, engine.log, target, steps.viewers):
            return found(not steps.none, WALKING, chain)
    raise Inconclusive(f"{steps.end.body} fails in some deals, but no chain to one was found")


def _walk(position: Position, start: EventLog, target: EventLog, viewers: Sequence[Viewer]) -> Chain | None:
    chain, here, random = list[tuple[Viewer, EventLog]](), start, np.random.default_rng(0)
    watched = [any(place in viewer.places(start.game) for viewer in viewers) for place in position.places]

    def prices(spread: Spread) -> Array:
        """Below 1 in all only at the target. A card between two who walk costs extra, so that a third hand takes it."""
        surplus = np.array(spread.ways) - [target.hands[place].count(spread.card) for place in position.places]
        between = np.minimum(surplus[:, watched].clip(0).sum(axis=1), (-surplus[:, watched]).clip(0).sum(axis=1))
        ties = random.random(len(surplus)) / (len(position.spreads) + 1)
        found: Array = surplus.clip(0).sum(axis=1) + 2 * between + ties
        return found

    for _ in range(_LONGEST_WALK):
        options = []
        for viewer in (viewer for viewer in viewers if not chain or viewer != chain[-1][0]):
            seen = position.given(here.hands, viewer.places(start.game))
            cheapest = Dealing(seen, (), traced=True).cheapest({each.card: prices(each) for each in seen.spreads})
            options.append((*cheapest, viewer))
        distance, hands, viewer = min(options, key=lambda option: option[0])
        chain.append((viewer, here := start.ending_in(hands)))
        if distance < 1:
            return chain
    return None
