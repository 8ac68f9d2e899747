"""Conventions: what a kind of public move means."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from formulas import Formula
from formulas.operators import FormulaLike, as_formula
from games.cards.events import Played
from games.cards.history import CardHistory
from games.cards.visibility import TABLE
from games.rules.choices import parts_of
from games.rules.contract import CHANCE, Move, movers_of
from games.rules.history import History
from games.rules.premises import Clue
from kripke import InputError, reading
from kripke.errors import unknown

Meaning = Callable[[str, Move, Sequence[Any]], FormulaLike | None]
_BLANK = re.compile(r"(?<![_A-Z])\{([a-z]+)\}")
_IN_AN_OPERATOR = re.compile(r"(?<=[_A-Z])\{([a-z]+)\}")  # as in K_{mover}, which may also name a player
_WRITTEN = re.compile(r"\s*(.+?)\s+means\s+(.+?)(?:,?\s+with\s+([0-9./% ]+))?\s*", re.DOTALL | re.IGNORECASE)
_NUMBER = re.compile(r"([0-9]+/0*[1-9][0-9]*|[0-9]*\.?[0-9]{1,8}(e-0?[0-9])?)%?")  # a longer float was rounded
_GIVEN = "mover", "move", "last"


@dataclass(frozen=True)
class Convention:
    """A kind of public move means a formula about the moment just before it. Give it to `record.assume`.

    `move` is the move in words, where `*` stands for anything and a name in braces for one word. `means` may use those
    names, and also {mover}, {move}, and {last} for the cards last played. It may instead be a function of the mover,
    the move and all that was seen in public before, which returns a formula, or None where it does not apply.

    With `odds` of 9/10, the move is nine times as likely where the formula is true as where it is false.

    >>> import games
    >>> honest = games.Convention("pass", "~beats({mover}, {last})", odds="9/10")
    >>> print(honest)
    pass means ~beats({mover}, {last}) with 9/10
    >>> games.Convention.read(str(honest)) == honest
    True
    """

    move: str
    means: FormulaLike | Meaning
    odds: Fraction = Fraction(1)

    def __post_init__(self) -> None:
        object.__setattr__(self, "move", _in_words(self.move))
        object.__setattr__(self, "odds", probability_in(self.odds, "the odds of a convention"))
        if not self.odds:
            raise InputError("the odds of a convention must be above 0; to say that a formula is false, negate it")
        own = _BLANK.findall(self.move)
        if clash := [name for name in own if name in _GIVEN or own.count(name) > 1]:
            raise InputError(f"{{{clash[0]}}} already has a meaning; give that part of the move another name")
        for name in _BLANK.findall(self.means) if isinstance(self.means, str) else ():
            if name not in (*_GIVEN, *own):
                raise unknown("name", name, [*_GIVEN, *own], "in a convention")

    @classmethod
    def read(cls, text: str) -> Convention:
        """From "MOVE means FORMULA", or "MOVE means FORMULA with ODDS"."""
        if not isinstance(text, str) or not (parts := _WRITTEN.fullmatch(text)):
            raise InputError(
                f"cannot read the convention {reading.shown(text)}; "
                'write it like "pass means ~beats({mover}, {last}) with 9/10"'
            )
        return cls(parts[1], parts[2], probability_in(parts[3] or 1, "the odds of a convention"))

    def __str__(self) -> str:
        means = self.means if isinstance(self.means, str | Formula) else getattr(self.means, "__name__", "a formula")
        return f"{self.move} means {means}" + ("" if self.odds == 1 else f" with {self.odds}")


def clues_from(convention: Convention, history: History, checked: Callable[[Formula], Formula]) -> Iterator[Clue]:
    """One for each move of the history to which the convention applies."""
    game, public = history.game, history.seen_by(None)
    parts = (re.escape(part).replace(r"\*", ".*") for part in _BLANK.split(convention.move))
    pattern = "".join(rf"(?P<{part}>\S+)" if n % 2 else part for n, part in enumerate(parts))
    for number, (state, move) in enumerate(zip(history.states, history.moves, strict=False)):
        if not game.is_seen_by_all(state, move) and public[number] != move:
            continue
        movers = movers_of(game, state, move)
        for mover, part in zip(movers, parts_of(movers, move) or (), strict=True):
            if mover != CHANCE and (match := re.fullmatch(pattern, _in_words(part), re.IGNORECASE)):
                names = match.groupdict() | {"mover": mover, "move": match[0]} | _last_played(history, number)
                with reading.within(f"the convention '{convention}'"):
                    if isinstance(means := convention.means, str):
                        meant: FormulaLike | None = _filled_in(means, names)
                    else:
                        meant = means if isinstance(means, Formula) else means(mover, part, public[:number])
                    if meant is not None:
                        yield Clue(number, checked(as_formula(meant)), convention.odds, str(convention))


def probability_in(written: object, what: str) -> Fraction:
    """Such as 1/10, 0.1 or 10%."""
    text = str(written).replace(" ", "")
    if _NUMBER.fullmatch(text) and (found := Fraction(text.removesuffix("%")) / (100 if "%" in text else 1)) <= 1:
        return found
    raise InputError(f"{what} must be an exact number from 0 to 1, such as 1/10, and not {reading.shown(written)}")


def _filled_in(text: str, names: Mapping[str, str]) -> str | None:
    """None if it speaks of the last play before there is one."""
    if any(name not in names for name in _BLANK.findall(text)):
        return None
    text = _IN_AN_OPERATOR.sub(lambda group: "{" + names.get(group[1], group[1]) + "}", text)
    return _BLANK.sub(lambda blank: names[blank[1]], text)


def _last_played(history: History, number: int) -> dict[str, str]:
    for state in reversed(history.states[: number + 1]) if isinstance(history, CardHistory) else ():
        for event in reversed(state.events):
            if isinstance(event, Played) and event.target == TABLE:
                return {"last": "".join(event.cards)}
    return {}


def _in_words(move: object) -> str:
    return " ".join(map(_in_words, move)) if isinstance(move, tuple | list) else " ".join(str(move).split())
