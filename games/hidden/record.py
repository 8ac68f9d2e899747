"""The record of a card game with private moves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, zip_longest
from typing import Any

import numpy as np

from formulas import C, K, M, atom
from formulas import syntax as s
from formulas.operators import FormulaLike
from games.cards.history import History
from games.cards.record import CardRecord
from games.hidden import bounds
from games.hidden.layers import PUBLIC, Viewer
from games.hidden.questions import QUICK, Question, Way, first_of
from games.hidden.sweep import Sweep, top_layer
from games.hidden.sweeps import Sweeps, named_sets, swept
from games.records import Chances, Spot
from kripke import Explanation, Refusal, Verdict
from kripke.engine.bits import Bits
from kripke.engine.structure import Structure
from kripke.errors import listing, plural
from kripke.reasons import explain, run_of

_LONGEST_RUN = 5


class HiddenRecord(CardRecord):
    def check(self, formula: FormulaLike, *, at: Any = None, count: bool = False, reduce: bool = True) -> Verdict:
        try:
            return super().check(formula, at=at, count=count, reduce=reduce)
        except Refusal:
            parsed = self.read(formula)
            if count or not reduce or (holds := self._seen_from(at)._by_parts(parsed)) is None:
                raise
            return Verdict(parsed, holds, True, None, None, 1, 1, "history", ("decided part by part",))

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
        structure = here._structure([parsed], local=True)
        if not isinstance(structure.naming, bounds.Coarse):
            found = explain(structure, parsed)
            return here._shortened(found) if structure.losses.frame and found.chain else found
        who = listing(structure.relations)
        reason = (
            f"it is so in {plural(structure.size - 1, 'kind')} of position, even if {who} forget what they saw alone"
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

    def _question(self, roots: Sequence[s.Node]) -> Question:
        return Question(self._history, roots, self._holding, self._shared.setdefault("sweeps", Sweeps()))

    def _drawn(self, formula: s.Formula | None, limit: int) -> tuple[Structure, Bits | None]:
        """The actual history and a few that each player considers possible."""
        question, random = self._question([] if formula is None else [formula]), np.random.default_rng(0)
        root, viewers = question.history, question.followed or self.agents
        seen = [bounds.neighbours(root, Viewer.of(player), question.asked, random, 3) for player in viewers]
        turns = [history for each in zip_longest(*seen) for history in each if history is not None]
        histories = list(dict.fromkeys([root, *turns]))[: min(limit, 1 + max(2 * len(viewers), 4))]
        note = f"The actual history, and some that {listing(viewers)} cannot tell from it: the neighbourhood, in part."
        structure = replace(bounds.sample_structure(histories, question.asked, self.agents), notes=(note,))
        marked = formula is not None and [self.holds(formula, at=history.name) for history in histories]
        return structure, Bits.where(np.array(marked)) if marked else None

    def _chances(self, player: str | None) -> Chances:
        """Cards of one colour are alike to the viewer, so they share what the rows say of that colour."""
        viewer, history = PUBLIC if player is None else Viewer.of(player), self._history
        named = named_sets(history, ())

        def start(opening: History) -> Sweep:
            top = top_layer()
            top.add(viewer, weighted=True)
            return swept(opening, top, named)

        sweep = self._shared.setdefault("sweeps", Sweeps()).at(history, ("chances", viewer, named), start)
        top, (layer,) = sweep.top, sweep.top.below
        real, colours, span = top.colours(layer.own).ravel(), layer.colours(layer.own), len(sweep.places)
        totals = np.zeros((int(real.max()) + 1) * span, layer.rows.amounts.dtype)
        spots = (colours.astype(np.int32) * span + layer.rows.places).reshape(len(colours), -1)
        if totals.dtype != object and int(layer.rows.amounts[:, 0].sum()) * spots.shape[1] >= 1 << 63:
            totals = totals.astype(object)
        for column in spots.T:
            np.add.at(totals, column, layer.rows.amounts[:, 0].astype(totals.dtype))
        table = totals.reshape(-1, span).tolist()
        return {
            (sweep.cards[card], place): Fraction(weight, sum(table[colour]))
            for card, colour in zip(top.rows.trail.cards.ravel().tolist(), real.tolist(), strict=True)
            for place, weight in zip(sweep.places, table[colour], strict=True)
            if colour and weight
        }

    def _is_common(self, spot: Spot, true: bool) -> bool | None:
        claim = atom("has", spot[1], spot[0])
        question = self._question([formula := C(claim if true else ~claim)])
        ways: list[Way] = [question.coarse, partial(question.sample, 16), partial(question.whole, connected=True)]
        structure = first_of([(way, QUICK) for way in ways])
        return None if structure is None else bounds.holds(structure, formula)
