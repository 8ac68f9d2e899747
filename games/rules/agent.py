"""Agents: who plays a seat, and by which strategy."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from numbers import Rational, Real
from pkgutil import resolve_name
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from kripke import InputError, reading

if TYPE_CHECKING:
    from games import View
    from games.rules.contract import Game, Move

Odds = Mapping[Any, int | Fraction | float] | Iterable[Any]
_DECIMALS = 6  # a float with more is taken to be rounded


class Seen(NamedTuple):
    """One move as a player saw it. `move` is the move itself if all of it was public, and otherwise None."""

    sight: Any
    move: Move = None


class _OwnView:
    """The game so far as the agent's player saw it: a View, which is made from nothing but their sights."""

    # Unlike a property, this lets a subclass keep something else in `self.view`.
    def __get__(self, agent: Agent | None, owner: type | None = None) -> View:
        if agent is None:
            return self  # type: ignore[return-value]
        kept = vars(agent)
        seen, latest = kept.get("_seen_so_far", ()), kept.get("_latest_view")
        if latest is None or latest[0] != len(seen):
            make = resolve_name("games.views.view:view_after")  # views rest on the rules, and on the engines
            latest = kept["_latest_view"] = len(seen), make(agent.game, agent.player, seen, latest and latest[1])
        view: View = latest[1]
        return view


class Agent:
    """Plays one seat through one game, knowing only what that player sees. This one moves at random.

    For a strategy of your own, override `odds` or `choose`, and ask `self.view` what the player knows. Only a strategy
    with `odds` can be assumed. In `choose`, use `self.random` for any chance, so that a seed always plays the same.

    >>> import games
    >>> class Lowest(games.Agent):
    ...     def odds(self, moves):
    ...         return [moves[-1]]
    >>> games.play("ezelen", seed=3, agents=Lowest).moves[0]
    ('QH', 'JH', 'JC', 'JD')
    """

    view = _OwnView()
    # A promise that its `facts` are all that it goes by, besides what it sees and is offered from then on. With that,
    # questions about time can tell that its plays repeat themselves.
    goes_by_facts = False

    def __init__(self, game: Game, player: str, random: Random) -> None:
        self.game, self.player, self.random = game, player, random

    def see(self, sight: Any) -> None:
        """Called after every move, with what the player saw of it. In a card game that is a tuple of events."""

    def odds(self, moves: Sequence[Move]) -> Odds:
        """How likely each of these legal moves is: a table of weights, or a list of moves that are equally likely.

        It may depend on all that the player has seen, but not on chance.
        """
        return moves

    def choose(self, moves: Sequence[Move]) -> Move:
        """One of these legal moves. By default it is drawn with the `odds`."""
        if type(self).odds is Agent.odds:
            return self.random.choice(moves)
        return _drawn(self, self.odds(moves), moves)

    def interjection_odds(self, moves: Sequence[Move]) -> Odds:
        """As `odds`, for the moves out of turn, with None for staying silent. By default that is nine times in ten."""
        return dict.fromkeys(moves, 1) | {None: 9 * len(set(moves))}

    def interject(self, moves: Sequence[Move]) -> Move | None:
        """A move out of turn, or None to stay silent. By default it is drawn with the `interjection_odds`."""
        if type(self).interjection_odds is Agent.interjection_odds:
            return self.random.choice(moves) if self.random.random() < 0.1 else None
        return _drawn(self, self.interjection_odds(moves), [*moves, None])

    def facts(self) -> Iterable[str] | Mapping[str, bool | int | str]:
        """What formulas can say of this agent's mind when its strategy is assumed: true atoms, or a table of values.

        Each atom names the player first, as in `collects(2, K)`.
        """
        return ()


def tell(agent: Agent, seen: Seen) -> None:
    """The only way in which anything reaches an agent, besides its legal moves."""
    vars(agent).setdefault("_seen_so_far", []).append(seen)
    agent.see(seen.sight)


def weights_in(agent: Agent, odds: Odds, moves: Sequence[Move], exact: bool = True) -> dict[Move, Fraction]:
    """The positive weights in what an agent's `odds` gave. A move that is listed twice counts twice."""
    who = f"the odds of {type(agent).__name__}"
    if isinstance(odds, str) or not isinstance(odds, Iterable):
        raise InputError(f"{who} must be a list of moves or a table of weights, not {reading.shown(odds)}")
    found: dict[Move, Any] = {}
    for move, weight in odds.items() if isinstance(odds, Mapping) else ((move, 1) for move in odds):
        if move not in moves:
            raise InputError(f"{who} name {reading.shown(move)}, which is not a legal move of {agent.player}")
        if weight := _weight(who, weight, exact):
            found[move] = found.get(move, 0) + weight
    if not found:
        raise InputError(f"{who} give no move of {agent.player} a chance")
    return found


def _weight(who: str, weight: Any, exact: bool) -> int | Fraction:
    if type(weight) is int and weight >= 0:
        return weight
    if not isinstance(weight, Real) or not 0 <= float(weight) < float("inf"):
        raise InputError(f"{who} must be numbers from 0 up, not {reading.shown(weight)}")
    if isinstance(weight, Rational):
        return Fraction(int(weight.numerator), int(weight.denominator))
    if exact and round(float(weight), _DECIMALS) != weight:
        raise InputError(f"{who} have {weight}, which is not exact; use whole numbers or fractions.Fraction")
    return Fraction(str(float(weight)))


def _drawn(agent: Agent, odds: Odds, moves: Sequence[Move]) -> Move:
    """In the order of the legal moves, since that of a set differs from run to run."""
    weights = weights_in(agent, odds, moves, exact=False)
    if len(weights) == 1:
        return next(iter(weights))
    likely = [move for move in dict.fromkeys(moves) if move in weights]
    return agent.random.choices(likely, [weights[move] for move in likely])[0]
