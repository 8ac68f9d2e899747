"""A *factor* is a clue as the dealing sees it: some tallies of the hands now, which decide a weight.

All have seen what moved since the clue's moment, so a hand then is the hand now without its gains.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from formulas import syntax as s
from formulas.vocabulary import Vocabulary
from games.cards.atoms import Feature, Holding, value_in
from games.cards.history import CardHistory
from games.knowledge.public_moves.tallies import ANY, Count, Tally
from games.rules.premises import Clue
from kripke.explicit.arrays import Array
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column, Value
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Computed
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Stored

if TYPE_CHECKING:
    from games.knowledge.public_moves.position import Spread


@dataclass(frozen=True)
class Earlier(Feature):
    """A feature of the hand as it was before it gained so many of each card."""

    feature: Feature
    gained: tuple[tuple[str, int], ...]

    @property
    def start(self) -> Hashable:
        return self.feature.start

    def step(self, state: Hashable, card: str, held: int) -> Hashable:
        return self.feature.step(state, card, held - dict(self.gained).get(card, 0))

    def value(self, state: Hashable) -> bool:
        return self.feature.value(state)


@dataclass(frozen=True, eq=False)
class Factor:
    clue: Clue
    tallies: Sequence[Tally]
    readings: Mapping[s.Atom, Sequence[Value]]  # for each tally in turn: its atom, and the value then by the one now
    constants: Mapping[s.Atom, Value]

    @property
    def weights(self) -> tuple[int, int]:
        return self.clue.weights

    def last_in(self, spreads: Sequence[Spread]) -> Spread:
        """The card after which the formula can be judged."""
        read = [spread for spread in spreads if any(spread.card in tally.cards for tally in self.tallies)]
        return (read or spreads)[-1]

    def truth(self, columns: Sequence[Array]) -> Array:
        """By row, given the column of each tally."""
        size = len(columns[0])
        values = {atom: Column.constant(value, size) for atom, value in self.constants.items()}
        for (atom, reading), column in zip(self.readings.items(), columns, strict=True):
            values[atom] = Column(Labels(column, len(reading)), reading)
        rows = Structure(Computed(str, size), Stored(values), (), {}, Bits.all(size), {})
        return Evaluation(rows).truth(self.clue.formula).flags() if size else np.zeros(0, bool)


def factors_in(history: CardHistory) -> list[Factor]:
    """A clue that asks only what is public weighs all deals alike, and is left out."""
    return [factor for clue in history.loose_clues if (factor := _factor(history, clue)).tallies]


def _factor(history: CardHistory, clue: Clue) -> Factor:
    then, game = history.after_moves(clue.moves), history.game
    before, now = then.states[-1].hands, history.states[-1].hands
    tallies, readings, constants = list[Tally](), dict[s.Atom, Sequence[Value]](), dict[s.Atom, Value]()
    for atom in Vocabulary.of([clue.formula], game.players).atoms:
        meaning = then.meaning(atom)
        assert meaning is not None
        if isinstance(meaning, bool) or meaning.place not in game.sizes:
            constants[atom] = value_in(before, meaning, game.deck)
            continue
        place, cards = meaning.place, meaning.cards
        gained = {card: now[place].count(card) - before[place].count(card) for card in sorted(cards)}
        if isinstance(meaning, Holding):
            gain = sum(gained.values())
            steps = range(ANY) if meaning.counts else tuple(sorted({0, max(gain + 1, 0)}))
            tallies.append(Count(place, cards, steps=steps))
            readings[atom] = [meaning.value(held - gain) for held in range(ANY)]
        else:
            tallies.append(Earlier(place, cards, meaning, tuple((card, n) for card, n in gained.items() if n)))
            readings[atom] = [False, True]
    return Factor(clue, tallies, readings, constants)
