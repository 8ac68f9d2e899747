"""A satisfiability problem, and its models."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from formulas import syntax as s
from formulas.operators import all_of
from kripke.building.relations import arrows_of
from kripke.errors import Refusal
from kripke.explicit.systems import SYSTEMS
from kripke.logic.finite import Encoding
from kripke.logic.search import Search
from kripke.model import Model, structure_of
from kripke.runtime.limits import Deadline, OutOfTime
from kripke.symbolic.circuit import Circuit

_ALWAYS_TRIED = 4  # worlds
_TRIED_BRIEFLY = 10
_BRIEFLY = 1.0  # seconds


@dataclass(frozen=True)
class Problem:
    """Is there a model of the logic with `here` true at one world, and `everywhere` true at all?"""

    here: Sequence[s.Formula]
    everywhere: Sequence[s.Formula]
    logic: str
    agents: tuple[str, ...]

    @property
    def formulas(self) -> list[s.Formula]:
        return [*self.here, *self.everywhere]

    @property
    def nodes(self) -> list[s.Node]:
        return [node for formula in self.formulas for node in formula.walk()]

    def any_model(self, deadline: Deadline) -> Model | None:
        circuit, here, everywhere = self._circuit(deadline)
        states = Search(circuit, SYSTEMS[self.logic], everywhere, deadline).worlds(here)
        if states is None:
            return None
        places = {goal: place for place, goal in enumerate(states)}
        arrows: dict[str, list[tuple[int, int]]] = {agent: [] for agent in self.agents}
        for goal, state in states.items():
            for demand in state.demands.values():
                arrows[demand.agent].append((places[goal], places[demand.goal]))
        gates = [[circuit.gates.get(literal) for literal in state.literals] for state in states.values()]
        return self._confirmed([[gate for gate in row if isinstance(gate, s.Atom)] for row in gates], arrows)

    def small_model(self, found: Model, deadline: Deadline) -> tuple[Model, bool]:
        """A model no larger than the one found, and whether none is smaller."""
        merged = found.contract()
        with suppress(OutOfTime):
            for size in range(1, min(len(merged), _TRIED_BRIEFLY) + 1):
                if size == _ALWAYS_TRIED + 1:
                    deadline = Deadline(min(_BRIEFLY, deadline.remaining()))
                if (model := self._model_of_size(size, deadline)) is not None:
                    return model, True
        whole = structure_of(merged)
        columns = {atom: whole.valuation.column(atom) for atom in whole.valuation.symbols}
        worlds = [[atom for atom in columns if columns[atom][world]] for world in range(whole.size)]
        arrows = {agent: arrows_of(relation, bytes_each=500) for agent, relation in whole.relations.items()}
        return self._confirmed(worlds, arrows), False

    def _model_of_size(self, size: int, deadline: Deadline) -> Model | None:
        circuit, here, everywhere = self._circuit(deadline)
        encoding, worlds = Encoding(circuit, size, deadline), range(size)
        arrows = encoding.any_arrows(SYSTEMS[self.logic])
        encoding.interpret(arrows)
        for literal in [encoding.at(here, 0), *(encoding.at(everywhere, world) for world in worlds)]:
            encoding.solver.add([literal])
        if (true := encoding.solve()) is None:
            return None
        atoms = encoding.atoms()
        optional = [row[v] for rows in arrows.values() for row in reversed(rows) for v in worlds]
        true = encoding.sparsest(true, optional + [variable for row in atoms.values() for variable in row])
        return self._confirmed(
            [[atom for atom in atoms if atoms[atom][world] in true] for world in worlds],
            {agent: [(w, v) for w in worlds for v in worlds if R[w][v] in true] for agent, R in arrows.items()},
        )

    def _circuit(self, deadline: Deadline) -> tuple[Circuit, int, int]:
        circuit = Circuit(self.agents, deadline)
        return circuit, circuit.add(all_of(self.here)), circuit.add(all_of(self.everywhere))

    def _confirmed(self, worlds: Sequence[Sequence[s.Atom]], arrows: Mapping[str, Sequence[tuple[int, int]]]) -> Model:
        """The model, closed under the logic's properties, once the checker agrees that it solves the problem."""
        edges = {agent: [(f"w{w}", f"w{v}") for w, v in pairs] for agent, pairs in arrows.items()}
        model = Model(
            {f"w{place}": atoms for place, atoms in enumerate(worlds)},
            {agent: {"edges": pairs, "closure": self.logic} for agent, pairs in edges.items()},
            actual="w0",
            atoms=[node for node in self.nodes if isinstance(node, s.Atom)],
        )
        if not model.holds(all_of(self.here)) or ~model.where(all_of(self.everywhere)):
            raise Refusal("the checker rejects the model that was found, which is a fault in Kripke; please report it")
        return model
