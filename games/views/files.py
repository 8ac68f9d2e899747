"""From a history to the keys of one player's view, and from those keys to a history that fits them.

A card game whose steps can all run blind has its `notation`, which people can type. Any other game has "sights".
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from games.cards.events import HIDDEN, Event, picks_in
from games.cards.game import CONTRACT, CardGame, CardState, overrides, steps_between
from games.cards.notation import Notation, Note, given_in
from games.cards.visibility import STOCK
from games.records.record import Record
from games.rules.contract import BadRules, Game, IllegalMove, Move, joint, record_class
from games.rules.history import History
from games.rules.inspection import inspect_once
from games.views.blind import BlindPlay, SeenMove, can_run_blind, notations_of, sights_in
from games.views.conflicts import conflict_in
from games.views.searching import moves_fitting
from games.views.sights import plain
from games.views.solving import Puzzle, Solution
from kripke import InputError, Refusal, reading
from kripke.errors import commas
from kripke.formats import documents

SIGHTS = "sights"
_GENERAL = "general"  # as "notation", where a game's own does not suit a subclass


def written(history: History, player: str) -> dict[str, Any]:
    """A notation is used only if reading it gives back what the player saw."""
    game, sights = history.game, history.seen_by(player)
    if isinstance(game, CardGame) and not overrides(game, *CONTRACT):
        for notation in notations_of(game, player):
            # A subclass may have steps that the notation of its parent has never heard of.
            with suppress(InputError, AttributeError, LookupError, TypeError, ValueError):
                document: dict[str, Any] = json.loads(json.dumps(_in_notation(notation, history, sights)))
                (play := BlindPlay(notation)).read({"player": player, **document})
                if sights_in(play.seen) == list(sights):
                    return ({} if type(notation) is game.notation else {"notation": _GENERAL}) | document
    needs_players = isinstance(game, CardGame) and game.notation is not Notation
    return ({"players": len(game.players)} if needs_players else {}) | {SIGHTS: list(map(plain, sights))}


def _in_notation(notation: Notation, history: History, sights: Sequence[Sequence[Any]]) -> dict[str, Any]:
    game, states = notation.game, history.states
    notes = list(map(_notes, states, states[1:], history.moves, sights))
    hands = {place: HIDDEN if HIDDEN in hand else notation.write_hand(hand) for place, hand in sights[0][0].hands}
    document: dict[str, Any] = {"hands": [hands[player] for player in game.players]}
    if hands.get(STOCK, HIDDEN) != HIDDEN:
        document[STOCK] = hands[STOCK]
    moves = [entry for start, end in history.spans[1:] for entry in notation.write_turn(notes[start:end])]
    if game.continues_turn(states[-1]) and moves:
        moves[-1] = notation.unfinished(moves[-1])
    return document | notation.write_opening(notes[: history.opening], notes[history.opening :]) | {"moves": moves}


def _notes(before: CardState, after: CardState, move: Move, sight: Sequence[Event]) -> list[Note]:
    steps, picks = steps_between(before, after), [pick.card for pick in picks_in(sight)]
    if not all(can_run_blind(step) for step, _ in steps):
        raise InputError("a step cannot run blind")
    seen = joint(picks) if picks else move
    return [Note(step, seen if step.movers else answer) for step, answer in steps if not step.foregone]


def fitting(game: Game, player: str, document: Mapping[str, Any]) -> Record:
    """One history that fits, found from the document alone. Raises Conflict if there is none."""
    inspect_once(game)
    if isinstance(game, CardGame):
        _require_same_game(game, document)
    if documents.entry(document, SIGHTS) is not None:
        return _from_sights(game, player, document)
    if not isinstance(game, CardGame):
        raise InputError(f'a view of a game without cards needs "{SIGHTS}": what the player saw of each move')
    if changed := overrides(game, *CONTRACT):
        raise InputError(f'the game overrides {commas(changed)}, so a view needs "{SIGHTS}"; kripke view writes them')
    general = reading.word(documents.entry(document, "notation")) == _GENERAL
    play = BlindPlay((Notation if general else game.notation)(game, player))
    try:
        play.read({key: value for key, value in document.items() if not general or _is_general(key, game)})
    except BadRules:
        raise
    except IllegalMove:
        _solved(game, play.seen)  # an earlier slip may have put the rules on the wrong track
        raise
    return _replayed(game, player, play.seen, _solved(game, play.seen))


def _require_same_game(game: CardGame, document: Mapping[str, Any]) -> None:
    """A game that is given was not made from keys such as "sizes" and "first", so they could disagree with it."""
    own, given = game.view_keys(None), given_in(document, *game.notation.keys)
    usual = own | {"players": len(game.players), "hands": []}
    if (arguments := game.notation.arguments(usual | given)) is None or arguments == game.notation.arguments(usual):
        return
    for kind in type(game).__mro__:  # a subclass may take other arguments
        with suppress(TypeError):
            meant = kind(**arguments).view_keys(None)  # as they are written, since a key has many spellings
            for key in (key for key in given if meant.get(key) != own.get(key)):
                raise InputError(f'this view has "{key}": {reading.shown(given[key])}, unlike the game given')
            return


def _is_general(key: str, game: CardGame) -> bool:
    return reading.word(key) not in ("notation", *game.view_keys(None))


def _solved(game: CardGame, seen: Sequence[SeenMove]) -> Solution:
    if (solution := Puzzle(game, [event for move in seen for event in move.events]).solution()) is None:
        raise conflict_in(game, seen)
    return solution


def _replayed(game: CardGame, player: str, seen: Sequence[SeenMove], solution: Solution) -> Record:
    """The real rules have the last word."""
    cards, moves = iter(solution.picks), list[Move]([solution.dealt])
    for each in seen[1:]:
        picks = list(islice(cards, len(list(picks_in(each.events)))))
        moves.append(joint(picks) if picks else each.move)
    opening = sum(not each.entry for each in seen)
    with suppress(IllegalMove):
        record = record_class(game)(game, moves[:opening], moves[opening:])
        if record.seen_by(player) == sights_in(seen):
            return record
    raise Refusal("a deal that fits the events of this view breaks the rules, so a step's tells_all or blind is wrong")


def _from_sights(game: Game, player: str, document: Mapping[str, Any]) -> Record:
    sights = reading.items(documents.entry(document, SIGHTS), SIGHTS)
    if documents.entry(document, "moves") is not None or documents.entry(document, "hands") is not None:
        raise InputError(f'a view with "{SIGHTS}" has no "moves" or "hands"')
    moves, state, opening = moves_fitting(game, player, sights), game.start(), 0
    while opening < len(moves) and game.in_opening(state):
        state, opening = game.after(state, moves[opening]), opening + 1
    return record_class(game)(game, moves[:opening], moves[opening:])
