"""Atoms and comparisons of counts, as gates over the hands."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from formulas import syntax as s
from formulas.vocabulary import LOCAL, Vocabulary
from games.cards.atoms import Holding, Meaning
from games.knowledge.contract import CardEngine
from games.knowledge.goals import Goal
from games.knowledge.search.script import Row
from kripke.explicit.bits import Bits
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.naming import Computed
from kripke.explicit.structure import Structure
from kripke.symbolic.gates import FALSE, Gates

_LARGEST_TABLE = 3000


class _Table(NamedTuple):
    """The values of some counts for which a formula is true."""

    counts: Mapping[Holding, int]  # each with its largest value
    rows: Sequence[Sequence[int]]


class Facts:
    def __init__(self, engine: CardEngine) -> None:
        self._engine, self._tables = engine, dict[s.Formula, _Table | None]()

    def covers(self, goal: Goal) -> bool:
        if goal.body not in self._tables:
            self._tables[goal.body] = self._table(goal.body)
        return self._tables[goal.body] is not None

    def cards_in(self, goal: Goal) -> list[str]:
        """Those that its atoms are about."""
        meanings = map(self._engine.history.meaning, Vocabulary.of([goal.body], self._engine.game.players).atoms)
        named = {card for meaning in meanings if isinstance(meaning, Holding) for card in meaning.cards}
        return [card for card in self._engine.game.deck.pack if card in named]

    def literal(self, gates: Gates, goal: Goal, hands: Mapping[str, Row]) -> int:
        """True just when a goal that is covered is met."""
        table = self._tables[goal.body]
        assert table is not None
        values = []
        for count, most in table.counts.items():
            held = [there for card, there in hands.get(count.place, {}).items() if card in count.cards]
            least = [*(gates.at_least(held, number) for number in range(most + 1)), FALSE]
            values.append([gates.all([least[number], -least[number + 1]]) for number in range(most + 1)])
        true = gates.any(gates.all(map(list.__getitem__, values, row)) for row in table.rows)
        return true if goal.wanted else -true

    def _table(self, formula: s.Formula) -> _Table | None:
        """The ordinary evaluator fills it in."""
        if not isinstance(formula, s.Constant | s.Atom | s.Compare):
            return None
        if not all(isinstance(node, LOCAL) for node in formula.walk()):
            return None
        engine, counts = self._engine, dict[Holding, int]()
        for meaning in map(engine.history.meaning, Vocabulary.of([formula], ()).atoms):
            if isinstance(meaning, Holding):
                most = min(len(meaning.cards), len(engine.log.hands.get(meaning.place, ())))
                counts[meaning] = int(meaning.value(most))
        if prod(most + 1 for most in counts.values()) > _LARGEST_TABLE:
            return None
        rows = list(product(*(range(most + 1) for most in counts.values())))
        codes = dict[Meaning, np.ndarray](zip(counts, np.array(rows, np.uint8).T, strict=True))
        worlds = Structure(
            Computed(str, len(rows)), engine.valuation(codes, len(rows)), (), {}, Bits.all(len(rows)), {}
        )
        return _Table(counts, [rows[number] for number in Evaluation(worlds).truth(formula)])
