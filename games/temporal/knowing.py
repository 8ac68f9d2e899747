"""Knowledge from scenes. That serves any formula in any game, as far as what players allow can be listed."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from math import lcm
from typing import Any

from formulas import all_of
from formulas import syntax as s
from formulas.actions import action_of, inputs
from formulas.errors import unknown_operator
from formulas.time import speaks_of_time
from formulas.vocabulary import Vocabulary
from games.temporal.plays import Node
from games.temporal.readings import Readings, stand_in, with_stand_ins
from games.temporal.scenes import Scene, Scenes, Team
from games.temporal.watchers import Reading
from kripke.explicit.arrays import exact
from kripke.explicit.bits import Bits
from kripke.explicit.columns import Column
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.labels import Labels
from kripke.explicit.naming import Computed
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Stored


class Knowing(Readings):
    """Every relation is an equivalence, so a box of one viewer, or C, speaks of the whole scene."""

    def _knowledge(self, node: s.Node) -> Reading:
        players = self.plays.game.players
        match node:
            case s.ConditionalBelief(agent, f, given):  # a game has no order but after an upgrade
                return self.of(s.Knows(agent, given.implies(f)))
            case s.Knows(agent, f):
                return self._everywhere([(agent,)], f)
            case s.Possible(agent, f):
                return self.of(~s.Knows(agent, ~f))
            case s.KnowsWhether(agent, f) | s.KnowsValue(agent, f):
                return self._of_scene([(agent,)], [f], lambda scene, value: _has_one_value(scene, value))
            case s.Distributed(group, f):
                return self._everywhere([group or players], f)
            case s.Common(group, f) | s.CommonStar(group, f):
                return self._everywhere([(agent,) for agent in group or players], f)
            case s.Everyone(group, f, 0 | 1 as times):
                return self.of(all_of(s.Knows(agent, f) for agent in group or players) if times else f)
            case s.Everyone(_, f):
                return self._evaluated(node, [f])
            case s.Probability(agent, f, given):
                return self._of_scene([(agent,)], [f, s.TRUE if given is None else given], _probability, weighted=True)
            case s.Announcement() | s.Update():
                return self._evaluated(node, [part for part in inputs(action_of(node)) if speaks_of_time(part)])
        raise unknown_operator(node, "following the plays")

    def _everywhere(self, viewers: Sequence[Team], formula: s.Formula) -> Reading:
        return self._of_scene(viewers, [formula], lambda scene, holds: all(map(holds, scene.worlds)))

    def _of_scene(
        self, viewers: Sequence[Team], parts: Sequence[s.Node], value: Callable[..., Any], weighted: bool = False
    ) -> Reading:
        """For what has one value throughout a scene."""
        scenes, readers = self._scenes(viewers, parts, weighted, merging=not weighted)
        of_scene = cache(lambda scene: value(scene, *readers))
        return Reading(scenes, lambda here: of_scene(here.data[0]))

    def _scenes(
        self, viewers: Sequence[Team], parts: Sequence[s.Node], weighted: bool, merging: bool
    ) -> tuple[Scenes, list[Callable[[Node], Any]]]:
        inner, readers = self.together(parts)
        key = inner, tuple(viewers), weighted, merging
        return self._shared(key, lambda: Scenes(inner, viewers, weighted, merging)), readers

    def _evaluated(self, formula: s.Formula, parts: Sequence[s.Node]) -> Reading:
        """By the usual evaluator. These parts are asked before any update, and enter it as atoms."""
        skeleton, players = with_stand_ins(formula, parts), self.plays.game.players
        vocabulary, stand_ins = Vocabulary.of([skeleton], players), list(map(stand_in, range(len(parts))))
        atoms, agents = [atom for atom in vocabulary.atoms if atom not in stand_ins], vocabulary.agents or players[:1]
        weighted = vocabulary.probabilities
        scenes, readers = self._scenes(
            [(agent,) for agent in agents], parts, weighted, not (weighted or vocabulary.pools)
        )

        @cache
        def truth(scene: Scene) -> Bits:
            worlds, unit = scene.worlds, lcm(*(weight.denominator for weight in scene.weights))
            columns = {atom: Column.of(self.plays.value(world.position, atom) for world in worlds) for atom in atoms}
            columns |= {atom: Column.of(map(read, worlds)) for atom, read in zip(stand_ins, readers, strict=True)}
            classes = zip(agents, zip(*scene.classes, strict=True), strict=True)
            structure = Structure(
                Computed(str, len(worlds)), Stored(columns), players,
                {agent: Clusters.partition(Labels.of(each)) for agent, each in classes}, Bits.all(len(worlds)), {},
                weights=exact([int(weight * unit) for weight in scene.weights]),
            )  # fmt: skip
            return Evaluation(structure).truth(skeleton)

        return Reading(scenes, lambda here: here.data[1] in truth(here.data[0]))


def _has_one_value(scene: Scene, value: Callable[[Node], Any]) -> bool:
    first = value(scene.worlds[0])
    return first is not None and all(value(world) == first for world in scene.worlds)


def _probability(scene: Scene, holds: Callable[[Node], bool], given: Callable[[Node], bool]) -> Fraction | None:
    among = [(world, weight) for world, weight in zip(scene.worlds, scene.weights, strict=True) if given(world)]
    if not among:
        return None
    return Fraction(sum(weight for world, weight in among if holds(world)), sum(weight for _, weight in among))
