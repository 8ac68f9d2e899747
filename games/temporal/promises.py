"""Which of the promises about time a game or a strategy has really made."""

from functools import cached_property
from inspect import isroutine

from games.cards.game import CONTRACT, CardGame, overrides
from games.rules.agent import Agent

_CONDUCT = "see", "odds", "interjection_odds", "facts"


def keeps_promise(game: CardGame, promise: str) -> bool:
    return (
        bool(getattr(game, promise))
        and _stands(type(game), promise)
        and not overrides(game, *CONTRACT, "atom_meaning", "facts")
    )


def goes_by_facts(strategy: type[Agent]) -> bool:
    """One that moves at random goes by nothing."""
    is_random = all(getattr(strategy, name) is getattr(Agent, name) for name in _CONDUCT)
    return is_random or _stands(strategy, "goes_by_facts")


def _stands(kind: type, promise: str) -> bool:
    """Any method may take part in the conduct, so a subclass that replaces one must make the promise anew."""
    maker = next(each for each in kind.__mro__ if promise in vars(each))
    replaced = {
        name
        for each in kind.__mro__
        if each not in maker.__mro__
        for name in vars(each)
        if isroutine(old := getattr(maker, name, None)) or isinstance(old, property | cached_property)
    }
    return bool(vars(maker)[promise]) and replaced <= {"__init__"}
