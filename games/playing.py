"""Playing one seeded game."""

from collections.abc import Iterator, Sequence
from random import Random

from games.contract import CHANCE, Agent, Game, Move, State
from games.records import Record
from games.rulebook import GameLike, game_of
from kripke import InputError, reading
from kripke.errors import plural, unknown

Strategy = str | type[Agent]


def play(game: GameLike, seed: int = 0, *, agents: Strategy | Sequence[Strategy] = ()) -> Record:
    """Play to the end, or to the game's move limit. `agents` gives one strategy for all seats, or one for each."""
    rules = game_of(game)
    random = Random(reading.whole_number(seed, "the seed"))
    plies = [(rules._preparing(state), move) for state, move, _ in playout(rules, strategies(rules, agents), random)]
    opening, moves = ([move for early, move in plies if early == wanted] for wanted in (True, False))
    return rules._record_type()(rules, opening, moves)


def strategies(game: Game, agents: Strategy | Sequence[Strategy]) -> list[type[Agent]]:
    """One for each seat."""
    given = (
        agents.replace(",", " ").split()
        if isinstance(agents, str)
        else [agents]
        if isinstance(agents, type)
        else agents
    )
    listed = reading.items(given, "agents") or [next(iter(game.agents))]
    if len(listed) not in (1, len(game.players)):
        raise InputError(f"give one strategy for all, or one for each of the {plural(len(game.players), 'player')}")
    found = [each if isinstance(each, type) else game.agents.get(str(each).lower()) for each in listed]
    if None in found:
        raise unknown("strategy", listed[found.index(None)], game.agents, f"for {game.name}")
    return [each for each in found if each] * (len(game.players) // len(found))


def playout(game: Game, seats: Sequence[type[Agent]], random: Random) -> Iterator[tuple[State, Move, State]]:
    """Each move, with the states around it. The deal does not depend on the strategies."""
    own = Random(random.getrandbits(64))
    agents = {player: seat(game, player, own) for player, seat in zip(game.players, seats, strict=True)}
    watching = [agent for agent in agents.values() if type(agent).see is not Agent.see]
    state, made = game.start(), 0
    while (movers := game.turn(state)) and made < game.move_limit:
        offers = (agents[player].interject(moves) for player, moves in game.interjections(state).items() if moves)
        if (move := next((offer for offer in offers if offer is not None), None)) is None:
            parts = [game._chance(state, random) if m == CHANCE else _choice(agents[m], state) for m in movers]
            move = tuple(parts) if len(movers) > 1 else parts[0]
        following = game.after(state, move)
        for agent in watching:
            agent.see(game._sights(state, move, following, agent.player))
        yield state, move, following
        state, made = following, made + (not game._preparing(state))


def _choice(agent: Agent, state: State) -> Move:
    if not (moves := agent.game.moves(state, agent.player)):
        raise InputError(f"it is the turn of {agent.player}, who has no legal move")
    if (move := agent.choose(moves)) not in moves:
        raise InputError(f"the agent of {agent.player} chose {reading.shown(move)}, which is not a legal move")
    return move
