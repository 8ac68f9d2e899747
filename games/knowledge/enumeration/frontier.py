"""The histories of one length. A frontier never changes, so threads can share one, and go on from it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from games.rules.choices import public_weight, weighted_moves
from games.rules.contract import BadRules, Move, State
from games.rules.following import Minds, assumed_moves, first_minds, minds_after, told
from games.rules.history import History
from kripke import reading
from kripke.explicit.bits import Bits
from kripke.explicit.labels import Labels
from kripke.explicit.reach import reached
from kripke.explicit.relations import Clusters
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import require_total, rough
from kripke.runtime.progress import report

_BYTES_PER_HISTORY = 3000
Sights = Mapping[str | None, Hashable]  # what some players, and with None the public, must see of a move
Numbering = dict[tuple[int, int, Hashable], int]  # of views, by seat, the view before, and the sight


class Key(NamedTuple):
    state: State
    views: tuple[int, ...]  # of the followed players
    moves: tuple[Move, ...] | None  # only where every history stands alone
    minds: Minds  # of all the players, if their strategies are assumed


@dataclass
class Bundle:
    """Histories that have one key. One of them is the example."""

    example: tuple[Move, ...]
    count: int
    weight: Fraction


class _Arc(NamedTuple):
    move: Move
    weight: Fraction
    following: State
    minds: Minds
    sights: Sequence[Hashable]  # of the followed players
    differs_for: Sequence[str | None]  # those who would not see what is required


@dataclass(frozen=True)
class Frontier:
    history: History  # any of the game, for its rules
    followed: Sequence[str]
    merging: bool
    bundles: Mapping[Key, Bundle]
    numberings: tuple[Numbering, ...] = ()  # one for each move

    @classmethod
    def first(cls, history: History, followed: Sequence[str], merging: bool) -> Frontier:
        start = Key(history.game.start(), (0,) * len(followed), None if merging else (), first_minds(history))
        return cls(history, followed, merging, {start: Bundle((), 1, Fraction(1))})

    @property
    def length(self) -> int:
        return len(self.numberings)

    def advanced(self, required: Sights, only: Sequence[Move] = (), stated: bool = False) -> Frontier:
        """The histories that are one move longer, and in which that move looks as required.

        If the move is public, `only` holds it. One that is `stated` is as likely in every history.
        """
        bundles, arcs, numbering = dict[Key, Bundle](), dict[tuple[State, Minds], list[_Arc]](), Numbering()
        unlike: dict[tuple[int, int, Hashable], Move] = {}  # views of the moves that look different in public
        for done, (key, bundle) in enumerate(self.bundles.items()):
            if (onward := arcs.get((key.state, key.minds))) is None:
                onward = arcs[key.state, key.minds] = list(self._arcs(key, required, only, stated))
            for arc in onward:
                seen = list(zip(range(len(key.views)), key.views, arc.sights, strict=True))
                if None in arc.differs_for:
                    unlike |= dict.fromkeys(seen, arc.move)
                if not arc.differs_for:
                    example = (*bundle.example, arc.move)
                    views = tuple(numbering.setdefault(each, len(numbering)) for each in seen)
                    later = Key(arc.following, views, None if self.merging else example, arc.minds)
                    new = Bundle(
                        example, bundle.count, bundle.weight if arc.weight == 1 else bundle.weight * arc.weight
                    )
                    if (found := bundles.setdefault(later, new)) is not new:
                        found.count += new.count
                        found.weight += new.weight
            self._require_room(done, len(bundles))
        for each in unlike.keys() & numbering.keys():
            raise BadRules(
                f"the move {reading.shown(unlike[each])} looks like another to {self.followed[each[0]]}, but not in "
                "public; with None as the player, sees must give only what every player sees"
            )
        return replace(self, bundles=bundles, numberings=(*self.numberings, numbering))

    def moves_seen_as(self, public: Hashable) -> Iterator[Move]:
        """The next moves, from any of these histories, that look so in public."""
        for key in {(key.state, key.minds): key for key in self.bundles}.values():
            yield from (arc.move for arc in self._arcs(key, {None: public}, (), stated=False) if not arc.differs_for)

    def weighed(self, factors: Iterable[int]) -> Frontier:
        """Each bundle's weight is multiplied by its factor. Those that have none left go."""
        pairs = zip(self.bundles.items(), factors, strict=True)
        return replace(self, bundles={key: replace(each, weight=each.weight * n) for (key, each), n in pairs if n})

    def connected_to(self, key: Key) -> Frontier:
        """Without the histories that no chain of the followed players' doubts leads to from this one."""
        keys, size = list(self.bundles), len(self.bundles)
        near = reached(list(self.relations().values()), Bits.of([keys.index(key)], size), Bits.all(size))
        return replace(self, bundles={keys[number]: self.bundles[keys[number]] for number in near})

    def relations(self) -> dict[str, Clusters]:
        views = (Labels.of(key.views[seat] for key in self.bundles) for seat in range(len(self.followed)))
        return dict(zip(self.followed, map(Clusters.partition, views), strict=True))

    def key_of(self, moves: Sequence[Move]) -> Key | None:
        """None if the history with these moves is not here."""
        (key,) = Frontier.first(self.history, self.followed, self.merging).bundles
        for number, move in enumerate(moves[: self.length]):
            if (following := self.key_after(key, move, number)) is None:
                return None
            key = following
        return key if key in self.bundles and len(moves) == self.length else None

    def key_after(self, key: Key, move: Move, number: int) -> Key | None:
        """For a history with this key after `number` moves. None if the strategies never make the move."""
        game, numbering, profile = self.history.game, self.numberings[number], self.history.premises.profile
        if (minds := () if profile is None else minds_after(profile, key.state, key.minds, move)) is None:
            return None
        sights = [game.sees(key.state, move, player) for player in self.followed]
        views = tuple(numbering.get((seat, view, sights[seat]), -1) for seat, view in enumerate(key.views))
        return Key(game.after(key.state, move), views, None if key.moves is None else (*key.moves, move), minds)

    def _choices(self, key: Key, only: Sequence[Move]) -> Iterable[tuple[Move, Fraction, Minds]]:
        game, profile = self.history.game, self.history.premises.profile
        if profile is not None:
            return assumed_moves(profile, key.state, key.minds, only)
        listed = [(move, public_weight(game, key.state, move)) for move in only] or weighted_moves(game, key.state)
        return ((move, weight, ()) for move, weight in listed if weight)

    def _arcs(self, key: Key, required: Sights, only: Sequence[Move], stated: bool) -> Iterator[_Arc]:
        game, state, profile = self.history.game, key.state, self.history.premises.profile
        for move, weight, minds in [(only[0], Fraction(1), key.minds)] if stated else self._choices(key, only):
            checkpoint()
            try:
                following = game.after(state, move)
            except self.history.forbidding:
                continue
            differs = [who for who, sight in required.items() if game.sees(state, move, who) != sight]
            sights = [game.sees(state, move, player) for player in self.followed]
            if profile is not None and not differs:
                minds = told(profile, state, minds, move)
            yield _Arc(move, weight, None if differs else following, minds, sights, differs)

    def _require_room(self, done: int, made: int) -> None:
        """Once the rate of growth is plain, refuse without waiting for the memory to fill."""
        if done % 16 == 0:
            name, total = self.history.game.display_name, len(self.bundles)
            report(f"listing the histories of {name} to move {self.length + 1}", done, total)
            size = max(made, made * total // (done + 1) // 4) if done > 2000 else made
            require_total(size * _BYTES_PER_HISTORY, f"listing over {rough(size)} histories")
