"""The reason for a verdict on an explicit structure."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from operator import or_
from typing import Any, Self

from formulas import syntax as s
from formulas.actions import plain
from kripke.errors import commas
from kripke.explaining import chains
from kripke.explaining.explanation import Example, Explanation, Step, sentence
from kripke.explaining.kinds import Kinds
from kripke.explaining.points import (
    DETAIL,
    LONGEST_RUN,
    SHORTER,
    SHORTEST,
    STAYING,
    Point,
    finding_of,
    run_of,
    scope_of,
    steps_in,
)
from kripke.explicit.bits import Bits, iterate
from kripke.explicit.columns import Value
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.reach import reached
from kripke.explicit.runs import runs_to
from kripke.explicit.structure import Structure
from kripke.worlds import WorldSet

_EXAMPLES = 6
MOST_PLAUSIBLE = "finds most plausible"


def explain(structure: Structure, formula: s.Formula) -> Explanation:
    """Explain at an actual world, or any world if none is actual; at one where the formula fails, if it does."""
    place = Evaluation(structure)
    asked = structure.asked()
    world = (asked - place.among(formula, asked) or asked).first()
    return _Point(structure.actual.get(world, structure.naming.name(world)), DETAIL, place, world).explain(formula)


@dataclass(frozen=True)
class _Point(Point):
    """A world under the updates in force, and the real world that is shown for it."""

    place: Evaluation
    world: int

    @property
    def structure(self) -> Structure:
        return self.place.structure

    @property
    def ordered(self) -> Collection[str]:
        return self.place.plausibility

    def holds(self, formula: s.Formula) -> bool:
        return self.place.holds_at(formula, self.world)

    def run_to(self, program: s.Action, goal: s.Formula) -> Sequence[s.Action]:
        return runs_to(self.place, program, goal, Bits.of([self.world], self.place.worlds.size))[self.world]

    def value(self, term: s.Term) -> Value:
        return self.place.value(term)[self.world]

    def count(self, formula: s.Formula) -> int | None:
        return None if self.structure.losses.frame else len(self.place.truth(formula))

    def outcomes(self, action: s.Action) -> list[Self]:
        after = self.place.updated(action)
        if after.product is None:
            return [replace(self, place=after)] if self.world in after.worlds else []
        named = after.product.outcomes(self.world, self.name)
        return [replace(self, place=after, world=world, name=name) for world, name in named.items()]

    def _values_seen(self, formula: s.KnowsValue) -> list[Value]:
        column = self.place.value(formula.term).merged()
        seen = column.labels.present(self._seen(self._moves(formula), 1))
        return [value for value, present in zip(column.values, seen, strict=True) if present]

    def _upgrade(self, formula: s.Update) -> dict[str, Any]:
        told = plain(formula.action)
        assert isinstance(told, s.Telling)
        which = "all worlds" if told.manner == "radical" else "the most plausible worlds"
        whom = f" for {commas(told.group)}" if told.group else ""
        words = sentence(f"the upgrade moves {which} where ", told.formula, f" holds to the front{whom}, and then")
        return replace(self, place=self.place.after(formula)).because([formula.body], words)

    def _belief(self, formula: s.AgentOperator, given: s.Formula) -> dict[str, Any]:
        """The most plausible worlds, or a step to one of them at which the operand fails."""
        place, agent, operand = self.place, formula.agent, formula.operand
        moves: chains.Moves = {(agent,): place.belief(agent, place.truth(given))}
        noun = place.structure.naming.noun
        where = "" if given is s.TRUE else sentence(" where ", given, " holds")
        best = sentence(f" that {agent} {MOST_PLAUSIBLE}", where and " among those", where)
        if self.holds(formula):
            if not (seen := self._seen(moves, 1)):
                nowhere = sentence(f"{agent} considers no {noun} possible", where)
                return {"reason": nowhere, "ranged_over": WorldSet(place.structure, seen)}
            return self._listed(formula, moves, seen, sentence(operand, " holds in "), best)
        chain = chains.through([moves], self.world, place.falsity(operand), place.worlds)
        steps = self._lift(chain)
        end = replace(self, world=chain[-1][1] if chain else self.world, name=steps[-1].world if steps else self.name)
        if steps:
            words = sentence(operand, f" fails in a {noun}", best)
        else:
            words = sentence(f"this very {noun} is one", best, ", and here")
        return end.because([operand], words) | {"chain": steps}

    def _moves(self, formula: s.Formula) -> chains.Moves:
        return {team: self.place.relation(*team) for team in self._teams(formula)}

    def _chain(self, formula: s.AgentOperator | s.GroupOperator) -> dict[str, Any]:
        """A failed box or a true diamond, with the run of others of that kind that follows it."""
        place = self.place
        if isinstance(formula, s.Common | s.CommonStar):
            hops, last = list[chains.Moves](), formula.operand
            chain = chains.shortest(self._moves(formula), self.world, place.falsity(last), place.worlds)
        else:
            run, last, wanted = run_of(formula, self.holds(formula), place.plausibility)
            hops = [self._moves(step) for step in run]
            if not hops:
                return {"reason": f"its chain is longer than {LONGEST_RUN:,} steps"}
            chain = chains.through(hops, self.world, (place.truth if wanted else place.falsity)(last), place.worlds)
        noun, steps = place.structure.naming.noun, self._lift(chain)
        end = replace(self, world=chain[-1][1] if chain else self.world, name=steps[-1].world if steps else self.name)
        if not steps:
            return end.because([last], STAYING.format(noun))
        shortened = (SHORTER if place.structure.losses.frame else SHORTEST).format(noun)
        return end.because([last], shortened if len(steps) < len(hops) else "") | {"chain": steps}

    def _lift(self, chain: chains.Chain) -> tuple[Step, ...]:
        """Real worlds for a chain through a reduced model, edge by edge.

        An unfolded model has a real world in many places, so a step may turn out to stay put. It is then left out.
        """
        steps, name = [], self.name
        for agents, world in chain:
            name, before = self.place.structure.naming.follow(name, agents, world), name
            if name != before:
                steps.append(Step(agents, name))
        return tuple(steps)

    def _seen(self, moves: chains.Moves, times: int | None) -> Bits:
        """The worlds that so many steps lead to, or any number from one up."""
        within = self.place.worlds
        start = Bits.of([self.world], within.size)
        if times is None:
            return reached(list(moves.values()), start, within)
        return iterate(lambda worlds: reduce(or_, [r.image(worlds) for r in moves.values()]) & within, start, times)

    def _range(self, formula: s.Formula, finding: str = "") -> dict[str, Any]:
        """A true box or a false diamond."""
        moves = self._moves(formula)
        seen = self._seen(moves, steps_in(formula))
        if isinstance(formula, s.CommonStar):
            seen |= Bits.of([self.world], seen.size)
        scope, finding = scope_of(formula, moves), finding or finding_of(formula)
        if not seen:
            return {"reason": f"there is no world {scope}", "ranged_over": WorldSet(self.place.structure, seen)}
        return self._listed(formula, moves, seen, sentence(finding, " in "), f" {scope}")

    def _listed(self, formula: s.Formula, moves: chains.Moves, seen: Bits, before: str, after: str) -> dict[str, Any]:
        """The worlds that were ranged over, with examples. In the reason, their number goes between two texts."""
        structure = replace(self.place.structure, plausibility=self.place.plausibility)
        chosen, kinds = list(islice(seen, _EXAMPLES)), None
        if structure.reduced:
            kinds = Kinds(self.place, formula.children[0], seen)
            if structure.losses.frame:  # one real world may be behind several of these, but never behind two kinds
                seen = Bits.of(kinds.examples, seen.size)
            chosen = list(dict.fromkeys([*kinds.examples[:_EXAMPLES], *islice(seen, _EXAMPLES)]))[:_EXAMPLES]
        near = {team: self._seen({team: relation}, 1) for team, relation in moves.items()}
        examples = tuple(self._example(moves, near, world, kinds) for world in chosen)
        return {
            "reason": sentence(before, self._all_of(seen), after),
            "ranged_over": WorldSet(structure, seen),
            "examples": tuple(example.world for example in examples),
            "_examples": examples,
        }

    def _all_of(self, worlds: Bits) -> str:
        structure, many = self.place.structure, len(worlds)
        if not structure.reduced:
            return {1: "the one world", 2: "both worlds"}.get(many, f"all {many:,} worlds")
        noun = structure.naming.noun
        return {1: f"every {noun}", 2: f"both kinds of {noun}"}.get(many, f"all {many:,} kinds of {noun}")

    def _example(
        self, moves: chains.Moves, near: Mapping[tuple[str, ...], Bits], world: int, kinds: Kinds | None
    ) -> Example:
        """`near` has the worlds that are one step away."""
        within = self.place.worlds
        agents = next((team for team, worlds in near.items() if world in worlds), ())
        if world == self.world or kinds is None:
            name = self.name if world == self.world else self.place.structure.naming.name(world)
        else:
            chain = [(agents, world)]
            if not agents:
                chain = chains.shortest(moves, self.world, Bits.of([world], within.size), within)
            name = steps[-1].world if (steps := self._lift(chain)) else self.name
        return Example(name, agents, None if kinds is None else kinds.of(world))
