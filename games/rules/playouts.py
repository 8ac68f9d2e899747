"""Playing one game through, with an agent in each seat."""

from collections.abc import Iterator, Sequence
from random import Random

from games.rules.contract import CHANCE, Agent, Game, Move, State, joint
from kripke import InputError, reading


def playout(game: Game, seats: Sequence[type[Agent]], random: Random) -> Iterator[tuple[State, Move, State]]:
    """Each move, with the states around it. The deal does not depend on the strategies."""
    own = Random(random.getrandbits(64))
    agents = {player: seat(game, player, own) for player, seat in zip(game.players, seats, strict=True)}
    watching = [agent for agent in agents.values() if type(agent).see is not Agent.see]
    state, made = game.start(), 0
    while (movers := game.turn(state)) and made < game.move_limit:
        offers = (agents[player].interject(moves) for player, moves in game.interjections(state).items() if moves)
        if (move := next((offer for offer in offers if offer is not None), None)) is None:
            move = joint(
                [game.chance_move(state, random) if m == CHANCE else _choice(agents[m], state) for m in movers]
            )
        following = game.after(state, move)
        for agent in watching:
            agent.see(game.sees(state, move, agent.player))
        yield state, move, following
        if not game.in_opening(state):
            made += 1
        state = following


def _choice(agent: Agent, state: State) -> Move:
    if not (moves := agent.game.moves(state, agent.player)):
        raise InputError(f"it is the turn of {agent.player}, who has no legal move")
    if (move := agent.choose(moves)) not in moves:
        raise InputError(f"the agent of {agent.player} chose {reading.shown(move)}, which is not a legal move")
    return move
