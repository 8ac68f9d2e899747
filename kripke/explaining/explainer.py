"""Finding the reason for a verdict: one short clause per operator.

A *box* (K, E, C, D) speaks of all the worlds that some steps lead to, and a *diamond* (M) of one of them. So a false
box or a true diamond is explained by a chain of steps to one world, and the others by the worlds that they range over.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from operator import or_
from typing import Any

from formulas import syntax as s
from formulas.actions import event_model, is_upgrade, plain
from formulas.errors import unknown_operator
from kripke.errors import commas, plural
from kripke.explaining import chains
from kripke.explaining.explanation import Example, Explanation, Step, sentence
from kripke.explaining.kinds import Kinds, ingredients
from kripke.explicit.bits import Bits, iterate
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.reach import reached
from kripke.explicit.structure import Structure
from kripke.tables import cell_text
from kripke.worlds import WorldSet

_DETAIL = 48  # about how many subformulas get a reason of their own
_PARTS = 4  # the most operands of one & or | that do
_EXAMPLES = 6
_LONGEST_RUN = 10_000  # steps of E^n

STAYING = "this very {} is considered possible, and here"
MOST_PLAUSIBLE = "finds most plausible"
SHORTEST = "a shortest chain, leaving out steps that stay at the same {}"
_SHORTER = "leaving out steps that stay at the same {}"


def explain(structure: Structure, formula: s.Formula) -> Explanation:
    """Explain at an actual world, or any world if none is actual; at one where the formula fails, if it does."""
    place = Evaluation(structure)
    asked = structure.asked()
    world = (asked - place.truth(formula) or asked).first()
    return _Point(place, world, structure.actual.get(world, structure.naming.name(world)), _DETAIL).explain(formula)


def run_of(formula: s.Formula, wanted: bool, ordered: Collection[str] = ()) -> tuple[list[s.Formula], s.Formula, bool]:
    """The steps of a run such as K_1 ~M_2 E f, what follows them, and the truth value that is needed there.

    It stops at the belief of an agent who has a plausibility order.
    """
    steps: list[s.Formula] = []
    end = formula, wanted
    while True:
        match formula, wanted:
            case s.Not(f), _:
                formula, wanted = f, not wanted
                continue
            case s.Believes(agent), _ if agent in ordered:
                return steps, *end
            case (s.Knows(_, f) | s.Distributed(_, f), False) | (s.Possible(_, f), True):
                steps.append(formula)
            case s.Everyone(_, f, times), False if times <= _LONGEST_RUN:
                steps += [formula] * times
            case _:
                return steps, *end
        formula, end = f, (f, wanted)


@dataclass(frozen=True)
class _Point:
    """A world under the updates in force, and the real world that is shown for it."""

    place: Evaluation
    world: int
    name: str
    detail: int

    def holds(self, formula: s.Formula) -> bool:
        return self.world in self.place.truth(formula)

    def explain(self, formula: s.Formula) -> Explanation:
        found = self._reason(formula) if self.detail > 0 else {}
        return Explanation(formula, self.holds(formula), self.name, _structure=self.place.structure, **found)

    def _reason(self, formula: s.Formula) -> dict[str, Any]:
        holds = self.holds(formula)
        match formula:
            case s.Not(f):
                return {} if isinstance(f, s.Atom | s.Constant) else self._because([f])
            case s.And(operands) | s.Or(operands):
                deciding = [f for f in operands if self.holds(f) == holds]
                if isinstance(formula, s.And) != holds:
                    return self._because(deciding[:1])
                many = f"so are all {len(operands):,} parts, among them" if len(operands) > _PARTS else ""
                return self._because(deciding[:_PARTS], many)
            case s.Implies(f, g) if holds:
                return self._because([g if self.holds(f) else f])
            case s.Implies(f, g) | s.Iff(f, g):
                return self._because([f, g])
            case s.KnowsWhether(agent, f):
                if holds:
                    return self._because([s.Knows(agent, f if self.holds(s.Knows(agent, f)) else ~f)])
                return self._because([s.Possible(agent, f), s.Possible(agent, ~f)])
            case s.KnowsValue(agent, term):
                return self._knows_value(formula, agent, term)
            case s.Everyone(_, f, 0):
                return self._because([f])
            case s.CommonStar(_, f) if not self.holds(f):
                return self._because([f])
            case s.Believes(agent) if agent in self.place.plausibility:
                return self._belief(formula, s.TRUE)
            case s.ConditionalBelief(given=given):
                return self._belief(formula, given)
            case s.Knows() | s.Everyone() | s.Common() | s.CommonStar() | s.Distributed():
                return self._range(formula) if holds else self._chain(formula)
            case s.Possible():
                return self._chain(formula) if holds else self._range(formula)
            case s.AnnouncementBox() | s.AnnouncementDiamond() | s.AnnouncementWhether():
                return self._announcement(formula)
            case s.UpdateBox(action) | s.UpdateDiamond(action):
                return self._upgrade(formula) if is_upgrade(action) else self._update(formula)
            case s.Compare(_, left, right):
                terms = [term for term in (left, right) if not isinstance(term, s.Number)]
                values = [self.place.value(term)[self.world] for term in terms]
                shown = ["undefined" if value is None else cell_text(value) for value in values]
                words = [part for t, v in zip(terms, shown, strict=True) for part in (" and ", sentence(t, f" is {v}"))]
                return self._ruled_out(terms) | {"reason": sentence(*words[1:])}
            case s.Atom() | s.Constant():
                return {}
        raise unknown_operator(formula, "finding a reason")

    def _because(self, formulas: Sequence[s.Formula], reason: str = "") -> dict[str, Any]:
        closer = replace(self, detail=self.detail // len(formulas) - 1)
        return {"reason": reason, "because": tuple(map(closer.explain, formulas))}

    def _ruled_out(self, terms: Sequence[s.Term]) -> dict[str, Any]:
        """Why a conditional probability in these terms has no value, if one has none."""
        parts = [part for term in terms for part in ingredients(term) if isinstance(part, s.Probability)]
        conditions = (s.Possible(part.agent, part.given) for part in parts if part.given is not None)
        failing = next((condition for condition in conditions if not self.holds(condition)), None)
        return {} if failing is None else self._because([failing])

    def _announcement(self, formula: s.Announcement) -> dict[str, Any]:
        true = self.holds(formula.announced)
        if not true and not isinstance(formula, s.AnnouncementWhether):
            return self._because([formula.announced], "the announcement cannot be made")
        heard = formula.announced if true else ~formula.announced
        left = self._tally(f" leaves {len(self.place.truth(heard)):,} of {plural(len(self.place.worlds), 'world')}")
        after = replace(self, place=self.place.after(formula))
        return after._because([formula.body], sentence("announcing ", heard, f"{left}, and then"))

    def _tally(self, words: str) -> str:
        return "" if self.place.structure.losses.frame else words

    def _update(self, formula: s.Update) -> dict[str, Any]:
        after, action = self.place.after(formula), formula.action
        if after.product is None:
            outcomes = [replace(self, place=after)] if self.world in after.worlds else []
        else:
            named = after.product.outcomes(self.world, self.name)
            outcomes = [_Point(after, world, name, self.detail) for world, name in named.items()]
        if not outcomes:
            model = event_model(formula.action, self.place.structure.agents)
            preconditions = [model.events[event].precondition for event in model.actual]
            return self._because(preconditions, sentence(action, " cannot happen here"))
        deciding = next(point for point in outcomes if point.holds(formula.body) == self.holds(formula))
        where = f", at {deciding.name}" if deciding.name != self.name else ""
        gives = self._tally(f" gives {plural(len(after.worlds), 'world')}")
        return deciding._because([formula.body], sentence(action, f"{gives}, and then{where}"))

    def _upgrade(self, formula: s.Update) -> dict[str, Any]:
        told = plain(formula.action)
        assert isinstance(told, s.Telling)
        which = "all worlds" if told.manner == "radical" else "the most plausible worlds"
        whom = f" for {commas(told.group)}" if told.group else ""
        words = sentence(f"the upgrade moves {which} where ", told.formula, f" holds to the front{whom}, and then")
        return replace(self, place=self.place.after(formula))._because([formula.body], words)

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
        return end._because([operand], words) | {"chain": steps}

    def _knows_value(self, formula: s.Formula, agent: str, term: s.Term) -> dict[str, Any]:
        column = self.place.value(term).merged()
        seen = column.labels.present(self._seen(self._moves(formula), 1))
        values = [value for value, present in zip(column.values, seen, strict=True) if present]
        shown = commas("undefined" if value is None else cell_text(value) for value in values)
        if self.holds(formula):
            return self._range(formula, sentence(term, f" is {shown}"))
        return {"reason": sentence(f"for all that {agent} can tell, ", term, f" may be {shown}")}

    def _moves(self, formula: s.Formula) -> chains.Moves:
        if isinstance(formula, s.AgentOperator | s.KnowsValue):
            return {(formula.agent,): self.place.relation(formula.agent)}
        assert isinstance(formula, s.GroupOperator)
        group = self.place.structure.group(formula.group)
        teams = [group] if isinstance(formula, s.Distributed) else [(agent,) for agent in group]
        return {team: self.place.relation(*team) for team in teams}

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
                return {"reason": f"its chain is longer than {_LONGEST_RUN:,} steps"}
            chain = chains.through(hops, self.world, (place.truth if wanted else place.falsity)(last), place.worlds)
        noun, steps = place.structure.naming.noun, self._lift(chain)
        end = replace(self, world=chain[-1][1] if chain else self.world, name=steps[-1].world if steps else self.name)
        if not steps:
            return end._because([last], STAYING.format(noun))
        shortened = (_SHORTER if place.structure.losses.frame else SHORTEST).format(noun)
        return end._because([last], shortened if len(steps) < len(hops) else "") | {"chain": steps}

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
        who = commas(agent for team in moves for agent in team)
        if isinstance(formula, s.Common | s.CommonStar):
            seen, scope = self._seen(moves, None), f"that any chain of steps by {who} leads to"
        elif isinstance(formula, s.Everyone) and formula.times > 1:
            seen, scope = self._seen(moves, formula.times), f"that {formula.times} steps by {who} lead to"
        else:
            verb = {s.Everyone: "that one of {} considers", s.Distributed: "that {} together consider"}
            seen, scope = self._seen(moves, 1), verb.get(type(formula), "that {} considers").format(who) + " possible"
        if isinstance(formula, s.CommonStar):
            seen, scope = seen | Bits.of([self.world], seen.size), "here or " + scope.removeprefix("that ")
        finding = finding or sentence(formula.children[0], " fails" if isinstance(formula, s.Possible) else " holds")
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
