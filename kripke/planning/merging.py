"""The situations of a search for a plan, all in one space, where bisimilar ones are the same.

`<a> <b> goal` must hold at every actual world, and from each of them one outcome is enough. So a situation is a set of
*groups*, each with the worlds that one actual world may have become.
"""

from collections.abc import Mapping

from formulas import syntax as s
from formulas.programs import spelled_out
from kripke.explicit.runs import Frontier, Moves, Search, stride
from kripke.explicit.space import Space
from kripke.explicit.structure import Structure
from kripke.planning.layers import Layers, Steps
from kripke.runtime.limits import require_total

Groups = frozenset[frozenset[int]]


class Merging(Layers):
    def __init__(self, start: Structure, root: s.Formula, actions: Mapping[str, s.Action], goal: s.Formula) -> None:
        self._space, self._actions = Space(root, start), actions
        self._last_steps = {name: spelled_out(s.UpdateDiamond(action, goal)) for name, action in actions.items()}
        self._strides = {name: run for name, action in actions.items() if (run := stride(action)) is not None}
        worlds = self._space.add([(start, start.asked().indices())])[0].tolist()
        self._seen: set[Groups] = set()
        self._groups = 0
        self._enter({frozenset(frozenset([world]) for world in worlds): ()})

    def _enter(self, layer: dict[Groups, Steps]) -> None:
        self._layer = layer
        self._seen.update(layer)
        self._worlds = {world for groups in layer for group in groups for world in group}
        if layer:
            self._frontier = Frontier(self._space, self._worlds)

    def __len__(self) -> int:
        return len(self._layer)

    def finish(self) -> Steps | None:
        for name, formula in self._last_steps.items():
            true = self._frontier.where(formula)
            for groups, steps in self._layer.items():
                if not any(map(true.isdisjoint, groups)):
                    return (*steps, name)
        return None

    def advance(self) -> None:
        moves = dict(zip(self._strides, self._frontier.moves(list(self._strides.values())), strict=True))
        for name in self._actions:
            if name not in moves:
                moves[name] = Search(self._space, self._actions[name], self._worlds).outcomes()
        layer: dict[Groups, Steps] = {}
        for groups, steps in self._layer.items():
            for name in self._actions:
                require_total(400 * self._groups, "searching for a plan")
                later = _after(groups, moves[name])
                if all(later) and later not in self._seen and later not in layer:
                    layer[later] = (*steps, name)
                    self._groups += len(later)
        self._enter(layer)


def _after(groups: Groups, moves: Moves) -> Groups:
    return frozenset(frozenset(later for world in group for later in moves.get(world, ())) for group in groups)
