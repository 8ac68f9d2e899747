"""What is true at each world."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from formulas.syntax import Atom
from kripke.errors import unknown
from kripke.explicit.arrays import Array
from kripke.explicit.columns import Column


class Valuation(ABC):
    changeable = False  # whether a symbol can take another value while all the others keep theirs

    @property
    @abstractmethod
    def symbols(self) -> Sequence[Atom]:
        """The atoms and variables that describe a world. A game may answer for many more."""

    @abstractmethod
    def column(self, symbol: Atom) -> Column:
        """Raises InputError for a name that does not exist, and Refusal for one that a reduction dropped."""


@dataclass(frozen=True)
class Stored(Valuation):
    """Stored columns. A variable with text values, such as month, also gives atoms such as month(July)."""

    columns: Mapping[Atom, Column]

    changeable = True

    @property
    def symbols(self) -> Sequence[Atom]:
        return list(self.columns)

    def column(self, symbol: Atom) -> Column:
        if symbol in self.columns:
            return self.columns[symbol]
        texts = {variable: column for variable, column in self.columns.items() if column.is_text}
        variable = Atom(symbol.name, symbol.args[:-1])
        if variable in texts and symbol.args[-1] in texts[variable].values:
            return texts[variable].map(lambda value: value == symbol.args[-1])
        cases = [Atom(v.name, (*v.args, str(value))) for v, column in texts.items() for value in column.values]
        raise unknown("atom", symbol, [*self.columns, *cases, *{symbol.name.lower()} & {"true", "false"}])


@dataclass(frozen=True)
class Borrowed(Valuation):
    """World w has the values of world origins[w] in another valuation, except for the columns that were changed."""

    source: Valuation
    origins: Array
    changed: Mapping[Atom, Column]

    @classmethod
    def of(cls, source: Valuation, origins: Array, changed: Mapping[Atom, Column] = {}) -> Borrowed:
        if not isinstance(source, cls):
            return cls(source, origins, changed)
        earlier = {symbol: column.at(origins) for symbol, column in source.changed.items()}
        return cls(source.source, source.origins[origins], {**earlier, **changed})

    @property
    def changeable(self) -> bool:  # type: ignore[override]
        return self.source.changeable

    @property
    def symbols(self) -> Sequence[Atom]:
        return self.source.symbols

    def column(self, symbol: Atom) -> Column:
        return self.changed.get(symbol) or self.source.column(symbol).at(self.origins)
