"""The histories of one turn as an explicit structure, with the value that something about time has in each."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from formulas import syntax as s
from games.cards.history import CardHistory
from games.knowledge.naming import other_moves
from games.knowledge.valuation import ADVICE
from games.rules.contract import Move
from games.rules.history import History
from games.temporal.knowing import Knowing
from games.temporal.plays import Edge, Node, Plays
from games.temporal.watchers import Watcher
from kripke import InputError, Refusal
from kripke.errors import plural
from kripke.explicit.arrays import exact
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Naming
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Losses, Structure
from kripke.explicit.valuation import Valuation

_PER_BUNDLE = 1000  # bytes


class _Key(NamedTuple):
    node: Node
    views: tuple[int, ...]
    turn: int  # -1 in the opening
    moves: tuple[Move, ...] | None  # only where every history stands alone


@dataclass
class _Bundle:
    example: tuple[Move, ...]
    count: int
    weight: Fraction


class Listing(Naming, Valuation):
    """Histories with one node and the same views are one world, unless they are kept `apart`.

    With a `real` history, they are those that look like it in public. Otherwise they are all that reach the turn.
    """

    noun = "history"

    def __init__(
        self, readings: Knowing, root: s.Node, followed: Sequence[str], turn: int, real: History | None, apart: bool
    ) -> None:
        self._plays: Plays = readings.plays
        self._reading, self._followed, self._real = readings.of(root), followed, real
        self._watcher: Watcher = self._reading.watcher
        self._numbers: dict[Hashable, int] = {}
        start = self._watcher.start
        self._start = _Key(start, (0,) * len(followed), 0 if start.position.is_turn else -1, () if apart else None)
        self._bundles = self._listed(turn)
        self._keys = list(self._bundles)
        if not self._keys:
            raise InputError(f"no game of {self._plays.game.display_name} lasts {plural(turn, 'move')}")

    def _after(self, key: _Key, edge: Edge) -> _Key:
        sight, numbers = self._plays.sight, self._numbers
        views = zip(key.views, self._followed, strict=True)
        return _Key(
            self._watcher.step(key.node, edge),
            tuple(
                numbers.setdefault((view, sight(edge, None), sight(edge, who)), len(numbers) + 1) for view, who in views
            ),
            key.turn + edge.target.is_turn,
            None if key.moves is None else (*key.moves, edge.move),
        )

    def _listed(self, turn: int) -> dict[_Key, _Bundle]:
        plays, ended = self._plays, dict[_Key, _Bundle]()
        looks = None if self._real is None else [plays.sight(edge, None) for edge in plays.along(self._real.moves)]
        bundles, length = {self._start: _Bundle((), 1, Fraction(1))}, 0
        while bundles:
            self._require_plain_ends(bundles, turn)
            longer: dict[_Key, _Bundle] = {}
            for key, bundle in bundles.items():
                if key.turn == turn:
                    _add(ended, key, bundle)
                elif looks is None or length < len(looks):
                    for edge, weight in plays.edges(key.node.position):
                        if looks is None or plays.sight(edge, None) == looks[length]:
                            plays.spend(_PER_BUNDLE)
                            more = _Bundle((*bundle.example, edge.move), bundle.count, bundle.weight * weight)
                            _add(longer, self._after(key, edge), more)
            bundles, length = longer, length + 1
        return ended

    def _require_plain_ends(self, keys: Collection[_Key], turn: int) -> None:
        """A history that looks like one of this turn belongs in the list, but has no place in it before its turn."""
        there, short = [key for key in keys if key.turn == turn], [key for key in keys if key.turn != turn]
        if not there or not short:
            return
        if self._real is not None:
            raise Refusal("it is not public when a turn of this game is over, so its turns do not serve as time")
        for seat, player in enumerate(self._followed):
            if not {key.views[seat] for key in there}.isdisjoint(key.views[seat] for key in short):
                raise Refusal(f"{player} cannot tell whether a turn is over, so this game's turns do not serve as time")

    def values(self) -> Column:
        """Of the root."""
        return Column.of(self._reading.value(key.node) for key in self._keys)

    def structure(self, method: str) -> Structure:
        bundles = self._bundles.values()
        counts, unit = [each.count for each in bundles], lcm(*{each.weight.denominator for each in bundles})
        views = zip(self._followed, zip(*(key.views for key in self._keys), strict=True), strict=False)
        real = self._real
        return Structure(
            self, self, self._plays.game.players, {who: Clusters.partition(Labels.of(each)) for who, each in views},
            Bits.all(len(counts)), {} if real is None else {self._place(real.moves): real.name_of(real.moves)},
            counts=exact(counts) if max(counts) > 1 else None, weights=exact([int(b.weight * unit) for b in bundles]),
            losses=Losses(ADVICE), method=method,
        )  # fmt: skip

    def _place(self, moves: Sequence[Move]) -> int:
        key = self._start
        for edge in self._plays.along(moves):
            key = self._after(key, edge)
        if key not in self._bundles:
            raise InputError("that history is not in this model")
        return self._keys.index(key)

    def name(self, world: int) -> str:
        moves = self._bundles[self._keys[world]].example
        return History.name_of(self._plays.history, moves) if self._real is None else self._real.name_of(moves)

    def find(self, name: str) -> int:
        real = self._real
        return self._place(History.moves_named(self._plays.history, name) if real is None else real.moves_named(name))

    @property
    def card_groups(self) -> Mapping[str, Collection[str]]:
        history = self._plays.history
        return history.game.deck.groups if isinstance(history, CardHistory) else {}

    def caption(self, world: int) -> str | None:
        return self.portrait(self.name(world))

    def portrait(self, name: str) -> str | None:
        if self._real is not None:
            return self._real.portrait(name)
        history = self._plays.history_of(History.moves_named(self._plays.history, name))
        return history.portrait(history.name_of(history.moves))

    def contrast(self, name: str, other: str) -> str:
        return "" if isinstance(self._plays.history, CardHistory) else other_moves(name, other)

    @property
    def symbols(self) -> Sequence[s.Atom]:
        positions = dict.fromkeys(key.node.position for key in self._keys)
        return list(dict.fromkeys(atom for each in positions for atom in self._plays.history.facts_in(each.state)))

    def column(self, symbol: s.Atom) -> Column:
        return Column.of(self._plays.value(key.node.position, symbol) for key in self._keys)


def _add(bundles: dict[_Key, _Bundle], key: _Key, bundle: _Bundle) -> None:
    if (found := bundles.setdefault(key, bundle)) is not bundle:
        found.count += bundle.count
        found.weight += bundle.weight
