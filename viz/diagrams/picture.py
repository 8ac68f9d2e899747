"""What a diagram shows, apart from the language that it is written in."""

import textwrap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from formulas.printing import UNICODE
from formulas.syntax import Node
from kripke.explaining.explanation import brief
from kripke.explicit.naming import words_for
from kripke.explicit.structure import Structure
from viz.diagrams.lettering import LINE, SMALL, width_of
from viz.faces import Face, face_of, hand_in

# Okabe and Ito's palette, which survives colour blindness, with darker stand-ins for its two palest colours.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#AA4499", "#997700", "#332288", "#882255", "#555555"]
SHARED, FAINT, MARKED = "#222222", "#B0B0B0", "#FFF0B3"
DOUBLE_BORDER = 8 + 8j
_DASHES = ["solid", "dashed", "dotted"]
_MOST_VALUES = 12

Hand = tuple[str, Sequence[Face]]


@dataclass
class Box:
    """A world. A *ghost* is one that was ruled out, and a *fork* and a *knee* are joints in a tree of histories."""

    title: str
    lines: Sequence[str]
    actual: bool = False
    marked: bool = False
    notes: Sequence[str] = ()  # what an explanation found here
    hands: Sequence[Hand] = ()
    world: str = ""  # its name
    kind: Literal["world", "ghost", "fork", "knee"] = "world"
    at: complex = 0j
    side_by_side: bool = False  # whether the hands share one line, without their owners' names
    tags: Sequence[tuple[str, str]] = ()  # agents, and the signs of the classes that this world is in
    ranks: Sequence[tuple[str, int]] = ()  # agents, and how plausible they find this world
    fill: str | None = None
    members: Sequence[str] = ()  # some of the worlds that it stands for
    count: int = 1  # of all those

    @property
    def is_joint(self) -> bool:
        return self.kind in ("fork", "knee")

    @property
    def lists_hands(self) -> bool:
        """Whether it has a line for each hand, which then line up on the left."""
        return not self.side_by_side and bool(self.hands or (self.lines and hand_in(self.lines[0])))

    @property
    def card_width(self) -> int:
        return (
            round(max((width_of(rank + sign, 10) for _, faces in self.hands for rank, sign, _ in faces), default=0)) + 6
        )

    @property
    def size(self) -> complex:
        """With the second border, if it has one."""
        if self.is_joint:
            return 5 + 5j if self.kind == "fork" else 0j
        hands: list[float] = [len(faces) * (self.card_width + 2) for _, faces in self.hands]
        if self.side_by_side:
            hands = [sum(hands) + 6 * (len(hands) - 1)]
        elif hands:
            hands = [max(hands) + max(width_of(f"{place}: ") for place, _ in self.hands)] * len(hands)
        texts = [width_of(line) for line in [*self.lines, *self.notes]]
        texts += [1.08 * width_of(self.title)] if self.title else []
        texts += [width_of("  ".join(f"{agent}:{sign}" for agent, sign in self.tags), SMALL)] if self.tags else []
        if self.ranks:
            texts.append(
                1.08 * width_of("  ".join(["rank", *(f"{agent}:{rank}" for agent, rank in self.ranks)]), SMALL)
            )
        width = max([*hands, *texts, 10]) + (26 if self.marked else 14)
        height = max(LINE * len(texts) + 20 * len(hands), LINE) + (12 if len(hands) > 1 else 8)
        return complex(width, height) + (DOUBLE_BORDER if self.actual else 0)


@dataclass
class Link:
    """A *stub* leads to worlds that are not drawn, a *ghost* is a line that was, and a *branch* is a move in a tree.

    A *match* joins bisimilar worlds of two models.
    """

    source: int
    target: int
    agents: Sequence[str]
    heads: Literal["none", "forward", "both"]
    kind: Literal["relation", "stub", "ghost", "branch", "match"] = "relation"
    words: str = ""  # a label other than the agents
    tip: complex | None = None  # where it ends, from the centre of the target, if not at its border
    bend: float = 0  # in degrees to the left; for a loop, the direction in which it sticks out
    label_at: float | None = 0.5  # the share of the way at which the label stands, if there is one

    @property
    def label(self) -> str:
        return self.words or ",".join(self.agents)

    @property
    def enters_a_cluster(self) -> bool:
        return self.kind == "relation" and self.tip is not None

    @property
    def is_loop(self) -> bool:
        return self.source == self.target and self.tip is None


@dataclass
class Area:
    """An agent's shaded class or cluster, or else a frame. Each corner is a box and the way from its centre."""

    corners: Sequence[tuple[int, complex]]
    agent: str | None = None
    label: str = ""
    members: Sequence[int] = ()
    fixed: bool = False  # whether it stays where it is when a user moves that box


@dataclass
class Text:
    """Words that stand free, at some way from the centre of a box."""

    words: str
    box: int
    way: complex
    agent: str | None = None  # whose colour it has
    size: float = SMALL
    fixed: bool = False  # as for an area


@dataclass
class Picture:
    agents: Sequence[str]  # all of the model's, so that each keeps its colour from picture to picture
    boxes: list[Box] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    frames: list[tuple[str, Sequence[int]]] = field(default_factory=list)
    mark: str = ""  # what a marked box means
    captions: list[str] = field(default_factory=list)
    conventions: list[str] = field(default_factory=list)  # captions that say how to read its signs
    maths: dict[str, Node] = field(default_factory=dict)  # the formulas that its text has
    in_boxes: bool = False  # whether the boxes' lines may have those, as an event's do
    placed: bool = False  # whether the boxes have their places. If not, Graphviz ranks them from left to right
    areas: list[Area] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    colours: Mapping[str, str] = field(default_factory=dict)  # the user's choices, by agent
    legend: bool | str = True

    def written(self, formula: Node, limit: int) -> str:
        self.maths[text := brief(formula, limit, UNICODE)] = formula
        return text

    def colour_of(self, agent: str) -> str:
        return self.colours.get(agent) or PALETTE[self.agents.index(agent) % len(PALETTE)]

    def pen_of(self, link: Link) -> tuple[str, str]:
        """Its colour and its dashes."""
        if link.kind == "match":
            return "#777777", "dashed"
        if link.kind in ("ghost", "branch") or not link.agents:
            return (FAINT, "dashed") if link.kind == "ghost" else ("#777777", "solid")
        first, *others = link.agents
        dashes = "solid" if others else _DASHES[self.agents.index(first) // len(PALETTE) % len(_DASHES)]
        return SHARED if others else self.colour_of(first), "dotted" if link.kind == "stub" else dashes

    def shade_of(self, box: Box) -> str | None:
        """The user's colour, thinned to a third so that the label stays readable. Beside those, only ticks mark."""
        if box.fill is not None:
            return "#" + bytes(170 + part // 3 for part in bytes.fromhex(box.fill[1:])).hex().upper()
        return MARKED if box.marked and not any(each.fill for each in self.boxes) else None

    def outline(self, area: Area) -> list[complex]:
        return [self.boxes[box].at + way for box, way in area.corners]

    @property
    def has_shared_lines(self) -> bool:
        return any(len(link.agents) > 1 and link.kind == "relation" for link in self.links)

    @property
    def drawn_agents(self) -> list[str]:
        drawn: set[str | None] = {agent for link in self.links for agent in link.agents}
        drawn.update([each.agent for each in self.areas], [each.agent for each in self.texts])
        drawn.update(agent for box in self.boxes for agent, _ in box.tags)
        return [agent for agent in self.agents if agent in drawn]

    def key(self, width: int = 90) -> list[str]:
        """The lines below the agents' colours."""
        captions = [self.legend] if isinstance(self.legend, str) else [*self.captions, *dict.fromkeys(self.conventions)]
        # A formula stays on one line, so that it is still found and set as one.
        kept = "\n".join(captions)
        for formula in sorted(self.maths, key=len, reverse=True):
            kept = kept.replace(formula, formula.replace(" ", "\0"))
        lines = [each for line in kept.splitlines() for each in _evenly(line, width)]
        sign = "✓" if any(box.fill for box in self.boxes) else "✓ and shaded"
        return ([f"{sign}: {self.mark}"] if self.mark else []) + [line.replace("\0", " ") for line in lines]


def _evenly(sentence: str, width: int) -> list[str]:
    """In lines of about the same length."""
    even = len(sentence) // (len(sentence) // width + 1) + 10
    return textwrap.wrap(sentence, max(even, 1), break_long_words=False, break_on_hyphens=False)


def box_of(structure: Structure, world: int, description: str | None, name: str) -> Box:
    """A world by its description if it has one, and otherwise by its name and values."""
    if description is not None:
        hands = {line: _hand(line, structure.naming.card_groups) for line in description.split("\n")}
        if structure.naming.noun == "world" or any(":" in line and not hand for line, hand in hands.items()):
            return Box("", description.split("\n"), world=name)
        lines = [line for line, hand in hands.items() if not hand]
        return Box("", lines, hands=[hand for hand in hands.values() if hand], world=name)
    values = words_for((symbol, structure.valuation.column(symbol)[world]) for symbol in structure.valuation.symbols)
    return Box(name, in_lines(values), world=name)


def in_lines(values: Sequence[str]) -> list[str]:
    if len(values) > _MOST_VALUES:
        values = [*values[:_MOST_VALUES], f"and {len(values) - _MOST_VALUES} more"]
    lines: list[str] = []
    for value in values:
        if lines and len(lines[-1] + value) <= 16:
            lines[-1] += ", " + value
        else:
            lines.append(value)
    return lines


def _hand(line: str, groups: Mapping[str, Collection[str]]) -> Hand | None:
    place, cards = hand_in(line) or ("", ["?"])
    faces = [face for card in cards if (face := face_of(card, groups))]
    return (place, faces) if len(faces) == len(cards) else None
