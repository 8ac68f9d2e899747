"""The explicit Kripke model."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from formulas import TRUE
from formulas.names import normal
from formulas.operators import FormulaLike, Name, as_formula
from formulas.syntax import Atom, Node, Variable
from formulas.vocabulary import Vocabulary
from kripke import reading
from kripke.building import Observation, with_actual, with_relations
from kripke.engine.bisimulation import contract
from kripke.engine.bits import Bits
from kripke.engine.columns import Value
from kripke.engine.evaluation import Evaluation
from kripke.engine.structure import Structure
from kripke.errors import InputError, Refusal, listing, plural
from kripke.files import documents, graphs, model_file
from kripke.situation import Situation
from kripke.valuations import all_worlds, listed_worlds
from kripke.worlds import WorldSet

if TYPE_CHECKING:
    import networkx as nx

World = Iterable[str | Atom] | Mapping[Any, bool | int | str]
Worlds = Mapping[Any, World] | Iterable[World]
Observations = Mapping[Any, Observation | Iterable[Observation]]


class Model(Situation):
    """Worlds, a relation per agent, and a valuation. A model never changes: updates return new ones.

    The arguments are the keys of a model file. A world is a list of its true atoms or a table of values.
    `actual` is a world's name, a list of names, a table of values or a parsed formula.
    """

    def __init__(
        self,
        worlds: Worlds,
        relations: Mapping[Any, Mapping[str, Any]],
        *,
        actual: Any = None,
        atoms: Iterable[str] = (),
    ) -> None:
        self._own = with_actual(with_relations(listed_worlds(worlds, atoms), relations), actual)

    @classmethod
    def _of(cls, structure: Structure) -> Self:
        model = cls.__new__(cls)
        model._own = structure
        return model

    @classmethod
    def from_classes(
        cls, worlds: Worlds, classes: Mapping[Any, Iterable[Iterable[Name]]], *, actual: Any = None
    ) -> Self:
        """An S5 model: each agent's classes of worlds that look alike."""
        return cls(worlds, _each(classes, "classes"), actual=actual)

    @classmethod
    def from_edges(
        cls,
        worlds: Worlds,
        edges: Mapping[Any, Iterable[Sequence[Name]]],
        *,
        closure: str | Iterable[str] | None = None,
        actual: Any = None,
    ) -> Self:
        """Any model: each agent's arrows, as listed or closed under a system such as "KD45"."""
        return cls(worlds, _each(edges, "edges", closure=closure), actual=actual)

    @classmethod
    def from_observations(cls, worlds: Worlds, observes: Observations, *, actual: Any = None) -> Self:
        """An S5 model: each agent sees some variables, terms or formulas, or a function of a world's values."""
        return cls(worlds, _each(observes, "observes"), actual=actual)

    @classmethod
    def from_variables(
        cls,
        variables: Mapping[Any, Iterable[int | str] | type[bool]] | Iterable[str],
        observes: Observations,
        *,
        law: FormulaLike = TRUE,
        actual: Any = None,
    ) -> Self:
        """An S5 model with a world for each choice of values that satisfies the law."""
        bare = all_worlds(variables, as_formula(law))
        return cls._of(with_actual(with_relations(bare, _each(observes, "observes")), actual))

    @classmethod
    def from_networkx(
        cls, graph: nx.Graph[Any], *, closure: str | Iterable[str] | None = None, actual: Any = None
    ) -> Self:
        """Node attributes are values, and an edge names its "agent" or "agents". Undirected edges go both ways."""
        return cls.from_dict(graphs.to_document(graph, closure, actual))

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> Self:
        """A model from the contents of a model file."""
        return cls._of(model_file.to_structure(document))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a JSON or TOML model file. `games.load` also opens deals, records and built-in sources."""
        document = documents.read(path)
        with reading.within(path):
            return cls.from_dict(document)

    def to_dict(self) -> dict[str, Any]:
        return model_file.to_document(self._own)

    def to_networkx(self) -> nx.MultiDiGraph[str]:
        return graphs.to_graph(self._own)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file: JSON or TOML, by the extension."""
        documents.write(path, self.to_dict())

    @property
    def agents(self) -> tuple[str, ...]:
        return self._own.agents

    @property
    def atoms(self) -> tuple[str, ...]:
        """The names of the atoms and variables."""
        return tuple(symbol.key for symbol in self._own.valuation.symbols)

    @property
    def worlds(self) -> WorldSet:
        return WorldSet(self._own, self._own.worlds)

    @property
    def actual(self) -> tuple[str, ...]:
        return tuple(self._own.actual.values())

    def values(self, world: Name) -> dict[str, Value]:
        """The atoms and variables at one world."""
        return WorldSet(self._own, self._only(world)).values()[0]

    def possible(self, agent: Name, world: Name | None = None) -> WorldSet:
        """The worlds that the agent considers possible at a world: by default, at the actual ones."""
        if world is None and not self.actual:
            raise InputError("this model has no actual world; name one")
        start = Bits.of(self._own.actual, self._own.size) if world is None else self._only(world)
        return WorldSet(self._own, self._own.relation(normal(agent)).image(start) & self._own.worlds)

    def at(self, world: Any) -> Self:
        return self._of(with_actual(self._own, world))

    def announce(self, formula: FormulaLike) -> Self:
        parsed = self.read(formula)
        after = self._own.restricted(Evaluation(self._own).truth(parsed))
        if not after.worlds or (self.actual and not after.actual):
            where = f"at the actual {self._own.naming.noun}" if after.worlds else "everywhere"
            raise InputError(f"{parsed} cannot be truthfully announced: it is false {where}")
        return self._of(after)

    def contract(self, *formulas: FormulaLike) -> Self:
        """The bisimulation contraction. With formulas, it keeps only their atoms, agents and D groups.

        Counts still refer to the original worlds. Questions that merging may have changed (P, any other D) are refused.
        """
        roots = [self.read(formula) for formula in formulas]
        return self._of(contract(self._own, Vocabulary.of(roots, self.agents) if roots else None))

    def _structure(self, roots: Sequence[Node], *, reduce: bool = True, local: bool = False) -> Structure:
        return self._own

    def _require_symbol(self, symbol: Atom | Variable) -> None:
        try:
            self._own.valuation.column(Atom(symbol.name, symbol.args))
        except Refusal:
            return  # it exists; evaluating it will say why it is out of reach

    def _only(self, world: Name) -> Bits:
        return Bits.of(with_actual(self._own, world).actual, self._own.size)

    def __len__(self) -> int:
        return len(self._own.worlds)

    def __repr__(self) -> str:
        real = self._own.stood_for(self._own.worlds)
        size = plural(len(self), "world") + f" for {plural(real, self._own.naming.noun)}" * (real != len(self))
        actual = f"; actual {listing(self.actual, 3)}" * bool(self.actual)
        return f"<Model: {size}; agents {listing(self.agents)}{actual}>"


def _each(by_agent: object, key: str, **more: object) -> dict[Any, dict[str, Any]]:
    return {agent: {key: value, **more} for agent, value in reading.table(by_agent, key).items()}
