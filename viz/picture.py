"""What a diagram shows, apart from how it is drawn."""

import textwrap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from formulas.printing import LATEX, UNICODE
from formulas.syntax import Node
from kripke.building.valuations import describe
from kripke.explaining.explanation import brief
from kripke.explicit.structure import Structure
from viz.faces import Face, face_of, hand_in

_MOST_VALUES = 12


@dataclass
class Box:
    """A world."""

    title: str
    lines: Sequence[str]
    actual: bool = False
    marked: bool = False
    notes: Sequence[str] = ()  # what an explanation found here
    hands: Sequence[tuple[str, Sequence[Face]]] = ()
    world: str = ""  # its name


@dataclass
class Link:
    source: int
    target: int
    agents: Sequence[str]
    heads: Literal["none", "forward", "both"]


@dataclass
class Picture:
    agents: Sequence[str]  # all of the model's, so that each keeps its colour from picture to picture
    boxes: list[Box] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    frames: list[tuple[str, Sequence[int]]] = field(default_factory=list)
    mark: str = ""  # what a marked box means
    captions: list[str] = field(default_factory=list)
    in_sequence: bool = False  # whether the two frames are a model before and after an update
    maths: dict[str, str] = field(default_factory=dict)  # LaTeX for the formulas that its text has

    def written(self, formula: Node, limit: int) -> str:
        if not (text := brief(formula, limit, UNICODE)).endswith(" ..."):
            self.maths[text] = LATEX.write(formula)
        return text

    @property
    def drawn_agents(self) -> list[str]:
        drawn = {agent for link in self.links for agent in link.agents}
        return [agent for agent in self.agents if agent in drawn]

    @property
    def key(self) -> list[str]:
        """The lines below the agents' colours."""
        captions = [line for caption in "\n".join(self.captions).splitlines() for line in textwrap.wrap(caption, 90)]
        return [f"✓ and shaded: {self.mark}", *captions] if self.mark else captions

    def then(self, later: "Picture", label: str) -> "Picture":
        """The two side by side."""
        size, boxes = len(self.boxes), [*self.boxes, *later.boxes]
        links = [*self.links, *(replace(k, source=k.source + size, target=k.target + size) for k in later.links)]
        frames: list[tuple[str, Sequence[int]]] = [("before", range(size)), (label, range(size, len(boxes)))]
        captions = [
            caption if caption in other.captions else f"{when}: {caption}"
            for when, own, other in (("Before", self, later), ("After", later, self))
            for caption in own.captions
        ]
        captions = list(dict.fromkeys(captions))
        return replace(self, boxes=boxes, links=links, frames=frames, captions=captions, in_sequence=True)


def box_of(structure: Structure, world: int, description: str | None, name: str) -> Box:
    """A world by its description if it has one, and otherwise by its name and values."""
    if description is not None:
        hands = {line: _hand(line, structure.naming.card_groups) for line in description.split("\n")}
        if structure.naming.noun == "world" or any(":" in line and not hand for line, hand in hands.items()):
            return Box("", description.split("\n"), world=name)
        lines = [line for line, hand in hands.items() if not hand]
        return Box("", lines, hands=[hand for hand in hands.values() if hand], world=name)
    values = describe((symbol, structure.valuation.column(symbol)[world]) for symbol in structure.valuation.symbols)
    if len(values) > _MOST_VALUES:
        values = [*values[:_MOST_VALUES], f"and {len(values) - _MOST_VALUES} more"]
    lines = []
    for value in values:
        if lines and len(lines[-1] + value) <= 16:
            lines[-1] += ", " + value
        else:
            lines.append(value)
    return Box(name, lines, world=name)


def _hand(line: str, groups: Mapping[str, Collection[str]]) -> tuple[str, list[Face]] | None:
    place, cards = hand_in(line) or ("", ["?"])
    faces = [face for card in cards if (face := face_of(card, groups))]
    return (place, faces) if len(faces) == len(cards) else None
