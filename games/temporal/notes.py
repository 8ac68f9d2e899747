"""Time inside knowledge where cards move unseen: each row of the private engine carries *notes*.

A note is one bit for each Y, O or H, such as whether 2 has held the queen so far. After every turn the operands are
evaluated on the rows, and the notes brought up to date. Rows merge only if their notes agree, so they stay exact.

What will happen to the cards does not depend on the past, but on the hands. In a game that promises to treat alike
cards alike, it is played out from one arrangement of each orbit.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from formulas import syntax as s
from formulas.vocabulary import LOCAL, TIME, Vocabulary
from games.cards.atoms import Holding
from games.cards.game import with_hands
from games.cards.history import CardHistory
from games.cards.visibility import TABLE
from games.knowledge import premises
from games.knowledge.contract import Question
from games.knowledge.patterns import Path, Viewer
from games.knowledge.private_moves.engine import PrivateMoves, one_tier, tiers_for
from games.knowledge.private_moves.lifting import Lifter
from games.knowledge.private_moves.rows import GONE, orbits
from games.knowledge.private_moves.tiers import Tier
from games.knowledge.private_moves.tracking import Tracker
from games.rules.history import History
from games.temporal.knowing import Knowing
from games.temporal.plays import Plays
from games.temporal.promises import keeps_promise
from games.temporal.readings import replaced, stand_in
from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column, Value
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Computed
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Losses, Structure
from kripke.explicit.valuation import Valuation
from kripke.runtime.progress import report

_MOST_NOTES = 60


class Noted:
    """One formula or term at one history."""

    def __init__(self, history: CardHistory, root: s.Node) -> None:
        self._history, self._root = history, root
        self.timed = [node for node in root.walk() if isinstance(node, TIME)]  # innermost first
        self._stand_ins: dict[s.Node, s.Node] = {node: stand_in(number) for number, node in enumerate(self.timed)}
        self._futures = Knowing(Plays(history))

    @classmethod
    def of(cls, history: History, root: s.Node) -> Noted | None:
        """None unless the private engine serves the history, and the future speaks of the cards alone."""
        history = premises.without_odds(Question(history, [root])).history
        if not isinstance(history, CardHistory) or PrivateMoves.objection(Question(history, [root])):
            return None
        for atom in Vocabulary.of([root], ()).atoms:
            meanings = {history.until(turn).meaning(atom) for turn in range(history.turn + 1)}
            if atom.name not in ("has", "count") or len(meanings) > 1 or not isinstance(meanings.pop(), Holding):
                return None
        futures = [node for node in root.walk() if isinstance(node, s.Future)]
        if futures and not keeps_promise(history.game, "symmetric"):
            return None
        if not all(isinstance(part, LOCAL | s.Future) for future in futures for part in future.walk()):
            return None
        noted = cls(history, root)
        return noted if len(noted.timed) <= _MOST_NOTES else None

    def value(self) -> Value:
        _, place = self._tracked(traced=False)
        return place.column(self._plain(self._root))[0]

    def witness(self) -> History:
        """For a root `~D f` that holds: a history that the group allows, and in which f fails."""
        (box,) = self._root.children
        assert isinstance(box, s.Distributed) and box.group
        tracker, place = self._tracked(traced=True)
        tier, log = tracker.top.below[0], self._history.log
        fitting = place.relation(*box.group).image(Bits.of([0], place.worlds.size)) & place.falsity(
            self._plain(box.operand)
        )
        row = fitting.first() - len(tracker.top.rows)
        return self._history.like(Lifter.of(tracker, tier, log).lift(row, log, Viewer.of(*box.group)))

    def _plain(self, node: Any) -> Any:
        return replaced(node, self._stand_ins)

    def _named(self) -> frozenset[frozenset[str]]:
        """The engine need not follow cards that are asked of the table, which is public. Its future is not."""
        futures = [node for node in self.timed if isinstance(node, s.Future)]
        meanings = map(self._history.meaning, Vocabulary.of(futures, ()).atoms)
        ahead = {meaning.cards for meaning in meanings if isinstance(meaning, Holding)}
        return PrivateMoves(Question(self._history, [self._root])).named | ahead

    def _tracked(self, traced: bool) -> tuple[Tracker, Evaluation]:
        history = self._history

        def with_operand(node: s.Node, children: list[Any]) -> s.Node:
            """A note is needed wherever its operand is."""
            if isinstance(node, TIME):
                return s.And((self._stand_ins[node], *children))  # type: ignore[arg-type]
            return node.with_children(*children)

        question = Question(history, [self._root.fold(with_operand)])
        if (pattern := question.pattern) is None:
            top = one_tier(question.viewers, question.vocabulary.probabilities, connected=bool(question.viewers))
        else:
            top = tiers_for(pattern)
        tracker = Tracker(top, history.log, self._named(), top.below if traced else ())
        paths = dict(_paths(top, ()))
        needed = {
            tier: sum(
                1 << n for n in range(len(self.timed)) if pattern is None or (paths[tier], stand_in(n)) in pattern
            )
            for tier in tracker.tiers
        }
        for turn, events in enumerate(history.log.turns):
            report(f"following the histories, turn {turn}", turn, history.turn + 1)
            if turn:
                tracker.advance(events)
            place = Evaluation(_Rows(self, tracker, history.until(turn), question.viewers).structure)
            if turn < history.turn:
                notes = self._notes(place)
                ends = np.cumsum([len(tier.rows) for tier in tracker.tiers])[:-1]
                for tier, own in zip(tracker.tiers, np.split(notes, ends), strict=True):
                    tier.rows.notes = own & needed[tier]
        return tracker, place

    def _notes(self, place: Evaluation) -> Array:
        """For Y whether its operand holds now, for O whether it has held, and for H whether it has failed."""
        notes = np.zeros(place.worlds.size, np.int64)
        for number, node in enumerate(self.timed):
            if isinstance(node, s.Past):
                kept = {s.Yesterday: node.operand, s.Once: node, s.Historically: ~node}[type(node)]
                notes |= place.truth(self._plain(kept)).flags().astype(np.int64) << number
        return notes

    def past(self, node: s.Past, noted: Bits, place: Evaluation) -> Bits:
        if isinstance(node, s.Yesterday):
            return noted
        now = place.truth(self._plain(node.operand))
        return noted | now if isinstance(node, s.Once) else now - noted

    def future(self, node: s.Future, history: CardHistory, hands: Mapping[str, tuple[str, ...]]) -> bool:
        position = self._futures.plays.at(with_hands(history.states[-1], hands))
        return bool(self._futures.of(node).value(position))


def _paths(tier: Tier, path: Path) -> list[tuple[Tier, Path]]:
    return [(tier, path), *(each for lower in tier.below for each in _paths(lower, (*path, lower.viewer)))]


class _Rows(Valuation):
    """The rows of all tiers at one turn, as the worlds of one structure. The first is the actual history."""

    def __init__(self, noted: Noted, tracker: Tracker, history: CardHistory, viewers: Sequence[Viewer]) -> None:
        self._noted, self._tracker, self._history, self._viewers = noted, tracker, history, viewers
        self._columns: dict[s.Atom, Column] = {}

    @cached_property
    def structure(self) -> Structure:
        tiers, players = self._tracker.tiers, self._history.game.players
        size, relations = sum(len(tier.rows) for tier in tiers), {v: self._relation(v) for v in self._viewers}
        weights = [np.ones(len(t.rows), object) if t.rows.amounts is None else t.rows.amounts[:, 0] for t in tiers]
        alone = {player: relations.get(Viewer.of(player)) or self._relation(Viewer.of(player)) for player in players}
        pooled = {viewer.players: relation for viewer, relation in relations.items()}
        return Structure(
            Computed(str, size), self, players, alone, Bits.all(size), {},
            weights=np.concatenate(weights).astype(object), pooled=pooled, losses=Losses(frame=True),
        )  # fmt: skip

    def _relation(self, viewer: Viewer) -> Clusters:
        """A row leads to the rows of its class in the viewer's tier: its own, or the one just below."""
        keys, members = list[Any](), list[Array]()
        for tier in self._tracker.tiers:
            views = [view for view in tier.views[1:] if view.viewer == viewer]
            if views:
                keys += [(views[0], each) for each in tier.classes(views[0]).tolist()]
            else:
                keys += [None] * len(tier.rows)
            is_whole = tier.own is tier.views[0]
            members.append(np.full(len(tier.rows), bool(views) and (is_whole or views[0] is tier.own)))
        return Clusters(Labels.of(keys), Bits.where(np.concatenate(members)))

    @property
    def symbols(self) -> Sequence[s.Atom]:
        return []

    def column(self, symbol: s.Atom) -> Column:
        if symbol not in self._columns:
            self._columns[symbol] = self._column(symbol)
        return self._columns[symbol]

    def _column(self, symbol: s.Atom) -> Column:
        tiers = self._tracker.tiers
        if symbol.name != stand_in(0).name:
            holding = self._history.meaning(symbol)
            assert isinstance(holding, Holding)
            counts = np.concatenate([self._tracker.count(tier.rows, holding.place, holding.cards) for tier in tiers])
            values = [holding.value(count) for count in range(int(counts.max()) + 1)]
            return Column(Labels(counts, len(values)), values)
        node = self._noted.timed[number := int(symbol.args[0])]
        if isinstance(node, s.Past):
            notes = [
                np.zeros(len(tier.rows), np.int64) if tier.rows.notes is None else tier.rows.notes for tier in tiers
            ]
            noted = Bits.where(np.concatenate(notes) >> number & 1 == 1)
            return Column.truth(self._noted.past(node, noted, Evaluation(self.structure)))
        assert isinstance(node, s.Future)
        places = np.concatenate([tier.rows.places for tier in tiers])
        colours = np.concatenate([tier.rows.colours[0] for tier in tiers])
        alike = orbits([places, colours])
        hands = (self._hands(places[row], colours[row]) for row in alike.examples())
        return Column(alike, [self._noted.future(node, self._history, each) for each in hands])

    def _hands(self, places: Array, colours: Array) -> dict[str, tuple[str, ...]]:
        """A row with real cards. In public its kinds and cards look like those of the actual history."""
        tracker, game, top = self._tracker, self._history.game, self._tracker.top.rows
        assert top.trail is not None

        def in_order(colours: Array, values: Array) -> list[int]:
            kinds = [sorted(zip(*kind, strict=True)) for kind in zip(colours.tolist(), values.tolist(), strict=True)]
            kinds.sort(key=lambda kind: [colour for colour, _ in kind])
            return [value for kind in kinds for colour, value in kind if colour]

        hands: dict[str, list[str]] = {place: [] for place in game.sizes}
        for card, place in zip(in_order(top.colours[0][0], top.trail.cards[0]), in_order(colours, places), strict=True):
            if place != GONE:
                hands[tracker.places[place]].append(tracker.cards[card])
        sorted_hands = {place: game.deck.sort(hand) for place, hand in hands.items()}
        return sorted_hands | {TABLE: self._history.states[-1].hands[TABLE]}
