"""Which engine answers a question, and in which order its methods are tried.

Every method is exact or silent, so the order affects only the time. The choice follows from what happened in the game
and from what the formula asks, never from the game's class.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import dropwhile, islice
from math import inf
from pkgutil import resolve_name
from typing import TypeVar

from formulas import syntax as s
from games.cards.atoms import Feature
from games.cards.history import CardHistory
from games.knowledge import bounds, premises
from games.knowledge.contract import CardEngine, Chances, Engine, Found, Inconclusive, Question
from games.knowledge.enumeration.engine import Enumeration
from games.knowledge.goals import Argument, Goal, Parts, opened, unwrapped
from games.knowledge.patterns import paths_in
from games.rules.contract import Move
from games.rules.history import History
from kripke import Refusal
from kripke.explicit.structure import Structure
from kripke.runtime.limits import TimeLimit, if_it_fits, memory_allowed
from kripke.truth import Decided, Listed, Truth

# Each assumes less than the one before, and so costs more. Each loads only when its turn comes.
CARD_ENGINES = [
    "games.knowledge.public_moves.engine:PublicMoves",
    "games.knowledge.small_hands.slots:Slots",
    "games.knowledge.small_hands.shows:PrivateShows",
    "games.knowledge.private_moves.engine:PrivateMoves",
    "games.knowledge.played_out.engine:PlayedOut",
]

QUICK, AMPLE = 50_000_000, 500_000_000  # bytes, which also bound the time: about half a second, and a few seconds
_MANY_LAYERS = 6  # beyond which one layer that follows everyone tends to be smaller
_DEEPEST = 40  # operators within each other
_BOOLEAN = s.And | s.Or | s.Implies | s.Iff

T = TypeVar("T")


def engines(history: History) -> Iterator[type[Engine]]:
    if isinstance(history, CardHistory):
        yield from map(resolve_name, CARD_ENGINES)
    yield Enumeration


def engine_for(question: Question) -> Engine:
    return next(engine(question) for engine in engines(question.history) if engine.objection(question) is None)


def structure(question: Question, *, reduce: bool = True, local: bool = False) -> Structure:
    """A structure that is exact for the question. If `local`, it need be so only at the actual history."""
    if not reduce:
        return _answered(question, lambda engine: engine.unreduced())
    if not local:
        return _answered(question, lambda engine: engine.whole())
    return _answered(premises.without_odds(question), lambda engine: _in_turn(engine, lambda _: []))


def connected(question: Question) -> Structure:
    return _answered(question, lambda engine: engine.connected())


def chances(history: History, player: str | None, turn: int) -> Chances:
    """A panel needs those of every turn so far, so they are kept."""
    if (key := ("chances", player, turn)) not in history.work:
        history.work[key] = _answered(Question(history.until(turn)), lambda engine: engine.chances(player))
    found: Chances = history.work[key]
    return found


def fitting(history: History, player: str) -> Sequence[Move] | None:
    """A history that the premises allow, and that the player cannot tell from this one."""
    return _answered(Question(history), lambda engine: engine.fitting(player))


def truth(history: History, formula: s.Formula) -> Truth:
    """Whether the formula holds at the actual history."""
    found = settled(Question(history, [formula]))
    if isinstance(found, Argument):
        return Decided(found.holds, found.method, found.noun, found.notes)
    return Listed(found, formula)


def settled(question: Question) -> Found:
    """For one formula. The parts of a large Boolean combination may each be in reach of another method."""
    formula = question.formula
    if not isinstance(unwrapped(Goal(formula)).body, _BOOLEAN) or _is_too_deep(formula):
        return _as_a_whole(question)
    with if_it_fits(AMPLE):
        return _as_a_whole(question)
    met = set[Goal]()
    holds = _by_parts(question.history, Goal(formula), met)
    return Argument(holds, "each part by a method of its own", "history", met, notes=("decided part by part",))


def first_of(attempts: Iterable[tuple[Callable[[], T | None], float]], tried: list[str]) -> T | None:
    """The result of the first method that has one within its memory. `tried` gets what the searches have to say."""
    for method, memory in attempts:
        with if_it_fits(memory):
            try:
                if (found := method()) is not None:
                    return found
            except Inconclusive as search:
                tried.append(str(search))
    return None


def searches(engine: CardEngine) -> list[Callable[[], Found | None]]:
    """The methods that need no exact model. Each works harder when it is allowed more memory."""
    if _suits_the_solver(engine):
        from games.knowledge.search.searching import Search

        return [Search(engine).decide]
    return [engine.argued, partial(bounds.by_forgetting, engine), partial(bounds.by_sampling, engine)]


def _answered(question: Question, work: Callable[[Engine], T]) -> T:
    """By the first engine that has no objection, and if that refuses, by the next one or by enumeration."""
    engine = engine_for(question := premises.without_idle_strategies(question))
    try:
        return work(engine)
    except TimeLimit:
        raise
    except Refusal as refusal:
        if engine.gives_way:
            later = dropwhile(lambda each: not isinstance(engine, each), engines(question.history))
            for other in islice((each for each in later if each.objection(question) is None), 1, 2):
                with if_it_fits():
                    return work(other(question))
        if not isinstance(engine, Enumeration):
            with if_it_fits(QUICK):  # what a reduction cannot hold is listed only if it is small after all
                return work(Enumeration(question))
        elif objections := list(filter(None, (each.objection(question) for each in engines(question.history)))):
            raise Refusal(f"{objections[-1]}, so all histories must be listed: {refusal}") from None
        raise


def _as_a_whole(question: Question) -> Found:
    try:
        return _answered(premises.without_odds(question), lambda engine: _in_turn(engine, searches))
    except TimeLimit:
        raise
    except Refusal:
        with if_it_fits():
            if (found := premises.by_doing_without(question, settled)) is not None:
                return found
        raise


def _in_turn(engine: Engine, searching: Callable[[CardEngine], Sequence[Callable[[], T | None]]]) -> Structure | T:
    """A small exact model, a short search, a larger model, a long search, and the largest model that fits."""
    question, tried = engine.question, list[str]()
    if not isinstance(engine, CardEngine):
        return engine.connected()
    if len(question.followed) < 2 and question.pattern:  # there is nothing to choose
        return engine.unfolded()
    models = [engine.unfolded, engine.connected] if question.pattern else [engine.connected]
    if question.pattern and len(paths_in(question.pattern)) > _MANY_LAYERS:
        models.reverse()

    def attempts() -> Iterator[tuple[Callable[[], Structure | T | None], float]]:
        if question.pattern and engine.unfolds_first:
            yield engine.unfolded, inf
        yield from ((model, QUICK) for model in models)  # most questions are small, and a model gives the best reason
        others = searching(engine)
        yield from ((search, AMPLE) for search in others)
        if memory_allowed() > AMPLE:
            yield from ((model, AMPLE) for model in models)
            yield from ((search, inf) for search in others)
        if models[0] == engine.connected and question.pattern:
            yield engine.connected, inf

    if (found := first_of(attempts(), tried)) is not None:
        return found
    try:
        return engine.exact()
    except TimeLimit:
        raise
    except Refusal as refusal:
        raise (type(refusal)(f"{tried[-1]}; and {refusal}") if tried else refusal) from None


def _suits_the_solver(engine: CardEngine) -> bool:
    """Where no card moves unseen, a lemma about a few cards rules out too little."""
    game, history, formula = engine.game, engine.history, engine.question.formula
    if game.ordered_hands or len(set(game.deck.pack)) < len(game.deck.pack) or not engine.log.picks:
        return False
    if history.premises.profile is not None or history.loose_clues:
        return False
    if any(isinstance(meaning, Feature) for meaning in engine.meanings):
        return False
    if opened(unwrapped(Goal(formula)), game.players) is None:  # the search would hand all of it back to the engine
        return False
    return not _is_too_deep(formula)


def _is_too_deep(formula: s.Formula) -> bool:
    """For methods that recurse on it."""
    return formula.fold(lambda _, below: 1 + max(below, default=0)) > _DEEPEST


def _by_parts(history: History, goal: Goal, met: set[Goal]) -> bool:
    """Whether the goal is met. Adds it or its opposite to `met`, and so for the parts that were decided."""
    goal = unwrapped(goal)
    if goal not in met and goal.opposite not in met:
        if isinstance(goal.body, _BOOLEAN):
            parts = opened(goal, history.game.players)
            assert isinstance(parts, Parts)
            is_met = _combined(parts.every, [partial(_by_parts, history, part, met) for part in parts.goals])
        else:
            is_met = truth(history, goal.body).holds == goal.wanted
        met.add(goal if is_met else goal.opposite)
    return goal in met


def _combined(every: bool, parts: Iterable[Callable[[], bool]]) -> bool:
    """A part that is refused does not matter if another decides."""
    refusals = []
    for part in parts:
        try:
            if part() != every:
                return not every
        except TimeLimit:
            raise
        except Refusal as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    return every
