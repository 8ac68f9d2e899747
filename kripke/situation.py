"""The questions that can be asked of anything: a model, a deal, a game at some turn."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Self

from formulas import Formula, P, Term
from formulas.operators import FormulaLike, Name, as_formula, as_term
from formulas.syntax import Atom, Node, Variable
from formulas.vocabulary import Vocabulary
from kripke.display import Displayed
from kripke.engine.columns import Value
from kripke.engine.evaluation import Evaluation
from kripke.engine.structure import Structure
from kripke.errors import InputError, Refusal, listing, plural, unknown
from kripke.explanation import Explanation
from kripke.reasons import explain
from kripke.tables import Table
from kripke.verdict import Verdict
from kripke.worlds import WorldSet

if TYPE_CHECKING:
    from kripke.model import Model

TABLE_WORLDS = 64


class Situation(Displayed, ABC):
    """Answers any formula exactly, by building the explicit model that the formula needs, or raises Refusal."""

    @property
    @abstractmethod
    def agents(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def actual(self) -> tuple[str, ...]:
        """The names of the actual worlds: none, one or several."""

    @abstractmethod
    def at(self, world: Any) -> Self:
        """The same situation with another actual world."""

    @abstractmethod
    def announce(self, formula: FormulaLike) -> Self:
        """The situation after everyone hears, truthfully, that the formula holds."""

    @abstractmethod
    def _structure(self, roots: Sequence[Node], *, reduce: bool = True, local: bool = False) -> Structure:
        """A structure that is exact for these formulas. If `local`, it need be so only at the actual worlds."""

    @abstractmethod
    def _require_symbol(self, symbol: Atom | Variable) -> None:
        """Raise InputError unless this atom or variable exists."""

    def model(self, *formulas: FormulaLike, reduce: bool = True) -> Model:
        """An explicit model that answers these formulas. With `reduce=False` it lists every world."""
        from kripke.model import Model

        return Model._of(self._structure([self.read(formula) for formula in formulas], reduce=reduce))

    def read(self, formula: FormulaLike) -> Formula:
        """Parse the formula and check that its agents and atoms exist, without evaluating it."""
        parsed = as_formula(formula)
        self._require_names(parsed)
        return parsed

    def check(self, formula: FormulaLike, *, at: Any = None, count: bool = False, reduce: bool = True) -> Verdict:
        """Whether the formula holds, and on how many worlds that was decided. `count` also counts where it holds."""
        situation, parsed = self._seen_from(at), self.read(formula)
        local = bool(situation.actual) and not count
        structure = situation._structure([parsed], reduce=reduce, local=local)
        truth = Evaluation(structure).truth(parsed)
        return Verdict(
            parsed,
            holds=structure.asked() <= truth,
            has_actual=bool(structure.actual),
            count=None if local else structure.count(truth),
            total=None if local else structure.count(structure.worlds),
            listed=len(structure.worlds),
            stood_for=structure.stood_for(structure.worlds),
            noun=structure.naming.noun,
        )

    def holds(self, formula: FormulaLike, *, at: Any = None) -> bool:
        """Whether the formula is true at the actual world(s), or in all worlds if none is actual."""
        return self.check(formula, at=at).holds

    def where(self, formula: FormulaLike) -> WorldSet:
        """The worlds where the formula holds."""
        parsed = self.read(formula)
        structure = self._structure([parsed])
        return WorldSet(structure, Evaluation(structure).truth(parsed))

    def count(self, formula: FormulaLike = "true") -> int:
        """The exact number of real worlds where the formula holds."""
        return self.where(formula).count

    def probability(self, formula: FormulaLike, *, agent: Name | None = None, at: Any = None) -> Fraction:
        """The formula's exact probability: over all worlds, or for one agent at the actual world."""
        if agent is None:
            if at is not None:
                raise InputError("a probability at one world needs an agent")
            return self.where(formula).probability
        value = self.value(P(agent, formula), at=at)
        if value is None:
            raise InputError(f"{agent} considers no world possible here, and so has no probabilities")
        return Fraction(value)

    def value(self, term: Term | str, *, at: Any = None) -> Value:
        """The value of a term, such as `x + y`, at the actual world."""
        situation, parsed = self._seen_from(at), as_term(term)
        self._require_names(parsed)
        structure = situation._structure([parsed], local=bool(situation.actual))
        column = Evaluation(structure).value(parsed).merged()
        values = [v for v, seen in zip(column.values, column.labels.present(structure.asked()), strict=True) if seen]
        if len(values) > 1:
            raise InputError(f"{parsed} differs between worlds ({listing(values, 5)}); choose one with at=")
        return values[0]

    def explain(self, formula: FormulaLike, *, at: Any = None) -> Explanation:
        """Why the formula holds or fails."""
        situation, parsed = self._seen_from(at), self.read(formula)
        return explain(situation._structure([parsed], local=bool(situation.actual)), parsed)

    def table(self, *formulas: FormulaLike) -> Table:
        """The truth of every subformula at every world of a small model."""
        roots = [self.read(formula) for formula in formulas]
        structure = self._structure(roots)
        if len(structure.worlds) > TABLE_WORLDS:
            raise Refusal(f"a table holds {TABLE_WORLDS} worlds, and this needs {len(structure.worlds):,}")
        worlds = list(structure.worlds)
        rows = [
            [formula, *[world in place.truth(shown) if world in place.worlds else None for world in worlds]]
            for formula, place, shown in Evaluation(structure).subformulas(roots)
        ]
        names = [structure.naming.name(world) + "*" * (world in structure.actual) for world in worlds]
        notes = ["* actual"] * bool(structure.actual)
        notes += ["- ruled out by the announcement"] * any(cell is None for row in rows for cell in row)
        if (real := structure.stood_for(structure.worlds)) != len(worlds):
            notes.append(f"these stand for {plural(real, structure.naming.noun)}")
        return Table(["", *names], rows, "; ".join(notes))

    def _overview(self, roots: Sequence[Node], limit: int) -> Structure:
        """The structure to draw for these formulas, if any, when a diagram holds `limit` worlds."""
        return self._structure(roots)

    def _seen_from(self, world: Any) -> Self:
        return self if world is None else self.at(world)

    def _require_names(self, root: Node) -> None:
        vocabulary = Vocabulary.of([root], self.agents)
        for agent in vocabulary.agents:
            if agent not in self.agents:
                raise unknown("agent", agent, self.agents)
        for symbol in vocabulary.symbols:
            self._require_symbol(symbol)
