"""Running a card game's rules, which are a generator, along any branch of play."""

from __future__ import annotations

import threading
from collections.abc import Callable, Generator, Hashable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from games.cards.events import Hands
from games.cards.steps import CardStep, Draw, Pass
from games.rules.contract import BadRules, IllegalMove
from games.rules.inspection import payoffs_of
from kripke import InputError, reading

if TYPE_CHECKING:
    from games.cards.game import CardGame

Rules = Generator[CardStep, Any, Mapping[str, float]]
Sizes = dict[str, int]
T = TypeVar("T")
_SELF_CONTAINED = Draw, Pass  # they hold only text


class PausedRules:
    """The rules, stopped at a step. They hear only what is public, so `answers` says all about how far they are."""

    def __init__(self, game: CardGame, before: PausedRules | None, answer: Hashable, sizes: Sizes) -> None:
        self._game, self._before, self._answer, self._sizes = game, before, answer, sizes
        self._next: dict[Hashable, PausedRules] = {}
        self._lock: threading.RLock = before._lock if before else threading.RLock()
        self._spare: PausedRules | None = None  # stopped at the same step, and never run on
        self.step: CardStep | None = None  # for its plain fields; to call it, `use` it
        self.payoffs: Mapping[str, float] = {}
        if before is None:
            rules = game.rules(table := dict(sizes))
        else:
            rules, table = before._take()
        self._running = [(rules, table)]  # until a next step takes it
        if not isinstance(rules, Generator):
            raise BadRules("rules must yield its steps, as in `yield Draw(...)`")
        table.update(sizes)
        try:
            step = rules.send(answer)
        except StopIteration as end:
            self.payoffs = payoffs_of(game, {} if end.value is None else end.value)
            return
        if not isinstance(step, CardStep):
            raise BadRules(f"rules must yield steps such as Draw(...), not {reading.shown(step)}")
        try:
            step.check(game)
        except InputError as error:
            raise BadRules(f"{step}: {error}") from None
        self.step = step

    def use(self, call: Callable[[CardStep], T]) -> T:
        """Call the step while the rules' variables are as they were when they yielded it.

        A step may look at those, through a lambda or a list. So once the rules have run on, a spare takes its place.
        """
        with self._lock:
            if not self._running and self._spare is None and type(self.step) not in _SELF_CONTAINED:
                self._spare = self._again()
            if (step := (self._spare or self).step) is None:
                raise IllegalMove("the game is over")
            return call(step)

    def then(self, answer: Hashable, hands: Hands) -> PausedRules:
        if answer not in self._next:
            self._next[answer] = PausedRules(self._game, self, answer, {place: len(hands[place]) for place in hands})
        return self._next[answer]

    @property
    def answers(self) -> list[Hashable]:
        return [each._answer for each in self._path()]

    def since(self, earlier: PausedRules | None) -> list[tuple[CardStep, Hashable]]:
        """The steps from that pause, or the start, to this one, each with its answer."""
        found, here = [], self
        while here is not earlier and here._before is not None and here._before.step is not None:
            found.append((here._before.step, here._answer))
            here = here._before
        return found[::-1]

    def _path(self) -> list[PausedRules]:
        path = [self]
        while path[-1]._before is not None:
            path.append(path[-1]._before)
        return path[::-1]

    def _take(self) -> tuple[Rules, Sizes]:
        with self._lock:
            return (self if self._running else self._again())._running.pop()

    def _again(self) -> PausedRules:
        """A generator cannot be copied, so the rules are run again from the start."""
        again = None
        for each in self._path():
            again = PausedRules(self._game, again, each._answer, each._sizes)
        assert again is not None
        return again
