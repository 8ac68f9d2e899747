"""What a player can answer from the events that they saw, with no history, while all moves are public.

Each answer is exact, or None. What another player knows is settled from both sides: they know what holds in every
deal, and one deal that fits shows something that they may know, or may not.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce

import numpy as np

from formulas import syntax as s
from games.cards.atoms import Feature, Holding, Meaning
from games.cards.events import Dealt, Event
from games.cards.game import CONTRACT, CardGame, overrides
from games.knowledge.contract import Chances
from games.knowledge.public_moves.kinds import Kinds
from games.knowledge.public_moves.position import Position
from games.knowledge.public_moves.tallies import Count, Tally
from games.knowledge.public_moves.tracker import Tracker, public
from kripke.explicit.arrays import Array
from kripke.runtime.limits import if_it_fits

_MOST_CARDS, _MOST_PLACES = 120, 8  # as for the engine
_DEEPEST = 6  # a formula that is nested further goes to the engines, which do not recurse
_FEW_KINDS = 20_000_000  # bytes
_COMPARISONS = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


class Shortcuts:
    """For one player after some events, which must tell all. The first is the deal as they saw it."""

    def __init__(self, game: CardGame, player: str, events: Sequence[Event]) -> None:
        self._game, self._player, self._events = game, player, events
        self._trackers: dict[str | None, tuple[int, Tracker | None]] = {}  # each with how many events it has read
        self._in_example: dict[tuple[Tracker, str], Tracker] = {}

    @classmethod
    def dealt(cls, game: CardGame, player: str, events: Sequence[Event]) -> Shortcuts | None:
        """From the sight of the deal. None if the game is not one for the engine for public moves."""
        large = len(game.deck.pack) > _MOST_CARDS or len(game.sizes) > _MOST_PLACES
        if large or game.ordered_hands or overrides(game, "facts", *CONTRACT):
            return None
        return cls(game, player, events[:1]).after(events[1:])

    def after(self, events: Sequence[Event]) -> Shortcuts | None:
        """None if one of these events is not public. The trackers catch up when they are needed."""
        if not all(map(public, events)):
            return None
        later = Shortcuts(self._game, self._player, [*self._events, *events])
        later._trackers = dict(self._trackers)
        return later

    @cached_property
    def has_usual_atoms(self) -> bool:
        """Those mean the same at every turn."""
        return not overrides(self._game, "atom_meaning")

    def vouches_for(self, symbol: s.Atom | s.Variable) -> bool:
        """Whether it plainly exists. Raises InputError if it plainly does not."""
        return not isinstance(meaning := self.meaning(symbol), Feature) or meaning.place in self._game.sizes

    def meaning(self, symbol: s.Atom | s.Variable) -> Meaning:
        atom, game = s.Atom(symbol.name, symbol.args), self._game
        if not self.has_usual_atoms:
            return game.atom_meaning(atom, [self._events[0].seen_by(None), *self._events[1:]])
        known: dict[s.Atom, Meaning] = vars(game).setdefault("_meanings", {})
        if atom not in known:
            known[atom] = game.atom_meaning(atom, [])
        return known[atom]

    def knows(self, formula: s.Formula) -> bool | None:
        tracker = self._tracker(self._player)
        return None if tracker is None else _not(self._may_be(False, formula, self._player, tracker, _DEEPEST))

    def chances(self) -> Chances | None:
        return None if (tracker := self._tracker(self._player)) is None else tracker.chances

    def probability(self, formula: s.Formula) -> Fraction | None:
        """Of a Boolean combination of atoms, while nothing ties cards together."""
        with if_it_fits(_FEW_KINDS):
            return self._by_kinds(formula)
        return None

    def _places(self, player: str | None) -> list[str]:
        return self._game.visibility.seen_by([player], self._game.sizes)

    def _holding(self, symbol: s.Atom | s.Variable) -> Holding | None:
        held = self.meaning(symbol)
        return held if isinstance(held, Holding) and held.slot is None and held.place in self._game.sizes else None

    @property
    def _dealt(self) -> Mapping[str, tuple[str, ...]]:
        deal = self._events[0]
        assert isinstance(deal, Dealt)
        return dict(deal.hands)

    def _tracker(self, player: str | None) -> Tracker | None:
        """The player's own or, with None, that of the public."""
        if player not in self._trackers:
            start = Tracker.dealt(self._game)
            self._trackers[player] = 1, start and start.given(self._dealt, self._places(player))
        read, tracker = self._trackers[player]
        if tracker and read < len(self._events):
            self._trackers[player] = len(self._events), (tracker := tracker.after(self._events[read:]))
        return tracker

    # Knowledge

    def _may_be(self, value: bool, formula: s.Formula, who: str | None, deals: Tracker, depth: int) -> bool | None:
        """Whether the formula has this value in any of these deals, which `who` cannot tell apart."""

        def may_be(value: bool, part: s.Formula) -> bool | None:
            return self._may_be(value, part, who, deals, depth - 1) if depth else None

        match formula:
            case s.Atom():
                return self._may_count(formula, deals, lambda held: bool(held) == value, counts=False)
            case s.Not(part):
                return may_be(not value, part)
            case s.Compare(sign, s.Variable() as symbol, s.Number(number)):
                return self._may_count(symbol, deals, lambda n: _COMPARISONS[sign](n, number) == value, counts=True)
            case s.Junction(parts) if value == isinstance(formula, s.Or):
                return _any(may_be(value, part) for part in parts)
            case s.Junction(parts):  # all must have the value at once, which is plain if at most one need not
                each = [may_be(value, part) for part in parts]
                if False in each:
                    return False
                return True if all(each) and sum(may_be(not value, part) is not False for part in parts) < 2 else None
            case s.Possible(agent, part):
                return may_be(not value, s.Knows(agent, ~part))
            case s.KnowsWhether(agent, part):
                return may_be(value, s.Knows(agent, part) | s.Knows(agent, ~part))
            case s.Knows(agent, part) if agent == who:
                doubt = may_be(False, part)
                return _not(doubt) if value else doubt
            case s.Knows(agent, part) if depth and (everyone := self._tracker(None)):
                if self._may_be(False, part, None, everyone, depth - 1) is False:
                    return value
                if may_be(True, part) is False:
                    return not value
                if (deals, agent) not in self._in_example:
                    self._in_example[deals, agent] = everyone.given(deals.example, self._places(agent))
                doubt = self._may_be(False, part, agent, self._in_example[deals, agent], depth - 1)
                return True if _not(doubt) == value else None
        return None

    def _may_count(
        self, symbol: s.Atom | s.Variable, deals: Tracker, fits: Callable[[int], bool], counts: bool
    ) -> bool | None:
        """A count in the place of a truth value, or the reverse, is left to the evaluator and its errors."""
        if (held := self._holding(symbol)) is None or held.counts != counts:
            return None
        return None if (numbers := deals.counts(held.place, held.cards)) is None else any(map(fits, numbers))

    # Probability

    @cached_property
    def _position(self) -> Position:
        places, hands = self._places(self._player), {place: list(hand) for place, hand in self._dealt.items()}
        for card, source, target in (each for event in self._events for each in event.moved()):
            if source in places:
                hands[source].remove(card)
            if target in places:
                hands[target].append(card)
        return Position.after(self._game, self._events).given({p: tuple(hands[p]) for p in places}, places)

    def _by_kinds(self, formula: s.Formula) -> Fraction | None:
        tallies: dict[s.Node, Tally] = {}
        for node in formula.walk():
            if isinstance(node, s.Atom) and (tally := self._tally(node)):
                tallies[node] = tally
            elif not isinstance(node, s.Not | s.Junction):
                return None
        if self._position.bounds:
            return None
        kinds = Kinds(self._position, list(tallies.values()), (), (), weighted=True)
        truth: dict[s.Node, Array] = {atom: kinds.columns[tally] > 0 for atom, tally in tallies.items()}
        for node in formula.walk():
            if isinstance(node, s.Not):
                truth[node] = ~truth[node.operand]
            elif isinstance(node, s.Junction):
                join = np.logical_and if isinstance(node, s.And) else np.logical_or
                truth[node] = reduce(join, (truth[part] for part in node.operands))
        assert kinds.amounts is not None
        return Fraction(int(kinds.amounts[truth[formula], 0].sum()), int(kinds.amounts[:, 0].sum()))

    def _tally(self, atom: s.Atom) -> Tally | None:
        if isinstance(meaning := self.meaning(atom), Feature):
            return meaning if meaning.place in self._game.sizes else None
        held = self._holding(atom)
        return Count(held.place, held.cards, steps=(0, 1)) if held and not held.counts else None


def _not(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def _any(answers: Iterable[bool | None]) -> bool | None:
    found: bool | None = False
    for answer in answers:
        if answer:
            return True
        found = None if answer is None else found
    return found
