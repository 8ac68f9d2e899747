"""The reason for a verdict on a model that is not listed. Its chains are real, but need not be the shortest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from typing import Any, Self

from formulas import syntax as s
from formulas.programs import repeated_announcements
from kripke.errors import Refusal, figure
from kripke.explaining.changes import if_quick
from kripke.explaining.explanation import Example, Explanation, Step, sentence
from kripke.explaining.points import (
    DETAIL,
    LONGEST_RUN,
    SHORTER,
    STAYING,
    Point,
    finding_of,
    run_of,
    scope_of,
    steps_in,
)
from kripke.explicit.bits import iterate
from kripke.explicit.columns import Value
from kripke.explicit.structure import Structure
from kripke.large.stages import Stage
from kripke.large.worlds import LargeSet
from kripke.symbolic.description import NO_UPGRADES, World
from kripke.symbolic.diagrams.evaluation import Place, Team
from kripke.symbolic.diagrams.nodes import Bdd
from kripke.symbolic.diagrams.points import one_by_one, picked, point

_EXAMPLES, _FEW_AGENTS = 3, 20
Chain = list[tuple[Team, World]]


def explain(stage: Stage, actual: Sequence[World], formula: s.Formula) -> Explanation:
    """Explain at an actual world, or any world if none is actual; at one where the formula fails, if it does."""
    if actual:
        world = next((each for each in actual if not stage.value(formula, each)), actual[0])
    else:
        world = stage.example(~formula) or stage.example(s.TRUE) or World(())
    return _Point(stage.names.of(world), DETAIL, stage, world, tuple(actual)).explain(formula)


@dataclass(frozen=True)
class _Point(Point):
    stage: Stage
    world: World
    actual: tuple[World, ...]

    @cached_property
    def structure(self) -> Structure:
        description, names = self.stage.description, self.stage.names
        actual = {0: self.name} if self.world in self.actual else {}
        return replace(description.sample, naming=names, agents=description.agents, actual=actual)

    def holds(self, formula: s.Formula) -> bool:
        return bool(self.stage.value(formula, self.world))

    def value(self, term: s.Term) -> Value:
        return self.stage.value(term, self.world)

    def count(self, formula: s.Formula) -> int:
        return self.stage.count(formula)

    def outcomes(self, action: s.Action) -> list[Self]:
        after = self.stage.after(action)
        return [self._at(world, after) for world in self.stage.outcomes(action, self.world)]

    def run_to(self, program: s.Action, goal: s.Formula) -> Sequence[s.Action]:
        if (round_ := repeated_announcements(program)) is None:
            raise Refusal(f"a reason for [{program}] needs a model that can be listed")
        stage, run = self.stage, list[s.Action]()
        while not stage.value(goal, self.world):
            stage, run = reduce(Stage.after, round_, stage), [*run, *round_]
        return run

    def _at(self, world: World, stage: Stage) -> Self:
        return replace(self, stage=stage, world=world, name=self.name if world == self.world else stage.names.of(world))

    def _values_seen(self, formula: s.KnowsValue) -> list[Value]:
        def seen(place: Place) -> list[Value]:
            view = place.image((formula.agent,), point(place, self.world))
            return [value for value, case in place.cases(formula.term).items() if (case & view).satisfiable()]

        return self.stage.run(seen)

    def _upgrade(self, formula: s.Update) -> dict[str, Any]:
        raise Refusal(NO_UPGRADES)

    def _chain(self, formula: s.AgentOperator | s.GroupOperator) -> dict[str, Any]:
        if isinstance(formula, s.Common | s.CommonStar):
            hops, last = list[list[Team]](), formula.operand
            chain = self.stage.run(partial(self._any_way, self._teams(formula), ~last))
        else:
            run, last, wanted = run_of(formula, self.holds(formula))
            if not (hops := list(map(self._teams, run))):
                return {"reason": f"its chain is longer than {LONGEST_RUN:,} steps"}
            chain = self.stage.run(partial(self._through, hops, last if wanted else ~last))
        if not chain:
            return self.because([last], STAYING.format("world"))
        steps = tuple(Step(team, self.stage.names.of(world)) for team, world in chain)
        words = SHORTER.format("world") if len(steps) < len(hops) else ""
        return self._at(chain[-1][1], self.stage).because([last], words) | {"chain": steps}

    def _through(self, hops: Sequence[Sequence[Team]], goal: s.Formula, place: Place) -> Chain:
        """One step of each hop, in order, to where the goal holds. Steps that stay put are left out."""
        targets = [self.stage.region(goal)(place)]
        for teams in reversed(hops[1:]):
            targets.append(place.nodes.any(place.diamond(team, targets[-1]) for team in teams))
        chain, world = [], self.world
        for teams, target in zip(hops, reversed(targets), strict=True):
            team, following = _step(place, teams, world, target)
            if following != world:
                chain.append((team, world := following))
        return chain

    def _any_way(self, teams: Sequence[Team], goal: s.Formula, place: Place) -> Chain:
        """One or more steps to where the goal holds."""
        here, target, ways = point(place, self.world), self.stage.region(goal)(place), []
        for team, found in place.spreading(teams, target):
            ways.append((team, found))
            if (found & here).satisfiable():
                break
        chain, world = [], self.world
        while ways:
            team, closer = ways.pop()[0], ways[-1][1] if ways else place.nodes.false
            if not (closer & here).satisfiable():  # otherwise this team's step is not needed
                options = place.image(team, here)
                following = picked(place, options & (target if (options & target).satisfiable() else closer), world)
                if following != world:
                    chain.append((team, world := following))
                if ((here := point(place, world)) & target).satisfiable():
                    break
        return chain

    def _range(self, formula: s.Formula, finding: str = "") -> dict[str, Any]:
        if steps_in(formula) == 1 or len(self._teams(formula)) <= _FEW_AGENTS:
            return self._listed_range(formula, finding)
        with if_quick():  # where chains by hundreds of agents lead takes far longer to find than the verdict
            return self._listed_range(formula, finding)
        return {"reason": sentence(finding_of(formula), f" in every world {scope_of(formula, self._teams(formula))}")}

    def _listed_range(self, formula: s.Formula, finding: str) -> dict[str, Any]:
        teams, scope = self._teams(formula), scope_of(formula, self._teams(formula))
        seen = LargeSet(self.stage, partial(self._seen, formula), self.actual)
        if not seen:
            return {"reason": f"there is no world {scope}", "ranged_over": seen}

        def examples(place: Place) -> list[Example]:
            here, found = point(place, self.world), []
            for world in one_by_one(place, self._seen(formula, place), _EXAMPLES, self.world):
                seeing = (team for team in teams if (place.image(team, here) & point(place, world)).satisfiable())
                found.append(Example(self.stage.names.of(world), next(seeing, ()), None))
            return found

        shown = tuple(self.stage.run(examples))
        amount = figure(seen.count)
        many = f"all the worlds ({amount})" if " " in amount else f"all {amount} worlds"
        all_of = {1: "the one world", 2: "both worlds"}.get(seen.count, many)
        return {
            "reason": sentence(finding or finding_of(formula), f" in {all_of} {scope}"),
            "ranged_over": seen,
            "examples": tuple(example.world for example in shown),
            "_examples": shown,
        }

    def _seen(self, box: s.Formula, place: Place) -> Bdd:
        """The worlds that it speaks of."""
        here, teams = point(place, self.world), self._teams(box)
        if (times := steps_in(box)) is not None:
            return iterate(lambda worlds: place.nodes.any(place.image(team, worlds) for team in teams), here, times)
        reached = place.reaching(teams, here, backwards=True)
        return reached | here if isinstance(box, s.CommonStar) else reached


def _step(place: Place, teams: Sequence[Team], world: World, targets: Bdd) -> tuple[Team, World]:
    """To one of the targets, by staying put if that will do."""
    here = point(place, world)
    for wanted in targets & here, targets:
        for team in teams if wanted.satisfiable() else ():
            if (options := place.image(team, here) & wanted).satisfiable():
                return team, picked(place, options, world)
    raise AssertionError("the verdict says that there is such a step")
