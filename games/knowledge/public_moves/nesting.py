"""Unfolding a formula with a horizon in place of each inner viewer's hand."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from games.cards.event_log import EventLog
from games.knowledge.contract import CardEngine, Codes
from games.knowledge.patterns import Path, paths_in
from games.knowledge.public_moves.horizons import Horizon
from games.knowledge.public_moves.kinds import Kinds
from games.knowledge.public_moves.position import Position
from games.knowledge.public_moves.tallies import Tally
from games.knowledge.unfolding import Layer, unfolded
from kripke.explicit.arrays import Array
from kripke.explicit.structure import Structure


def by_horizons(
    engine: CardEngine,
    position: Position,
    actual: Codes,
    atoms_at: Callable[[Path], list[Tally]],
    codes_at: Callable[[Path, Mapping[Tally, Array], int], Codes],
) -> Structure | None:
    """Silent if there are factors, or if an inner viewer is asked for odds or sees other than one hand."""
    pattern, game = engine.question.pattern, engine.game
    assert pattern is not None
    paths = paths_in(pattern)[1:]
    inner = [path for path in paths if len(path) > 1]
    if position.factors or any((path, True) in pattern or len(path[-1].places(game)) != 1 for path in inner):
        return None
    asked, horizons = dict[Path, list[Tally]](), dict[Path, Horizon]()
    for path in reversed(paths):
        asked[path] = list(
            dict.fromkeys([*atoms_at(path), *(horizons[below] for below in inner if below[:-1] == path)])
        )
        if path in inner:
            (place,) = path[-1].places(game)
            horizon = Horizon(place, game.deck.card_set, tuple(asked[path]), position)
            # Equal horizons are one column, so they must number their outcomes alike.
            horizons[path] = next((each for each in horizons.values() if each == horizon), horizon)

    def layer_of(path: Path, columns: Mapping[Tally, Array], classes: Array, weights: Array | None) -> Layer:
        layer = Layer(path, codes_at(path, columns, len(classes)), classes, weights, [])
        for below in (below for below in inner if below[:-1] == path):
            numbers, seen = np.unique(columns[horizons[below]], return_inverse=True)
            within, lower = horizons[below].rows(numbers.tolist())
            layer.below.append((layer_of(below, lower, within, None), seen))
        return layer

    @cache
    def class_at(path: Path, log: EventLog) -> tuple[Layer, Kinds]:
        seen = position.given(log.hands, path[-1].places(game))
        kinds = Kinds(seen, asked[path], (), (), weighted=(path, True) in pattern)
        weights = None if kinds.amounts is None else kinds.amounts[:, 0]
        return layer_of(path, kinds.columns, np.zeros(len(kinds), np.int64), weights), kinds

    def witness(path: Path, base: EventLog, fitting: Callable[[Layer], Array]) -> EventLog:
        layer, kinds = class_at(path, engine.log if len(path) == 1 else base)
        return engine.log.ending_in(kinds.hands(int(fitting(layer).argmax()), base.hands, ()))

    only = np.zeros(1, np.int64)
    first = [(class_at(path, engine.log)[0], only) for path in paths if len(path) == 1]
    return unfolded(engine, Layer((), actual, only, None, first), witness)
