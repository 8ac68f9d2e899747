"""Saying what held earlier in terms of the hands now.

A count at an earlier turn is the count now, less what has come since and plus what has gone. Everyone knows those,
unless a card that may be one of the counted has moved unseen.
"""

from functools import cache
from typing import Any

from formulas import all_of, any_of
from formulas import syntax as s
from formulas.vocabulary import LOCAL
from games.cards.atoms import Holding
from games.cards.events import Event, picks_in
from games.cards.history import CardHistory
from games.rules.history import History


class _Unsaid(Exception):
    """The present does not say it."""


def in_the_present(history: History, root: s.AnyNode) -> s.AnyNode | None:
    """The same without time, for every history that looks like this one in public. None if that cannot be had."""
    if not isinstance(history, CardHistory) or history.beyond_events:
        return None
    earlier = cache(history.until)

    @cache
    def at(node: s.Node, turn: int) -> Any:
        match node:
            case s.Yesterday(f):
                return at(f, turn - 1) if turn else s.FALSE
            case s.Once(f) | s.Historically(f):
                join = any_of if isinstance(node, s.Once) else all_of
                return join(dict.fromkeys(at(f, each) for each in range(turn + 1)))
            case s.Atom() | s.Variable() if turn < history.turn:
                return _shifted(node, earlier(turn), history)
        if isinstance(node, s.Future) or (turn < history.turn and not isinstance(node, LOCAL)):
            raise _Unsaid
        return node.with_children(*(at(child, turn) for child in node.children))

    try:
        present: s.AnyNode = at(root, history.turn)
    except _Unsaid:
        return None
    return present


def _shifted(symbol: s.Atom | s.Variable, then: CardHistory, now: CardHistory) -> s.Node:
    atom = s.Atom(symbol.name, symbol.args)
    meaning, since = then.meaning(atom), [event for events in now.events[then.turn + 1 :] for event in events]
    if isinstance(meaning, bool) and isinstance(symbol, s.Atom):
        return s.Constant(meaning)
    if not isinstance(meaning, Holding) or meaning.slot is not None or now.meaning(atom) != meaning:
        raise _Unsaid
    if not (gained := _gain(meaning, since)):
        return symbol
    count = s.Variable("count", symbol.args)
    if symbol.name not in ("has", "count") or meaning.counts != isinstance(symbol, s.Variable):
        raise _Unsaid
    if not isinstance(counted := now.meaning(s.Atom("count", symbol.args)), Holding) or counted.cards != meaning.cards:
        raise _Unsaid
    return count - gained if meaning.counts else count > gained


def _gain(holding: Holding, events: list[Event]) -> int:
    for pick in picks_in(events):
        moves = pick.source != pick.target and holding.place in (pick.source, pick.target)
        if moves and (pick.among is None or not pick.among.isdisjoint(holding.cards)):
            raise _Unsaid
    moved = [(source, target) for event in events for card, source, target in event.moved() if card in holding.cards]
    return sum((target == holding.place) - (source == holding.place) for source, target in moved)
