"""What a record takes for granted, as the user gave it, and the premises that follow for its moves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from formulas import Formula
from formulas.syntax import Named
from games.records.conventions import Convention, clues_from, probability_in
from games.rules.agent import Agent
from games.rules.contract import Game
from games.rules.history import History
from games.rules.minds import Profile
from games.rules.premises import Clue, Premises
from games.rules.strategies import Strategy, strategies
from kripke import InputError, Refusal, reading

_KEY = "announced"


@dataclass(frozen=True)
class Assumed:
    seats: tuple[type[Agent], ...] = ()
    noise: Fraction = Fraction(0)
    conventions: tuple[Convention, ...] = ()
    announcements: tuple[Clue, ...] = ()

    def __bool__(self) -> bool:
        return self.are_made or bool(self.announcements)

    @property
    def are_made(self) -> bool:
        """Whether there are assumptions, and not just announcements."""
        return bool(self.seats or self.conventions)

    def instead(
        self,
        game: Game,
        strategy: Strategy | Sequence[Strategy] | None,
        noise: object,
        conventions: Convention | str | Iterable[Convention | str],
    ) -> Assumed:
        """The announcements stay, since they happened."""
        if isinstance(strategy, Convention) or (isinstance(strategy, str) and " means " in strategy):
            raise InputError("that is a convention; give it with --convention, or conventions= in Python")
        if strategy is not None and not (strategy.strip(", ") if isinstance(strategy, str) else strategy):
            raise InputError("name the strategy to assume")
        if (slips := probability_in(noise, "the noise")) and strategy is None:
            raise InputError("noise needs a strategy to stray from; name one with --assume")
        given = (
            [conventions] if isinstance(conventions, Convention | str) else reading.items(conventions, "conventions")
        )
        read = [each if isinstance(each, Convention) else Convention.read(each) for each in given]
        seats = () if strategy is None else tuple(strategies(game, strategy))
        return Assumed(seats, slips, tuple(dict.fromkeys(read)), self.announcements)

    def until(self, history: History) -> Assumed:
        """Without what is announced later."""
        return replace(self, announcements=tuple(c for c in self.announcements if c.moves <= len(history.moves)))

    def profile(self, game: Game) -> Profile | None:
        return Profile.of(game, self.seats, self.noise) if self.seats else None

    def premises(self, history: History, checked: Callable[[Formula], Formula]) -> Premises:
        """`checked` makes sure that a formula's names exist."""
        profile, clues = (
            self.profile(history.game),
            [replace(c, formula=checked(c.formula)) for c in self.announcements],
        )
        notes = [f"assuming that {profile}"] if profile else []
        for convention in self.conventions:
            clues += (own := list(clues_from(convention, history, checked)))
            notes.append(f"assuming that {convention}" + ("" if own else ", which applies to no public move here"))
        return Premises(profile, tuple(sorted(clues, key=lambda clue: (clue.moves, clue.counts_from))), tuple(notes))

    def keys(self, history: History, without_assumptions: Callable[[], object]) -> dict[str, Any]:
        """For a file. Only the announcements are part of the game, so they must be truthful by themselves."""
        if self.announcements and self.are_made:
            with reading.within("a file does not hold what is assumed, and without that"):
                without_assumptions()
        for clue in self.announcements:
            if any(isinstance(node, Named) for node in clue.formula.walk()):
                raise Refusal(f"the announcement of {clue.formula} names an action, which a record's file cannot hold")
        heard = [{"turn": history.ends.index(clue.moves), "formula": str(clue.formula)} for clue in self.announcements]
        return {_KEY: heard} if heard else {}


def without_announcements(document: Mapping[str, Any]) -> tuple[Mapping[str, Any], list[tuple[int, str]]]:
    """The keys that are the game's to read, and each announcement with its turn."""
    heard = [value for key, value in document.items() if reading.word(key) == _KEY]
    entries = [
        reading.fields(each, "an announcement", ["turn", "formula"])
        for value in heard
        for each in reading.items(value, _KEY)
    ]
    found = [(reading.whole_number(each["turn"], "the turn of an announcement"), each["formula"]) for each in entries]
    return {key: value for key, value in document.items() if reading.word(key) != _KEY}, found
