"""A game as one player saw it.

A view wraps one *stand-in*: a history that fits, found from the view's keys alone, so that it can give nothing away.
What the player knows is the same in all the histories that fit, so it is asked there. The rest of the stand-in is made
up, and shows only as an example.

The view of an agent, or of a move that is only considered, has a *memory* of the sights instead. That finds a stand-in
when a question needs one, and while the moves are public it answers the simplest without.
"""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn, Self

from formulas import Formula, K, Kv, Kw, M, Term
from formulas import syntax as s
from formulas.operators import FormulaLike, Name, as_term
from formulas.time import require_timeless, speaks_of_time
from games.cards.game import CONTRACT, CardGame, overrides
from games.knowledge import planner
from games.knowledge.contract import Question
from games.knowledge.public_moves.shortcuts import Shortcuts
from games.records.assumed import Assumed, without_announcements
from games.records.card_record import notes_on_odds
from games.records.conventions import Convention
from games.records.panel import Panel
from games.records.record import Record, assumed_in, heading, history_of, with_announcements
from games.records.turns import Turns
from games.rules.agent import Seen
from games.rules.contract import Game, view_class
from games.rules.strategies import Strategy
from games.views import files
from games.views.assuming import stand_in_under
from games.views.memory import Memory
from games.views.prospects import Prospects, prospects
from games.views.verdicts import KNOWN_FALSE, KNOWN_TRUE, NOT_KNOWN, OPEN, ViewTimeline, ViewVerdict, is_settled
from games.views.words import story_seen
from kripke import Explanation, InputError, Refusal, Situation, Verdict, reading
from kripke.building.actions import Actions
from kripke.errors import plural, unknown
from kripke.explaining.explanation import Since
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Value
from kripke.explicit.structure import Structure
from kripke.formats import documents
from kripke.runtime.limits import if_it_fits, metered
from kripke.situation import assumptions_of, named_actions, read_with_notes, reason_in, structure_to_draw

_MOST_FORMULAS = 10_000  # that a game keeps as read


class View(Turns):
    """A game as one `player` saw it. Make one with `record.view`, `games.load` or `game.view`.

    Its actual worlds are all the histories that fit, so `holds` says whether the player knows a formula. `check` also
    tells what they know to be false from what is open.

    >>> import games
    >>> notes = [{"by": 1, "suggest": "plum knife study", "shown_by": 3, "card": "study"}]
    >>> view = games.Cluedo(3, cards="plum green white knife rope pipe study hall lounge").view(
    ...     1, notes, hands=["white pipe", "?", "?"])
    >>> view.holds("has(3, study)"), view.check("has(2, plum)").status, view.check("has(stock, plum)").status
    (True, 'known false', 'open')
    """

    def __init__(self, game: Game, document: Mapping[str, Any]) -> None:
        """From the contents of a file. Raises InputError if no history fits."""
        self.game, self.player = game, reading.name(documents.required(document, "player"), "the player")
        if self.player not in game.players:
            raise unknown("player", self.player, game.players)
        if isinstance(memory := document.get(files.SIGHTS), Memory):
            self._source: Record | Memory = memory
        else:
            document, heard = without_announcements(document)
            self._source = record = self._fitting(document)
            self._source = stand_in_under(record, self.player, with_announcements(record, heard))

    def _fitting(self, document: Mapping[str, Any]) -> Record:
        """With `_keys_in`, this is all that a game with views of its own kind must override."""
        return files.fitting(self.game, self.player, document)

    @staticmethod
    def _keys_in(record: Record, player: str) -> dict[str, Any]:
        return files.written(history_of(record), player)

    @property
    def _record(self) -> Record:
        """The stand-in. To set it drops the memory, and with that all shortcuts."""
        return self._source.stand_in if isinstance(self._source, Memory) else self._source

    @_record.setter
    def _record(self, record: Record) -> None:
        self._source = record

    @property
    def _memory(self) -> Memory | None:
        return self._source if isinstance(self._source, Memory) else None

    @property
    def _assumptions(self) -> Sequence[str]:
        return assumptions_of(self._record)

    @property
    def _shortcuts(self) -> Shortcuts | None:
        return self._memory.shortcuts if self._memory else None

    @property
    def _turn(self) -> int:  # type: ignore[override]
        return self._record.turn

    @property
    def _last(self) -> int:  # type: ignore[override]
        return self._record.last_turn

    @classmethod
    @metered()
    def of(cls, record: Record, player: Name) -> Self:
        """The same as `record.view(player)`."""
        if (who := reading.name(player, "a player")) not in record.agents:
            raise unknown("player", who, record.agents)
        document = cls._keys_in(record, who)
        view = cls(record.game, {"player": who} | document)
        if files.SIGHTS in document and view._record.seen_by(who) != record.seen_by(who):
            raise Refusal("a view cannot tell this game's sights apart; let `sees` give text, numbers and tuples")
        if files.SIGHTS in document and history_of(view._record).ends != history_of(record).ends:
            raise Refusal(f"player {who} cannot see where each turn ends, so a view cannot number them; let `sees` say")
        view._actions = named_actions(record)
        return view._under(assumed_in(record))

    def to_dict(self) -> dict[str, Any]:
        """The view up to this turn, as in a file."""
        return self._document(None)

    def save(self, path: documents.FilePath) -> None:
        """Write the view up to this turn: JSON or TOML, by the extension."""
        documents.write(path, self._document(documents.as_path(path).absolute().parent))

    @property
    def agents(self) -> tuple[str, ...]:
        """The players."""
        return self.game.players

    @property
    def actual(self) -> tuple[str, ...]:
        """The histories that fit are too many to name, so this only describes them."""
        return (f"every history that fits the view of player {self.player}",)

    @property
    def story(self) -> list[str]:
        """What the player saw at each turn, from turn 0 to this one, in words."""
        return story_seen(history_of(self._record), self.player)

    @property
    def payoffs(self) -> Mapping[str, float] | None:
        """Each player's score, if a card game is over at this turn. Other games may keep that secret, and give None."""
        public = isinstance(self.game, CardGame) and not overrides(self.game, *CONTRACT, "payoffs")
        return self._record.payoffs if public else None

    def then(self, *moves: object) -> Self:
        """The view up to this turn, and then these moves, written as in its file."""
        document = self._keys_in(self._record, self.player)
        document[files.SIGHTS if files.SIGHTS in document else "moves"] += moves
        longer = type(self)(self.game, {"player": self.player} | document)
        longer._actions = self._actions
        return longer._under(assumed_in(self._record))

    @metered()
    def assume(
        self,
        strategy: Strategy | Sequence[Strategy] | None = None,
        *,
        noise: int | float | Fraction | str = 0,
        conventions: Convention | str | Iterable[Convention | str] = (),
    ) -> Self:
        """The view up to this turn, if it is common knowledge how the players play. See `Record.assume`.

        Raises InputError, with the turn, if no history fits any more.
        """
        return self._under(assumed_in(self._record).instead(self.game, strategy, noise, conventions))

    def _under(self, assumed: Assumed) -> Self:
        if not assumed and not assumed_in(self._record):
            return self
        other = copy.copy(self)
        other._record = stand_in_under(self._record, self.player, assumed)
        return other

    @metered()
    def after(self, move: object) -> Prospects:
        """How the turn may end if the player makes this move: each outcome as they would see it, with its probability.

        Raises IllegalMove unless it is a move of theirs.

        >>> import games
        >>> view = games.Kwartet(3, sets=2).record(hands="a1 a2 b1 | a3 b2 b3 | a4 b4").view(1)
        >>> view.after((2, "a3"))
        outcome                              probability
        1 asks 2 for a3; 2 gives a3 to 1     3/5
        1 asks 2 for a3; 2 does not have it  2/5
        >>> view.after((2, "a3")).holds("K_3 has(1, a)")
        True
        """
        if not self._memory and assumed_in(self._record):
            raise Refusal("a view can consider a move only if nothing is assumed or was announced")
        return prospects(_memory_of(self), move, lambda memory: _view_of(memory, type(self), self._actions))

    def at(self, world: str) -> Record:  # type: ignore[override]
        """The whole record of one history that fits, by the name that a reason gives it."""
        record = self._record.at(world)
        if record.seen_by(self.player) != self._record.seen_by(self.player):
            raise InputError(f"the history {world} does not fit what player {self.player} saw")
        return record.with_actions(self._actions)

    def update(self, action: s.Action | str) -> Situation:
        """Not for a view, which does not say whether the action can happen. Ask about it, as in `[! f] g`."""
        raise InputError("a view does not say whether an action can happen; put it in the formula, as in [! f] g")

    def plan(self, goal: FormulaLike, *, using: Iterable[str] | None = None, max_steps: int | None = None) -> NoReturn:
        """Not for a view, which does not say whether an action can happen."""
        raise InputError("a view does not say whether an action can happen; plan in a record, or ask <(a | b)*> f")

    def read(self, formula: FormulaLike) -> Formula:
        """Parse the formula and check that its agents and atoms exist, without evaluating it."""
        if not isinstance(formula, str) or self._actions or not (self._shortcuts and self._shortcuts.has_usual_atoms):
            return super().read(formula)
        # An agent asks the same at every move, and to read it would take longer than to answer it.
        known: dict[str, Formula] = vars(self.game).setdefault("_formulas", {})
        if formula not in known:
            if len(known) >= _MOST_FORMULAS:
                known.clear()
            known[formula] = super().read(formula)
        return known[formula]

    @metered()
    def holds(self, formula: FormulaLike, *, at: Any = None) -> bool:
        """Whether the player knows that the formula is true."""
        if at is not None:
            return self.at(at).holds(formula)
        parsed = self.read(formula)
        if self._memory and (known := self._memory.knows(parsed)) is not None:
            return known
        return self._record.holds(self._known(parsed))

    @metered()
    def check(self, formula: FormulaLike, *, at: Any = None, count: bool = False, reduce: bool = True) -> Verdict:
        """A Verdict that also has a `status`, "known true", "known false" or "open", and the player's `probability`.

        `count` counts as for a record: over all the histories that look the same in public.
        """
        if at is not None:
            return self.at(at).check(formula, count=count, reduce=reduce)
        parsed, notes = read_with_notes(self, formula)
        found = self._record.check(self._known(parsed), reduce=reduce)
        status, chance = (KNOWN_TRUE, Fraction(1)) if found.holds else self._short_of_known(parsed)
        if chance is None:
            notes += ("the probability was refused" if status == OPEN else "whether it is known false was refused",)
        elif status == OPEN:
            notes += notes_on_odds(self._record)
        if count:
            found = replace(self._record.check(parsed, count=True, reduce=reduce), holds=found.holds)
        found = replace(found, formula=parsed, notes=tuple(dict.fromkeys([*notes, *found.notes])))
        values = {each.name: getattr(found, each.name) for each in fields(Verdict)}
        return ViewVerdict(**values, status=status, probability=chance)

    @metered()
    def timeline(self, *formulas: FormulaLike) -> ViewTimeline:
        """What the player made of each formula at every turn up to this one."""
        verdicts, refusals = self._by_turn(formulas, _verdict)
        known = {formula: [None if v is None else v.holds for v in each] for formula, each in verdicts.items()}
        return ViewTimeline(self.story, known, refusals, verdicts)

    @metered()
    def probability(
        self, formula: FormulaLike, *, given: FormulaLike | None = None, agent: Name | None = None, at: Any = None
    ) -> Fraction:
        """The player's exact probability, or another agent's if the player knows what that is."""
        parsed, own = self.read(formula), at is None and given is None and agent in (None, self.player)
        if own and self._memory and (chance := self._memory.probability(parsed)) is not None:
            return chance
        return super().probability(parsed, given=given, agent=self.player if agent is None else agent, at=at)

    @metered()
    def value(self, term: Term | str, *, at: Any = None) -> Value:
        """The value of a term, such as `count(2, A)`. Raises InputError unless the player knows it."""
        if at is not None:
            return self.at(at).value(term)
        parsed = self._in_time(as_term(term))
        if not is_settled(parsed, self.player) and not self._record.holds(Kv(self.player, parsed)):
            raise InputError(f"player {self.player} does not know the value of {parsed}")
        return self._record.value(parsed)

    @metered()
    def explain(self, formula: FormulaLike, *, at: Any = None) -> Explanation:
        """Why the player knows the formula, rules it out, or does not know it. It starts at one history that fits."""
        if at is not None:
            return self.at(at).explain(formula)
        parsed = self.read(formula)
        question = lasting = self._known(parsed)
        if question is not parsed and not self._record.holds(question):
            with if_it_fits(planner.AMPLE):
                if self._record.holds(possible := M(self.player, parsed)):
                    lasting = Kw(self.player, parsed)  # which has been false for as long as the formula has been open
                else:
                    question = lasting = possible
        found, setting = reason_in(self._record, question), f"one history that fits the view of {self.player}"
        since = self._since_seen(lasting, found.holds)
        return replace(found, setting=setting, since=since and replace(since, setting=setting))

    def _since_seen(self, formula: Formula, holds: bool) -> Since | None:
        from games.records.since import since_when
        from games.views.since import SeenTurn

        def move_at(turn: int) -> SeenTurn:
            before, after = self._record.at_turn(turn - 1), self._record.at_turn(turn)
            return SeenTurn(before, after, reason_in, history_of, self.player)

        return None if speaks_of_time(formula) else since_when(history_of(self._record), formula, holds, move_at)

    def knows(self, player: Name | None = None) -> Panel:
        """What the player knows, rules out and considers possible, since when, and what is found common knowledge."""
        self._require_own(player)
        panel = self._record.knows(self.player)
        cells = panel.cells[self.player]
        if not isinstance(self.game, CardGame):  # the other rows are what others consider possible in the stand-in
            cells = {spot: cell for spot, cell in cells.items() if cell.probability}
        return replace(panel, move=self.story[-1], cells={self.player: cells}, undecided=[])

    def chances(self, player: Name | None = None) -> dict[tuple[str, str], Fraction]:
        """The player's odds as in the panel: by card and place, or by atom and ""."""
        self._require_own(player)
        if self._memory and self._memory.chances is not None:
            return dict(self._memory.chances)
        return self._record.chances(self.player)

    def _require_own(self, player: Name | None) -> None:
        if player is not None and self._chosen(player) != [self.player]:
            raise InputError(
                f"this is the view of player {self.player}, who cannot tell all that {player} knows; "
                f"ask about that with a formula, as in K_{player} ..."
            )

    def _known(self, formula: Formula) -> Formula:
        return formula if is_settled(formula, self.player) else K(self.player, formula)

    def _short_of_known(self, formula: Formula) -> tuple[str, Fraction | None]:
        """Every history has some weight, so the probability tells the status too. The status alone may cost less."""
        if is_settled(formula, self.player):
            return KNOWN_FALSE, Fraction(0)
        with suppress(Refusal), if_it_fits(planner.AMPLE):
            chance = self._record.probability(formula, agent=self.player)
            return OPEN if chance else KNOWN_FALSE, chance
        with suppress(Refusal):
            return (OPEN, None) if self._record.holds(M(self.player, formula)) else (KNOWN_FALSE, Fraction(0))
        return NOT_KNOWN, None

    def _moved_to(self, turn: int) -> Self:
        other = copy.copy(self)
        other._record = self._record.at_turn(turn)
        return other

    def _document(self, folder: Path | None) -> dict[str, Any]:
        player = int(self.player) if self.player.isdecimal() and str(int(self.player)) == self.player else self.player
        keys = self._keys_in(self._record, self.player)
        keys |= assumed_in(self._record).keys(history_of(self._record), self.assume)
        return heading(self.game) | {"player": player} | self.game.view_keys(folder) | keys

    def _require_symbol(self, symbol: s.Atom | s.Variable) -> None:
        if not (self._shortcuts and self._shortcuts.vouches_for(symbol)):
            self._record._require_symbol(symbol)

    def _structure(self, roots: Sequence[s.Node], *, reduce: bool = True, local: bool = False) -> Structure:
        """All the histories that look the same in public, of which none is singled out."""
        require_timeless(roots)
        return replace(planner.structure(Question(history_of(self._record), roots), reduce=reduce), actual={})

    def _drawn(self, formula: Formula | None, limit: int) -> tuple[Structure, Bits | None]:
        """Histories that fit. The added K is always true, and makes the record's picture follow the player."""
        followed = K(self.player, s.TRUE)
        structure, marked = structure_to_draw(self._record, followed if formula is None else formula & followed, limit)
        fitting = structure.relation(self.player).image(structure.asked()) & structure.worlds
        shown = Bits.of(islice(fitting, limit), structure.size)
        note = f"Some histories that fit the view of {self.player}, who cannot tell which is real."
        note += " The doubts that lead to other histories are not drawn."
        structure = replace(structure, worlds=shown, actual={}, notes=(note,))
        return structure, None if formula is None or marked is None else marked & shown

    def __repr__(self) -> str:
        players = plural(len(self.agents), "player")
        return f"<View of {self.player}: {self.game.display_name}, {players}, turn {self._turn} of {self._last}>"


def stand_in(view: View) -> Record:
    """For the packages above this one, which may show of it only what is the same in every history that fits."""
    return view._record


def view_after(game: Game, player: str, seen: Sequence[Seen], earlier: View | None = None) -> View:
    """The view of a player who saw this. An `earlier` one, of the first so many sights, saves work."""
    memory = Memory(game, player) if earlier is None else _memory_of(earlier)
    return _view_of(memory.then(seen[len(memory.seen) :]), view_class(game), {})


def _memory_of(view: View) -> Memory:
    return view._memory or Memory.of(view._record, view.player)


def _view_of(memory: Memory, kind: type[View], actions: Actions) -> View:
    view = kind(memory.game, {"player": memory.player, files.SIGHTS: memory})
    view._actions = actions
    return view


def _verdict(view: View, formula: Formula) -> ViewVerdict:
    verdict = view.check(formula)
    assert isinstance(verdict, ViewVerdict)
    return verdict
