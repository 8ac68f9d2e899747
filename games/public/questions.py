"""A question about a position in which every move was public."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from math import ceil, floor

import numpy as np
from numpy.random import Generator

from formulas import syntax as s
from games.cards.atoms import Holding
from games.cards.events import Hands
from games.cards.history import History
from games.cards.patterns import Path, Viewer, paths_in
from games.cards.questions import Parts, Question
from games.cards.valuation import ADVICE
from games.public.layers import Layer
from games.public.position import Position
from games.public.tallies import ANY, Count, Feature, Tally
from games.public.views import card_groups
from games.public.worlds import Meaning, Values, Worlds, relation_of
from kripke.engine.arrays import exact
from kripke.engine.bits import Bits
from kripke.engine.columns import Column, Value
from kripke.engine.labels import Labels
from kripke.engine.relations import Clusters
from kripke.engine.structure import Losses, Structure
from kripke.engine.tuples import label_rows
from kripke.engine.valuation import Valuation
from kripke.limits import require_memory, rough


class PublicQuestion(Question):
    def __init__(
        self, history: History, roots: Sequence[s.Node], meaning: Callable[[s.Atom], Meaning], position: Position
    ) -> None:
        super().__init__(history, roots)
        self._position = position
        self._meanings = {atom: meaning(atom) for atom in self.vocabulary.atoms}

    def unfolded(self) -> Structure:
        """World 0 is the actual deal, and then come the rows of one layer for each path of viewers."""
        pattern = self._pattern or frozenset()
        paths, tallies = paths_in(pattern)[1:], self._tallies(rounded=True)
        groups = self._groups(weighted=any(need is True and len(path) > 1 for path, need in pattern))
        layers: dict[Path, Layer] = {}
        for path in paths:
            atoms = [
                tallies[need] for at, need in pattern if at == path and isinstance(need, s.Atom) and need in tallies
            ]
            viewers = [below[-1] for below in paths if below[:-1] == path] + [path[-1]] * (len(path) > 1)
            places, weighted = sorted({p for viewer in viewers for p in viewer.players}), (path, True) in pattern
            if len(path) == 1:
                position, ranges = self._position.given(self.history.hands, path[0].players), {}
            else:
                position, seen = self._position, layers[path[:-1]].columns.items()
                ranges = {t: (int(c.min()), int(c.max())) for t, c in seen if t.place in path[-1].players}
            layers[path] = Layer(position, sorted(atoms, key=_order), places, groups, weighted, ranges)
        relations = {viewer.players: relation_of(viewer, layers) for viewer in self._viewers}
        worlds = Worlds(self.history, list(layers.values()), unfolded=True)
        weights = [
            [1] * len(layer) if layer.amounts is None else layer.amounts[:, 0].tolist() for layer in layers.values()
        ]
        return Structure(
            naming=worlds,
            valuation=self._values(list(layers.values()), tallies, with_actual=True),
            agents=self.history.game.players,
            relations={player: relations[frozenset([player])] for player in self.followed},
            pooled={pool: relations[pool] for pool in self.vocabulary.pools},
            worlds=Bits.all(1 + sum(map(len, layers.values()))),
            actual={0: self.history.name},
            weights=exact([1, *(w for own in weights for w in own)]) if self.vocabulary.probabilities else None,
            losses=Losses(ADVICE, counts=True, frame=True),
        )

    def whole(self, *, connected: bool = False) -> Structure:
        tallies, fine = self._tallies(rounded=connected), self.vocabulary.probabilities
        layer = Layer(self._position, list(tallies.values()), self.followed, self._groups(fine), fine or not connected)
        losses = Losses(ADVICE, counts=connected, probabilities=not fine)
        return self._structure(layer, tallies, self.followed, losses, self.vocabulary.pools)

    def unreduced(self) -> Structure:
        tallies, position = self._tallies(rounded=False), self._position
        if (amounts := Layer(position, (), (), (), weighted=True).amounts) is not None:
            require_memory(300 * int(amounts[0, 1]), f"listing {rough(int(amounts[0, 1]))} deals")
        singly = [frozenset([spread.card]) for spread in position.spreads if len(spread.ways) > 1]
        layer = Layer(position, list(tallies.values()), position.places, singly, weighted=True)
        return self._structure(layer, tallies, self.history.game.players, Losses(ADVICE))

    def neighbours(self, history: History, viewer: Viewer, random: Generator, least: int = 1) -> list[History]:
        position = self._position.given(history.hands, viewer.players)
        layer = Layer(position, list(self._tallies(rounded=True).values()), (), ())
        return [history.ending_in(hands) for hands in layer.samples(random, least)]

    def valuation(self, histories: Sequence[History]) -> Valuation:
        return Values({atom: Column.of(self._value(atom, each.hands) for each in histories) for atom in self._meanings})

    def _forgetful(self) -> Iterator[Parts]:
        """Each player knows just the atoms that are about their own hand."""
        tallies = self._tallies(rounded=True)
        layer = Layer(self._position, list(tallies.values()), (), ())
        values, views = self._values([layer], tallies, with_actual=True), {}
        for player in self.followed:
            own = [values.column(atom).merged().labels for atom, tally in tallies.items() if tally.place == player]
            views[player] = Labels.meet(own, 1 + len(layer))
        yield values, views, 1 + len(layer)

    def _structure(
        self,
        layer: Layer,
        tallies: Mapping[s.Atom, Tally],
        followed: Iterable[str],
        losses: Losses,
        pools: Iterable[frozenset[str]] | None = None,
    ) -> Structure:
        """Groups of cards are merged for certain viewers, so only their `pools` are exact. With None, all are."""
        amounts, nothing = layer.amounts, np.zeros(len(layer), np.uint8)

        def relation(*players: str) -> Clusters:
            return Clusters.partition(label_rows([nothing, *layer.view(Viewer.of(*players))]))

        return Structure(
            naming=Worlds(self.history, [layer], unfolded=False),
            valuation=self._values([layer], tallies, with_actual=False),
            agents=self.history.game.players,
            relations={player: relation(player) for player in followed},
            pooled=None if pools is None else {pool: relation(*pool) for pool in pools},
            worlds=Bits.all(len(layer)),
            actual={layer.row_of(self.history.hands): self.history.name},
            counts=None if amounts is None or amounts[:, 1].max() == 1 else amounts[:, 1],
            weights=None if amounts is None else amounts[:, 0],
            losses=losses,
        )

    def _tallies(self, rounded: bool) -> dict[s.Atom, Tally]:
        """Of the atoms that may differ between worlds."""
        tallies: dict[s.Atom, Tally] = {}
        for atom, meaning in self._meanings.items():
            if isinstance(meaning, Feature):
                tallies[atom] = meaning
            elif isinstance(meaning, Holding) and meaning.place in self._position.places:
                steps = (0, 1) if not meaning.counts else self._steps.get(atom) if rounded else None
                tallies[atom] = Count(meaning.place, meaning.cards, steps=steps or range(ANY))
        return tallies

    @cached_property
    def _steps(self) -> Mapping[s.Atom, Sequence[int]]:
        """Where a count is only compared with numbers, the values from which some comparison comes out otherwise."""
        uses: list[tuple[s.Node, Iterable[int]]] = [(root, range(ANY)) for root in self.roots]
        for node in (node for root in self.roots for node in root.walk()):
            steps: Iterable[int] = range(ANY)
            if isinstance(node, s.Compare) and isinstance(node.right, s.Number) and not self.states_counts:
                reaching, passing = ceil(node.right.value), floor(node.right.value) + 1
                steps = [reaching] * (node.operator not in (">", "<=")) + [passing] * (node.operator not in ("<", ">="))
            uses += [(child, steps) for child in node.children]
        found: dict[s.Atom, set[int]] = {}
        for node, steps in uses:
            if isinstance(node, s.Variable | s.Atom):
                found.setdefault(s.Atom(node.name, node.args), {0}).update(steps)
        return {atom: tuple(sorted(step for step in steps if step < ANY)) for atom, steps in found.items()}

    def _groups(self, weighted: bool) -> list[frozenset[str]]:
        named = [
            cards
            for tally in self._tallies(rounded=False).values()
            for cards in ([tally.cards] if isinstance(tally, Count) else map(frozenset, zip(tally.cards)))
        ]
        return card_groups(self._position, list(dict.fromkeys(named)), self._viewers, weighted)

    def _value(self, atom: s.Atom, hands: Hands) -> Value:
        match self._meanings[atom]:
            case Holding(place, _, cards) as holding:
                return holding.value(sum(card in cards for card in hands.get(place, ())))
            case Feature(place) as feature:
                return feature.of(hands[place], self.history.game.deck.cards)
            case constant:
                return constant

    def _values(self, layers: Sequence[Layer], tallies: Mapping[s.Atom, Tally], with_actual: bool) -> Values:
        """Where a layer does not follow an atom, nothing asks for it."""
        columns = {}
        for atom, meaning in self._meanings.items():
            tally, here = tallies.get(atom), self._value(atom, self.history.hands)
            if tally is None:
                columns[atom] = Column.constant(here, with_actual + sum(map(len, layers)))
                continue
            # The actual deal is rounded like the rest, or a view that is made of these values would set it apart.
            actual = tally.of(self.history.hands[tally.place]) if isinstance(tally, Count) else int(here or 0)
            first = [actual] if with_actual else []
            parts = [layer.columns.get(tally, np.zeros(len(layer), np.uint8)) for layer in layers]
            codes = np.concatenate([np.array(first, np.uint8), *parts])
            counted = isinstance(meaning, Holding) and meaning.counts
            values = [number if counted else number > 0 for number in range(int(codes.max()) + 1)]
            columns[atom] = Column(Labels(codes, len(values)), values)
        return Values(columns)


def _order(tally: Tally) -> tuple[str, list[str]]:
    return tally.place, sorted(tally.cards)
