"""A game that was played, seen at one of its turns."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Self

from formulas.operators import Name
from formulas.syntax import Atom, Node, Variable
from formulas.vocabulary import Vocabulary
from games.contract import BadRules, Game, IllegalMove, Move, State
from games.histories import Listing, Spelling
from games.turns import Turns
from kripke import InputError, reading
from kripke.engine.structure import Structure
from kripke.errors import listing, plural, unknown
from kripke.files import documents
from kripke.limits import if_it_fits

if TYPE_CHECKING:
    from games.panel import Panel

Spot = tuple[str, str]  # a row and a column of the knowledge panel: a card and a place, or an atom and ""
Chances = Mapping[Spot, Fraction]  # leaving out what is impossible
_QUICK = 100_000_000  # bytes


class Record(Turns):
    """The worlds are the histories that look the same in public as this one, up to the turn.

    Players remember all that they saw, and assume nothing about each other's strategy.
    Make one with `games.play`, `games.load` or `game.record`.
    """

    _advice_on_atoms = "(if it is just rarely true, list it in the game's `atoms`)"

    def __init__(self, game: Game, opening: Iterable[object], moves: Iterable[object]) -> None:
        self.game = game._inspected
        self._states: list[State] = [game.start()]
        self._plies: list[Move] = []  # the moves, with those before turn 0
        self._shared: dict[Any, Any] = {}  # work that all turns of this record can use
        for written in opening:
            if not game._preparing(self._states[-1]):
                raise IllegalMove(f"the opening is over before {reading.shown(written)}")
            self._add(written, "the opening" if self._plies else "the deal")
        if game._preparing(self._states[-1]):
            raise IllegalMove(f"the opening is not over: it is the turn of {listing(game.turn(self._states[-1]))}")
        self._start = len(self._plies)
        for number, written in enumerate(moves, 1):
            self._add(written, f"move {number} ({str(written)[:80]})")
        self._last = self._turn = len(self._plies) - self._start

    def _add(self, written: object, what: str) -> None:
        try:
            if not self.game.turn(state := self._states[-1]):
                raise IllegalMove("the game is over")
            move = self.game._read(state, written)
            self._states.append(self.game.after(state, move))
            self._plies.append(move)
        except BadRules:
            raise
        except InputError as error:
            raise IllegalMove(f"{what} is illegal: {error}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        """States need not be picklable, so a copy in another process plays the moves again."""
        plies = self._plies[: self._start], self._plies[self._start :]
        return type(self), (self.game, *plies), {"_turn": self._turn, "_actions": self._actions}

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def to_dict(self) -> dict[str, Any]:
        """The record up to this turn, as in a file."""
        header = {"settings": dict(self.game._settings)} if self.game._settings else {}
        header |= self.game._header(self._plies[: self._start])
        return {"format": documents.FORMAT, "game": self.game.name, **header, "moves": self._written(self._start)}

    def save(self, path: documents.FilePath) -> None:
        """Write a record file, up to this turn: JSON or TOML, by the extension."""
        documents.write(path, self.to_dict() | self.game._header_in(documents.as_path(path).absolute().parent))

    @property
    def agents(self) -> tuple[str, ...]:
        return self.game.players

    @property
    def actual(self) -> tuple[str, ...]:
        return (self._name(self._plies[: self._ply]),)

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves up to this turn."""
        return tuple(self._plies[self._start : self._ply])

    @property
    def state(self) -> State:
        return self._states[self._ply]

    @property
    def payoffs(self) -> Mapping[str, float] | None:
        """Each player's score, if the game is over at this turn."""
        return None if self.game.turn(self.state) else dict(self.game.payoffs(self.state))

    @property
    def result(self) -> str:
        """How things stand at this turn, in words."""
        if (payoffs := self.payoffs) is None:
            return f"no result after {plural(self._turn, 'move')}"
        return "payoffs: " + ", ".join(f"{payoffs.get(player, 0):g} for {player}" for player in self.agents)

    @property
    def story(self) -> list[str]:
        """What happened at each turn, from turn 0 to this one, in words."""
        told = [
            self.game.describe(state, move) for state, move in zip(self._states, self._plies[: self._ply], strict=False)
        ]
        return ["; ".join(filter(None, told[: self._start])) or "the start", *told[self._start :]]

    @property
    def legal(self) -> Mapping[str, Sequence[Move]]:
        """The moves that can come next, by who makes them."""
        game, state = self.game, self.state
        turn, others = {mover: game.moves(state, mover) for mover in game.turn(state)}, game.interjections(state)
        return {mover: [*turn.get(mover, ()), *others.get(mover, ())] for mover in {**turn, **others}}

    def seen_by(self, player: Name | None) -> list[Any]:
        """All that a player saw, or with None the public. Histories with equal lists are in one information set."""
        return self._seen(None if player is None else self._chosen(player)[0])

    def then(self, *moves: object) -> Self:
        """The record up to this turn, and then these moves."""
        return type(self)(self.game, self._plies[: self._start], [*self.moves, *moves])

    def at(self, world: str) -> Self:
        """Another history that looks the same in public, by the name that a reason gives it."""
        plies = self._plies_named(reading.name(world, "a history"))
        with reading.within(f"the record cannot have led to {world}"):
            other = type(self)(self.game, plies[: self._start], plies[self._start :])
        if other._seen(None) != self._seen(None):
            raise InputError(f"the history {world} does not look the same in public as the record")
        other._actions = self._actions
        return other

    def knows(self, player: Name | None = None) -> Panel:
        """What each player knows, rules out and considers possible, since when, and what is common knowledge."""
        from games.panel import panel_of

        return panel_of(self, self._chosen(player))

    @property
    def _ply(self) -> int:
        return self._start + self._turn

    def _moved_to(self, turn: int) -> Self:
        other = copy.copy(self)
        other._turn = turn
        return other

    def _written(self, start: int) -> list[object]:
        return [self.game._written(self._states[ply], self._plies[ply]) for ply in range(start, self._ply)]

    def _seen(self, player: str | None) -> list[Any]:
        steps = zip(self._states, self._plies[: self._ply], self._states[1:], strict=False)
        return [self.game._sights(*step, player) for step in steps]

    def _name(self, plies: Sequence[Move]) -> str:
        return self.game._name(plies)

    def _plies_named(self, name: str) -> Sequence[Move]:
        return self.game._named(name)

    def _require_symbol(self, symbol: Atom | Variable) -> None:
        atom = Atom(symbol.name, symbol.args)
        if not self.game._may_hold(atom) and all(atom not in self.game._values(state) for state in self._states):
            raise unknown("atom", symbol, self.game._symbols, self._advice_on_atoms)

    def _structure(self, roots: Sequence[Node], *, reduce: bool = True, local: bool = False) -> Structure:
        vocabulary = Vocabulary.of(roots, self.agents)
        followed = vocabulary.agents if reduce and roots else self.agents
        listed = self._listing(followed, (followed or self.agents) if reduce and local else None, reduce)
        return listed.structure(vocabulary.atoms, self._spelling, self.actual[0], whole=not (reduce and local))

    def _overview(self, roots: Sequence[Node], limit: int) -> Structure:
        """With every player's doubts, whoever the formula names. It is exact at each history that it has."""
        with if_it_fits(_QUICK // 10):
            if len((whole := self._structure([])).worlds) <= limit:
                return whole
        near = self._listing(self.agents, self.agents).structure((), self._spelling, self.actual[0], whole=False)
        return replace(near, notes=("Histories that no chain of doubts leads to are left out.",))

    @property
    def _spelling(self) -> Spelling:
        return Spelling(self._name, self._plies_named)

    def _listing(self, followed: Sequence[str], near: Sequence[str] | None, merging: bool = True) -> Listing:
        """With `near`, only the histories that those players' doubts lead to from this one.

        They remember everything, so a history that is cut off from this one stays so.
        """
        listed = self._resumed(followed, near, merging, self._ply)
        fixed = near if near is not None and len(followed) <= 1 else ()
        for ply in range(listed.length, self._ply):
            step = self._states[ply], self._plies[ply], self._states[ply + 1]
            listed.advance({who: self.game._sights(*step, who) for who in (None, *fixed)})
            if near is not None and not fixed:
                listed.keep_connected(self._plies[: ply + 1])
        return listed

    def _resumed(self, followed: Sequence[str], near: Sequence[str] | None, merging: bool, length: int) -> Listing:
        """The latest listing is kept, so that a later turn can go on from it."""
        key, listed = self._shared.get("listing", (None, None))
        if key != (followed, near, merging) or listed.length > length:
            self._shared["listing"] = (followed, near, merging), (listed := Listing(self.game, followed, merging))
        assert isinstance(listed, Listing)
        return listed

    def _chances(self, player: str | None) -> Chances:
        """The probability of each spot of the panel, for a player or the public."""
        bundles = self._listing((), [player] if player else []).bundles
        whole, found = sum(bundle.weight for bundle in bundles.values()), dict[Spot, Fraction]()
        for (state, *_), bundle in bundles.items():
            for spot in self._spots_in(state):
                found[spot] = found.get(spot, 0) + bundle.weight / whole
        return found

    def _facts_in(self, state: State) -> list[str]:
        values = self.game._values(state).items()
        return [str(atom) if v is True else f"{atom} = {v}" for atom, v in values if v is not False]

    def _spots_in(self, state: State) -> set[Spot]:
        return {(fact, "") for fact in self._facts_in(state)}

    def _spots(self, chances: Iterable[Chances]) -> Sequence[Spot]:
        """The spots that the panel has at this turn."""
        return sorted({spot for each in chances for spot in each})

    def _hands(self) -> Mapping[str, Sequence[str]]:
        return {}

    def _are_common(self, claims: Mapping[Spot, bool]) -> Mapping[Spot, bool | None]:
        """For each spot, whether it is common knowledge that it is true, or false. None if not quickly found."""
        with if_it_fits(_QUICK):
            worlds = list(map(self._spots_in, {state for state, *_ in self._listing(self.agents, self.agents).bundles}))
            return {spot: all((spot in world) == true for world in worlds) for spot, true in claims.items()}
        return dict.fromkeys(claims)

    def __repr__(self) -> str:
        return f"<Record: {self.game._title}, {plural(len(self.agents), 'player')}, turn {self._turn} of {self._last}>"
