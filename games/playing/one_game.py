"""Playing one seeded game."""

from collections.abc import Sequence

from games.loading.rulebook import GameLike, game_of
from games.records.record import Record, played
from games.rules.strategies import Strategy, strategies
from kripke import reading


def play(game: GameLike, seed: int = 0, *, agents: Strategy | Sequence[Strategy] = ()) -> Record:
    """Play one game to the end, or to its move limit, and return the record. The same seed plays the same.

    `game` is a name, a file or a Game. `agents` gives one strategy for all seats or one for each: a name in the game's
    `agents`, a subclass of Agent, or a file with one, as in "mine.py" or "mine.py:Bold".

    >>> import games
    >>> games.play("zwarte-pieten", seed=1).story[2]
    '2 draws QS from 1'
    """
    rules = game_of(game)
    return played(rules, strategies(rules, agents), reading.whole_number(seed, "the seed"))
