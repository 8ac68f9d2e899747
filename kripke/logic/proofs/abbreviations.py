"""Formulas without their abbreviations, and back."""

from collections.abc import Sequence
from dataclasses import replace

from formulas import syntax as s
from formulas.errors import Refusal, unknown_operator
from formulas.vocabulary import ACTIONS, LOCAL, UPDATES
from kripke.explaining.explanation import brief

_HIGHEST_POWER = 1000
# No axiom speaks of these, so a proof can only treat them as wholes.
_WHOLES = UPDATES | ACTIONS | s.Distributed | s.KnowsValue | s.Probability | s.Compare


class Abbreviations:
    """What is left is connectives, K, and E and C* with a sorted group.

    `C f` is `E C* f`. With `c_is_star` it is `C* f`, which is right only where relations are reflexive.
    """

    def __init__(self, agents: Sequence[str], c_is_star: bool = False) -> None:
        self._agents, self._c_is_star = agents, c_is_star
        self._expanded: dict[s.Formula, s.Formula] = {}
        self._spellings: dict[s.Node, s.Node] = {}
        self._boxes: dict[str, type[s.Knows]] = {}  # whether an agent's box was written K or B

    def expanded(self, formula: s.Formula) -> s.Formula:
        def noted(node: s.Node, parts: list[s.Node]) -> s.Node:
            plain = node if isinstance(node, _WHOLES) else self._plain(node.with_children(*parts))
            self._spellings[plain] = node
            if isinstance(node, s.Knows):
                self._boxes[node.agent] = type(node)
            return plain

        if formula not in self._expanded:
            plain = formula.fold(noted)
            assert isinstance(plain, s.Formula)
            self._expanded[formula] = plain
        return self._expanded[formula]

    def written(self, formula: s.Formula) -> s.Formula:
        """The same formula, with each part spelt as it was when it was last expanded."""

        def spelt(node: s.Node, parts: list[s.Node]) -> s.Node:
            if node in self._spellings:
                return self._spellings[node]
            match node.with_children(*parts):
                case s.Knows(agent, f):
                    return self._boxes.get(agent, s.Knows)(agent, f)
                case s.GroupOperator(group) as operator if group == self._members(None):
                    return replace(operator, group=None)
                case other:
                    return other

        found = formula.fold(spelt)
        assert isinstance(found, s.Formula)
        return found

    def text(self, formula: s.Formula) -> str:
        return brief(self.written(formula))

    def _plain(self, node: s.Node) -> s.Node:
        match node:
            case s.Knows(agent, f):
                return s.Knows(agent, f)
            case s.Possible(agent, f):
                return ~s.Knows(agent, ~f)
            case s.KnowsWhether(agent, f):
                return s.Knows(agent, f) | s.Knows(agent, ~f)
            case s.Everyone(group, f, times):
                if times > _HIGHEST_POWER:
                    raise Refusal(f"in a proof, the power of E can be at most {_HIGHEST_POWER}")
                for _ in range(times):
                    f = s.Everyone(self._members(group), f)
                return f
            case s.CommonStar(group, f) | s.Common(group, f):
                star = s.CommonStar(self._members(group), f)
                return star if isinstance(node, s.CommonStar) or self._c_is_star else s.Everyone(star.group, star)
            case s.And((s.And(first), *rest)):
                return s.And((*first, *rest))
            case s.Or((s.Or(first), *rest)):
                return s.Or((*first, *rest))
        if isinstance(node, LOCAL):
            return node
        raise unknown_operator(node, "a proof")

    def _members(self, group: s.Group) -> tuple[str, ...]:
        return tuple(sorted(group or self._agents))
