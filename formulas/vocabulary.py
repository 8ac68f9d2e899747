"""What a formula mentions, which decides how far a model may be reduced for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from formulas import syntax as s
from formulas.errors import unknown_operator

# Families of nodes that analyses treat alike. They list each class, so that a new one belongs to none by accident.
# A local node's value at a world follows from the atoms and its operands at that same world.
LOCAL = (
    s.Constant | s.Atom | s.Not | s.And | s.Or | s.Implies | s.Iff
    | s.Compare | s.Number | s.Variable | s.Negative | s.Arithmetic
)  # fmt: skip
UPDATES = s.AnnouncementBox | s.AnnouncementDiamond | s.AnnouncementWhether | s.UpdateBox | s.UpdateDiamond
TIME = s.Next | s.Eventually | s.Always | s.Until | s.Yesterday | s.Once | s.Historically
PROGRAMS = s.Sequence | s.Choice | s.Power | s.Star
ACTIONS = s.Telling | s.Named | s.EventModel | s.Event | s.Change | PROGRAMS
_WITHOUT_AGENTS = LOCAL | UPDATES | ACTIONS | TIME


@dataclass(frozen=True)
class Vocabulary:
    """Each field is in order of first mention."""

    symbols: tuple[s.Atom | s.Variable, ...]
    agents: tuple[str, ...]
    pools: tuple[frozenset[str], ...]  # the groups of two or more under D
    probabilities: bool

    @property
    def atoms(self) -> list[s.Atom]:
        """The symbols, with each variable as the atom of the same name."""
        return list(dict.fromkeys(s.Atom(symbol.name, symbol.args) for symbol in self.symbols))

    @classmethod
    def of(cls, roots: Iterable[s.Node], everyone: Sequence[str]) -> "Vocabulary":
        """`everyone` is who E, C and D are about when they name no group."""
        nodes = list(dict.fromkeys(node for root in roots for node in root.walk()))
        pools = [frozenset(node.group or everyone) for node in nodes if isinstance(node, s.Distributed)]
        return cls(
            symbols=tuple(node for node in nodes if isinstance(node, s.Atom | s.Variable)),
            agents=tuple(dict.fromkeys(agent for node in nodes for agent in _agents(node, everyone))),
            pools=tuple(dict.fromkeys(pool for pool in pools if len(pool) > 1)),
            probabilities=any(isinstance(node, s.Probability) for node in nodes),
        )


def _agents(node: s.Node, everyone: Sequence[str]) -> Sequence[str]:
    """Whose relations the node itself reads."""
    if isinstance(node, _WITHOUT_AGENTS):
        return []
    match node:
        case s.Knows(agent) | s.Possible(agent) | s.KnowsWhether(agent) | s.KnowsValue(agent) | s.Probability(agent):
            return [agent]
        case s.ConditionalBelief(agent):
            return [agent]
        case s.Everyone(group) | s.Common(group) | s.CommonStar(group) | s.Distributed(group):
            return group or everyone
    raise unknown_operator(node, "finding a formula's agents")
