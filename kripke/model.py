"""The explicit Kripke model."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import TYPE_CHECKING, Any, Self, cast

from formulas import TRUE, Action, Formula
from formulas.names import normal
from formulas.operators import Agents, FormulaLike, Name, as_formula, as_group
from formulas.programs import steps_of
from formulas.syntax import Atom, Node, Telling, Variable
from formulas.vocabulary import Vocabulary
from kripke import reading
from kripke.building.actions import Actions, to_document
from kripke.building.descriptions import described, is_cheap, observations_in
from kripke.building.guides import guide_in
from kripke.building.relations import Observation, with_actual, with_orders, with_relations
from kripke.building.updates import updated
from kripke.building.valuations import all_worlds, domains_of, listed_worlds
from kripke.errors import InputError, Refusal, commas, plural
from kripke.explicit.bisimulation import contract
from kripke.explicit.bits import Bits
from kripke.explicit.closure import close
from kripke.explicit.columns import Value
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.labels import Labels
from kripke.explicit.plausibility import ranks_from_zero
from kripke.explicit.structure import Structure
from kripke.explicit.systems import properties_of
from kripke.formats import documents, graphs, model_file
from kripke.formats.smcdel.detection import is_smcdel
from kripke.runtime.limits import metered
from kripke.situation import Situation, read_action, with_guide
from kripke.worlds import WorldSet

if TYPE_CHECKING:
    import networkx as nx

    from kripke.explaining.bisimulation import Bisimulation
    from kripke.logic.frames import Frame

World = Iterable[str | Atom] | Mapping[Any, bool | int | str]
Worlds = Mapping[Any, World] | Iterable[World]
Observations = Mapping[Any, Observation | Iterable[Observation]]


class Model(Situation):
    """Worlds, a relation per agent, and a valuation. A model never changes: updates return new ones.

    The arguments are the keys of a model file. The methods named `from_...` are shorter for common cases.

    - `worlds`: by name or in a list. Each is a list of its true atoms, or a table of values.
    - `relations`: for each agent, a table with "classes", "edges" or "observes", and perhaps a "closure".
      A table "plausibility" beside those ranks the worlds, as in `with_plausibility`.
    - `actual`: a world's name, a list of names, a table of values or a parsed formula.
      Without it, a formula holds if it is true in all worlds.
    - `atoms`: more atoms that formulas may use, though no world lists them.

    Agent a has seen the coin, and b has not:

    >>> relations = {"a": {"observes": ["h"]}, "b": {"classes": [["heads", "tails"]]}}
    >>> coin = Model({"heads": ["h"], "tails": []}, relations, actual="heads")
    >>> coin.holds("K_a h & ~K_b h")
    True
    >>> coin.announce("h").holds("C h")
    True
    """

    _origin: tuple[Structure, Action] | None = None  # if an update made it

    def __init__(
        self,
        worlds: Worlds,
        relations: Mapping[Any, Mapping[str, Any]],
        *,
        actual: Any = None,
        atoms: Iterable[str | Atom] = (),
    ) -> None:
        self._own = with_actual(with_relations(listed_worlds(worlds, atoms), relations), actual)

    @classmethod
    def _of(
        cls, structure: Structure, named: Actions | None = None, origin: tuple[Structure, Action] | None = None
    ) -> Self:
        model = cls.__new__(cls)
        model._own, model._actions, model._origin = structure, named or {}, origin
        return model

    @classmethod
    def from_classes(
        cls, worlds: Worlds, classes: Mapping[Any, Iterable[Iterable[Name]]], *, actual: Any = None
    ) -> Self:
        """An S5 model: each agent's classes of worlds that look alike.

        >>> Model.from_classes({"u": ["p"], "v": []}, {"a": [["u", "v"]]}).holds("Kw_a p")
        False
        """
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
        """Any model: each agent's arrows, as listed or closed under a system such as "KD45".

        >>> mistaken = Model.from_edges({"u": [], "v": ["p"]}, {"a": [("u", "v")]}, closure="KD45", actual="u")
        >>> mistaken.holds("B_a p & ~p")
        True
        """
        return cls(worlds, _each(edges, "edges", closure=closure), actual=actual)

    @classmethod
    def from_observations(cls, worlds: Worlds, observes: Observations, *, actual: Any = None) -> Self:
        """An S5 model: each agent sees some variables, terms or formulas, or a function of a world's values.

        Two worlds look alike to an agent if all that the agent sees is the same in both.

        >>> dice = Model.from_observations([{"x": 1}, {"x": 2}, {"x": 3}], {"a": ["x > 1"]})
        >>> dice.count("Kv_a x")
        1
        """
        return cls(worlds, _each(observes, "observes"), actual=actual)

    @classmethod
    @metered()
    def from_variables(
        cls,
        variables: Mapping[Any, Iterable[int | str] | type[bool]] | Iterable[str | Atom],
        observes: Observations,
        *,
        law: FormulaLike = TRUE,
        actual: Any = None,
    ) -> Self:
        """An S5 model with a world for each choice of values that satisfies the law.

        `variables` gives the values that each may take, or is a list of atoms. `observes` is as in `from_observations`.
        If the worlds are many, they are not listed, and so there may be 2^300 of them.

        >>> pair = Model.from_variables({"x": range(3), "y": range(3)}, {"a": ["x"], "b": ["y"]}, law="x < y")
        >>> len(pair), pair.holds("x = 1 -> K_a y = 2")
        (3, True)
        """
        domains, rule, seen = domains_of(variables), as_formula(law), observations_in(observes)
        must_list = cls is not Model or is_cheap(prod(map(len, domains.values())), seen)
        if must_list or (description := described(domains, rule, seen)) is None:
            return cls._of(with_actual(with_relations(all_worlds(domains, rule), _each(seen, "observes")), actual))
        from kripke.large.choice import model_for

        return cast(Self, model_for(description).at(actual))

    @classmethod
    def from_networkx(
        cls, graph: nx.Graph[Any], *, closure: str | Iterable[str] | None = None, actual: Any = None
    ) -> Self:
        """Node attributes are values, and an edge names its "agent" or "agents". Undirected edges go both ways.

        >>> import networkx as nx
        >>> graph = nx.Graph([("u", "v", {"agent": "a"})])
        >>> graph.nodes["u"]["atoms"] = ["p"]
        >>> Model.from_networkx(graph, closure="S5").holds("M_a p")
        True
        """
        return cls.from_dict(graphs.to_document(graph, closure, actual))

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> Self:
        """A model from the contents of a model file.

        >>> Model.from_dict({"worlds": {"u": ["p"]}, "relations": {"a": {"classes": [["u"]]}}})
        <Model: 1 world; agents a>
        """
        if (arguments := model_file.as_variables(document)) is None:
            model = cls._of(model_file.to_structure(document))
        else:
            model = cls.from_variables(**arguments)
        model = model.with_actions(documents.entry(document, "actions", {}))
        with reading.within("after"):
            for action in model_file.updates_in(document):
                model = model.update(action)
        if (actual := model_file.actual_in(document)) is not None:
            with reading.within("actual"):
                model = model.at(actual)
        return with_guide(model, guide_in(document, model.actions))

    @classmethod
    @metered()
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a JSON, TOML or SMCDEL file. `games.load` also opens deals, records and built-in sources.

        >>> Model.from_variables(["p", "q"], {"a": ["p"]}).save("model.toml")
        >>> Model.load("model.toml")
        <Model: 4 worlds; agents a>
        """
        if is_smcdel(path):
            from kripke.formats.smcdel.file import SmcdelFile

            model = SmcdelFile.load(path).model
            return model if isinstance(model, cls) else cls._of(model._own)
        document = documents.read(path)
        with reading.within(path):
            return cls.from_dict(document)

    def to_dict(self) -> dict[str, Any]:
        """The contents of a model file, which `from_dict` reads back."""
        document = model_file.to_document(self._own) | self._lost_cases()
        return document | to_document(self._actions) | self._guide.to_document()

    def to_networkx(self) -> nx.MultiDiGraph[str]:
        """A graph with a node for each world and an edge for each arrow, which `from_networkx` reads back."""
        graph = graphs.to_graph(self._own)
        graph.graph.update(to_document(self._actions) | self._lost_cases())
        return graph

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
        """All worlds, as a set of names."""
        return WorldSet(self._own, self._own.worlds)

    @property
    def actual(self) -> tuple[str, ...]:
        return tuple(self._own.actual.values())

    def values(self, world: Name) -> dict[str, Value]:
        """The atoms and variables at one world."""
        return WorldSet(self._own, self._only(world)).values()[0]

    def possible(self, agent: Name, world: Name | None = None) -> WorldSet:
        """The worlds that the agent considers possible at a world: by default, at the actual ones."""
        return WorldSet(self._own, self._own.relation(normal(agent)).image(self._start(world)) & self._own.worlds)

    def with_plausibility(self, orders: Mapping[Any, Mapping[Any, int]]) -> Self:
        """The same model, in which these agents rank the worlds. Lower is more plausible, and the default is 0.

        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": []}, actual="heads")
        >>> coin.with_plausibility({"a": {"heads": 1}}).holds("B_a ~h & ~K_a ~h")
        True
        """
        if self._own.losses.counts or self._own.stood_for(self._own.worlds) > len(self):
            # A name would rank all the worlds that were merged with it.
            raise self._own.losses.refusal("a new plausibility order")
        return with_guide(self._of(with_orders(self._own, orders), self._actions), self._guide)

    def plausibility(self, agent: Name) -> dict[str, int]:
        """The rank of each world that the agent considers possible anywhere. Each class counts 0, 1, 2, ... by itself.

        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": []})
        >>> coin.plausibility("a"), coin.update("radical h").plausibility("a")
        ({'heads': 0, 'tails': 0}, {'heads': 0, 'tails': 1})
        """
        own, who = self._own, normal(agent)
        order = own.plausibility.get(who, Labels.same(own.size))
        ranks = ranks_from_zero(own.relation(who), order, own.worlds, own.worlds)
        return {own.naming.name(world): rank for world, rank in ranks.items()}

    @metered()
    def most_plausible(self, agent: Name, world: Name | None = None, *, given: FormulaLike = TRUE) -> WorldSet:
        """The worlds that the agent's beliefs speak of: the best of the `possible` ones in which `given` holds.

        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": []}, actual="heads").update("radical h")
        >>> coin.most_plausible("a"), coin.most_plausible("a", given="~h")
        ({'heads'}, {'tails'})
        """
        place = Evaluation(self._own)
        return WorldSet(self._own, place.belief(normal(agent), place.truth(self.read(given))).image(self._start(world)))

    def at(self, world: Any) -> Self:
        return with_guide(self._of(with_actual(self._own, world), self._actions, self._origin), self._guide)

    def announce(self, formula: FormulaLike) -> Self:
        return self.update(Telling("!", None, as_formula(formula)))

    @metered()
    def update(self, action: Action | str) -> Self:
        """The product update. If it leaves S5 or KD45, the new model's `notes` say so."""
        model = self
        for step in steps_of(read_action(self, action)):
            model = model._updated(step)
        return model

    def _updated(self, action: Action) -> Self:
        return with_guide(self._of(updated(self._own, action), self._actions, (self._own, action)), self._guide)

    @property
    def notes(self) -> tuple[str, ...]:
        """What to bear in mind about this model, such as that an update left S5."""
        return self._own.notes

    @property
    def frame(self) -> Frame:
        """The worlds and relations without the valuation: their properties, and the schemes valid on them."""
        from kripke.logic.frames import Frame

        return Frame(self._own, self._actions)

    def close(self, closure: str | Iterable[str], *, agents: Agents = None) -> Self:
        """The least larger relations that are in a system, such as "S4", or have a list of properties."""
        whole, properties = self._own.compact(), properties_of(closure)
        if whole.counts is not None or whole.pooled is not None:
            raise whole.losses.refusal("closures")
        closed = {agent: close(whole.relation(agent), properties) for agent in as_group(agents) or self.agents}
        whole = replace(whole, relations={**whole.relations, **closed}, notes=())
        return with_guide(self._of(whole, self._actions), self._guide)

    @metered()
    def distinguish(self, other: Model) -> Formula | None:
        """A formula that holds in just one of the two models, or None if they are bisimilar.

        If each has one actual world, it holds in this one.
        """
        from kripke.explaining.comparing import distinguish

        if not isinstance(other, Model):
            raise InputError(f"expected a Model, but got {reading.shown(other)}")
        found = distinguish(self._own, other._own)
        return None if found is None else found[0]

    def bisimulation(
        self, other: Model, names: Sequence[str] = ("the first model", "the second model")
    ) -> Bisimulation:
        """The largest bisimulation between the two models, which `viz.draw` and a notebook draw under these `names`.

        >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": []})
        >>> coin.bisimulation(coin).pairs
        (('heads', 'heads'), ('tails', 'tails'))
        """
        from kripke.explaining.bisimulation import Bisimulation

        if not isinstance(other, Model):
            raise InputError(f"expected a Model, but got {reading.shown(other)}")
        if not isinstance(names, list | tuple) or len(names) != 2:
            raise InputError(f'expected a name for each model, as in ("M", "N"), but got {reading.shown(names)}')
        return Bisimulation(self._own, other._own, (str(names[0]), str(names[1])))

    def bisimilar(self, other: Model) -> bool:
        """Whether each actual world of either (each world, if none is actual) has a bisimilar one in the other."""
        return self.distinguish(other) is None

    @metered()
    def contract(self, *formulas: FormulaLike) -> Self:
        """The bisimulation contraction. With formulas, it keeps only their atoms, agents and D groups.

        Counts still refer to the original worlds. Questions that merging may have changed (P, any other D) are refused.
        """
        roots = [self.read(formula) for formula in formulas]
        return self._of(contract(self._own, Vocabulary.of(roots, self.agents) if roots else None), self._actions)

    def _noted(self, notes: tuple[str, ...]) -> Self:
        return self._of(replace(self._own, notes=notes), self._actions)

    def _structure(self, roots: Sequence[Node], *, reduce: bool = True, local: bool = False) -> Structure:
        return self._own

    def _last_update(self) -> tuple[Situation, Action] | None:
        return self._origin and (self._of(self._origin[0], self._actions), self._origin[1])

    def _require_symbol(self, symbol: Atom | Variable) -> None:
        try:
            self._own.valuation.column(Atom(symbol.name, symbol.args))
        except Refusal:
            return  # it exists; evaluating it will say why it is out of reach

    def _lost_cases(self) -> dict[str, Any]:
        """A file must declare an atom such as month(May) if an action names it and no world has that value now."""
        valuation, named = self._own.valuation, Vocabulary.of(list(self._actions.values()), self.agents).atoms
        texts = {symbol for symbol in valuation.symbols if valuation.column(symbol).is_text} if named else set()
        cases = [atom for atom in named if atom.args and Atom(atom.name, atom.args[:-1]) in texts]
        lost = [atom.key for atom in cases if not valuation.column(atom).where() & self._own.worlds]
        return {"atoms": lost} if lost else {}

    @property
    def _ordered(self) -> Collection[str]:
        return self._own.plausibility

    def _start(self, world: Name | None) -> Bits:
        if world is None and not self.actual:
            raise InputError("this model has no actual world; name one")
        return Bits.of(self._own.actual, self._own.size) if world is None else self._only(world)

    def _only(self, world: Name) -> Bits:
        return Bits.of(with_actual(self._own, world).actual, self._own.size)

    def __len__(self) -> int:
        return len(self._own.worlds)

    def __repr__(self) -> str:
        real = self._own.stood_for(self._own.worlds)
        size = plural(len(self), "world")
        if real != len(self):
            size += f" for {plural(real, self._own.naming.noun)}"
        names = commas(self.actual if len(self.actual) == 1 else map(repr, self.actual), 3)
        actual = f"; actual {names}" if self.actual else ""
        notes = "".join(f"; {note}" for note in self.notes)
        return f"<Model: {size}; agents {commas(self.agents)}{actual}{notes}>"


def model_of(structure: Structure, actions: Actions | None = None) -> Model:
    """A structure, as users hold it."""
    return Model._of(structure, actions)


def with_notes(model: Model, notes: tuple[str, ...]) -> Model:
    """The same model, with these to bear in mind."""
    return model._noted(notes)


def structure_of(model: Model) -> Structure:
    """A model, as the evaluator sees it."""
    return model._own


def _each(by_agent: object, key: str, **more: object) -> dict[Any, dict[str, Any]]:
    return {agent: {key: value, **more} for agent, value in reading.table(by_agent, key).items()}
