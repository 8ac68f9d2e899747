"""One world of a model in the making: what must hold there, and what that demands of the worlds that it sees."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from kripke.symbolic.circuit import TRUE, All, Box, Circuit, Star


class Goal(NamedTuple):
    """Wanted: a world where these literals hold. If `focus` is a Star, the world must bring its refutation closer."""

    literals: frozenset[int]
    focus: int | None = None


@dataclass(frozen=True)
class Demand:
    """The successor that a false box needs. Each literal of its goal is due to one literal at the world before."""

    agent: str
    goal: Goal
    reasons: Mapping[int, int]


@dataclass(frozen=True)
class State:
    literals: Collection[int]  # those that the goal depends on; the rest of the world does not matter
    demands: Mapping[int, Demand]  # by the negated box


class Rules:
    """What a logic's properties mean for states.

    With symmetry or Euclideanness a successor constrains the world before it. So a box that turns up at a successor
    becomes a *cut*: whenever that successor is demanded again, the world before decides the box and passes it on.
    """

    def __init__(self, circuit: Circuit, properties: Collection[str]) -> None:
        self._gates, self._properties = circuit.gates, properties
        self._euclidean = "euclidean" in properties
        self._symmetric = "symmetric" in properties and not self._euclidean
        self._serial = {agent: -circuit.box(agent, -TRUE) for agent in circuit.agents if "serial" in properties}
        self._cuts: dict[int, set[int]] = {}
        self.cuts_made = 0

    def clauses(self) -> Iterator[list[int]]:
        yield from ([diamond] for diamond in self._serial.values())
        if "reflexive" in self._properties:
            yield from ([-number, gate.body] for number, gate in self._gates.items() if isinstance(gate, Box))

    def state(self, wanted: Iterable[int], true: frozenset[int]) -> State:
        """The part of a full assignment that makes the wanted literals true."""
        literals: dict[int, None] = {}
        pending, choices = list(wanted), list[list[int]]()
        while pending or choices:
            if not pending:
                options = [option for option in choices.pop() if option in true]
                pending.append(next((option for option in options if option in literals), options[0]))
            if (literal := pending.pop()) not in literals:
                literals[literal] = None
                needed, one_of = self._grounds(literal, true)
                pending += needed
                if one_of:
                    choices.append(one_of)
        boxes = self._boxes(literals)
        demands = {literal: self._demand(literal, boxes, true) for literal in boxes if literal < 0}
        return State(literals, demands)

    def _grounds(self, literal: int, true: frozenset[int]) -> tuple[list[int], list[int]]:
        """A literal holds because all of the first list do, and one of the second if that is not empty."""
        match self._gates[abs(literal)]:
            case All(operands):
                return (list(operands), []) if literal > 0 else ([], [-operand for operand in operands])
            case Star(guard) as star if literal > 0:
                return [-guard] if -guard in true else list(star.operands), []
            case Star(guard) as star:
                return [guard], [-operand for operand in star.operands]
            case Box(agent, body) if literal > 0:
                has_successor = self._serial.get(agent, TRUE)
                return [body, has_successor] if "reflexive" in self._properties else [has_successor], []
            case Box() if self._symmetric:
                return [body for cut in self._cuts.get(literal, ()) if (body := self._box(cut).body) in true], []
            case Box():
                return [cut if cut in true else -cut for cut in self._cuts.get(literal, ())], []
        return [], []

    def _demand(self, diamond: int, boxes: Mapping[int, Box], true: frozenset[int]) -> Demand:
        agent, body = boxes[diamond].agent, boxes[diamond].body
        own = [literal for literal, box in boxes.items() if box.agent == agent]
        reasons = {boxes[literal].body: literal for literal in own if literal > 0}
        if "transitive" in self._properties:
            reasons |= {literal: literal for literal in own if literal > 0 or self._euclidean}
        if self._symmetric:
            reasons |= {-c: -self._box(c).body for c in self._cuts.get(diamond, ()) if self._box(c).body not in true}
        reasons[-body] = diamond
        focus = body if isinstance(self._gates[abs(body)], Star) and body > 0 else None
        return Demand(agent, Goal(frozenset(reasons), focus), reasons)

    def cut(self, state: State, diamond: int, successor: State) -> bool:
        """Note the successor's boxes that the state failed to allow for, and say if there were any."""
        if not (self._symmetric or self._euclidean):
            return False
        agent = state.demands[diamond].agent
        boxes = {literal: box for literal, box in self._boxes(successor.literals).items() if box.agent == agent}
        if self._symmetric:
            missed = {literal for literal, box in boxes.items() if literal > 0 and box.body not in state.literals}
        else:
            missed = {abs(literal) for literal in boxes if literal not in state.literals}
        self._cuts.setdefault(diamond, set()).update(missed)
        self.cuts_made += len(missed)
        return bool(missed)

    def _boxes(self, literals: Iterable[int]) -> dict[int, Box]:
        return {literal: gate for literal in literals if isinstance(gate := self._gates[abs(literal)], Box)}

    def _box(self, number: int) -> Box:
        box = self._gates[number]
        assert isinstance(box, Box)
        return box
