"""What a formula mentions, which decides how far a model may be reduced for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from formulas import syntax as s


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
    match node:
        case s.AgentOperator(agent) | s.KnowsValue(agent) | s.Probability(agent):
            return [agent]
        case s.GroupOperator(group):
            return group or everyone
    return []
