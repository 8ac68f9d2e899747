"""The engine for public moves: a position is one deal with constraints, so no history needs to be followed.

If all see every card that moves, the hands now fix the whole history, and the events only say what a hand must or
cannot hold. The engine deals the cards out one by one, and merges partial deals that have the same *tallies*: the
counts that an atom, a constraint or a view needs. Cards that nothing tells apart form a *group*, and a view is how
many of each group the viewer sees in a hand.

This is exact because two deals with the same tallies differ by a swap of cards within groups, which keeps every atom,
constraint and view. `groups.py` merges some groups further, and says why that is safe.

Say that three players hold one card each of AS, KS and KH, and 3 is known to hold no heart. For `K_1 has(2, A)` the
groups are the ace, KS and KH, and four deals fit. Had nothing been known, the kings would be one group, and the six
deals three kinds: one for each holder of the ace.

`evidence.py` and `position.py` read the constraints from the events, `tallying.py` deals, and `kinds.py` is the result.
Conventions and announcements are `factors.py`.

Where the constraints leave small sets of cards independent, questions up to depth 2 and the panel go block by block
instead. See `blocks.py`, and then `beliefs.py`. Nested questions about features go by `horizons.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from math import ceil, floor
from typing import TYPE_CHECKING

import numpy as np

from formulas import syntax as s
from formulas.vocabulary import Vocabulary
from games.cards.atoms import Feature, Meaning, value_in
from games.cards.event_log import EventLog
from games.cards.events import Fact, Passed, Picked, Played
from games.cards.history import CardHistory
from games.knowledge.contract import Bound, CardEngine, Chances, Codes, Question, Support
from games.knowledge.goals import Argument
from games.knowledge.naming import Lifted
from games.knowledge.patterns import PUBLIC, Path, Viewer, paths_in
from games.knowledge.public_moves import common_knowledge
from games.knowledge.public_moves.beliefs import Asked, Belief
from games.knowledge.public_moves.blocks import Blocks
from games.knowledge.public_moves.convolution import chances_in
from games.knowledge.public_moves.factors import factors_in
from games.knowledge.public_moves.groups import card_groups
from games.knowledge.public_moves.kinds import Kinds
from games.knowledge.public_moves.nesting import by_horizons
from games.knowledge.public_moves.position import Position
from games.knowledge.public_moves.supports import support_in, supports_by_turn
from games.knowledge.public_moves.tallies import ANY, Count, Tally, tally_in
from games.knowledge.public_moves.tallying import Dealing, NoDeal, hall_is_exact
from games.knowledge.unfolding import Layer, unfolded
from games.knowledge.valuation import ADVICE
from games.rules.contract import Move
from kripke import InputError
from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Losses, Structure
from kripke.explicit.tuples import label_rows
from kripke.runtime.limits import if_it_fits, require_memory, rough

if TYPE_CHECKING:
    from numpy.random import Generator

Tallies = Mapping[Meaning, Tally]  # of the atoms that may differ between worlds
_MOST_CARDS, _MOST_PLACES = 120, 8  # a row keeps a signed byte for each set of places
_PRIVATE = Picked | Passed
_FEW_KINDS = 20_000_000  # bytes


class PublicMoves(CardEngine):
    name, noun = "public moves", "deal"

    @classmethod
    def objection(cls, question: Question) -> str | None:
        if objection := super().objection(question):
            return objection
        history = question.history
        assert isinstance(history, CardHistory)
        if history.game.ordered_hands:
            return "the hands are ordered"
        for event in history.log.events:
            if isinstance(event, _PRIVATE):
                return "a card has moved, or been shown, in private"
            if (isinstance(event, Fact) and event.cards is None) or (isinstance(event, Played) and event.only_way):
                return "a move tells something about all kinds at once"
        if len(history.game.deck.pack) > _MOST_CARDS or len(history.game.sizes) > _MOST_PLACES:
            return f"there are over {_MOST_CARDS} cards or over {_MOST_PLACES} places"
        return None

    @classmethod
    def _objection_to_premises(cls, history: CardHistory) -> str | None:
        if history.premises.profile is not None:
            return super()._objection_to_premises(history)
        for clue in history.loose_clues:
            if not clue.is_factual:
                return f"play went on after {clue.formula} was made known, which is about knowledge"
            for atom in Vocabulary.of([clue.formula], history.game.players).atoms:
                if history.after_moves(clue.moves).meaning(atom) is None:
                    return f"{atom} comes from the game's own facts"
        return None

    def unfolded(self) -> Structure:
        if any(isinstance(each, Feature) for each in self.meanings):  # these tell all their cards apart
            with if_it_fits():
                if (found := self._unfolded_by_horizons()) is not None:
                    return found
        if not self._position.bounds:  # then like cards form large groups, which is mostly quicker
            with if_it_fits(_FEW_KINDS):
                return self._unfolded_by_kinds()
        elif self._nests_probability:  # if blocks are refused, kinds would be too, but only after filling the memory
            return self._unfolded_by_blocks() or self._unfolded_by_kinds()
        with if_it_fits():
            if (found := self._unfolded_by_blocks()) is not None:
                return found
        return self._unfolded_by_kinds()

    def _unfolded_by_blocks(self) -> Structure | None:
        """Silent beyond depth 2, if the position has no blocks, and if an inner viewer's counts cross."""
        pattern, tallies = self.question.pattern, self._tallies(rounded=True)
        assert pattern is not None
        paths = paths_in(pattern)
        if max(map(len, paths)) > 2 or (blocks := self._blocks(tallies)) is None:
            return None
        needs = {path: self._needs(path) for path in paths}
        asked = {
            path: Asked(self._places(path[-1]), _counts(tallies, needs[path]), (path, True) in pattern)
            for path in paths[1:]
        }
        inner = [each for path, each in asked.items() if len(path) == 2]
        if not all(each.weighted or hall_is_exact(self._position, each.atoms) for each in inner):
            return None

        @cache
        def layer_at(path: Path, log: EventLog) -> tuple[Layer, Belief]:
            lower = [below for below in paths[1:] if below[:-1] == path]
            belief = Belief(blocks, log.hands, asked[path], [asked[below] for below in lower])
            codes = self._codes(belief.columns, len(belief), tallies, needs[path])
            layer = Layer(path, codes, np.zeros(len(belief), np.int64), belief.weights, [])
            for below, (seen, within, columns, weights) in zip(lower, belief.inner, strict=True):
                codes = self._codes(columns, len(within), tallies, needs[below])
                layer.below.append((Layer(below, codes, within, weights, []), seen))
            return layer, belief

        def witness(path: Path, base: EventLog, fitting: Callable[[Layer], Array]) -> EventLog:
            layer, belief = layer_at(path, self.log if len(path) == 1 else base)
            return self.log.ending_in(belief.hands(int(fitting(layer).argmax()), base.hands))

        only = np.zeros(1, np.int64)
        first = [(layer_at(path, self.log)[0], only) for path in paths if len(path) == 1]
        return unfolded(self, Layer((), self._actual_codes(tallies), only, None, first), witness)

    def _unfolded_by_horizons(self) -> Structure | None:
        tallies = self._tallies(rounded=True)

        def atoms_at(path: Path) -> list[Tally]:
            return [tally for meaning, tally in tallies.items() if meaning in self._needs(path)]

        def codes_at(path: Path, columns: Mapping[Tally, Array], rows: int) -> Codes:
            return self._codes(columns, rows, tallies, self._needs(path))

        return by_horizons(self, self._position, self._actual_codes(tallies), atoms_at, codes_at)

    def _unfolded_by_kinds(self) -> Structure:
        pattern = self.question.pattern
        assert pattern is not None
        paths, tallies = paths_in(pattern), self._tallies(rounded=True)
        groups = self._groups(weighted=self._nests_probability)
        kinds: dict[Path, Kinds] = {}
        layers: dict[Path, Layer] = {(): Layer((), self._actual_codes(tallies), np.zeros(1, np.int64), None, [])}
        for path in paths[1:]:
            needs = self._needs(path)
            atoms = [tally for meaning, tally in tallies.items() if meaning in needs]
            watched = {place for below in paths if below[:-1] == path for place in self._places(below[-1])}
            own, weighted = self._places(path[-1]), (path, True) in pattern
            if len(path) == 1:  # the viewer has just one class here, that of the actual hands
                kinds[path] = Kinds(self._position.given(self.log.hands, own), atoms, sorted(watched), groups, weighted)
                seen, classes = np.zeros(1, np.int64), np.zeros(len(kinds[path]), np.int64)
            else:
                above = kinds[path[:-1]]
                ranges = {t: (int(c.min()), int(c.max())) for t, c in above.columns.items() if t.place in own}
                kinds[path] = Kinds(self._position, atoms, sorted({*watched, *own}), groups, weighted, ranges)
                views = map(np.concatenate, zip(above.view(own), kinds[path].view(own), strict=True))
                both = label_rows([np.zeros(len(above) + len(kinds[path]), np.uint8), *views])
                seen, classes = np.split(both.codes, [len(above)])
            amounts = kinds[path].amounts
            codes = self._codes(kinds[path].columns, len(kinds[path]), tallies, needs)
            layers[path] = Layer(path, codes, classes, None if amounts is None else amounts[:, 0], [])
            layers[path[:-1]].below.append((layers[path], seen))

        def witness(path: Path, base: EventLog, fitting: Callable[[Layer], Array]) -> EventLog:
            own = self._places(path[-1])
            rows = fitting(layers[path]) & kinds[path].fitting(base.hands, self.game.deck, own)
            return self.log.ending_in(kinds[path].hands(int(rows.argmax()), base.hands, own))

        return unfolded(self, layers[()], witness)

    def connected(self) -> Structure:
        return self._all_at_once(counted=False)

    def argued(self) -> Argument | None:
        return common_knowledge.argued(self, self._position)

    def whole(self) -> Structure:
        return self._all_at_once(counted=True)

    def unreduced(self) -> Structure:
        tallies, position = self._tallies(rounded=False), self._position
        if (amounts := Kinds(position, (), (), (), weighted=True).amounts) is not None:
            require_memory(300 * int(amounts[0, 1]), f"listing {rough(int(amounts[0, 1]))} deals")
        singly = [frozenset([spread.card]) for spread in position.spreads if len(spread.ways) > 1]
        kinds = Kinds(position, list(tallies.values()), position.places, singly, weighted=True)
        return self._structure(kinds, tallies, self.game.players, None, Losses(ADVICE), "every deal")

    def chances(self, player: str | None) -> Chances:
        seen = self._seen_by(player)
        with if_it_fits():
            if (blocks := self._blocks({})) is not None:
                return chances_in(blocks.given(self.log.hands, seen))
        return Dealing(self._position.given(self.log.hands, seen), (), weighted=True, traced=True).chances()

    def supports(self, player: str | None, every_turn: bool) -> Iterable[Support] | None:
        if self._position.factors:
            return None
        if every_turn:
            return supports_by_turn(self.log, self._seen_by(player))
        if (blocks := self._blocks({})) is None or not hall_is_exact(self._position):
            return None
        return [support_in(blocks.given(self.log.hands, self._seen_by(player)))]

    def fitting(self, player: str) -> Sequence[Move] | None:
        """This history must fit the facts in its log, if not the factors."""
        try:
            deals = Dealing(self._position.given(self.log.hands, self._seen_by(player)), (), traced=True)
        except NoDeal:
            return None
        return self.history.moves_named(self.log.ending_in(deals.hands(0, self.log.hands)).name)

    def neighbours(self, log: EventLog, viewer: Viewer, random: Generator, least: int = 1) -> list[EventLog]:
        tallies, seen = self._tallies(rounded=True), self._places(viewer)
        deals: Belief | Dealing
        if (blocks := self._blocks(tallies)) is not None:
            deals = Belief(blocks, log.hands, Asked(seen, _counts(tallies, tallies)))
        else:
            deals = Dealing(self._position.given(log.hands, seen), list(dict.fromkeys(tallies.values())), traced=True)
        rows = random.permutation(len(deals))[:32].tolist()
        rows += (rows * least)[: max(least - len(rows), 0)]
        return [log.ending_in(deals.hands(row, random=random)) for row in rows]

    def forgetful(self) -> Bound:
        """Each player knows just the atoms that are about the hands that they see."""
        tallies = self._tallies(rounded=True)
        kinds = Kinds(self._position, list(tallies.values()), (), ())
        actual, others, size = (
            self._actual_codes(tallies),
            self._codes(kinds.columns, len(kinds), tallies),
            1 + len(kinds),
        )
        codes = {meaning: np.concatenate([actual[meaning], others[meaning]]) for meaning in actual}
        views = {}
        for player in self.question.followed:
            own = [codes[each] for each, tally in tallies.items() if tally.place in self._places(Viewer.of(player))]
            views[player] = label_rows([np.zeros(size, np.uint8), *own])
        return Bound(codes, views, size)

    def _all_at_once(self, counted: bool) -> Structure:
        vocabulary, tallies = self.question.vocabulary, self._tallies(rounded=not counted)
        watched, fine = self._places(Viewer.of(*vocabulary.agents)), vocabulary.probabilities
        kinds = Kinds(self._position, list(tallies.values()), watched, self._groups(fine), fine or counted)
        losses = Losses(ADVICE, counts=not counted, probabilities=not fine)
        return self._structure(kinds, tallies, vocabulary.agents, vocabulary.pools, losses, "all kinds of deal")

    def _structure(
        self,
        kinds: Kinds,
        tallies: Tallies,
        followed: Iterable[str],
        pools: Iterable[frozenset[str]] | None,
        losses: Losses,
        method: str,
    ) -> Structure:
        """Groups are merged for certain viewers, so D is exact only for their `pools`. With None, it is for all."""
        amounts = kinds.amounts

        def relation(viewer: Viewer) -> Clusters:
            return Clusters.partition(label_rows([np.zeros(len(kinds), np.uint8), *kinds.view(self._places(viewer))]))

        def lift(row: int, base: EventLog, viewer: Viewer) -> EventLog:
            return self.log.ending_in(kinds.hands(row, base.hands, self._places(viewer)))

        def locate(log: EventLog) -> int:
            if not (fits := kinds.fitting(log.hands, self.game.deck, self.game.sizes)).any():
                raise InputError(f"the deal {log.name} is not in this model")
            return int(fits.argmax())

        return Structure(
            naming=Lifted(self.noun, self.log, actual := locate(self.log), lift, locate),
            valuation=self.valuation(self._codes(kinds.columns, len(kinds), tallies), len(kinds)),
            agents=self.game.players,
            relations={player: relation(Viewer.of(player)) for player in followed},
            pooled=None if pools is None else {pool: relation(Viewer(pool)) for pool in pools},
            worlds=Bits.all(len(kinds)),
            actual={actual: self.log.name},
            counts=None if amounts is None or amounts[:, 1].max() == 1 else amounts[:, 1],
            weights=None if amounts is None else amounts[:, 0],
            losses=losses,
            method=f"{self.name}, {method}",
        )

    @cached_property
    def _position(self) -> Position:
        if (key := ("position", self.history.turn)) not in self.history.work:
            self.history.work[key] = replace(
                Position.after(self.game, self.log.events), factors=factors_in(self.history)
            )
        position: Position = self.history.work[key]
        return position

    @property
    def _nests_probability(self) -> bool:
        return any(need is True and len(path) > 1 for path, need in self.question.pattern or ())

    def _blocks(self, tallies: Tallies) -> Blocks | None:
        """With each tally's cards in one block. A feature reads its cards in the order of the deck, so it has none."""
        if any(isinstance(tally, Feature) for tally in tallies.values()):
            return None
        tied = frozenset(tally.cards for tally in tallies.values() if len(tally.cards) > 1)
        if (key := ("blocks", self.history.turn, tied)) not in self.history.work:
            self.history.work[key] = Blocks.of(self._position, tied)
        blocks: Blocks | None = self.history.work[key]
        return blocks

    def _places(self, viewer: Viewer) -> list[str]:
        return viewer.places(self.game)

    def _seen_by(self, player: str | None) -> list[str]:
        return self._places(PUBLIC if player is None else Viewer.of(player))

    def _needs(self, path: Path) -> set[Meaning | None]:
        """The atoms that are asked at the end of the path."""
        pattern = self.question.pattern or ()
        return {self.history.meaning(need) for at, need in pattern if at == path and isinstance(need, s.Atom)}

    def _tallies(self, rounded: bool) -> Tallies:
        tallies: dict[Meaning, Tally] = {}
        for meaning in (each for each in self.meanings if each.place in self.game.sizes):
            if isinstance(meaning, Feature):
                tallies[meaning] = meaning
            elif not meaning.counts:
                tallies[meaning] = Count(meaning.place, meaning.cards, steps=(0, 1))
            else:
                steps = self._steps[meaning] if rounded and not self.question.states_counts else range(ANY)
                tallies[meaning] = Count(meaning.place, meaning.cards, steps=steps)
        return tallies

    @cached_property
    def _steps(self) -> Mapping[Meaning | None, Sequence[int]]:
        """The values to which each count may be rounded down: those from which some comparison comes out otherwise."""
        roots = self.question.roots
        uses = [(root, range(ANY)) for root in roots] + [
            (child, _thresholds(node)) for root in roots for node in root.walk() for child in node.children
        ]
        found: dict[Meaning | None, set[int]] = {}
        for node, steps in uses:
            if isinstance(node, s.Variable | s.Atom):
                found.setdefault(self.history.meaning(s.Atom(node.name, node.args)), {0}).update(steps)
        return {meaning: tuple(sorted(step for step in steps if step < ANY)) for meaning, steps in found.items()}

    def _groups(self, weighted: bool) -> list[frozenset[str]]:
        named: list[frozenset[str]] = []
        factors = self._position.factors
        for tally in chain(self._tallies(rounded=False).values(), *(factor.tallies for factor in factors)):
            named += [tally.cards] if isinstance(tally, Count) else [frozenset([card]) for card in sorted(tally.cards)]
        watched = list(map(self._places, self.question.viewers))
        return card_groups(self._position, list(dict.fromkeys(named)), watched, weighted or bool(factors))

    def _actual_codes(self, tallies: Tallies) -> Codes:
        """Rounded like every other deal, or a view that is made of these values would set the actual one apart."""
        hands, deck = self.log.hands, self.game.deck
        return {
            each: np.array(
                [tally_in(hands, tallies[each], deck) if each in tallies else value_in(hands, each, deck)], np.uint8
            )
            for each in self.meanings
        }

    def _codes(
        self,
        columns: Mapping[Tally, Array],
        rows: int,
        tallies: Tallies,
        wanted: Container[Meaning | None] | None = None,
    ) -> Codes:
        """An atom without a tally, which is about the table or an empty stock, is the same in every row."""
        return {
            each: columns[tallies[each]] if each in tallies else actual.repeat(rows)
            for each, actual in self._actual_codes(tallies).items()
            if wanted is None or each in wanted
        }


def _counts(tallies: Tallies, wanted: Container[Meaning | None]) -> list[Count]:
    return [tally for meaning, tally in tallies.items() if meaning in wanted and isinstance(tally, Count)]


def _thresholds(node: s.Node) -> Sequence[int]:
    """The values of a child at which the node may change. Only a comparison with a number has fewer than all."""
    if not isinstance(node, s.Compare) or not isinstance(node.right, s.Number):
        return range(ANY)
    reaching, passing = ceil(node.right.value), floor(node.right.value) + 1
    if node.operator in ("<", ">="):
        return [reaching]
    return [passing] if node.operator in (">", "<=") else [reaching, passing]
