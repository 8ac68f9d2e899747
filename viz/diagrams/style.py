"""The user's choices for a diagram: those of the model file, and over them those of the call."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from kripke import InputError, Refusal
from kripke.errors import unknown
from kripke.explicit.structure import Structure
from kripke.formats import drawing
from viz.diagrams.picture import Box


class Style:
    def __init__(self, given: Mapping[str, Any], stored: Mapping[str, Any] = {}) -> None:
        """Both are as `drawing.read` returns them."""
        tables = {key: value for key, value in given.items() if isinstance(value, Mapping)}
        self._unmatched, self._known = {name for table in tables.values() for name in table}, list[str]()
        self._given = set(self._unmatched)
        if "layout" in given:  # the positions in the file would undo it
            stored = {key: value for key, value in stored.items() if key != "positions"}
        both = {**stored, **given}
        both |= {key: {**stored[key], **own} for key, own in tables.items() if isinstance(stored.get(key), Mapping)}
        self.layout: str = both.get("layout", "auto")
        self.positions: Mapping[str, Sequence[float]] = both.get("positions", {})
        labels = both.get("labels", "auto")
        self.labels: str = labels if isinstance(labels, str) else "auto"
        self.own_labels: Mapping[str, str] = {} if isinstance(labels, str) else labels
        self.colours = {name: drawing.COLOURS.get(each, each) for name, each in both.get("colours", {}).items()}
        self.legend: bool | str = both.get("legend", True)
        self.ghosts: bool | None = both.get("ghosts")
        self.preset: dict[str, Sequence[str]] = {}  # by world, lines in place of its values, as for an event

    def by_agent(self, agents: Sequence[str]) -> dict[str, str]:
        """Their colours."""
        self._unmatched -= set(agents) & set(self.colours)
        self._known += agents if self.colours else ()
        return {agent: self.colours[agent] for agent in agents if agent in self.colours}

    def by_world(self, table: Mapping[str, Any], structure: Structure, boxes: Mapping[int, Box]) -> dict[int, Any]:
        """A key is the name of a world, or else the label in its box."""
        found, shown = {}, {" ".join([box.title, *box.lines]).strip(): world for world, box in boxes.items()}
        self._known += [box.world for box in boxes.values()]
        for name, value in table.items():
            world = shown.get(name)
            with suppress(InputError, Refusal):
                world = structure.naming.find(name)
            if world is None:
                continue
            if world in boxes and boxes[world].count > 1 and table is not self.positions:
                if name in self._given:
                    raise InputError(
                        f"the world '{name}' shares its box with others; raise --max-worlds to give it one"
                    )
            else:
                self._unmatched.discard(name)
                found[world] = value
        return {world: value for world, value in found.items() if world in boxes}

    def require_all_matched(self) -> None:
        for name in sorted(self._unmatched):
            raise unknown("agent or world" if name in self.colours else "world", name, dict.fromkeys(self._known))
