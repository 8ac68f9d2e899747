"""What the records of all card games share: their atoms, their histories' names, their reasons and their panel."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, islice, zip_longest
from typing import Any

import numpy as np

from formulas import C, K, M, atom
from formulas import syntax as s
from formulas.operators import FormulaLike
from games.cards import bounds
from games.cards.atoms import TABLE, Holding
from games.cards.events import Hands, picks_in, told
from games.cards.game import CardGame
from games.cards.history import History
from games.cards.patterns import Viewer
from games.cards.questions import QUICK, Question, Way, first_of
from games.contract import Move
from games.records import Chances, Record, Spot
from kripke import Explanation, Refusal, Verdict
from kripke.engine.bits import Bits
from kripke.engine.structure import Structure
from kripke.errors import listing, plural
from kripke.limits import if_it_fits
from kripke.progress import report
from kripke.reasons import explain, run_of

_LONGEST_RUN = 5
_WALK = 8  # steps


class CardRecord(Record):
    game: CardGame

    @property
    def hands(self) -> Hands:
        """The cards at each place at this turn, with the face-up ones as "table"."""
        return {place: self.game.deck.sort(hand) for place, hand in self.state.hands.items()}

    @property
    def actual(self) -> tuple[str, ...]:
        return (self._history.name,)

    @property
    def story(self) -> list[str]:
        return [told(events) for events in self._history.turns]

    def check(self, formula: FormulaLike, *, at: Any = None, count: bool = False, reduce: bool = True) -> Verdict:
        try:
            return super().check(formula, at=at, count=count, reduce=reduce)
        except Refusal:
            parsed, notes = self._read_with_notes(formula)
            if count or not reduce or (holds := self._seen_from(at)._by_parts(parsed)) is None:
                raise
            return Verdict(parsed, holds, True, None, None, 1, 1, "history", (*notes, "decided part by part"))

    def _by_parts(self, formula: s.Formula) -> bool | None:
        """The parts of a Boolean combination may each be in reach of another method."""

        def part(f: s.Formula) -> bool | None:
            try:
                return self.holds(f)
            except Refusal:
                return None

        match formula:
            case s.Not(f):
                return None if (inner := self._by_parts(f)) is None else not inner
            case s.Implies(f, g):
                return self._by_parts(s.Or((~f, g)))
            case s.Iff(f, g):
                return None if None in (both := (part(f), part(g))) else both[0] == both[1]
            case s.Junction(operands):
                deciding, found = isinstance(formula, s.Or), set(map(part, operands))
                return deciding if deciding in found else None if None in found else not deciding
        return None

    def explain(self, formula: FormulaLike, *, at: Any = None) -> Explanation:
        here, parsed = self._seen_from(at), self.read(formula)
        question = here._question([parsed])
        question.states_counts = True
        structure = question.local()
        if not isinstance(structure.naming, bounds.Coarse):
            found = explain(structure, parsed)
            return here._shortened(found) if structure.losses.frame and found.chain else found
        who = listing(structure.relations)
        reason = (
            f"it is so in {plural(structure.size - 1, 'kind')} of position, even if {who} forget part of what they saw"
        )
        return Explanation(parsed, self.holds(parsed, at=at), here.actual[0], reason, _structure=structure)

    def _shortened(self, found: Explanation) -> Explanation:
        """An unfolded model has no loops, so try the run of K or M with fewer steps."""
        steps, end, wanted = run_of(found.formula, found.holds)
        agents = [step.agent for step in steps if isinstance(step, s.AgentOperator)]
        for size in range(len(steps) * (len(agents) == len(steps) <= _LONGEST_RUN)):
            for chosen in combinations(agents, size):
                shorter = end
                for agent in reversed(chosen):
                    shorter = (M if wanted else K)(agent, shorter)
                if self.holds(shorter) == wanted:
                    reason = "a shortest chain, leaving out steps that stay at the same history"
                    inner = self.explain(shorter)
                    if not size:
                        reason = "this very history is considered possible, and here"
                        inner = replace(inner, chain=(), because=(inner,), ranged_over=None, examples=())
                    return replace(inner, formula=found.formula, holds=found.holds, reason=reason)
        return found

    def _structure(self, roots: Sequence[s.Node], *, reduce: bool = True, local: bool = False) -> Structure:
        question = self._question(roots or [s.Atom("has", spot[::-1]) for spot in self._spots(())])
        return question.unreduced() if not (reduce and roots) else question.local() if local else question.whole()

    @abstractmethod
    def _question(self, roots: Sequence[s.Node]) -> Question: ...

    def _overview(self, roots: Sequence[s.Node], limit: int) -> Structure:
        """For a drawing after an update, whose shading must be right at every history and not just the actual one."""
        question = self._question(roots)
        whose = (
            f"Only the doubts of {listing(question.followed)} are drawn."
            if question.followed
            else "No doubts are drawn."
        )
        return replace(question.whole(connected=True), notes=(whose,))

    def _drawn(self, formula: s.Formula | None, limit: int) -> tuple[Structure, Bits | None]:
        """The actual history and a few that each player considers possible."""
        question, random = self._question([] if formula is None else [formula]), np.random.default_rng(0)
        root, viewers = question.history, question.followed or self.agents
        seen = [question.neighbours(root, Viewer.of(player), random, 3) for player in viewers]
        turns = [history for each in zip_longest(*seen) for history in each if history is not None]
        histories = list(dict.fromkeys([root, *turns]))[: min(limit, 1 + max(2 * len(viewers), 4))]
        note = f"The actual history, and some that {listing(viewers)} cannot tell from it: the neighbourhood, in part."
        structure = bounds.sample_structure(histories, question.valuation(histories), self.agents)
        marked = formula is not None and [self.holds(formula, at=history.name) for history in histories]
        return replace(structure, notes=(note,)), Bits.where(np.array(marked)) if marked else None

    def _are_common(self, claims: Mapping[Spot, bool]) -> Mapping[Spot, bool | None]:
        public = None
        with suppress(Refusal):
            public = self._chances(None)
        doubts = {spot: true for spot, true in claims.items() if public is None or public.get(spot, 0) != true}
        return dict.fromkeys(claims, True) | (self._settled(doubts) if doubts else {})

    def _settled(self, claims: Mapping[Spot, bool]) -> dict[Spot, bool | None]:
        """One random walk refutes most claims. The rest are tried one by one, until one is out of easy reach."""
        found: dict[Spot, bool | None] = dict.fromkeys(claims)
        viewers = list(map(Viewer.of, self.agents))
        with if_it_fits(QUICK):
            # Everyone knows the claims, so no history that is one step away refutes them.
            walk = bounds.wander(self._history, viewers, partial(self._question([]).neighbours, least=4), None, False)
            for histories in islice(walk, _WALK):
                for (card, place), true in claims.items():
                    if any((card in history.hands[place]) != true for history in histories):
                        found[card, place] = False
                if None not in found.values():
                    break
        for card, place in sorted((spot for spot in claims if found[spot] is None), key=lambda spot: not claims[spot]):
            report("finding what is common knowledge", sum(each is not None for each in found.values()), len(found))
            elsewhere = any(found[spot] and claims[spot] for spot in claims if spot[0] == card)
            found[card, place] = (elsewhere and self.game._pack().count(card) == 1) or self._is_common(
                card, place, claims[card, place]
            )
            if found[card, place] is None:
                break
        return found

    def _is_common(self, card: str, place: str, true: bool) -> bool | None:
        claim = atom("has", place, card)
        question = self._question([formula := C(claim if true else ~claim)])
        search = partial(question.sample, _WALK, near=False)
        ways: list[Way] = [partial(question.whole, connected=True), question.coarse, search]
        structure = first_of([(way, QUICK) for way in ways])
        return None if structure is None else bounds.holds(structure, formula)

    @property
    def _history(self) -> History:
        opening = tuple(event for state in self._states[: self._start + 1] for event in state.events)
        return History(self.game, (opening, *(state.events for state in self._states[self._start + 1 : self._ply + 1])))

    def _plies_named(self, name: str) -> Sequence[Move]:
        other = self._history.named(name)
        cards, plies = iter(other.picks), list[Move]([other.events[0]])
        for move, state in zip(self._plies[1 : self._ply], self._states[2:], strict=False):
            picked = [next(cards) for _ in picks_in(state.events)]
            plies.append(tuple(picked) if len(picked) > 1 else picked[0] if picked else move)
        return plies

    def _holding(self, symbol: s.Atom | s.Variable) -> Holding:
        return Holding.of(symbol, self.game.deck, self.agents)

    def _require_symbol(self, symbol: s.Atom | s.Variable) -> None:
        self._holding(symbol)

    def _spots(self, chances: Iterable[Chances]) -> Sequence[Spot]:
        hands = {place: hand for place, hand in self.hands.items() if hand and place != TABLE}
        return [(card, place) for card in self.game.deck.sort(set().union(*hands.values())) for place in hands]

    def _hands(self) -> Hands:
        return self.hands
