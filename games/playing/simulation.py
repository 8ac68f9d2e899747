"""Playing many games, to compare strategies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from random import Random
from statistics import fmean, median
from typing import Any, NamedTuple

from games.loading.rulebook import GameLike, game_of
from games.playing import intervals
from games.rules.agent import Agent
from games.rules.contract import Game
from games.rules.playouts import playout
from games.rules.strategies import Strategy, name_of, strategies
from kripke import Table, reading
from kripke.display import Displayed
from kripke.errors import plural
from kripke.runtime.workers import spread

_BATCHES = 100


class Outcome(NamedTuple):
    """How one game of a simulation went."""

    length: int
    strategies: tuple[str, ...]  # by seat
    payoffs: tuple[float, ...] | None  # None if the move limit stopped the game


def simulate(
    game: GameLike, games: int = 1000, *, seed: int = 0, agents: Strategy | Sequence[Strategy] = ()
) -> Simulation:
    """Play seeded games. The strategies move up one seat each game, so that none profits from its seat.

    `game` and `agents` are as for `play`. Within `kripke.workers`, the games are spread over processes.

    >>> import games
    >>> games.simulate("ezelen", 20, agents="collector").as_dict()["games"]
    20
    """
    rules, numbers = game_of(game), range(reading.whole_number(games, "the number of games", least=1))
    some = partial(_outcomes, rules, strategies(rules, agents), reading.whole_number(seed, "the seed"))
    size = -(-games // _BATCHES)
    batches = spread(
        f"playing {rules.display_name}", some, [numbers[start : start + size] for start in numbers[::size]]
    )
    return Simulation(rules.display_name, [outcome for batch in batches for outcome in batch], rules.winning_above)


def _outcomes(game: Game, agents: Sequence[type[Agent]], seed: int, numbers: range) -> list[Outcome]:
    return [_outcome(game, agents, seed, number) for number in numbers]


def _outcome(game: Game, agents: Sequence[type[Agent]], seed: int, number: int) -> Outcome:
    seats = [agents[(seat - number) % len(agents)] for seat in range(len(agents))]
    random = Random(f"{seed}/{number}")
    # A subclass may have changed the rules that an inherited shortcut plays by.
    fast = set(seats) == {Agent} and "random_playout" in vars(type(game))
    quickly = game.random_playout(random) if fast else None
    length, payoffs = quickly or _played(game, seats, random)
    scores = None if payoffs is None else tuple(payoffs.get(player, 0) for player in game.players)
    return Outcome(length, tuple(name_of(game, seat) for seat in seats), scores)


def _played(game: Game, seats: Sequence[type[Agent]], random: Random) -> tuple[int, Mapping[str, float] | None]:
    length, end = 0, game.start()
    for state, _, end in playout(game, seats, random):  # noqa: B007
        if not game.in_opening(state) and not game.continues_turn(state):
            length += 1
    return length, None if game.turn(end) else game.payoffs(end)


@dataclass(frozen=True, repr=False)
class Simulation(Displayed):
    """The `outcomes` of many games, from `simulate`.

    A seat wins if its payoff is above 0, or in GDL 50. A game that reaches the move limit is a draw.
    """

    game: str
    outcomes: Sequence[Outcome]
    _par: float = 0

    @property
    def lengths(self) -> Counter[int]:
        """How many finished games took each number of moves."""
        return Counter(sorted(outcome.length for outcome in self.outcomes if outcome.payoffs is not None))

    def as_dict(self) -> dict[str, Any]:
        """Plain data, as `kripke simulate --json` prints it."""
        lengths, scores = list(self.lengths.elements()), dict[str, list[list[float]]]()
        for outcome in self.outcomes:
            seats = list(zip(outcome.strategies, outcome.payoffs or repeat(0), strict=False))
            for name in dict.fromkeys(outcome.strategies):
                scores.setdefault(name, []).append([payoff for strategy, payoff in seats if strategy == name])
        summary = lengths and {
            "mean": fmean(lengths), "median": median(lengths),
            "95th percentile": lengths[-(-len(lengths) * 95 // 100) - 1], "longest": lengths[-1],
        }  # fmt: skip
        return {
            "game": self.game,
            "games": len(self.outcomes),
            "finished": len(lengths),
            "several_winners": sum(
                sum(payoff > self._par for payoff in each.payoffs or ()) > 1 for each in self.outcomes
            ),
            "length": summary or {},
            "lengths": self.lengths,
            "strategies": {name: self._results(own) for name, own in scores.items()},
        }

    def _results(self, by_game: Sequence[Sequence[float]]) -> dict[str, Any]:
        """From the payoffs of one strategy's seats, of which it has equally many in each game."""
        payoffs = [payoff for own in by_game for payoff in own]
        wins = [sum(payoff > self._par for payoff in own) for own in by_game]
        return {
            "seats": len(payoffs),
            "wins": sum(wins),
            "mean_payoff": fmean(payoffs),
            "share_interval": intervals.for_share([won / len(own) for won, own in zip(wins, by_game, strict=True)]),
            "mean_payoff_interval": intervals.for_mean(list(map(fmean, by_game))),
        }

    @property
    def table(self) -> Table:
        """The wins and mean payoff of each strategy, with 95% confidence intervals."""
        data = self.as_dict()
        rows = [
            [
                name,
                f"{row['seats']:,}",
                f"{row['wins']:,}",
                f"{row['wins'] / row['seats']:.1%}",
                f"{row['mean_payoff']:.3f}",
                "{:.1%} to {:.1%}".format(*row["share_interval"]),
                row["mean_payoff_interval"] and "{:.3f} to {:.3f}".format(*row["mean_payoff_interval"]),
            ]
            for name, row in data["strategies"].items()
        ]
        lines = [
            f"{plural(data['games'], 'game')} of {self.game}: {data['finished']:,} finished, "
            f"{data['several_winners']:,} with several winners, "
            f"{data['games'] - data['finished']:,} drawn at the move limit",
        ]
        if data["length"]:
            lines.append("moves: " + ", ".join(f"{name} {round(n, 2):g}" for name, n in data["length"].items()))
        header = ["strategy", "seats", "wins", "share", "mean payoff", "share, 95% CI", "payoff, 95% CI"]
        return Table(header, rows, "\n".join(lines))

    def __repr__(self) -> str:
        return repr(self.table)
