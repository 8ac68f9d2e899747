"""What known strategies do, in the real history and in every other.

A *profile* is a strategy for each seat. A *mind* is one of its agents after some calls: it was told of moves, and asked
for its odds. Minds form a tree, so each call is made once however many histories need it. An agent is handed down to
the first mind that wants it, and for the others the calls are made again. So agents are never copied.
"""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, count, islice
from random import Random
from typing import Any, NamedTuple, NoReturn
from weakref import WeakValueDictionary

from formulas.syntax import Atom
from games.rules.agent import Agent, Odds, Seen, tell, weights_in
from games.rules.contract import Game, Move
from games.rules.playouts import playout
from games.rules.strategies import name_of
from kripke import InputError, Refusal, reading
from kripke.building.valuations import values_of
from kripke.errors import commas, unknown
from kripke.explicit.columns import Value
from kripke.runtime.checkpoints import checkpoint

BYTES_PER_MIND = 2000  # with its agent
_ASKED_TWICE = 40  # of the first questions, to catch an agent that draws lots of its own
_GAMES_FOR_ATOMS, _GAMES_FIRST, _MOVES_FOR_ATOMS = 100, 5, 30
_alive: WeakValueDictionary[Any, Profile] = WeakValueDictionary()


class Offer(NamedTuple):
    """The moves that a player may choose from. If they are `out_of_turn`, so is staying silent."""

    moves: tuple[Move, ...]
    out_of_turn: bool = False


class Call:
    """What an agent is told or offered. Equal calls share a `key`, which is quick to look up.

    They do not share the content: at another point of the game, an equal sight may have another speaker or type.
    """

    __slots__ = ("content", "key")

    def __init__(self, content: Seen | Offer, key: object) -> None:
        self.content, self.key = content, key


class Profile:
    """At each choice, with the probability `noise`, a player picks evenly among the legal moves instead."""

    def __init__(self, game: Game, seats: Sequence[type[Agent]], noise: Fraction) -> None:
        self.game, self.noise, self.seats = game, noise, dict(zip(game.players, seats, strict=True))
        for strategy in seats:
            _require_odds(game, strategy, "odds", "choose")
        self.first = {player: Mind(self, player, None, None) for player in game.players}
        self.lock, self.questions = threading.RLock(), count()
        self._keys: dict[tuple[type, Seen | Offer], object] = {}
        self._usual: set[Atom] = set()  # among the agents' facts so far
        self._admitted: set[Atom] = set()

    @classmethod
    def of(cls, game: Game, seats: Sequence[type[Agent]], noise: Fraction) -> Profile:
        """One that is in use is shared. A strategy that assumes itself then finds its earlier odds ready."""
        return _alive.setdefault((id(game), tuple(seats), noise), cls(game, seats, noise))

    def __reduce__(self) -> tuple[Any, ...]:
        return Profile.of, (self.game, list(self.seats.values()), self.noise)

    def call(self, content: Seen | Offer) -> Call:
        return Call(content, self._keys.setdefault((type(content), content), object()))

    def __str__(self) -> str:
        names = [name_of(self.game, strategy) for strategy in self.seats.values()]
        who = f"everyone plays as {names[0]}" if len(set(names)) == 1 else f"the seats play as {commas(names, 12)}"
        return f"{who}, but at random with probability {self.noise}" if self.noise else who

    def owner(self, atom: Atom) -> str | None:
        """The player whose mind the atom is about, if it has been admitted."""
        return atom.args[0] if atom in self._admitted else None

    def admit(self, atom: Atom, real: Iterable[Mind]) -> bool:
        """Whether an atom that the game does not know is among some agent's `facts`: really, or in a trial game."""
        if not atom.args or self.seats.get(atom.args[0], Agent).facts is Agent.facts:
            return False
        if atom not in self._admitted:
            trials, real_facts = map(self._atoms_in_game, range(_GAMES_FOR_ATOMS)), (mind.facts for mind in real)
            for atoms in chain(islice(trials, _GAMES_FIRST), real_facts, trials):
                if atom in self._usual:
                    break
                self._usual.update(atoms)
        if atom in self._usual:
            self._admitted.add(atom)
        elif any(atom.name == each.name for each in self._usual):
            raise unknown("atom", atom, self._usual, "(if it is just rarely true, let `facts` give it as False)")
        return atom in self._admitted

    def _atoms_in_game(self, seed: int) -> Iterator[Atom]:
        agents = [strategy(self.game, player, Random(seed)) for player, strategy in self.seats.items()]
        seats: list[Any] = [lambda *_, agent=agent: agent for agent in agents]
        for *_, state in islice(playout(self.game, seats, Random(seed)), _MOVES_FOR_ATOMS):
            checkpoint()
            for agent in () if self.game.in_opening(state) else agents:
                yield from _facts_in(agent.player, _frozen(agent.facts()))


class Mind:
    __slots__ = ("_agent", "_before", "_call", "_next", "_player", "_profile", "_result")

    def __init__(self, profile: Profile, player: str, before: Mind | None, call: Call | None) -> None:
        self._profile, self._player, self._before, self._call = profile, player, before, call
        self._next: dict[object, Mind] = {}  # by the call's key
        self._agent: Agent | None = None
        self._result: Any = None  # the odds after an offer, and otherwise the facts

    def after(self, call: Call) -> Mind:
        if (found := self._next.get(call.key)) is None:
            if self._next and isinstance(call.content, Offer):
                self._require_same(call.content)
            found = self._next.setdefault(call.key, Mind(self._profile, self._player, self, call))
        return found

    @property
    def odds(self) -> Mapping[Move, Fraction]:
        """After an offer: the probability of each move that has any."""
        if self._result is None:
            self._work_out()
        odds: Mapping[Move, Fraction] = self._result
        return odds

    @property
    def facts(self) -> Mapping[Atom, Value]:
        """After a move."""
        if self._result is None:
            self._work_out()
        return _facts_in(self._player, self._result)

    def _work_out(self) -> None:
        checkpoint()
        if self._call and isinstance(offer := self._call.content, Offer) and not offer.moves:
            self._result = {}  # these histories cannot go on, and in play nobody is asked either
            return
        with self._profile.lock:
            result = self._run(afresh=False)
            asks_again = isinstance(result, Mapping) and next(self._profile.questions) < _ASKED_TWICE
            if asks_again and self._run(afresh=True) != result:
                raise InputError(
                    f"the strategy {self._profile.seats[self._player].__name__} cannot be assumed: its `odds` "
                    "differ when it is asked again, so they depend on chance or on other agents"
                )
            self._result = result

    def _run(self, afresh: bool) -> Any:
        """The calls that lead here, from the latest mind on the way that still has its agent."""
        calls, start = list[Call](), self
        while start._before and start._call and (afresh or start is self or start._agent is None):
            calls.append(start._call)
            start = start._before
        agent, start._agent, given = start._agent, None, None
        if agent is None:
            agent = self._profile.seats[self._player](self._profile.game, self._player, _NO_CHANCE)
        for call in reversed(calls):
            if isinstance(call.content, Seen):
                tell(agent, call.content)
            else:
                given = _asked(agent, call.content)
        self._agent = agent
        if self._call and isinstance(self._call.content, Offer):
            return _probabilities(agent, given, self._call.content, self._profile.noise)
        return _frozen(agent.facts())

    def _require_same(self, offer: Offer) -> None:
        calls = [mind._call for mind in list(self._next.values())]
        others = [call.content for call in calls if call and isinstance(call.content, Offer)]
        if any(other.out_of_turn == offer.out_of_turn and set(other.moves) != set(offer.moves) for other in others):
            raise Refusal(
                f"the legal moves of {self._player} depend on what {self._player} does not see, "
                "so no strategy can follow from their view"
            )


def column_of(atom: Atom, minds: Iterable[Mind]) -> list[Value]:
    """The atom's value in each mind."""
    values = [mind.facts.get(atom, False) for mind in minds]
    if len(set(map(type, values))) > 1:
        raise InputError(f"an agent's facts give {atom} values of different kinds, or a value at some turns only")
    return values


class _NoChance(Random):
    def random(self) -> NoReturn:
        raise InputError("a strategy that is assumed may not use self.random; let `odds` give each move its weight")

    def getrandbits(self, k: int, /) -> NoReturn:
        self.random()


_NO_CHANCE = _NoChance()


def _require_odds(game: Game, strategy: type[Agent], odds: str, sampling: str) -> None:
    """The odds are those of the agent only if no subclass has changed how it chooses since."""
    if odds not in vars(next(each for each in strategy.__mro__ if {odds, sampling} & vars(each).keys())):
        raise InputError(
            f"the strategy {name_of(game, strategy)} cannot be assumed: its `{sampling}` only picks a move, and does "
            f"not say how likely each was. Give it `{odds}` instead"
        )


def _asked(agent: Agent, offer: Offer) -> Odds:
    if not offer.out_of_turn:
        return agent.odds(list(offer.moves))
    _require_odds(agent.game, type(agent), "interjection_odds", "interject")
    return agent.interjection_odds(list(offer.moves))


def _probabilities(agent: Agent, given: Any, offer: Offer, noise: Fraction) -> Mapping[Move, Fraction]:
    moves = (*offer.moves, None) if offer.out_of_turn else offer.moves
    weights = dict.fromkeys(moves if noise else (), Fraction(0)) | weights_in(agent, given, moves)
    return dict(zip(weights, _normalised(tuple(weights.values()), noise), strict=True))


@lru_cache(1 << 14)
def _normalised(weights: tuple[Fraction, ...], noise: Fraction) -> Sequence[Fraction]:
    """Without the moves, for which a cache would hand out equal ones of another type."""
    whole = sum(weights)
    return [noise / len(weights) + (1 - noise) * weight / whole for weight in weights]


def _frozen(facts: Any) -> tuple[Any, ...]:
    """With each value's type, since a cache takes 1 for True."""
    table = facts if isinstance(facts, Mapping) else dict.fromkeys(reading.items(facts, "an agent's facts"), True)
    return tuple((atom, value, type(value)) for atom, value in table.items())


@lru_cache(1 << 14)
def _facts_in(player: str, facts: tuple[Any, ...]) -> Mapping[Atom, Value]:
    found = values_of({atom: value for atom, value, _ in facts})
    for atom in (atom for atom in found if atom.args[:1] != (player,)):
        raise InputError(f"the facts of an agent must name its player first, as in {atom.name}({player}); not {atom}")
    return found
