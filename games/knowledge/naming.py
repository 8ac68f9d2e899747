"""Naming the worlds of a reduced card game.

A world stands for many histories. To *lift* it is to find a real one: not just any, but one that a viewer cannot tell
from a given history, so that a chain through the reduced model becomes a chain of real histories, edge by edge.
"""

from collections.abc import Callable, Collection, Mapping, Sequence

from games.cards.event_log import EventLog, portrait
from games.cards.events import picks_in
from games.knowledge.patterns import PUBLIC, Viewer
from kripke import Refusal
from kripke.explicit.naming import Naming

Lift = Callable[[int, EventLog, Viewer], EventLog]
_GLANCE = 60  # characters


class Lifted(Naming):
    def __init__(
        self, noun: str, root: EventLog, actual: int, lift: Lift, locate: Callable[[EventLog], int] | None = None
    ) -> None:
        """`root` is the actual history. `locate` finds the world of any history, where an engine can."""
        self.noun, self._root, self._actual, self._lift, self._locate = noun, root, actual, lift, locate
        self._found = {root.name: actual}

    def name(self, world: int) -> str:
        return self._root.name if world == self._actual else self._lifted(world, self._root, PUBLIC)

    def follow(self, name: str, agents: Sequence[str], world: int) -> str:
        return self._lifted(world, self._root.named(name), Viewer.of(*agents))

    def _lifted(self, world: int, base: EventLog, viewer: Viewer) -> str:
        name = self._lift(world, base, viewer).name
        self._found.setdefault(name, world)
        return name

    def find(self, name: str) -> int:
        if self._locate is not None:
            return self._locate(self._root.named(name))
        if name not in self._found:
            raise Refusal("this model finds only the histories that it has named; ask the record with at=")
        return self._found[name]

    @property
    def card_groups(self) -> Mapping[str, Collection[str]]:
        return self._root.game.deck.groups

    def caption(self, world: int) -> str:
        return portrait(self.name(world))

    def portrait(self, name: str) -> str:
        return portrait(name)

    def contrast(self, name: str, other: str) -> str:
        return other_picks(self._root, name, other)


def other_picks(root: EventLog, name: str, other: str) -> str:
    """How the first history went otherwise than the second, if both end in the same hands."""
    if name == other or name.partition(" (after ")[0] != other.partition(" (after ")[0]:
        return ""
    turns = enumerate(zip(root.named(name).turns, root.named(other).turns, strict=True))
    pairs = [(n, a, b) for n, (ours, theirs) in turns for a, b in zip(picks_in(ours), picks_in(theirs), strict=True)]
    return "the same hands, but " + _first_few([f"{a} at turn {n}, not {b.card}" for n, a, b in pairs if a != b])


def other_moves(name: str, other: str) -> str:
    """The same for histories that go by their moves, if those are too many to compare at a glance."""
    pairs = list(zip(name.split(" / "), other.split(" / "), strict=False))
    if len(name) <= _GLANCE or " / " not in name:
        return ""
    return _first_few([f"move {number} is {a}, not {b}" for number, (a, b) in enumerate(pairs, 1) if a != b])


def _first_few(differences: Sequence[str]) -> str:
    return "; ".join(differences[:2]) + (f"; and {len(differences) - 2} more" if len(differences) > 2 else "")
