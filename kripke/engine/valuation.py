"""What is true at each world."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from formulas.syntax import Atom
from kripke.engine.arrays import Array
from kripke.engine.columns import Column
from kripke.errors import unknown


class Valuation(ABC):
    @property
    @abstractmethod
    def symbols(self) -> Sequence[Atom]:
        """The atoms and variables that describe a world. A game may answer for many more."""

    @abstractmethod
    def column(self, symbol: Atom) -> Column:
        """Raises InputError for a name that does not exist, and Refusal for one that a reduction dropped."""


@dataclass(frozen=True)
class Table(Valuation):
    """Stored columns. A variable with text values, such as month, also gives atoms such as month(July)."""

    columns: Mapping[Atom, Column]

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
        raise unknown("atom", symbol, [*self.columns, *cases])


@dataclass(frozen=True)
class Borrowed(Valuation):
    """World w has the values of world origins[w] in another valuation."""

    source: Valuation
    origins: Array

    @classmethod
    def of(cls, source: Valuation, origins: Array) -> Borrowed:
        return cls(source.source, source.origins[origins]) if isinstance(source, cls) else cls(source, origins)

    @property
    def symbols(self) -> Sequence[Atom]:
        return self.source.symbols

    def column(self, symbol: Atom) -> Column:
        return self.source.column(symbol).at(self.origins)
