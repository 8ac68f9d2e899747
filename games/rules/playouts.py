"""Playing one game through, with an agent in each seat."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from random import Random

from games.rules.agent import Agent, Seen, tell
from games.rules.contract import CHANCE, Game, IllegalMove, Move, State, joint
from kripke import InputError, reading

_TRIES = 1000


def playout(game: Game, seats: Sequence[type[Agent]], random: Random) -> Iterator[tuple[State, Move, State]]:
    """Each move, with the states around it. The deal does not depend on the strategies."""
    own = Random(random.getrandbits(64))
    agents = {player: seat(game, player, own) for player, seat in zip(game.players, seats, strict=True)}
    watching = [agent for agent in agents.values() if type(agent) is not Agent]
    state, made = game.start(), 0
    while game.turn(state) and (made < game.move_limit or game.continues_turn(state)):
        move, following = _accepted(game, state, agents, random)
        for agent in watching:
            tell(agent, seen_by(game, state, move, agent.player))
        yield state, move, following
        if not game.in_opening(state) and not game.continues_turn(state):
            made += 1
        state = following


def seen_by(game: Game, state: State, move: Move, player: str) -> Seen:
    return Seen(game.sees(state, move, player), move if game.is_seen_by_all(state, move) else None)


def _accepted(game: Game, state: State, agents: Mapping[str, Agent], random: Random) -> tuple[Move, State]:
    """If the rules reject what chance or several players at once have picked, they pick again."""
    for _ in range(_TRIES - 1):
        move = _next_move(game, state, agents, random)
        with suppress(IllegalMove):
            return move, game.after(state, move)
    return (move := _next_move(game, state, agents, random)), game.after(state, move)


def _next_move(game: Game, state: State, agents: Mapping[str, Agent], random: Random) -> Move:
    for player, moves in game.interjections(state).items() if game.invites_interjections else ():
        if moves and (move := agents[player].interject(moves)) is not None:
            return move
    return joint(
        [game.chance_move(state, random) if m == CHANCE else _choice(agents[m], state) for m in game.turn(state)]
    )


def _choice(agent: Agent, state: State) -> Move:
    if not (moves := agent.game.offered_moves(state, agent.player)):
        raise InputError(f"it is the turn of {agent.player}, who has no legal move")
    if (move := agent.choose(moves)) not in moves:
        raise InputError(f"the agent of {agent.player} chose {reading.shown(move)}, which is not a legal move")
    return move
