"""The knowledge model of any game, from the contract alone: list the histories, move by move."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import lcm, prod

from formulas.syntax import Atom
from games.contract import CHANCE, Game, Move, State
from kripke.engine.arrays import exact
from kripke.engine.bits import Bits
from kripke.engine.columns import Column
from kripke.engine.labels import Labels
from kripke.engine.naming import Naming
from kripke.engine.reach import reached
from kripke.engine.relations import Clusters
from kripke.engine.structure import Losses, Structure
from kripke.engine.valuation import Valuation
from kripke.errors import InputError
from kripke.limits import require_memory, rough
from kripke.progress import report

_BYTES_PER_HISTORY = 3000
Sight = Mapping[str | None, Hashable]  # what some players, and with None the public, must see of a move


@dataclass
class _Bundle:
    """Histories that end in one state and look alike to every followed player. One of them is the example."""

    example: tuple[Move, ...]
    count: int
    weight: Fraction


def options(game: Game, state: State) -> Iterator[tuple[Move, Fraction]]:
    """Every legal move, with its weight."""
    yield from ((move, Fraction(1)) for moves in game.interjections(state).values() for move in moves)
    movers = game.turn(state)
    own = [game.moves(state, mover) for mover in movers]
    require_memory(_BYTES_PER_HISTORY * (size := prod(map(len, own))), f"listing {rough(size)} joint moves")
    joints = list(product(*own)) if movers else []
    moves = [joint if len(movers) > 1 else joint[0] for joint in joints]
    looks = [None if list(movers) == [CHANCE] else game._looks(state, move) for move in moves]
    shares = []
    for seat, mover in enumerate(movers):
        if mover == CHANCE:
            odds = {move: game.odds(state, move) for move in own[seat]}
            whole = sum(odds.values())
            shares.append([Fraction(odds[joint[seat]], whole) for joint in joints])
        else:
            scenes = [(joint[:seat], joint[seat + 1 :], look) for joint, look in zip(joints, looks, strict=True)]
            shares.append(_shares([joint[seat] for joint in joints], scenes))
    weights = (prod(parts, start=Fraction(1)) for parts in zip(*shares, strict=True))
    yield from ((move, weight) for move, weight in zip(moves, weights, strict=True) if weight)


def _shares(choices: Sequence[Move], scenes: Sequence[Hashable]) -> list[Fraction]:
    """Choices that can look alike share a weight of 1, so no weight depends on what the others choose meanwhile."""
    alike, first = {choice: {choice} for choice in choices}, dict[Hashable, Move]()
    for choice, scene in zip(choices, scenes, strict=True):
        if (own := alike[choice]) is not (other := alike[first.setdefault(scene, choice)]):
            other |= own
            alike |= dict.fromkeys(own, other)
    return [Fraction(1, len(alike[choice])) for choice in choices]


class Listing:
    """The histories of some length, with the views of the followed players. Without `merging`, each stands alone."""

    def __init__(self, game: Game, followed: Sequence[str], merging: bool = True) -> None:
        self.game, self.followed, self.merging, self.length = game, followed, merging, 0
        self._views: dict[tuple[int, Hashable], int] = {}
        self.bundles = {self._key(game.start(), (0,) * len(followed), ()): _Bundle((), 1, Fraction(1))}

    def advance(self, required: Sight) -> None:
        game, bundles = self.game, dict[tuple[State, tuple[int, ...], Hashable], _Bundle]()
        steps: dict[State, list[tuple[Move, Fraction, State, list[Hashable]]]] = {}
        for done, ((state, views, _), bundle) in enumerate(self.bundles.items()):
            if state not in steps:
                steps[state] = list(self._steps(state, required))
            for move, weight, following, sights in steps[state]:
                example = (*bundle.example, move)
                key = self._key(following, self._seeing(views, sights), example)
                found = bundles.setdefault(key, _Bundle(example, 0, Fraction(0)))
                found.count += bundle.count
                found.weight += bundle.weight * weight
            if done % 256 == 0:
                report(f"listing the histories of {game._title} to move {self.length + 1}", done, len(self.bundles))
                expected = len(bundles) * len(self.bundles) // (done + 1) // 4 if done > 2000 else 0
                size = max(len(bundles), expected)
                require_memory(size * _BYTES_PER_HISTORY, f"listing over {rough(size)} histories")
        self.bundles, self.length = bundles, self.length + 1

    def keep_connected(self, moves: Sequence[Move]) -> None:
        """Drop the histories that no chain of the followed players' views leads to from this one."""
        keys, size = list(self.bundles), len(self.bundles)
        views = [Clusters.partition(Labels.of(key[1][seat] for key in keys)) for seat in range(len(self.followed))]
        near = reached(views, Bits.of([keys.index(self.key_of(moves))], size), Bits.all(size))
        self.bundles = {keys[number]: self.bundles[keys[number]] for number in near}

    def _steps(self, state: State, required: Sight) -> Iterator[tuple[Move, Fraction, State, list[Hashable]]]:
        game = self.game
        for move, weight in options(game, state):
            following = game.after(state, move)
            if all(game._sights(state, move, following, who) == sight for who, sight in required.items()):
                yield move, weight, following, [game._sights(state, move, following, who) for who in self.followed]

    def _seeing(self, views: Sequence[int], sights: Sequence[Hashable]) -> tuple[int, ...]:
        return tuple(self._views.setdefault(pair, len(self._views) + 1) for pair in zip(views, sights, strict=True))

    def _key(self, state: State, views: tuple[int, ...], moves: Hashable) -> tuple[State, tuple[int, ...], Hashable]:
        return state, views, None if self.merging else moves

    def key_of(self, moves: Sequence[Move]) -> tuple[State, tuple[int, ...], Hashable]:
        state, views = self.game.start(), (0,) * len(self.followed)
        for move in moves:
            views = self._seeing(views, [self.game.sees(state, move, who) for who in self.followed])
            state = self.game.after(state, move)
        return self._key(state, views, tuple(moves))

    def structure(self, symbols: Sequence[Atom], spelling: Spelling, actual: str | None, whole: bool) -> Structure:
        """`whole` says that no history was left out because a player can rule it out."""
        if not self.bundles:
            raise InputError(f"no game of {self.game._title} lasts {self.length} moves")
        worlds, bundles = _Worlds(self, dict(self.bundles), symbols, spelling), self.bundles.values()
        unit = lcm(*{bundle.weight.denominator for bundle in bundles})
        views = [Labels.of(key[1][seat] for key in self.bundles) for seat in range(len(self.followed))]
        counts = [bundle.count for bundle in bundles]
        structure = Structure(
            naming=worlds,
            valuation=worlds,
            agents=self.game.players,
            relations={player: Clusters.partition(view) for player, view in zip(self.followed, views, strict=True)},
            worlds=Bits.all(len(bundles)),
            actual={},
            counts=exact(counts) if max(counts) > 1 else None,
            weights=exact([int(bundle.weight * unit) for bundle in bundles]),
            losses=Losses("ask the record itself, or name the formula in model(...)", counts=not whole),
        )
        return structure if actual is None else replace(structure, actual={worlds.find(actual): actual})


@dataclass(frozen=True)
class Spelling:
    """How a history is named, and read back from its name."""

    write: Callable[[Sequence[Move]], str]
    read: Callable[[str], Sequence[Move]]


class _Worlds(Naming, Valuation):
    noun = "history"

    def __init__(
        self,
        listing: Listing,
        bundles: Mapping[tuple[State, tuple[int, ...], Hashable], _Bundle],
        symbols: Sequence[Atom],
        spelling: Spelling,
    ) -> None:
        self._listing, self._symbols, self._spelling = listing, symbols, spelling
        self._examples = [bundle.example for bundle in bundles.values()]
        self._numbers = {key: world for world, key in enumerate(bundles)}
        self._states = Labels.of(key[0] for key in bundles)
        self._values = {state: listing.game._values(state) for state in dict.fromkeys(key[0] for key in bundles)}

    def name(self, world: int) -> str:
        return self._spelling.write(self._examples[world])

    def find(self, name: str) -> int:
        if (key := self._listing.key_of(self._spelling.read(name))) not in self._numbers:
            raise InputError(f"the history {name} is not in this model")
        return self._numbers[key]

    @property
    def symbols(self) -> Sequence[Atom]:
        return self._symbols or list(dict.fromkeys(symbol for values in self._values.values() for symbol in values))

    def column(self, symbol: Atom) -> Column:
        return Column(self._states, [self._listing.game._value(*each, symbol) for each in self._values.items()])
