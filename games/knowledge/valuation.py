"""The valuation of a model that was built for a few atoms about cards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from formulas.syntax import Atom
from games.cards.atoms import Holding, Meaning
from games.cards.history import CardHistory
from kripke.explicit.arrays import Array
from kripke.explicit.columns import Column
from kripke.explicit.labels import Labels
from kripke.explicit.structure import Losses
from kripke.explicit.valuation import Valuation

ADVICE = "ask the record itself, or name the formula in model(...)"


@dataclass(frozen=True)
class CardValues(Valuation):
    history: CardHistory
    asked: Sequence[Atom]
    codes: Mapping[Meaning, Array]  # by world, a count, or 0 and 1
    size: int

    @property
    def symbols(self) -> Sequence[Atom]:
        return self.asked

    def column(self, symbol: Atom) -> Column:
        meaning = self.history.meaning(symbol)
        if isinstance(meaning, bool):
            return Column.constant(meaning, self.size)
        kept = meaning
        if isinstance(meaning, Holding) and meaning not in self.codes:
            kept = replace(meaning, counts=True)  # a count also says whether there are any
        if kept is None or kept not in self.codes:
            raise Losses(ADVICE).refusal(str(symbol))
        numbers = range(int(self.codes[kept].max()) + 1)
        values = map(meaning.value if isinstance(meaning, Holding) else bool, numbers)
        return Column(Labels(self.codes[kept], len(numbers)), list(values))
