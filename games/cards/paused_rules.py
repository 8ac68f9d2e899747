"""Running a card game's rules, which are a generator, along any branch of play."""

from __future__ import annotations

from collections.abc import Generator, Hashable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from games.cards.events import Hands
from games.cards.steps import CardStep
from games.rules.contract import BadRules
from games.rules.inspection import payoffs_of
from kripke import InputError, reading

if TYPE_CHECKING:
    from games.cards.game import CardGame

Rules = Generator[CardStep, Any, Mapping[str, float]]
Sizes = dict[str, int]


class PausedRules:
    """The rules, stopped at a step. They hear only what is public, so `answers` says all about how far they are."""

    def __init__(self, game: CardGame, before: PausedRules | None, answer: Hashable, sizes: Sizes) -> None:
        self._game, self._before, self._answer, self._sizes = game, before, answer, sizes
        self._next: dict[Hashable, PausedRules] = {}
        self.step: CardStep | None = None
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
        """The generator. It cannot be copied, so a second branch, or thread, runs the rules again from the start."""
        with suppress(IndexError):
            return self._running.pop()
        again = None
        for each in self._path():
            again = PausedRules(self._game, again, each._answer, each._sizes)
        assert again is not None
        return again._running.pop()
