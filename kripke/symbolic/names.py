"""The names of the worlds of a described model: their values, and then their events."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from formulas.syntax import Atom
from kripke.errors import InputError, commas, plural, unknown
from kripke.explicit.columns import Value
from kripke.explicit.naming import Naming, words_for
from kripke.symbolic.description import Description, World

_LONGEST, _LONGEST_START = 100, 44  # characters of a name in a reason, and of what is left of a longer one


@dataclass(frozen=True, eq=False)
class Names(Naming):
    """It names any world. A structure's own worlds are `listed`, and a diagram may have `captions` for them."""

    description: Description
    events: Sequence[Sequence[str]] = ()  # of each action that has added one to the names
    listed: Callable[[int], World] | None = None
    size: int = 0
    captions: Sequence[str] = ()

    @property
    def by_values(self) -> bool:  # type: ignore[override]
        return not self.events and not self.captions

    def of(self, world: World) -> str:
        happened = (events[event] for events, event in zip(self.events, world.events, strict=True))
        return "/".join([self.description.name(world.codes), *happened])

    def read(self, name: str) -> World:
        """The world need not exist."""
        start, *happened = name.rsplit("/", len(self.events))
        if len(happened) < len(self.events):
            raise InputError(f"after an action, a world's name ends with its event, as in .../{self.events[-1][0]}")
        for events, event in zip(self.events, happened, strict=True):
            if event not in events:
                raise unknown("event", event, events)
        numbers = tuple(events.index(event) for events, event in zip(self.events, happened, strict=True))
        return World(self.description.codes(start), numbers)

    def name(self, world: int) -> str:
        assert self.listed is not None
        return self.of(self.listed(world))

    def find(self, name: str) -> int:
        if (world := self.read(name)) not in self._numbers:
            raise InputError(f"unknown world '{self.short(name)}'")
        return self._numbers[world]

    @cached_property
    def _numbers(self) -> dict[World, int]:
        return {self.listed(number): number for number in range(self.size)} if self.listed else {}

    def caption(self, world: int) -> str | None:
        return self.captions[world] if self.captions else None

    def short(self, name: str) -> str:
        start, *happened = name.rsplit("/", len(self.events))
        if len(start) <= _LONGEST:
            return name
        parts = re.findall(r"(?:[^,(]|\([^)]*\))+", start)
        kept = start[: start.rfind(", ", 0, _LONGEST_START)] if ", " in start[:_LONGEST_START] else parts[0]
        amount = plural(len(parts), "value" if "=" in start else "true atom")
        return "/".join([f"{kept}, ... ({amount})", *happened])

    def portrait(self, name: str) -> str:
        return self.short(name)

    def contrast(self, name: str, other: str) -> str:
        if self.short(name) == name or not (changes := self.changes(self.read(name), self.read(other))):
            return ""
        return f"the same but for {commas(changes, 8)}" + (f" ({len(changes):,} changes)" if len(changes) > 8 else "")

    def changes(self, world: World, other: World) -> list[str]:
        """The values of a world that the other does not have."""
        values = zip(self.description.values(world.codes).items(), world.codes, other.codes, strict=True)
        return [literal(symbol, value) for (symbol, value), code, other_code in values if code != other_code]


def literal(symbol: Atom, value: Value, negation: str = "~") -> str:
    """Such as p, ~p or x=3."""
    return negation + symbol.key if value is False else words_for([(symbol, value)])[0]
