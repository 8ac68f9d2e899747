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

from formulas import K
from formulas import syntax as s
from games.cards.history import CardHistory
from games.knowledge import bounds, premises
from games.knowledge.contract import CardEngine, Chances, Engine, Question
from games.knowledge.enumeration.engine import Enumeration
from games.knowledge.patterns import paths_in
from games.rules.contract import Move
from games.rules.history import History
from kripke import Refusal
from kripke.explicit.evaluation import Evaluation
from kripke.explicit.structure import Structure
from kripke.runtime.limits import TimeLimit, if_it_fits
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
STEPS = 160  # of a long search for a chain
_MANY_LAYERS = 6  # beyond which one layer that follows everyone tends to be smaller

T = TypeVar("T")
Method = Callable[[], Structure | None]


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
    try:
        return _answered(premises.without_odds(question), _at_the_actual_history)
    except TimeLimit:
        raise
    except Refusal:
        with if_it_fits():
            if (found := premises.by_doing_without(question, partial(structure, local=True))) is not None:
                return found
        raise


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
    question = Question(history, [formula])
    if (found := _common_knowledge(question)) is not None:
        return found
    try:
        return Listed(structure(question, local=True), formula)
    except TimeLimit:
        raise
    except Refusal:
        if (holds := _by_parts(history, formula)) is None:
            raise
        return Decided(holds, "each part by a method of its own", "history", ("decided part by part",))


def first_of(attempts: Iterable[tuple[Method, float]]) -> Structure | None:
    """The result of the first method that has one within its memory."""
    for method, memory in attempts:
        with if_it_fits(memory):
            if (found := method()) is not None:
                return found
    return None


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


def _at_the_actual_history(engine: Engine) -> Structure:
    question = engine.question
    if not isinstance(engine, CardEngine):
        return engine.connected()
    if question.pattern and engine.unfolds_first:
        with if_it_fits():
            return engine.unfolded()
    # Unfolding needs a formula of bounded depth. It follows one or two viewers at a time, and so is mostly the smaller.
    thorough = engine.unfolded if question.pattern else engine.connected
    exact: list[Method] = [engine.unfolded, engine.connected] if question.pattern else [engine.connected]
    if question.pattern and len(paths_in(question.pattern)) > _MANY_LAYERS:
        exact.reverse()
    attempts: list[tuple[Method, float]] = [
        # Most questions are small, and an exact model gives the best reason.
        *((method, QUICK) for method in exact),
        # A bound costs about as much as one player's belief, and settles most formulas that it applies to at once.
        (partial(bounds.by_forgetting, engine), AMPLE),
        (partial(bounds.by_sampling, engine, STEPS // 8), AMPLE),
        # A search that has failed so far will probably go on failing, so the exact methods come first again.
        *((method, AMPLE) for method in exact),
        (partial(bounds.by_sampling, engine, STEPS), AMPLE),
        *((method, inf) for method in exact[: exact.index(thorough)]),
    ]
    # With one player there is nothing to choose. The last attempt may take all the memory, and its refusal is the one.
    found = first_of(attempts) if len(question.followed) > 1 else None
    return found or thorough()


def _common_knowledge(question: Question) -> Truth | None:
    """C f follows everyone's hand at once. But it holds if f does everywhere, and fails if some K K f does."""
    (formula,), history = question.roots, question.history
    if not isinstance(formula, s.Common | s.CommonStar) or len(group := formula.group or history.game.players) < 3:
        return None
    engine = engine_for(Question(history, [f := formula.operand]))
    if not isinstance(engine, CardEngine) or not engine.connected_is_everything:
        return None
    with if_it_fits(4 * QUICK):
        if not Evaluation(engine.connected()).falsity(f):
            return Decided(True, f"{engine.name}, the operand holds in every {engine.noun}", engine.noun)
        for first, second in zip(group, [*group[1:], group[0]], strict=True):
            nested = K(first, K(second, f))
            if not bounds.holds(_at_the_actual_history(engine_for(Question(history, [nested]))), nested):
                return Decided(False, f"{engine.name}, the operand fails two steps away", engine.noun)
    return None


def _by_parts(history: History, formula: s.Formula) -> bool | None:
    """The parts of a Boolean combination may each be in reach of another method. None if it stays open."""

    def part(f: s.Formula) -> bool | None:
        with if_it_fits():
            return truth(history, f).holds
        return None

    match formula:
        case s.Not(f):
            return None if (inner := _by_parts(history, f)) is None else not inner
        case s.Implies(f, g):
            return _by_parts(history, s.Or((~f, g)))
        case s.Iff(f, g):
            return None if None in (both := (part(f), part(g))) else both[0] == both[1]
        case s.And(operands) | s.Or(operands):
            deciding, found = isinstance(formula, s.Or), set(map(part, operands))
            if deciding in found:
                return deciding
            return None if None in found else not deciding
    return None
