"""A satisfiability problem, and its models."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from formulas import syntax as s
from formulas.operators import all_of
from kripke.building.relations import arrows_of
from kripke.errors import Refusal
from kripke.logic.finite import Encoding
from kripke.logic.logics import Logic
from kripke.logic.search import Search
from kripke.logic.unravelling import Arrow, unravelled
from kripke.model import Model, structure_of
from kripke.runtime.limits import Deadline, OutOfTime
from kripke.symbolic.circuit import Belief, Box, Circuit, Pool, members, pooled

_ALWAYS_TRIED = 4  # worlds
_TRIED_BRIEFLY = 10
_BRIEFLY = 1.0  # seconds
Worlds = Sequence[Sequence[s.Atom]]  # the atoms that are true in each


@dataclass(frozen=True)
class Problem:
    """Is there a model of the logic with `here` true at one world, and `everywhere` true at all?"""

    here: Sequence[s.Formula]
    everywhere: Sequence[s.Formula]
    logic: Logic
    agents: tuple[str, ...]

    @property
    def formulas(self) -> list[s.Formula]:
        return [*self.here, *self.everywhere]

    @property
    def nodes(self) -> list[s.Node]:
        return [node for formula in self.formulas for node in formula.walk()]

    @property
    def believers(self) -> list[str]:
        """The agents whose B occurs, and is not their K."""
        return self.logic.believers(dict.fromkeys(node.agent for node in self.nodes if isinstance(node, s.Believes)))

    def any_model(self, deadline: Deadline) -> Model | None:
        circuit, here, everywhere = self._circuit(deadline)
        states = Search(circuit, self.logic, everywhere, deadline).worlds(here)
        if states is None:
            return None
        places = {goal: place for place, goal in enumerate(states)}
        arrows = [
            (places[goal], demand.agent, places[demand.goal])
            for goal, state in states.items()
            for demand in state.demands.values()
        ]
        gates = [[circuit.gates.get(literal) for literal in state.literals] for state in states.values()]
        worlds = [[gate for gate in row if isinstance(gate, s.Atom)] for row in gates]
        model = self._model(worlds, arrows)
        if not (pools := [viewer for viewer in circuit.viewers() if isinstance(viewer, tuple)]):
            return self._confirmed(model)
        if self._solved_by(model):
            return model
        # The relations meet by accident, or else the agents of a group have logics that interact.
        found = (
            self._smallest(_ALWAYS_TRIED, Deadline(deadline.remaining() / 4))
            or self._with_copies(worlds, arrows, pools, Deadline(deadline.remaining() / 2))
            or self._smallest(_TRIED_BRIEFLY, deadline)
        )
        if found is None:
            deadline.check()
            raise Refusal(f"this question about D is not settled in {self.logic}: no proof or finite model was found")
        return found

    def _with_copies(
        self, worlds: Worlds, arrows: Sequence[Arrow], pools: Sequence[Pool], deadline: Deadline
    ) -> Model | None:
        with suppress(OutOfTime):
            if (copies := unravelled(arrows, pools, self.logic, deadline)) is not None:
                originals, joined = copies
                model = self._model([worlds[original] for original in originals], joined)
                return model if self._solved_by(model) else None
        return None

    def small_model(self, found: Model, deadline: Deadline) -> tuple[Model, bool]:
        """A model no larger than the one found, and whether none is smaller."""
        # Merging worlds may make relations meet that did not, and it may lose an order.
        as_it_is = self.believers or any(isinstance(node, s.Distributed) for node in self.nodes)
        merged = found if as_it_is else found.contract()
        if (model := self._smallest(min(len(merged), _TRIED_BRIEFLY), deadline)) is not None:
            return model, True
        if as_it_is:
            return found, False
        whole = structure_of(merged)
        columns = {atom: whole.valuation.column(atom) for atom in whole.valuation.symbols}
        worlds = [[atom for atom in columns if columns[atom][world]] for world in range(whole.size)]
        arrows = [(w, agent, v) for agent, R in whole.relations.items() for w, v in arrows_of(R, bytes_each=500)]
        return self._confirmed(self._model(worlds, arrows)), False

    def _smallest(self, most: int, deadline: Deadline) -> Model | None:
        with suppress(OutOfTime):
            for size in range(1, most + 1):
                if size == _ALWAYS_TRIED + 1:
                    deadline = Deadline(min(_BRIEFLY, deadline.remaining()))
                if (model := self._model_of_size(size, deadline)) is not None:
                    return model
        return None

    def _model_of_size(self, size: int, deadline: Deadline) -> Model | None:
        circuit, here, everywhere = self._circuit(deadline)
        encoding, worlds = Encoding(circuit, size, deadline), range(size)
        arrows = encoding.any_arrows(self.logic)
        encoding.interpret(arrows)
        for literal in [encoding.at(here, 0), *(encoding.at(everywhere, world) for world in worlds)]:
            encoding.solver.add([literal])
        if (true := encoding.solve()) is None:
            return None
        atoms = encoding.atoms()
        optional = [row[v] for rows in arrows.values() for row in reversed(rows) for v in worlds]
        true = encoding.sparsest(true, optional + [variable for row in atoms.values() for variable in row])
        model = self._model(
            [[atom for atom in atoms if atoms[atom][world] in true] for world in worlds],
            [(w, viewer, v) for viewer, R in arrows.items() for w in worlds for v in worlds if R[w][v] in true],
        )
        return self._confirmed(model)

    def _circuit(self, deadline: Deadline) -> tuple[Circuit, int, int]:
        circuit = Circuit(self.agents, deadline, self.logic.believers(self.agents))
        here, everywhere = circuit.add(all_of(self.here)), circuit.add(all_of(self.everywhere))
        return circuit, here, circuit.all([everywhere, *self._loops(circuit)])

    def _loops(self, circuit: Circuit) -> list[int]:
        """A Euclidean arrow leads to a world with a loop, and reflexive agents share that loop. So there D is true."""
        laws = []
        for number, gate in list(circuit.gates.items()):
            if isinstance(gate, Box) and isinstance(gate.agent, tuple):
                rest = [agent for agent in gate.agent if "reflexive" not in self.logic.properties(agent)]
                if 0 < len(rest) < len(gate.agent) and "euclidean" in self.logic.properties(pooled(rest)):
                    laws.append(circuit.box(pooled(rest), circuit.implies(number, gate.body)))
        return laws

    def _model(self, worlds: Worlds, arrows: Sequence[Arrow]) -> Model:
        """With the relations closed under the logic's properties."""
        named = {f"w{place}": atoms for place, atoms in enumerate(worlds)}
        relations: dict[str, dict[str, Any]] = {
            agent: {"edges": [], "closure": sorted(self.logic.properties(agent))} for agent in self.agents
        }
        for w, viewer, v in arrows:
            for agent in members(viewer):
                relations[agent]["edges"].append((f"w{w}", f"w{v}"))
        for agent in self.believers:
            knowing = Model(named, {agent: relations[agent]})
            believed = {f"w{v}" for _, viewer, v in arrows if viewer == Belief(agent)}
            relations[agent] = {
                "classes": list(dict.fromkeys(tuple(knowing.possible(agent, world)) for world in named)),
                "plausibility": {world: 0 if world in believed else 1 for world in named},
            }
        return Model(named, relations, actual="w0", atoms=[node for node in self.nodes if isinstance(node, s.Atom)])

    def _solved_by(self, model: Model) -> bool:
        return model.holds(all_of(self.here)) and not ~model.where(all_of(self.everywhere))

    def _confirmed(self, model: Model) -> Model:
        if not self._solved_by(model):
            raise Refusal("the checker rejects the model that was found, which is a fault in Kripke; please report it")
        return model
