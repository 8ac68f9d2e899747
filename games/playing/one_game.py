"""Playing one seeded game."""

from collections.abc import Sequence

from games.loading.rulebook import GameLike, game_of
from games.records.record import Record, played
from games.rules.contract import Agent, Game
from kripke import InputError, reading
from kripke.errors import plural, unknown

Strategy = str | type[Agent]


def play(game: GameLike, seed: int = 0, *, agents: Strategy | Sequence[Strategy] = ()) -> Record:
    """Play one game to the end, or to its move limit, and return the record. The same seed plays the same.

    `game` is a name, a file or a Game. `agents` gives one strategy for all seats or one for each: a name in the game's
    `agents`, or a subclass of Agent.

    >>> import games
    >>> games.play("zwarte-pieten", seed=1).story[2]
    '2 draws QS from 1'
    """
    rules = game_of(game)
    return played(rules, strategies(rules, agents), reading.whole_number(seed, "the seed"))


def strategies(game: Game, agents: Strategy | Sequence[Strategy]) -> list[type[Agent]]:
    """One for each seat."""
    given: object = agents
    if isinstance(agents, str):
        given = agents.replace(",", " ").split()
    elif isinstance(agents, type):
        given = [agents]
    listed = reading.items(given, "agents") or [next(iter(game.agents))]
    if len(listed) not in (1, len(game.players)):
        raise InputError(f"give one strategy for all, or one for each of the {plural(len(game.players), 'player')}")
    named = {**game.agents, "random": game.agents.get("random", Agent)}
    found = [each if isinstance(each, type) else named.get(str(each).lower()) for each in listed]
    if None in found:
        raise unknown("strategy", listed[found.index(None)], named, f"for {game.name}")
    return [each for each in found if each] * (len(game.players) // len(found))
