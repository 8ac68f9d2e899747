"""The valuation of a model that was built for a few atoms about cards."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from formulas.syntax import Atom
from games.cards.atoms import Holding
from kripke.engine.arrays import Array
from kripke.engine.columns import Column
from kripke.engine.labels import Labels
from kripke.engine.structure import Losses
from kripke.engine.valuation import Valuation

ADVICE = "ask the record itself, or name the formula in model(...)"
Held = tuple[str, frozenset[str]]  # a place, and the cards that are counted there


@dataclass(frozen=True)
class Asked:
    """The atoms of a question."""

    symbols: Sequence[Atom]
    holding: Callable[[Atom], Holding]

    @property
    def held(self) -> list[Held]:
        return list(dict.fromkeys((each.place, each.cards) for each in map(self.holding, self.symbols)))


@dataclass(frozen=True)
class Counts(Valuation):
    asked: Asked
    counts: Mapping[Held, Array]  # by world

    @property
    def symbols(self) -> Sequence[Atom]:
        return self.asked.symbols

    def column(self, symbol: Atom) -> Column:
        holding = self.asked.holding(symbol)
        if (counts := self.counts.get((holding.place, holding.cards))) is None:
            raise Losses(ADVICE).refusal(str(symbol))
        most = int(counts.max())
        return holding.column(Labels(counts, most + 1), range(most + 1))
