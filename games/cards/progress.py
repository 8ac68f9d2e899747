"""Running a card game's rules, which are a generator, along any branch of play."""

from __future__ import annotations

from collections.abc import Generator, Hashable, Mapping
from typing import TYPE_CHECKING, Any

from games.cards.events import Hands
from games.cards.steps import Step
from games.contract import BadRules
from games.inspection import payoffs_of
from kripke import InputError, reading

if TYPE_CHECKING:
    from games.cards.game import CardGame

Rules = Generator[Step, Any, Mapping[str, float]]
Sizes = dict[str, int]


class Progress:
    """How far the rules have got. They hear only what is public, so all histories that look alike share this."""

    def __init__(self, game: CardGame, before: Progress | None, answer: Hashable, sizes: Sizes) -> None:
        self._game, self._before, self._answer, self._sizes = game, before, answer, sizes
        self._next: dict[Hashable, Progress] = {}
        self.step: Step | None = None
        self.payoffs: Mapping[str, float] = {}
        rules, table = self._running = (None, {}) if before is None else before._take()
        if rules is None:
            rules, table = self._running = game.rules(table := dict(sizes)), table
        if not isinstance(rules, Generator):
            raise BadRules("rules must yield its steps, as in `yield Draw(...)`")
        table.update(sizes)
        try:
            step = rules.send(answer)
        except StopIteration as end:
            self.payoffs = payoffs_of(game, {} if end.value is None else end.value)
            return
        if not isinstance(step, Step):
            raise BadRules(f"rules must yield steps such as Draw(...), not {reading.shown(step)}")
        try:
            step.check(game)
        except InputError as error:
            raise BadRules(f"{step}: {error}") from None
        self.step = step

    def then(self, answer: Hashable, hands: Hands) -> Progress:
        if answer not in self._next:
            self._next[answer] = Progress(self._game, self, answer, {place: len(hands[place]) for place in hands})
        return self._next[answer]

    def _take(self) -> tuple[Rules | None, Sizes]:
        """The rules, paused here. A generator cannot be copied, so a second branch runs them again from the start."""
        if self._running[0] is None:
            path: list[Progress] = [self]
            while path[-1]._before is not None:
                path.append(path[-1]._before)
            again = None
            for each in reversed(path):
                again = Progress(self._game, again, each._answer, each._sizes)
            assert again is not None
            return again._running
        running, self._running = self._running, (None, {})
        return running
