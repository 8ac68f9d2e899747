"""For how many turns a formula has had its truth value, by asking as few of them as possible.

A move is *quiet* for a formula if it can change none of its atoms, in any history. Such a move only takes
possibilities away, so it cannot make a formula with only boxes false, or one with only diamonds true. Over a stretch
of quiet moves the value then changes at most once, and the two ends tell whether it does.
"""

from bisect import bisect_left
from dataclasses import dataclass, field

from formulas import Formula
from formulas.vocabulary import Vocabulary
from games.cards.atoms import Feature, Holding
from games.cards.events import HIDDEN, Event
from games.cards.history import CardHistory
from games.knowledge import planner
from games.knowledge.bounds import shape_of
from games.rules.history import History
from kripke import Refusal
from kripke.explaining.changes import if_quick
from kripke.runtime.limits import if_it_fits


def start_of_run(history: History, formula: Formula, holds: bool) -> int | None:
    """The turn from which the formula has had this value up to the last. None if that is not quickly found."""
    run: _Run = history.work.setdefault(("run", formula), _Run(formula))
    run.truths[history.turn] = holds
    run.given_up.discard(history.turn)
    with if_quick():
        return run.start(history)
    run.given_up.add(history.turn)
    return None


@dataclass
class _Run:
    """What has been found out along one game, so that explaining every turn asks nothing twice."""

    formula: Formula
    truths: dict[int, bool] = field(default_factory=dict)
    quiet: dict[int, bool] = field(default_factory=dict)
    given_up: set[int] = field(default_factory=set)  # the turns from which the search has failed

    def start(self, history: History) -> int:
        holds, later, length = self.truths[history.turn], history.turn, 1
        turns = [turn for turn in range(history.turn) if self._matters(history, turn)]
        while turns:
            if turns[-1] not in self.truths:
                # Engines go on from an earlier turn, but never back. So ever more turns are asked, in their order.
                for turn in turns[-length:-1]:
                    with if_it_fits():
                        self._truth(history, turn)
                length *= 2
            if self._truth(history, earlier := turns.pop()) != holds:
                return bisect_left(range(later), True, earlier + 1, key=lambda n: self._truth(history, n) == holds)
            if earlier in self.given_up:
                raise Refusal("the search has failed from here before")
            later = earlier
        return 0

    def _truth(self, history: History, turn: int) -> bool:
        if turn not in self.truths:
            self.truths[turn] = planner.truth(history.until(turn), self.formula).holds
        return self.truths[turn]

    def _matters(self, history: History, turn: int) -> bool:
        """Unless it lies within a quiet stretch, and would cost something to ask."""
        return (
            not turn or turn in self.truths or not (self._is_quiet(history, turn) and self._is_quiet(history, turn + 1))
        )

    def _is_quiet(self, history: History, turn: int) -> bool:
        if turn not in self.quiet:
            self.quiet[turn] = any(shape_of(self.formula)) and _keeps_atoms(history, turn, self.formula)
        return self.quiet[turn]


def _keeps_atoms(history: History, turn: int, formula: Formula) -> bool:
    """By what is public, so that it holds for every history that looks like this one."""
    if not isinstance(history, CardHistory) or history.beyond_events:
        return False
    before, after, events = history.until(turn - 1), history.until(turn), history.log.turns[turn]
    for atom in Vocabulary.of([formula], history.game.players).atoms:
        if (meaning := after.meaning(atom)) is None or meaning != before.meaning(atom):
            return False
        if not isinstance(meaning, bool) and any(_may_change(event.seen_by(None), meaning) for event in events):
            return False
    return True


def _may_change(event: Event, meaning: Holding | Feature) -> bool:
    in_slot = isinstance(meaning, Holding) and meaning.slot is not None  # any card may push the others along
    return any(
        meaning.place in (source, target) and (in_slot or (source != target and card in {HIDDEN, *meaning.cards}))
        for card, source, target in event.moved()
    )
