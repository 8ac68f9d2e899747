"""The meaning of each operator, on sets of worlds that are decision diagrams.

A world is a row of bits: the values that the variables had at the start, and then the event of each action. An agent
relates two worlds if they agree on the bits that the agent sees, and if each event has an arrow to its counterpart. So
a diamond is a quantifier over the hidden bits. A change of facts leaves the bits, and changes what atoms mean.

What a set says of rows that are no worlds is left free, which keeps it small. So `& worlds` comes before any use.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import islice

from oxidd.util import BooleanOperator

from formulas import syntax as s
from formulas.actions import action_of, event_model, is_upgrade, keeps_names, plain, value_after
from formulas.errors import unknown_operator
from formulas.recursion import Recursive, unwind
from formulas.vocabulary import LOCAL
from kripke.errors import InputError, Refusal
from kripke.explicit.bits import iterate
from kripke.explicit.evaluation import OPERATIONS
from kripke.symbolic.description import NO_UPGRADES
from kripke.symbolic.diagrams.cases import Cases, combined, compared, gathered
from kripke.symbolic.diagrams.encoding import Choice, Encoding
from kripke.symbolic.diagrams.nodes import Bdd, width_for
from kripke.symbolic.parity import odd_parts
from kripke.symbolic.quantifiers import Exists

Team = tuple[str, ...]  # agents who pool what they see

MOST_WEIGHTS = 200  # different numbers of worlds in an agent's views


class Place:
    """A model under the updates in force, with the results found there so far."""

    def __init__(
        self,
        encoding: Encoding,
        worlds: Bdd,
        choices: tuple[Choice, ...] = (),
        changed: Mapping[s.Atom, Cases] = {},
        facts: dict[s.Node, Bdd] | None = None,
    ) -> None:
        self.encoding, self.nodes, self.worlds, self.choices, self.changed = (
            encoding, encoding.nodes, worlds, choices, changed,
        )  # fmt: skip
        self._facts = {} if facts is None else facts  # truths that need no knowledge, which announcements leave
        self._truths: dict[s.Node, Bdd] = {}
        self._values: dict[s.Node, Cases] = {}
        self.updates: dict[s.Action, Place] = {}

    @classmethod
    def first(cls, encoding: Encoding) -> Place:
        """The model as it is described."""
        bare, nodes = cls(encoding, encoding.nodes.true), encoding.nodes
        worlds = encoding.meaningful() & bare.truth(encoding.description.law)
        for observed in encoding.description.derived:
            cases = [case for case in bare.cases(observed).values() if (case & worlds).satisfiable()] or [nodes.false]
            bits = encoding.bits[observed] if observed in encoding.bits else encoding.add(observed, len(cases))
            nodes.reserve(encoding.width)
            worlds &= nodes.any(map(operator.and_, cases, nodes.numbered(bits, len(cases))))
        return cls(encoding, worlds)

    @property
    def width(self) -> int:
        """The bits of a world."""
        return self.choices[-1].bits.stop if self.choices else self.encoding.width

    def truth(self, formula: s.Formula) -> Bdd:
        """The worlds where the formula holds, and perhaps rows that are no worlds."""
        return unwind(self._truth(formula))

    def knows(self, formula: s.Formula) -> bool:
        return formula in self._truths or formula in self._facts

    def learn(self, formula: s.Formula, truth: Bdd | None) -> None:
        """Take over what another engine has found, if it has."""
        if truth is not None:
            self._truths[formula] = truth

    def cases(self, node: s.Node) -> Cases:
        """The value of a formula or a term. A lone name may be either."""
        return unwind(self._cases(node))

    def updated(self, action: s.Action) -> Place:
        return unwind(self._updated(action))

    def restricted(self, worlds: Bdd) -> Place:
        return Place(self.encoding, worlds, self.choices, self.changed, self._facts)

    def count(self, worlds: Bdd) -> int:
        return self.nodes.count(worlds & self.worlds, self.width)

    def _truth(self, formula: s.Formula) -> Recursive[Bdd]:
        if (found := self._facts.get(formula, self._truths.get(formula))) is not None:
            return found
        if isinstance(formula, LOCAL | Exists):
            parts, found = yield from self._connective(formula)
            is_fact = all(part in self._facts for part in parts)
        else:
            found, is_fact = (yield from self._modality(formula)), False
        (self._facts if is_fact else self._truths)[formula] = found
        if not isinstance(formula, s.Not | s.Junction):  # the one makes no node, and the other has tidied
            self.nodes.tidy()
        return found

    def _each(self, formulas: Sequence[s.Formula]) -> Recursive[list[Bdd]]:
        found = []
        for formula in formulas:
            known = self._facts.get(formula)  # most are, and a call costs more than the look
            found.append((yield self._truth(formula)) if known is None else known)
        return found

    def _connective(self, formula: s.Formula) -> Recursive[tuple[Sequence[s.Node], Bdd]]:
        """The operands that it took, and the truth."""
        nodes = self.nodes
        match formula:
            case s.Not(f):
                return [f], ~(yield self._truth(f))
            case s.And(operands):
                return operands, nodes.all((yield from self._each(operands)))
            case s.Or(operands):
                return operands, nodes.any((yield from self._each(operands)))
            case s.Atom():
                cases = self._variable(formula)
                if not isinstance(next(iter(cases), False), bool):
                    raise self.encoding.description.misused(formula)
                return [], cases.get(True, nodes.false)
            case s.Constant(value):
                return [], nodes.true if value else nodes.false
            case s.Implies(f, g):
                return [f, g], (yield self._truth(f)).imp((yield self._truth(g)))
            case s.Iff():
                negated, parts, cancelled = odd_parts(formula)
                if not self.encoding.description.is_propositional:  # they may use a number or text as a formula
                    yield from self._each(cancelled)
                start = nodes.true if negated else nodes.false
                return parts, nodes.joined(operator.xor, start, (yield from self._each(parts)))
            case Exists(atoms, f):
                bits = nodes.ones(bit for atom in atoms for bit in self.encoding.bits[atom])
                return [f], (yield self._truth(f)).exists(bits)
            case s.Compare(sign, left, right):
                found = compared(nodes, sign, (yield self._number(left)), (yield self._number(right)))
                return [node for node in formula.walk() if isinstance(node, s.Probability)], found
        raise unknown_operator(formula, "the symbolic engine")

    def _modality(self, formula: s.Formula) -> Recursive[Bdd]:
        truth = self._truth
        match formula:
            case s.ConditionalBelief(agent, f, given):  # nobody here has a plausibility order
                return self.box((agent,), (yield truth(given)).imp((yield truth(f))))
            case s.Knows(agent, f):
                return self.box((agent,), (yield truth(f)))
            case s.Possible(agent, f):
                return self.diamond((agent,), (yield truth(f)))
            case s.KnowsWhether(agent, f):
                return self._settled((agent,), (yield truth(f)))
            case s.KnowsValue(agent, term):
                return self._knows_value((agent,), (yield self._cases(term)))
            case s.Everyone(group, f, times):
                holding: Bdd = yield truth(f)
                return iterate(lambda known: self._everyone(self.teams(group), known), holding, times)
            case s.Common(group, f):
                return ~self.reaching(self.teams(group), ~(yield truth(f)))
            case s.CommonStar(group, f):
                failing: Bdd = ~(yield truth(f))
                return ~failing & ~self.reaching(self.teams(group), failing)
            case s.Distributed(group, f):
                return self.box(self.group(group), (yield truth(f)))
            case s.AnnouncementBox() | s.UpdateBox():
                after: Place = yield self._updated(action_of(formula))
                return ~self.sources(after, ~(yield after._truth(formula.body)))
            case s.AnnouncementDiamond() | s.AnnouncementWhether() | s.UpdateDiamond():
                after = yield self._updated(action_of(formula))
                return self.sources(after, (yield after._truth(formula.body)))
        raise unknown_operator(formula, "the symbolic engine")

    def _cases(self, node: s.Node) -> Recursive[Cases]:
        if isinstance(node, s.Atom | s.Variable):
            return self._variable(node)
        if isinstance(node, s.Formula):
            true = yield self._truth(node)
            return {False: ~true, True: true}
        if node not in self._values:
            self._values[node] = yield from self._term(node)
        return self._values[node]

    def _term(self, term: s.Node) -> Recursive[Cases]:
        nodes = self.nodes
        match term:
            case s.Number(value):
                return {value.numerator if value.denominator == 1 else value: nodes.true}
            case s.Negative(operand):
                return combined(nodes, operator.sub, {0: nodes.true}, (yield self._number(operand)))
            case s.Arithmetic(sign, left, right):
                return combined(nodes, OPERATIONS[sign], (yield self._number(left)), (yield self._number(right)))
            case s.Probability(agent, f, given):
                among = self.worlds & (yield self._truth(s.TRUE if given is None else given))
                part, whole = (self._weights((agent,), each) for each in (among & (yield self._truth(f)), among))
                return combined(nodes, lambda part, whole: Fraction(part, whole) if whole else None, part, whole)
        raise unknown_operator(term, "the symbolic engine")

    def _variable(self, symbol: s.Atom | s.Variable) -> Cases:
        variable = self.encoding.description.variable_of(symbol)
        cases = self.changed[variable] if variable in self.changed else self.encoding.cases(variable)
        if len(variable.args) < len(symbol.args):  # such as month(July)
            return {False: ~cases[symbol.args[-1]], True: cases[symbol.args[-1]]}
        return cases

    def _number(self, term: s.Term) -> Recursive[Cases]:
        cases: Cases = yield from self._cases(term)
        if isinstance(term, s.Variable) and isinstance(next(iter(cases), None), str):
            raise self.encoding.description.misused(s.Atom(term.name, term.args))
        return cases

    def group(self, group: s.Group) -> Team:
        if not (agents := group or self.encoding.description.agents):
            raise InputError("E, C and D need agents, and this model has none")
        return agents

    def teams(self, group: s.Group) -> list[Team]:
        """Each member alone."""
        return [(agent,) for agent in self.group(group)]

    def diamond(self, team: Team, worlds: Bdd, backwards: bool = False) -> Bdd:
        """The worlds that have a successor among these or, `backwards`, that are a successor of one."""
        self.nodes.tidy()
        found = worlds.apply_exists(BooleanOperator.AND, self.worlds, self.encoding.hidden(team))
        for choice in self.choices:
            arrows = choice.arrows(team)
            found = choice.diamond(frozenset((b, a) for a, b in arrows) if backwards else arrows, found)
        return found

    def image(self, team: Team, worlds: Bdd) -> Bdd:
        return self.worlds & self.diamond(team, worlds, backwards=True)

    def box(self, team: Team, worlds: Bdd) -> Bdd:
        """The worlds whose successors are all among these."""
        return ~self.diamond(team, ~worlds)

    def _settled(self, team: Team, worlds: Bdd) -> Bdd:
        return self.box(team, worlds) | self.box(team, ~worlds)

    def _knows_value(self, team: Team, cases: Cases) -> Bdd:
        """To know a value is to know each binary digit of its place among the cases."""
        sets, known = list(cases.values()), self.box(team, ~cases.get(None, self.nodes.false))
        for digit in range(width_for(len(sets) or 1)):
            known &= self._settled(team, self.nodes.any(case for place, case in enumerate(sets) if place >> digit & 1))
        return known

    def _everyone(self, teams: Sequence[Team], worlds: Bdd) -> Bdd:
        return self.worlds & self.nodes.all(self.box(team, worlds) for team in teams)

    def spreading(self, teams: Sequence[Team], start: Bdd, backwards: bool = False) -> Iterator[tuple[Team, Bdd]]:
        """Ever more of the worlds with a path of one or more steps to `start`, and who takes the first of those steps.

        Each team builds on those before it, which takes far fewer rounds than a step by all of them at once.
        """
        found, grown = self.nodes.false, True
        while grown:
            grown = False
            for team in teams:
                more = found | self.worlds & self.diamond(team, start | found, backwards)
                if more != found:
                    found, grown = more, True
                    yield team, found
                if found == self.worlds:
                    return

    def reaching(self, teams: Sequence[Team], targets: Bdd, backwards: bool = False) -> Bdd:
        """The last of those sets."""
        return reduce(lambda _, step: step[1], self.spreading(teams, targets, backwards), self.nodes.false)

    def _weights(self, team: Team, worlds: Bdd) -> Cases:
        """At each world, how many of its successors are among these. One hidden bit after another is summed out."""
        nodes = self.nodes

        def added(left: Cases, right: Cases) -> Cases:
            if len(total := combined(nodes, operator.add, left, right)) > MOST_WEIGHTS:
                raise Refusal(
                    f"the probabilities of {team[0]} take too many values to find them at every world at once;"
                    " ask at one world, with P outside K, E, C and what is announced"
                )
            return total

        weights = gathered([(0, ~worlds), (1, worlds)])
        for bit in map(nodes.bit, sorted(self.encoding.hidden_bits(team), reverse=True)):
            low, high = (
                gathered((n, (case & half).exists(bit)) for n, case in weights.items()) for half in (~bit, bit)
            )
            weights = added(low, high)
        for choice in self.choices:
            events = range(len(choice.cases))
            given = [gathered((n, choice.given(case, event)) for n, case in weights.items()) for event in events]
            totals: list[Cases] = [{0: nodes.true} for _ in events]
            for source, target in choice.arrows(team):
                totals[source] = added(totals[source], given[target])
            weights = gathered((n, case & choice.cases[event]) for event in events for n, case in totals[event].items())
        return weights

    def _updated(self, action: s.Action) -> Recursive[Place]:
        if action not in self.updates:
            if is_upgrade(action):
                raise Refusal(NO_UPGRADES)
            known, told = len(self._truths), plain(action)
            if isinstance(told, s.Telling) and told.manner == "!":
                self.updates[action] = self.restricted(self.worlds & (yield self._truth(told.formula)))
            else:
                self.updates[action] = yield from self._product(action)
            # A long row of announcements would otherwise keep what every agent knew at every stage.
            self._truths = dict(islice(self._truths.items(), known))
        return self.updates[action]

    def _product(self, action: s.Action) -> Recursive[Place]:
        model, nodes = event_model(action, self.encoding.description.agents), self.nodes
        bits = range(self.width, self.width + width_for(len(model.events)))
        nodes.reserve(bits.stop)
        choice = Choice(nodes, model, bits, named=not keeps_names(action))
        possible = yield from self._each([event.precondition for event in model.events])
        worlds = self.worlds & nodes.any(map(operator.and_, choice.cases, possible))
        changed = {}
        for symbol in dict.fromkeys(change.symbol for event in model.events for change in event.changes):
            changed[symbol] = yield from self._changed(symbol, choice)
        facts = None if changed else self._facts
        return Place(self.encoding, worlds, (*self.choices, choice), {**self.changed, **changed}, facts)

    def _changed(self, symbol: s.Atom, choice: Choice) -> Recursive[Cases]:
        domain = self.encoding.description.domains.get(symbol)
        if domain is None:
            variable = self.encoding.description.variable_of(symbol)
            raise Refusal(f"changing {symbol}, which is one value of {variable}, needs a model that can be listed")
        if isinstance(domain[0], str):
            raise InputError(f"an action can change a model's own atoms and numbers, but not {symbol}")
        cases = []
        for event, happened in zip(choice.model.events, choice.cases, strict=True):
            new: Cases = yield self._cases(value_after(event, symbol))
            for value, worlds in new.items():
                if type(value) is type(domain[0]):
                    cases.append((value, worlds & happened))
                elif (worlds & self.worlds).satisfiable():
                    kind = "true or false" if isinstance(domain[0], bool) else "a whole number"
                    raise InputError(
                        f"event '{event.name}' must make {symbol} {kind}, not {value_after(event, symbol)}"
                    )
        return gathered(cases)

    def outcomes(self, after: Place, worlds: Bdd) -> Bdd:
        """The worlds after an update to which what really happened leads from these."""
        if len(after.choices) == len(self.choices):
            return after.worlds & worlds
        choice = after.choices[-1]
        return after.worlds & worlds & self.nodes.any(choice.cases[event] for event in choice.model.actual)

    def sources(self, after: Place, worlds: Bdd) -> Bdd:
        """The worlds before an update from which what really happened leads to one of these."""
        found = self.outcomes(after, worlds)
        return found if len(after.choices) == len(self.choices) else found.exists(after.choices[-1].quantified)
