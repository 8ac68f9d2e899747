"""One world of a model in the making: what must hold there, and what that demands of the worlds that it sees."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from kripke.logic.logics import Logic
from kripke.symbolic.circuit import TRUE, All, Belief, Box, Circuit, Gate, Star, Viewer, members


class Goal(NamedTuple):
    """Wanted: a world where these literals hold. If `focus` is a Star, the world must bring its refutation closer."""

    literals: frozenset[int]
    focus: int | None = None


@dataclass(frozen=True)
class Demand:
    """The successor that a false box needs. Each literal of its goal is due to one literal at the world before."""

    agent: Viewer
    goal: Goal
    reasons: Mapping[int, int]


@dataclass(frozen=True, eq=False)
class State:
    literals: Collection[int]  # those that the goal depends on; the rest of the world does not matter
    demands: Mapping[int, Demand]  # by the negated box


class _Step(NamedTuple):
    """Whose boxes matter along an arrow of one viewer."""

    applied: set[Viewer]  # if true before, the body holds after
    kept: set[Viewer]  # if true before, true after
    shared: set[Viewer]  # true before just if true after
    mirrored: set[Viewer]  # if true after, the body holds before


def _step(viewer: Viewer, viewers: Iterable[Viewer], logic: Logic) -> _Step:
    """An arrow of a group is one of each subgroup, and an arrow of B is one of K. Along K, beliefs stay the same."""
    within = {other: logic.properties(other) for other in viewers if members(other) <= members(viewer)}
    shared = {other for other in within if "euclidean" in within[other]}
    return _Step(
        applied={other for other in within if other == viewer or not isinstance(other, Belief)},
        kept={other for other in within if "transitive" in within[other]},
        shared=shared,
        mirrored={other for other in within if "symmetric" in within[other]} - shared,
    )


def _depths(gates: Mapping[int, Gate]) -> dict[int, int]:
    """How deep the boxes nest in each gate. Only a Star refers to gates with higher numbers."""
    depths: dict[int, int] = {}
    for number, gate in gates.items():
        match gate:
            case All(operands):
                depths[number] = max((depths[abs(each)] for each in operands), default=0)
            case Box(_, body):
                depths[number] = 1 + depths[abs(body)]
            case _:
                depths[number] = len(gates) if isinstance(gate, Star) else 0
    return depths


class Rules:
    """What a logic's properties mean for states.

    With symmetry or Euclideanness a successor constrains the world before it. So a box that turns up at a successor
    becomes a *cut*: whenever that successor is demanded again, the world before decides the box and passes it on.
    """

    def __init__(self, circuit: Circuit, logic: Logic) -> None:
        self._gates = circuit.gates
        viewers = list(dict.fromkeys([*circuit.agents, *circuit.viewers()]))
        self._steps = {viewer: _step(viewer, viewers, logic) for viewer in viewers}
        self._reflexive = {viewer for viewer in viewers if "reflexive" in logic.properties(viewer)}
        self._serial = {each: -circuit.box(each, -TRUE) for each in viewers if "serial" in logic.properties(each)}
        # Successors that a true box must be tested on. Where nothing asks for one, a loop is added afterwards.
        self._successors = {
            viewer: [diamond for other, diamond in self._serial.items() if other in self._steps[viewer].applied]
            for viewer in viewers
        }
        self._cuts: dict[int, set[int]] = {}
        self.cuts_made, self.need_cuts = 0, any(step.shared or step.mirrored for step in self._steps.values())
        self._all_boxes = {
            sign * n: gate for n, gate in self._gates.items() if isinstance(gate, Box) for sign in (1, -1)
        }
        self._depths = _depths(self._gates)  # of several grounds, the one that asks least of other worlds is taken
        self._fixed_grounds = {
            literal: self._grounds(literal, frozenset())
            for number, gate in self._gates.items()
            for literal in (number, -number)
            if not isinstance(gate, Star) and not (isinstance(gate, Box) and literal < 0)
        }

    def clauses(self) -> Iterator[list[int]]:
        yield from ([diamond] for diamond in self._serial.values())
        boxes = self._boxes(self._gates)
        yield from ([-number, box.body] for number, box in boxes.items() if box.agent in self._reflexive)

    def state(self, wanted: Iterable[int], true: frozenset[int]) -> State:
        """The part of a full assignment that makes the wanted literals true."""
        literals: dict[int, None] = {}
        pending, choices = list(wanted), list[list[int]]()
        while pending or choices:
            if not pending:
                if not literals.keys().isdisjoint(options := choices.pop()):
                    continue
                pending.append(next(filter(true.__contains__, options)))
            if (literal := pending.pop()) not in literals:
                literals[literal] = None
                needed, one_of = self._fixed_grounds.get(literal) or self._grounds(literal, true)
                pending += needed
                if one_of:
                    choices.append(one_of)
        boxes = self._boxes(literals)
        diamonds = {each: box for each, box in boxes.items() if each < 0 and not self._is_met_here(box, true)}
        passed_on = {agent: self._passed_on(agent, boxes) for agent in {box.agent for box in diamonds.values()}}
        demands = {each: self._demand(each, passed_on[box.agent], true) for each, box in diamonds.items()}
        return State(literals.keys(), demands)

    def _is_met_here(self, box: Box, true: frozenset[int]) -> bool:
        """Whether a false box needs no other world than this one. A false Star must not be put off in that way."""
        return box.agent in self._reflexive and -box.body in true and not self._is_star(box.body)

    def _depth(self, literal: int) -> int:
        return self._depths[abs(literal)]

    def _is_star(self, literal: int) -> bool:
        return literal > 0 and isinstance(self._gates[literal], Star)

    def _grounds(self, literal: int, true: frozenset[int]) -> tuple[list[int], list[int]]:
        """A literal holds because all of the first list do, and one of the second if that is not empty."""
        match self._gates[abs(literal)]:
            case All(operands):
                return (
                    (list(operands), []) if literal > 0 else ([], sorted((-each for each in operands), key=self._depth))
                )
            case Star(guard) as star if literal > 0:
                return [-guard] if -guard in true else list(star.operands), []
            case Star(guard) as star:
                return [guard], [-operand for operand in star.operands]
            case Box(agent, body) if literal > 0:
                return [body] if agent in self._reflexive else self._successors[agent], []
            case Box() as box if self._is_met_here(box, true):
                return [-box.body], []
            case Box(agent):
                cuts, shared = self._cuts.get(literal, ()), self._steps[agent].shared
                decided = [cut if cut in true else -cut for cut in cuts if self._box(cut).agent in shared]
                bodies = [box.body for box in map(self._box, cuts) if box.agent not in shared and box.body in true]
                return decided + bodies, []
        return [], []

    def _passed_on(self, agent: Viewer, boxes: Mapping[int, Box]) -> dict[int, int]:
        """What holds in all of the agent's successors, each with its reason here."""
        applied, kept, shared, _ = self._steps[agent]
        reasons = {box.body: literal for literal, box in boxes.items() if literal > 0 and box.agent in applied}
        if kept:
            reasons |= {lit: lit for lit, box in boxes.items() if box.agent in (kept if lit > 0 else shared)}
        return reasons

    def _demand(self, diamond: int, passed_on: Mapping[int, int], true: frozenset[int]) -> Demand:
        agent, body, reasons = self._box(-diamond).agent, self._box(-diamond).body, dict(passed_on)
        if mirrored := self._steps[agent].mirrored:
            cuts = self._boxes(self._cuts.get(diamond, ()))
            reasons |= {-c: -box.body for c, box in cuts.items() if box.agent in mirrored and box.body not in true}
        reasons[-body] = diamond
        return Demand(agent, Goal(frozenset(reasons), body if self._is_star(body) else None), reasons)

    def cut(self, state: State, diamond: int, successor: State) -> bool:
        """Note the successor's boxes that the state failed to allow for, and say if there were any."""
        _, _, shared, mirrored = self._steps[state.demands[diamond].agent]
        if not (shared or mirrored):
            return False
        missed = {
            abs(literal)
            for literal, box in self._boxes(successor.literals).items()
            if (box.agent in shared and literal not in state.literals)
            or (box.agent in mirrored and literal > 0 and box.body not in state.literals)
        }
        self._cuts.setdefault(diamond, set()).update(missed)
        self.cuts_made += len(missed)
        return bool(missed)

    def _boxes(self, literals: Iterable[int]) -> dict[int, Box]:
        return {literal: self._all_boxes[literal] for literal in filter(self._all_boxes.__contains__, literals)}

    def _box(self, number: int) -> Box:
        box = self._gates[number]
        assert isinstance(box, Box)
        return box
