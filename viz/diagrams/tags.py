"""Tags, such as 2:A, show an agent's classes where lines would tangle and areas would overlap."""

from collections.abc import Sequence

from viz.diagrams.geometry import bounds
from viz.diagrams.lettering import size_of
from viz.diagrams.picture import Picture, Text
from viz.diagrams.shape import Shape, decides, members, partition

_GAP = 8


def add_tags(picture: Picture, shape: Shape, agents: Sequence[str]) -> None:
    """In the margin where that can be done, and otherwise in each box."""
    boxes = picture.boxes[: len(shape)]
    low, high = bounds(box.at + way * box.size / 2 for box in boxes for way in (-1, 1))
    left, top = low.real - 2 * _GAP, high.imag + 2 * _GAP
    for agent in sorted(agents, key=picture.agents.index, reverse=True):
        signs = _signs(shape, agent)
        size = bounds(size_of(f"{agent}:{sign}") for sign in signs)[1]
        if rows := _lines(picture, shape, agent, "imag"):
            ways = {first: complex(left - size.real / 2 - boxes[first].at.real) for first, *_ in rows}
            left -= size.real + _GAP
        elif columns := _lines(picture, shape, agent, "real"):
            ways = {first: 1j * (top + size.imag / 2 - boxes[first].at.imag) for first, *_ in columns}
            top += size.imag + _GAP / 2
        else:
            ways = {}
            for box, sign in zip(boxes, signs, strict=True):
                box.tags = [(agent, sign), *box.tags]
        picture.texts += [Text(f"{agent}:{signs[first]}", first, way, agent) for first, way in ways.items()]
    if agents or boxes[0].tags:
        picture.conventions.append("Worlds with the same tag look alike to the agent before its colon.")
    if any(fit_the_margin(picture, shape, agent) for agent in agents):
        picture.conventions.append("A tag in the margin is for its whole row or column.")


def fit_the_margin(picture: Picture, shape: Shape, agent: str) -> bool:
    return bool(_lines(picture, shape, agent, "imag") or _lines(picture, shape, agent, "real"))


def _lines(picture: Picture, shape: Shape, agent: str, coordinate: str) -> list[list[int]]:
    """The rows or the columns of a table, if each lies within one of the agent's classes."""
    lines = [round(getattr(box.at, coordinate)) for box in picture.boxes[: len(shape)]]
    return members(lines) if 3 * len(set(lines)) <= len(shape) and decides(lines, shape.classes[agent]) else []


def _signs(shape: Shape, agent: str) -> list[str]:
    """For each world's class: what the agent sees there, if that is short, and otherwise a number."""
    classes, worlds = shape.classes[agent], range(len(shape))
    own = {s: values for s, values in shape.values.items() if len(s.args) > 1 and str(s.args[0]) == agent}
    choices = [[f"{s.key}={v}" for v in values] for s, values in shape.values.items() if type(values[0]) is not bool]
    choices.append(["".join(str(s.args[-1]) for s, values in own.items() if values[w] is True) for w in worlds])
    for signs in choices:
        if partition(signs) == classes and all(0 < len(sign) <= 12 for sign in signs):
            return signs
    return [f"#{number + 1}" for number in classes]
