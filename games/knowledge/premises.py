"""Premises that a question can do without. Leaving them out lets an engine answer that assumes more."""

from collections.abc import Callable
from dataclasses import replace

from formulas.vocabulary import Vocabulary
from games.cards.game import CardGame
from games.cards.history import CardHistory
from games.knowledge import bounds
from games.knowledge.contract import Found, Question
from games.rules.contract import Game
from games.rules.premises import Premises

WITHOUT = "without the assumptions, which cannot change the verdict"
WITH_FACTS = "with only those assumptions that are facts about single hands, since the rest cannot change the verdict"


def without_idle_strategies(question: Question) -> Question:
    """Right after the deal, nobody has chosen anything."""
    history = question.history
    if history.premises.profile is None or len(history.moves) != 1 or _reads_minds(question):
        return question
    if not isinstance(history, CardHistory) or history.beyond_events:
        return question
    return _given(question, replace(history.premises, profile=None))


def without_odds(question: Question) -> Question:
    """Noise and doubtful conventions leave every history possible, and only `P` asks more than that."""
    history = question.history
    if not history.premises or _vocabulary(question).probabilities or _reads_minds(question):
        return question
    if type(history.game).offered_moves not in (Game.offered_moves, CardGame.offered_moves):
        return question  # noise then leaves out some legal moves
    return _given(question, history.premises.without_odds())


def by_doing_without(question: Question, settled: Callable[[Question], Found]) -> Found | None:
    """Premises only remove histories. So a formula with only boxes stays true, and one with only diamonds false."""
    history, shape = question.history, bounds.shape_asked(question)
    if not any(shape) or any(map(history.owner, question.vocabulary.atoms)):
        return None
    loose = history.loose_clues if isinstance(history, CardHistory) else history.clues
    if history.premises.profile is None and not loose:
        return None
    facts = tuple(clue for clue in history.premises.clues if clue.counts_from > len(history.moves) or clue not in loose)
    found = settled(plain := _given(question, Premises(None, facts)))
    if all(shape) or bounds.holds(found, question.roots[0]) == shape.boxes:
        return replace(found, method=f"{found.method}, {WITH_FACTS if plain.history.clues else WITHOUT}")
    return None


def _given(question: Question, premises: Premises) -> Question:
    return replace(question, history=question.history.given(premises))


def _vocabulary(question: Question) -> Vocabulary:
    history = question.history
    return Vocabulary.of([*question.roots, *(clue.formula for clue in history.clues)], history.game.players)


def _reads_minds(question: Question) -> bool:
    return any(map(question.history.owner, _vocabulary(question).atoms))
