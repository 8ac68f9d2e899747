"""The kinds of world that a formula tells apart."""

from collections.abc import Sequence
from numbers import Rational

import numpy as np

from formulas import all_of
from formulas import syntax as s
from formulas.errors import unknown_operator
from formulas.vocabulary import LOCAL, TIME, UPDATES
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.tuples import label_rows

MODAL = (
    s.Knows | s.ConditionalBelief | s.Possible | s.KnowsWhether | s.KnowsValue | s.Probability
    | s.Everyone | s.Common | s.CommonStar | s.Distributed | UPDATES | TIME
)  # fmt: skip


def ingredients(root: s.Node) -> list[s.Node]:
    """The atoms, variables and outermost modal parts. Their values at a world decide the root's."""
    found, seen, stack = list[s.Node](), set[s.Node](), [root]
    while stack:
        if (node := stack.pop()) in seen:
            continue
        seen.add(node)
        if isinstance(node, s.Atom | s.Variable | MODAL):
            found.append(node)
        elif isinstance(node, LOCAL):
            stack += reversed(node.children)
        else:
            raise unknown_operator(node, "finding a reason")
    return found


class Kinds:
    """Two of these worlds are of one kind if they agree on every ingredient of the root."""

    def __init__(self, place: Evaluation, root: s.Node, worlds: Bits) -> None:
        self._varying: dict[s.Node, Column] = {}
        for node in ingredients(root):
            column = place.column(node).merged()
            if column.labels.present(worlds).sum() > 1:
                self._varying[node] = column
        numbers = worlds.indices()
        codes = [column.labels.codes[numbers] for column in self._varying.values()]
        first = label_rows([np.zeros(len(numbers), np.uint8), *codes]).examples()
        self.examples: Sequence[int] = np.sort(numbers[first]).tolist()

    def of(self, world: int) -> s.Formula | None:
        """What holds at this world and in no other kind. None if there is just one."""
        claims = []
        for node, column in self._varying.items():
            if isinstance(node, s.Formula):
                claims.append(node if column[world] else ~node)
            elif isinstance(node, s.Term) and isinstance(value := column[world], Rational):
                claims.append(node == value)
            elif isinstance(node, s.Probability):  # it has no value
                claims.append(~s.Possible(node.agent, s.TRUE if node.given is None else node.given))
        return all_of(claims) if self._varying else None
