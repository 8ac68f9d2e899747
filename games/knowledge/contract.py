"""The contract between a question and the engines that can answer it.

An engine turns a history into an explicit structure, on which the ordinary evaluator then runs. Every structure is
exact for what its method promises, and records in its `losses` what it gave up. An engine never estimates: if the work
does not fit, it raises Refusal. tests/test_conformance.py holds each method of each engine to this.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

import numpy as np

from formulas.syntax import Formula, Node
from formulas.vocabulary import Vocabulary
from games.cards.atoms import Feature, Holding, Meaning, value_in
from games.cards.event_log import EventLog
from games.cards.events import Dealt, Fact, Passed, Picked, Played, Said
from games.cards.history import CardHistory
from games.knowledge.goals import Argument
from games.knowledge.patterns import PUBLIC, Pattern, Viewer, after_step, pattern_of
from games.knowledge.valuation import CardValues
from games.rules.contract import Move
from games.rules.history import History, Spot
from kripke import Refusal
from kripke.explicit.arrays import Array
from kripke.explicit.labels import Labels
from kripke.explicit.structure import Structure
from kripke.explicit.valuation import Valuation

if TYPE_CHECKING:
    from numpy.random import Generator

Chances = Mapping[Spot, Fraction]  # leaving out what is impossible
Claims = Mapping[Spot, bool]  # that each spot is true, or false
Support = Mapping[Spot, bool]  # the spots that are possible, each with whether it is certain
Found = Structure | Argument  # what settles a formula at the actual history
Codes = Mapping[Meaning, Array]  # each atom's value by world: a count, or 0 and 1


@dataclass(frozen=True)
class Question:
    """Some formulas or terms about one history. An action among these `roots` happens before those after it."""

    history: History
    roots: Sequence[Node] = ()
    states_counts: bool = False  # whether a reason will state the counts, and not just how they compare
    anywhere: bool = False  # whether to unfold from every history that looks the same in public, and not just this one

    @property
    def formula(self) -> Formula:
        """The only root."""
        (formula,) = self.roots
        assert isinstance(formula, Formula)
        return formula

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.roots, self.history.game.players)

    @property
    def followed(self) -> Sequence[str]:
        """The players whose knowledge is asked about."""
        return self.vocabulary.agents

    @cached_property
    def viewers(self) -> Sequence[Viewer]:
        """Those players, and each group that pools its knowledge under D."""
        return (*map(Viewer.of, self.followed), *map(Viewer, self.vocabulary.pools))

    @cached_property
    def pattern(self) -> Pattern | None:
        pattern = pattern_of(self.roots, self.history.game.players)
        return after_step([PUBLIC], pattern) if pattern and self.anywhere else pattern


class Inconclusive(Refusal):
    """A search ended without a verdict. The message says what it tried."""


class Engine(ABC):
    """Answers one question. Make one only if there is no `objection`."""

    name: ClassVar[str]
    gives_way: ClassVar[bool] = False  # whether the next engine may well do what this one refuses

    def __init__(self, question: Question) -> None:
        self.question = question

    @classmethod
    @abstractmethod
    def objection(cls, question: Question) -> str | None:
        """The assumption of this engine that the history or the formula breaks. None if they keep them all."""

    @abstractmethod
    def connected(self) -> Structure:
        """At least the histories that a chain of the followed players' doubts leads to. It need not count them."""

    @abstractmethod
    def whole(self) -> Structure:
        """All the histories that look the same in public, with their counts and weights."""

    @abstractmethod
    def unreduced(self) -> Structure:
        """The same, with a world for each history and a relation for each player."""

    @abstractmethod
    def chances(self, player: str | None) -> Chances:
        """The probability of each spot of the panel, for a player or, with None, the public."""

    def fitting(self, player: str) -> Sequence[Move] | None:
        """A history that the premises allow and that looks like this one to the player, though this one may not fit."""
        raise Refusal(f"the engine ({self.name}) cannot search for a history that fits")

    def supports(self, player: str | None, every_turn: bool) -> Iterable[Support] | None:
        """At this turn alone or at each from 0 on, if the engine has a quicker way to them than by `chances`."""
        return None


class Bound(NamedTuple):
    """An S5 model with more in it than the real one, or with less. Its first world is actual."""

    codes: Codes
    views: Mapping[str, Labels]  # by followed player
    size: int


class CardEngine(Engine):
    """An engine that knows a card game by its events alone. It has cheaper methods, which the planner tries first."""

    noun: ClassVar[str]  # what a real world is called
    unfolds_first: ClassVar[bool] = False  # whether `unfolded` costs less than a search, and knows its size at once

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        assert isinstance(question.history, CardHistory)
        self.history, self.log, self.game = question.history, question.history.log, question.history.game
        meanings = (self.history.meaning(atom) for atom in question.vocabulary.atoms)
        self.meanings: list[Holding | Feature] = [
            each for each in dict.fromkeys(meanings) if each is not None and not isinstance(each, bool)
        ]

    @classmethod
    def objection(cls, question: Question) -> str | None:
        history = question.history
        assert isinstance(history, CardHistory)
        if history.beyond_events:
            return history.beyond_events
        if objection := cls._objection_to_premises(history):
            return objection
        for kind in set(map(type, history.log.events)) - {Dealt, Fact, Passed, Picked, Played, Said}:
            return f"the event {kind.__name__} is the game's own"
        for atom in question.vocabulary.atoms:
            if history.meaning(atom) is None and not history.owner(atom):
                return f"{atom} comes from the game's own facts"
        return None

    @classmethod
    def _objection_to_premises(cls, history: CardHistory) -> str | None:
        if history.premises.profile is not None:
            return "strategies are assumed"
        for clue in history.loose_clues:
            return (
                f"the {'convention' if clue.convention else 'announcement of'} {clue.convention or clue.formula} "
                + ("is more than a fact about one hand" if clue.is_certain else "is not certain")
            )
        return None

    @abstractmethod
    def unfolded(self) -> Structure:
        """Just what the question's pattern sees from the actual history. It is exact only there."""

    def exact(self) -> Structure:
        """Unfolded if the formula has a bounded depth, which is mostly smaller than all that is connected."""
        return self.unfolded() if self.question.pattern else self.connected()

    def at(self, log: EventLog, formula: Formula) -> Self:
        """For a formula of the question, about another history that looks the same in public."""
        return type(self)(replace(self.question, history=self.history.like(log), roots=[formula]))

    def argued(self) -> Argument | None:
        """A verdict on one formula without a model, if the engine has a way of its own."""
        return None

    @abstractmethod
    def neighbours(self, log: EventLog, viewer: Viewer, random: Generator, least: int = 1) -> list[EventLog]:
        """Random histories that look the same to the viewer: one for each way the atoms can be, and `least` others."""

    def forgetful(self) -> Bound | None:
        """A model in which the players forget much, if the engine has one."""
        return None

    def are_common(self, claims: Claims) -> Mapping[Spot, bool | None] | None:
        """Which of these claims, which everyone knows, are common knowledge, if the engine has a way of its own."""
        return None

    def refuted_quickly(self, claims: Claims) -> set[Spot]:
        """Some of these claims that are not common knowledge, if the engine can find any at little cost."""
        return set()

    def valuation(self, codes: Codes, size: int) -> CardValues:
        return CardValues(self.history, self.question.vocabulary.atoms, codes, size)

    def valuation_in(self, logs: Sequence[EventLog]) -> Valuation:
        """For a model of just these histories."""
        deck = self.game.deck
        codes = {each: np.array([value_in(log.hands, each, deck) for log in logs], np.uint8) for each in self.meanings}
        return self.valuation(dict[Meaning, Array](codes.items()), len(logs))
