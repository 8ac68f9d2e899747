"""What a diagram shows, apart from how it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from kripke.engine.structure import Structure
from kripke.valuations import describe

_MOST_VALUES = 12


@dataclass
class Box:
    """A world."""

    title: str
    lines: Sequence[str]
    actual: bool = False
    marked: bool = False
    notes: Sequence[str] = ()  # what an explanation found here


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


def box_of(structure: Structure, world: int, description: str | None, name: str) -> Box:
    """A world by its description if it has one, and otherwise by its name and values."""
    if description is not None:
        return Box("", description.split("\n"))
    values = describe((symbol, structure.valuation.column(symbol)[world]) for symbol in structure.valuation.symbols)
    more = [f"and {len(values) - _MOST_VALUES} more"] * (len(values) > _MOST_VALUES)
    lines = [""]
    for value in values[:_MOST_VALUES] + more:
        if lines[-1] and len(lines[-1] + value) > 16:
            lines.append("")
        lines[-1] += ", " * bool(lines[-1]) + value
    return Box(name, [line for line in lines if line])
