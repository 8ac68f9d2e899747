"""What a diagram shows of a model that is not listed: a row if its agents can be counted, or else a neighbourhood."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from formulas import syntax as s
from formulas.actions import keeps_names
from kripke.explicit.structure import Drawn
from kripke.large.neighbourhoods import Neighbourhood
from kripke.large.rows import Row, row_of
from kripke.large.stages import Region, Stage
from kripke.symbolic.description import World


def part_of(stage: Stage, actual: Sequence[World], marked: s.Formula | Region | None, limit: int) -> Drawn:
    """A structure of at most `limit` worlds, and which of them are marked. Its excerpt says what it leaves out."""
    if row := _row(stage, actual, marked, limit):
        structure, marks = _with_ghosts(row.at(stage), row.at(stage.before)) if stage.before else row.at(stage)
    else:
        structure, marks = Neighbourhood(stage, actual, marked, limit).at(stage)
    assert structure.excerpt is not None
    excerpt = replace(structure.excerpt, through=partial(_through, stage, actual, marked, limit))
    return replace(structure, excerpt=excerpt), marks


def _through(
    stage: Stage, actual: Sequence[World], marked: s.Formula | Region | None, limit: int, action: s.Action
) -> tuple[Drawn, Drawn] | None:
    """The same boxes before and after an action. None if it makes new worlds, or leaves none of these."""
    if not keeps_names(action):
        return None
    later = stage.after(action)
    part = _row(later, actual, marked, limit) or Neighbourhood(stage, actual, marked, limit)
    before = part.at(stage)
    after = _with_ghosts(part.at(later), before)
    return (before, after) if after[0].worlds else None


def _row(stage: Stage, actual: Sequence[World], marked: s.Formula | Region | None, limit: int) -> Row | None:
    """None also for a set that no formula gives, since that may cut through a box."""
    return row_of(stage, actual, marked, limit) if isinstance(marked, s.Formula | None) else None


def _with_ghosts(now: Drawn, before: Drawn) -> Drawn:
    return replace(now[0], earlier=(before[0],)), now[1]
