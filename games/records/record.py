"""A game that was played, seen at one of its turns."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

from formulas.actions import plain
from formulas.operators import FormulaLike, Name
from formulas.syntax import Action, Atom, Formula, Future, Node, Telling, Term, Variable
from formulas.time import require_timeless, speaks_of_time
from games.knowledge import planner
from games.knowledge.contract import Question
from games.knowledge.enumeration.engine import Enumeration
from games.records.assumed import Assumed
from games.records.conventions import Convention
from games.records.panel import Panel, panel_of
from games.records.possibility import Impossible, require_possible
from games.records.scene import Scene
from games.records.turns import Turns
from games.rules import settings
from games.rules.agent import Agent
from games.rules.contract import Game, Move, State, record_class, view_class
from games.rules.following import minds_along
from games.rules.history import History
from games.rules.playouts import playout
from games.rules.premises import Clue, Premises
from games.rules.strategies import Strategy
from kripke import Explanation, InputError, Refusal, Situation, WorldSet, reading
from kripke.errors import plural
from kripke.explaining.explanation import Since
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column, Value
from kripke.explicit.structure import Structure
from kripke.formats import documents
from kripke.runtime.limits import if_it_fits, metered
from kripke.situation import Updated, read_action, reason_in
from kripke.truth import Listed, Truth

if TYPE_CHECKING:
    from games import View

_WORTH_DRAWING = 10_000_000  # bytes


class Record(Turns):
    """A game that was played, at one of its turns. Make one with `games.play`, `games.load` or `game.record`.

    The worlds are the histories that look the same in public as this one, up to the turn. Players remember all that
    they saw, and know each other's strategy only if you `assume` it. Threads may share a record.

    >>> import games
    >>> record = games.play("zwarte-pieten", seed=1).at_turn(2)
    >>> record.story[-1], record.holds("K_1 has(2, QS)"), record.holds("K_3 has(2, QS)")
    ('2 draws QS from 1', True, False)
    """

    _history_type: ClassVar[type[History]] = History
    _assumed = Assumed()

    def __init__(self, game: Game, opening: Iterable[object], moves: Iterable[object]) -> None:
        self.game = game
        self._history = self._to_the_end = self._history_type.read(game, opening, moves)
        self._last = self._turn = self._history.turn

    def __reduce__(self) -> tuple[Any, ...]:
        """States need not be picklable, so a copy in another process plays the moves again."""
        moves = self.at_turn(self._last).moves
        parts = type(self), self.game, self.opening, moves, self._turn, self._assumed
        return _unpickled, parts, {"_actions": self._actions}

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def to_dict(self) -> dict[str, Any]:
        """The record up to this turn, as in a file."""
        return self._document(None)

    def save(self, path: documents.FilePath) -> None:
        """Write a record file, up to this turn: JSON or TOML, by the extension."""
        documents.write(path, self._document(documents.as_path(path).absolute().parent))

    @property
    def agents(self) -> tuple[str, ...]:
        """The players."""
        return self.game.players

    @property
    def actual(self) -> tuple[str, ...]:
        return (self._history.name_of(self._history.moves),)

    @property
    def opening(self) -> tuple[Move, ...]:
        """The moves before turn 0, such as the deal."""
        return self._history.moves[: self._history.opening]

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves up to this turn. In some games a turn has several, such as a play and a draw."""
        return self._history.moves[self._history.opening :]

    @property
    def state(self) -> State:
        """The game's own state at this turn."""
        return self._history.states[-1]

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
        return self._history.story

    @property
    def legal(self) -> Mapping[str, Sequence[Move]]:
        """The moves that can come next, by who makes them."""
        game, state = self.game, self.state
        turn, others = (
            {mover: game.offered_moves(state, mover) for mover in game.turn(state)},
            game.interjections(state),
        )
        return {mover: [*turn.get(mover, ()), *others.get(mover, ())] for mover in {**turn, **others}}

    def seen_by(self, player: Name | None) -> list[Any]:
        """All that a player saw, or with None the public. Histories with equal lists are in one information set."""
        return self._history.seen_by(None if player is None else self._chosen(player)[0])

    def view(self, player: Name) -> View:
        """The game up to this turn as one player saw it, with nothing else left in.

        >>> import games
        >>> games.play("zwarte-pieten", seed=1).at_turn(3).view(2).to_dict()["moves"]
        [{'card': '?', 'discards': '7S 7C'}, 'QS', 'JS']
        """
        return view_class(self.game).of(self, player)

    def then(self, *moves: object) -> Self:
        """The record up to this turn, and then these moves. What is assumed, or was announced, stays."""
        longer = type(self)(self.game, self.opening, [*self.moves, *moves])
        return longer._under(assumed_in(self)).with_actions(self._actions)

    @metered()
    def assume(
        self,
        strategy: Strategy | Sequence[Strategy] | None = None,
        *,
        noise: int | float | Fraction | str = 0,
        conventions: Convention | str | Iterable[Convention | str] = (),
    ) -> Self:
        """The same record, if it is common knowledge how the players play. This replaces what was assumed before.

        `strategy` is as `agents` for `games.play`, and needs `Agent.odds`. With the probability `noise`, a player picks
        evenly among the legal moves instead. `conventions` say what some public moves mean.
        Raises InputError if a move up to this turn goes against any of it.

        >>> import games
        >>> record = games.play("ezelen", seed=1).at_turn(2)
        >>> record.probability("has(4, AC)", agent=1), record.assume("collector").probability("has(4, AC)", agent=1)
        (Fraction(2141, 5368), Fraction(3, 5))
        """
        return self._under(self._assumed.instead(self.game, strategy, noise, conventions))

    def update(self, action: Action | str) -> Situation:
        """The situation after an action. After a public announcement, its `then` lets play go on."""
        return _Interrupted(self, read_action(self, action))

    def at(self, world: str) -> Self:
        """Another history that looks the same in public, by the name that a reason gives it."""
        moves, start = self._history.moves_named(reading.name(world, "a history")), self._history.opening
        with reading.within(f"the record cannot have led to {world}"):
            other = type(self)(self.game, moves[:start], moves[start:])
        if other._turn != self._turn:
            raise InputError(f"the history {world} has {plural(other._turn, 'move')}, but the turn is {self._turn}")
        if other.seen_by(None) != self.seen_by(None):
            raise InputError(f"the history {world} does not look the same in public as the record")
        try:
            other = other._under(assumed_in(self))
        except Impossible as impossible:
            raise Impossible(f"the history {world} is ruled out", impossible.why) from None
        other._actions = self._actions
        return other

    def knows(self, player: Name | None = None) -> Panel:
        """What each player knows, rules out and considers possible, since when, and what is common knowledge."""
        return panel_of(self._history, self._chosen(player))

    @metered()
    def chances(self, player: Name | None) -> dict[tuple[str, str], Fraction]:
        """One player's odds as in the panel, or with None an onlooker's: by card and place, or by atom and ""."""
        return dict(planner.chances(self._history, None if player is None else self._chosen(player)[0], self._turn))

    def replay_scene(self) -> Scene:
        """What the replay page adds at this turn. Override it in the class that the game names in `record_type`."""
        return Scene()

    def _moved_to(self, turn: int) -> Self:
        other = copy.copy(self)
        other._turn, other._history = turn, self._to_the_end.until(turn)
        require_possible(other._history)
        return other

    def _under(self, assumed: Assumed) -> Self:
        if not assumed and not self._assumed:
            return self
        return self._unchecked(assumed)._moved_to(self._turn)

    def _unchecked(self, assumed: Assumed) -> Self:
        """Its own history may go against what is assumed."""
        ends = self._to_the_end.ends
        if any(clue.moves < ends[-1] and clue.moves not in ends for clue in assumed.announcements):
            raise Refusal("play cannot go on after an announcement in the middle of a turn; finish the turn first")
        other = copy.copy(self)
        other._assumed = assumed
        other._heed(Premises(assumed.profile(self.game)))  # a clue may name the atoms of the strategies
        other._heed(assumed.premises(other._to_the_end, other.read))
        return other

    def _heed(self, premises: Premises) -> None:
        self._to_the_end = self._to_the_end.given(premises)
        self._history = self._to_the_end.until(self._turn)

    def _document(self, folder: Path | None) -> dict[str, Any]:
        history, moves = self._history, list[object]()
        for start, end in history.spans[1:]:
            moves += self.game.write_turn(history.states[start : end + 1], history.moves[start:end])
        heard = assumed_in(self).keys(history, self.assume)
        return heading(self.game) | self.game.write_opening(self.opening, folder) | {"moves": moves} | heard

    def _require_symbol(self, symbol: Atom | Variable) -> None:
        atom, profile = Atom(symbol.name, symbol.args), self._history.premises.profile
        try:
            if not self._history.owner(atom):
                self._to_the_end.require_atom(atom)
        except InputError:
            if profile is None or not profile.admit(atom, chain.from_iterable(minds_along(self._history))):
                raise

    @property
    def _assumptions(self) -> Sequence[str]:
        return self._history.premises.notes

    def _is_timed(self, root: Node) -> bool:
        """Whether it speaks of time. Few questions do, so what answers them loads only then."""
        if self._assumed.conventions and any(isinstance(node, Future) for node in root.walk()):
            raise Refusal("a convention says what moves meant, and not which will be made; assume a strategy instead")
        return speaks_of_time(root)

    def _in_all_histories(self, root: Node, **how: bool) -> tuple[Structure, Column]:
        from games.records import timed

        return timed.listed(self._history, root, **how)

    def _truth(self, formula: Formula, *, reduce: bool = True, local: bool = False) -> Truth:
        if not self._is_timed(formula):
            return planner.truth(self._history, formula) if reduce and local else super()._truth(formula, reduce=reduce)
        if reduce and local:
            from games.records import timed

            return timed.verdict(self._history, formula)
        structure, values = self._in_all_histories(formula, apart=not reduce)
        return Listed(structure, values.where())

    def _where(self, formula: Formula) -> WorldSet:
        if not self._is_timed(formula):
            return super()._where(formula)
        structure, values = self._in_all_histories(formula, with_views=True)
        return WorldSet(structure, values.where())

    def _values(self, term: Term) -> list[Value]:
        if not self._is_timed(term):
            return super()._values(term)
        from games.temporal.inquiry import Inquiry

        return [Inquiry(self._history, term).value(self._history, term)]

    def _drawn(self, formula: Formula | None, limit: int) -> tuple[Structure, Bits | None]:
        if formula is None or not self._is_timed(formula):
            return super()._drawn(formula, limit)
        structure, values = self._in_all_histories(formula, with_views=True)
        return structure, values.where()

    def _structure(self, roots: Sequence[Node], *, reduce: bool = True, local: bool = False) -> Structure:
        require_timeless(roots)
        return planner.structure(Question(self._history, roots), reduce=reduce, local=local)

    def _reason(self, formula: Formula) -> Explanation:
        """Every world in it is a real history."""
        from games.knowledge.reasons import reason_for

        if not self._is_timed(formula):
            return reason_for(self._history, formula)
        from games.temporal.reasons import explain

        return explain(self._history, formula, self._of_another_play)

    def _of_another_play(self, history: History) -> Self:
        other = type(self)(self.game, history.moves[: history.opening], history.moves[history.opening :])
        return other._under(assumed_in(self)).with_actions(self._actions)

    def _since(self, found: Explanation) -> Since | None:
        from games.records.since import Turn, since_when

        def move_at(turn: int) -> Turn:
            return Turn(self.at_turn(turn - 1), self.at_turn(turn), reason_in, history_of)

        if speaks_of_time(found.formula):  # its reason names its own turns
            return None
        return since_when(self._history, found.formula, found.holds, move_at)

    def _overview(self, roots: Sequence[Node], limit: int) -> Structure:
        """With every player's doubts, whoever the formula names. It is exact at each history that it has."""
        everyone = Enumeration(Question(self._history))
        with if_it_fits(_WORTH_DRAWING):
            if len((whole := everyone.whole()).worlds) <= limit:
                return whole
        return replace(everyone.connected(), notes=("Histories that no chain of doubts leads to are left out.",))

    def __repr__(self) -> str:
        players = plural(len(self.agents), "player")
        return f"<Record: {self.game.display_name}, {players}, turn {self._turn} of {self._last}>"


class _Interrupted(Updated):
    """A record after an action."""

    def __init__(self, before: Situation, action: Action) -> None:
        _require_timeless_news(action)
        super().__init__(before, action)

    def then(self, *moves: object) -> Record:
        """The record in which the announcement is heard, and these moves follow."""
        return self._resumed().then(*moves)

    def update(self, action: Action | str) -> Situation:
        return _Interrupted(self, read_action(self, action))

    # Time runs on from the record in which the announcement is heard.

    def _truth(self, formula: Formula, *, reduce: bool = True, local: bool = False) -> Truth:
        asked = self._resumed()._truth if speaks_of_time(formula) else super()._truth
        return asked(formula, reduce=reduce, local=local)

    def _where(self, formula: Formula) -> WorldSet:
        return self._resumed()._where(formula) if speaks_of_time(formula) else super()._where(formula)

    def _values(self, term: Term) -> list[Value]:
        return self._resumed()._values(term) if speaks_of_time(term) else super()._values(term)

    def _reason(self, formula: Formula) -> Explanation:
        return self._resumed()._reason(formula) if speaks_of_time(formula) else super()._reason(formula)

    def _resumed(self) -> Record:
        record = self._before._resumed() if isinstance(self._before, _Interrupted) else self._before
        assert isinstance(record, Record)
        if not isinstance(action := plain(self._action), Telling) or action.manner != "!":
            raise Refusal(f"play can go on only after public announcements, and not after [{self._action}]")
        return under(record.then(), with_announcements(record, [(record.turn, action.formula)]))


def with_announcements(record: Record, announcements: Iterable[tuple[int, FormulaLike]]) -> Assumed:
    """What the record assumes, and further announcements, each at the end of a turn."""
    assumed, then = assumed_in(record), [(record.at_turn(turn), formula) for turn, formula in announcements]
    more = [Clue(len(each._history.moves), each.read(formula)) for each, formula in then]
    for clue in more:
        _require_timeless_news(clue.formula)
    return replace(assumed, announcements=(*assumed.announcements, *more))


def _require_timeless_news(news: Node) -> None:
    if speaks_of_time(news):
        raise Refusal("play cannot go on after news about time; put that in the formula, as in [! O f] K_1 g")


def assumed_in(record: Record) -> Assumed:
    """Up to its turn."""
    return record._assumed.until(record._history)


def history_under(record: Record, assumed: Assumed) -> History:
    """It may go against what is assumed."""
    return record._unchecked(assumed)._history


def under(record: Record, assumed: Assumed) -> Record:
    return record._under(assumed)


def played(game: Game, seats: Sequence[type[Agent]], seed: int) -> Record:
    """The record of one game among these agents."""
    opening, later = list[Move](), list[Move]()
    for state, move, _ in playout(game, seats, Random(seed)):
        (opening if game.in_opening(state) else later).append(move)
    return record_class(game)(game, opening, later)


def heading(game: Game) -> dict[str, Any]:
    """The keys with which a record or a view starts."""
    arguments = settings.of(game)
    return {"format": documents.FORMAT, "game": game.name} | ({"settings": arguments} if arguments else {})


def history_of(record: Record) -> History:
    """For the packages above this one. Users have no need of it."""
    return record._history


def with_history(record: Record, history: History) -> Record:
    """The record of another history of the same game, without reading its moves again."""
    other = copy.copy(record)
    other._history = other._to_the_end = history
    other._last = other._turn = history.turn
    return other


def _unpickled(
    kind: type[Record],
    game: Game,
    opening: Sequence[Move],
    moves: Sequence[Move],
    turn: int,
    assumed: Assumed = Record._assumed,
) -> Record:
    return kind(game, opening, moves).at_turn(turn)._under(assumed)
