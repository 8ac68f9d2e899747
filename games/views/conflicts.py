"""Saying why nothing fits a view."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from games.cards.events import Event, Fact, Played, picks_in
from games.cards.game import CardGame
from games.cards.steps.telling import fact_in_words
from games.rules.contract import IllegalMove
from games.views.blind import SeenMove
from games.views.solving import Puzzle
from games.views.words import events_in_words


class Conflict(IllegalMove):
    """No history fits a view. `move` is the first that is impossible, and `earlier` the moves that it conflicts with.

    They count from 1, and 0 stands for the deal and the opening.
    """

    def __init__(self, problem: str, move: int = 0, earlier: Sequence[int] = ()) -> None:
        super().__init__(problem)
        self.move, self.earlier = move, tuple(earlier)


def conflict_in(game: CardGame, seen: Sequence[SeenMove]) -> Conflict:
    events = [event for move in seen for event in move.events]
    entries = [move.entry for move in seen for _ in move.events]
    puzzle = Puzzle(game, events)
    last = puzzle.first_impossible()
    # The cards that the player was dealt stand apart from the rest of the opening.
    groups = [[0], *(list(group) for _, group in groupby(range(1, len(events)), entries.__getitem__))]
    (culprit,) = [group for group in groups if last in group]
    before, given = groups[: groups.index(culprit)], [event for event in culprit if event <= last]
    if all(move.foregone for move in seen if not move.entry):  # then the opening is no more than the rules
        given += [event for group in before[1:] for event in group if not entries[event]]

    def in_words(group: Sequence[int]) -> str:
        words = events_in_words([events[event] for event in group])
        if not group[0]:
            return f"the deal ({words.removeprefix('dealt ')})"
        what = f"move {entries[group[0]]}" if entries[group[0]] else "the opening"
        return f"{what} ({words})" if words else what

    reasons = [before[number] for number in puzzle.conflict(given, before)]
    problem = f"no deal fits this view: {in_words(culprit)} is impossible"
    if need := _need(game, events[last]):
        problem += f"\n  It needs that {need}"
    if reasons:
        problem += ", which conflicts with" if need else "\n  It conflicts with"
        problem += "".join(f"\n    {in_words(group)}" for group in reasons)
    elif need:
        problem += ", which no deal allows"
    if isinstance(fact := events[last], Fact) and not fact.true and fact.at_least > 1 and game.notation.reminder:
        problem += f"\n  {game.notation.reminder}"
    return Conflict(problem, entries[last], sorted({entries[group[0]] for group in reasons}))


def _need(game: CardGame, event: Event) -> str:
    if isinstance(event, Fact):
        return fact_in_words(game, event)
    if isinstance(event, Played):
        place = event.source if event.slot is None else f"slot {event.slot} of {event.source}"
        return f"{place} holds {' '.join(event.cards)}"
    return " and ".join(
        f"{pick.source} holds {pick.card}" for pick in picks_in([event]) if pick.card in game.deck.cards
    )
