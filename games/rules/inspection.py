"""Catching the usual slips in a user's game, before they turn into a wrong answer or an obscure error."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from itertools import islice
from numbers import Integral, Real
from random import Random

from games.rules.contract import CHANCE, BadRules, Game, Move, State, joint
from kripke import reading
from kripke.errors import commas

_MOVES, _ALTERNATIVES = 100, 12


def inspect_once(game: Game) -> None:
    if game.trial_games and "_inspected" not in vars(game):
        _inspect(game)
        vars(game)["_inspected"] = True


def _inspect(game: Game) -> None:
    """Try the contract on the start of a few random games."""
    players = getattr(game, "players", None)
    if not _is_list(players) or not players or not all(isinstance(player, str) for player in players):
        raise BadRules(f'players must be a tuple of names such as ("1", "2"), not {reading.shown(players)}')
    for seed in range(game.trial_games):
        state, random = game.start(), Random(seed)
        for _ in range(_MOVES):
            _require_hashable(state, "a state")
            if not _is_list(movers := game.turn(state)) or any(each not in (*players, CHANCE) for each in movers):
                raise BadRules(f"turn must give a list of players or CHANCE, not {reading.shown(movers)}")
            if not movers:
                payoffs_of(game, game.payoffs(state))
                break
            parts = [random.choice(_moves(game, state, mover)) for mover in movers]
            move = joint(parts)
            for player in (None, *players):
                _require_hashable(game.sees(state, move, player), "what a player sees")
            for seat, mover in enumerate(movers):
                others = [
                    (*parts[:seat], own, *parts[seat + 1 :]) for own in islice(game.moves(state, mover), _ALTERNATIVES)
                ]
                _require_public_is_seen(game, state, [move, *map(joint, others)])
            state = game.after(state, move)


def payoffs_of(game: Game, given: object) -> dict[str, float]:
    """For every player; 0 for those left out."""
    if not isinstance(given, Mapping) or not all(isinstance(score, Real) for score in given.values()):
        raise BadRules(f'payoffs are numbers by player, as in {{"{game.players[0]}": 1}}, not {reading.shown(given)}')
    if strangers := [player for player in given if str(player) not in game.players]:
        raise BadRules(f"the payoffs name {commas(strangers)}, but the players are {commas(game.players)}")
    return dict.fromkeys(game.players, 0) | {str(player): score for player, score in given.items()}


def _moves(game: Game, state: State, mover: str) -> Sequence[object]:
    if not _is_list(moves := game.moves(state, mover)) or not moves:
        raise BadRules(f"on the turn of {mover}, moves must give a list of one or more, not {reading.shown(moves)}")
    for move in moves:
        _require_hashable(move, "a move")
    odds = [game.odds(state, move) for move in moves] if mover == CHANCE else [1]
    if not all(isinstance(each, Integral) and each >= 0 for each in odds) or not any(odds):
        raise BadRules(f"odds are whole numbers, and not all 0; they are {commas(odds)}")
    return moves


def _require_public_is_seen(game: Game, state: State, moves: Sequence[Move]) -> None:
    for player in game.players:
        first: dict[Hashable, Move] = {}
        for move in moves:
            _require_hashable(sight := game.sees(state, move, player), "what a player sees")
            if game.sees(state, move, None) != game.sees(state, other := first.setdefault(sight, move), None):
                raise BadRules(
                    f"the moves {reading.shown(other)} and {reading.shown(move)} look alike to {player}, but not in "
                    "public; with None as the player, sees must give only what every player sees"
                )


def _is_list(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str)


def _require_hashable(value: object, what: str) -> None:
    try:
        hash(value)
    except TypeError:
        raise BadRules(f"{what} must be hashable, such as a tuple, and not {reading.shown(value)}") from None
