"""A model's frame: the properties of its relations, and the schemes that hold on it whatever the valuation."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from formulas import Formula
from formulas.context import with_only_agent, without_model
from formulas.names import normal
from formulas.operators import FormulaLike, Name
from formulas.parser import Reading
from formulas.programs import spelled_out
from formulas.slips import lookalikes, one_box
from formulas.syntax import Atom, Believes, Knows, Node
from formulas.vocabulary import UPDATES
from kripke.building.actions import Actions, resolve
from kripke.display import Displayed
from kripke.errors import InputError, Refusal, commas, unknown
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.naming import Computed
from kripke.explicit.properties import breaking
from kripke.explicit.relations import Relation
from kripke.explicit.structure import Structure
from kripke.explicit.systems import PROPERTIES, SYSTEMS
from kripke.explicit.valuation import Stored
from kripke.logic.decisions import SECONDS, valid
from kripke.logic.finite import Encoding
from kripke.logic.schemes import axioms, axioms_named
from kripke.model import Model, model_of
from kripke.runtime.limits import Deadline, require_memory, rough
from kripke.symbolic.circuit import Box, Circuit, Viewer, members
from kripke.tables import Table
from kripke.worlds import WorldSet

_WORD = r"(?!(?:true|false)$)\w+(?:\+\w+)?"


class Frame(Displayed):
    """The worlds and relations of a model. It prints as a table of each relation's properties.

    `Model.frame` gives one. A *scheme* is valid on a frame if it holds at every world, whatever the valuation.

    >>> frame = Model.from_edges({"u": [], "v": []}, {"a": [("u", "v"), ("v", "v")]}).frame
    >>> frame.properties(), frame.breaks("a", "reflexive")
    (('serial', 'transitive', 'euclidean'), {'u'})
    >>> frame.validates("K_a p -> K_a K_a p"), frame.validates("T")
    (True, False)
    """

    def __init__(self, structure: Structure, actions: Actions) -> None:
        self._structure, self._whole, self._actions = structure, structure.compact(), actions

    def breaks(self, agent: Name, property: str) -> WorldSet:
        """The worlds where the agent's relation is not serial, reflexive, symmetric, transitive or euclidean."""
        if property.lower() not in PROPERTIES:
            raise unknown("property", property, PROPERTIES)
        broken = breaking(self._whole.relation(normal(agent)), property.lower())
        worlds = self._structure.worlds.indices()[broken.indices()]
        return WorldSet(self._structure, Bits.of(worlds, self._structure.size))

    def properties(self, agent: Name | None = None) -> tuple[str, ...]:
        """Those of one agent's relation, or those that all relations share."""
        agents = self._whole.agents if agent is None else [agent]
        return tuple(name for name in PROPERTIES if not any(self.breaks(each, name) for each in agents))

    def systems(self, agent: Name | None = None) -> tuple[str, ...]:
        """The systems that one agent's relation belongs to, or the whole model. The strongest comes last."""
        held = set(self.properties(agent))
        return tuple(name for name, needed in SYSTEMS.items() if needed <= held)

    @cached_property
    def table(self) -> Table:
        """For each agent, which properties hold, where the others fail, and the systems that result."""

        def cell(agent: str, name: str) -> object:
            return f"not at {commas(worlds, 3)}" if (worlds := self.breaks(agent, name)) else True

        rows = [[a, *(cell(a, name) for name in PROPERTIES), commas(self.systems(a))] for a in self._whole.agents]
        return Table(["agent", *PROPERTIES, "systems"], rows, f"the model belongs to {commas(self.systems())}")

    def refute(self, scheme: FormulaLike | int, *, seconds: float = SECONDS) -> Model | None:
        """This frame with a valuation that makes the scheme false at the actual world. None if it is valid here.

        The scheme is a formula, whose atoms stand for any sets of worlds, or the name of an axiom, a property or a
        system, for every agent.
        """
        agents = self._whole.agents
        for formula in self._instances(scheme):
            if (
                not self._believers(formula)
                and valid(formula, self.systems()[-1], agents=agents or None, seconds=seconds).holds
            ):
                continue  # it holds on every frame of this system
            if (model := self._falsified(formula, self.notes(scheme), Deadline(seconds))) is not None:
                return model
        return None

    def validates(self, scheme: FormulaLike | int, *, seconds: float = SECONDS) -> bool:
        """Whether the scheme holds at every world, whatever the valuation."""
        return self.refute(scheme, seconds=seconds) is None

    def notes(self, scheme: FormulaLike | int) -> tuple[str, ...]:
        """How doubtful spellings in the scheme are read, and where the answer may mislead."""
        if _is_name(scheme):
            return ()
        formula, notes, _ = self._read(scheme)
        return (*notes, *lookalikes([formula]), *one_box([formula], self._whole.plausibility))

    def _instances(self, scheme: FormulaLike | int) -> list[Formula]:
        agents = self._whole.agents
        if isinstance(scheme, int | str) and _is_name(scheme):
            names = axioms_named(scheme)
            return list(dict.fromkeys(axioms(agent, agents=agents)[name] for name in names for agent in agents))
        formula = self._read(scheme).formula
        if isinstance(formula, Atom):
            raise InputError(f"the lone atom {formula} is valid on no frame; give a scheme such as 'K_a p -> p', or T")
        return [formula]

    def _read(self, scheme: Any) -> Reading:
        """The agents are the frame's, and any name is an atom."""
        (formula,), notes = without_model([scheme], self._whole.agents)
        return Reading(with_only_agent(spelled_out(resolve(formula, self._actions)), self._whole.agents), tuple(notes))

    def _believers(self, formula: Formula) -> set[str]:
        """Those whose beliefs in the formula rest on a plausibility order."""
        return {node.agent for node in formula.walk() if isinstance(node, Believes)} & self._whole.plausibility.keys()

    def _with_belief_as_a_box(self, formula: Formula) -> tuple[Any, dict[Viewer, Relation]]:
        """Such a belief is the knowledge of one more agent, who considers only the most plausible worlds possible."""
        doubles = {agent: f"{agent} " for agent in self._believers(formula)}  # no name ends in a space
        if doubles and any(isinstance(node, UPDATES) for node in formula.walk()):
            raise Refusal("on a frame with a plausibility order, a scheme cannot have both B and an update")

        def boxed(node: Node, children: list[Node]) -> Node:
            node = node.with_children(*children)
            if isinstance(node, Believes) and node.agent in doubles:
                return Knows(doubles[node.agent], node.operand)
            return node

        place = Evaluation(self._whole)
        return formula.fold(boxed), {double: place.belief(agent, place.worlds) for agent, double in doubles.items()}

    def _falsified(self, formula: Formula, remarks: Sequence[str], deadline: Deadline) -> Model | None:
        whole, circuit = self._whole, Circuit(self._whole.agents, deadline)
        boxed, relations = self._with_belief_as_a_box(formula)
        gate, worlds = circuit.add(boxed), range(whole.size)
        require_memory(300 * whole.size * len(circuit.gates), f"a scheme on {rough(whole.size)} worlds")
        encoding = Encoding(circuit, whole.size, deadline)
        boxes = [each.agent for each in circuit.gates.values() if isinstance(each, Box)]
        relations = {each: relations.get(each) or whole.pool(sorted(members(each))) for each in set(boxes)}
        encoding.interpret({a: _arrows(each, encoding.solver.true, len(boxes)) for a, each in relations.items()})
        encoding.solver.add([-encoding.at(gate, world) for world in worlds])
        if (true := encoding.solve()) is None:
            return None
        atoms = encoding.atoms()
        if whole.size <= 200:
            true = encoding.sparsest(true, [variable for row in atoms.values() for variable in row])
        columns = {}
        for atom in (node for node in formula.walk() if isinstance(node, Atom)):
            where = [world for world, variable in enumerate(atoms.get(atom, ())) if variable in true]
            columns[atom] = Column.truth(Bits.of(where, whole.size))
        world = next(world for world in worlds if -encoding.at(gate, world) in true)
        naming = Computed(whole.naming.name, whole.size)  # without captions, which would show the old valuation
        notes = (f"{formula} is false at {naming.name(world)}", *remarks)
        nodes = set(formula.walk())
        used = {name: action for name, action in self._actions.items() if action.meaning in nodes}  # others lack atoms
        valued = replace(whole, naming=naming, valuation=Stored(columns), notes=notes)
        model = model_of(replace(valued, actual={world: naming.name(world)}), used)
        if model.holds(formula):
            raise Refusal("the checker rejects the valuation that was found, which is a fault in Kripke")
        return model

    def __repr__(self) -> str:
        return repr(self.table)


def _is_name(scheme: object) -> bool:
    return isinstance(scheme, int) or (isinstance(scheme, str) and bool(re.fullmatch(_WORD, scheme.strip())))


def _arrows(relation: Relation, true: int, boxes: int) -> Sequence[dict[int, int]]:
    arrows: list[dict[int, int]] = [{} for _ in range(len(relation.views))]
    sources, targets = relation.pairs(bytes_each=200 * (boxes + 1))
    require_memory(200 * (boxes + 1) * len(sources), f"a scheme on {rough(len(sources))} arrows")
    for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
        arrows[source][target] = true
    return arrows
