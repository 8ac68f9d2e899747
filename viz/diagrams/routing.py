"""Bending lines around boxes, and finding free spots for loops and labels. Curves are made as TikZ makes them."""

from cmath import phase, rect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import degrees, radians

import numpy as np

from kripke.explicit.arrays import Array
from kripke.runtime.checkpoints import checkpoint
from viz.diagrams.geometry import border, bounds, corners, on_curve, overlapping, sides, touches
from viz.diagrams.lettering import size_of
from viz.diagrams.picture import Area, Link, Picture, Text

LOOP_OPENING, LOOP_REACH = 24, 30  # degrees to each side, and points
_STUB = 24
_TIKZ_LOOSENESS = 0.3915
_BENDS = [0, *(sign * angle for angle in (10, 18, 28, 40, 55, 70, 85) for sign in (1, -1))]
_CLEARANCES = [3 + 3j, 10 + 10j]  # around a box: one that a line must keep, and one that it should
_DIRECTIONS = [90, 270, 180, 0, 45, 135, 225, 315]
_SHARES = [0.5, 0.33, 0.67, 0.42, 0.58, 0.24, 0.76]
_MOST_LETTERS = 64
_MOST_ROUTED = 600  # lines; more are unreadable however they go


def curve_of(picture: Picture, link: Link) -> list[complex]:
    """The four points of a cubic Bézier curve."""
    source, target = picture.boxes[link.source], picture.boxes[link.target]
    goal = target.at + (link.tip or 0)
    if link.is_loop:
        out, back = _unit(link.bend + LOOP_OPENING), _unit(link.bend - LOOP_OPENING)
    else:
        heading = degrees(phase(goal - source.at))
        out, back = _unit(heading + link.bend), _unit(heading + 180 - link.bend)
    start = source.at + border(source.size, out)
    end = goal if link.tip is not None else goal + border(target.size, back)
    reach = LOOP_REACH if link.is_loop else _TIKZ_LOOSENESS * abs(end - start)
    return [start, start + reach * out, end + reach * back, end]


def label_spot(picture: Picture, link: Link) -> complex:
    """The centre of the label: on the line, or just beyond a loop or stub."""
    curve = curve_of(picture, link)
    if link.kind == "stub":
        return curve[-1] + border(size_of(link.label), link.tip or 1)
    spot = complex(on_curve(curve, np.array(link.label_at or 0.5)))
    return spot + border(size_of(link.label) + 4j, _unit(link.bend)) if link.is_loop else spot


def extent(picture: Picture) -> tuple[complex, complex]:
    """The lower left and the upper right corner of all that is drawn."""
    blocks = [(box.at, box.size) for box in picture.boxes]
    blocks += [(picture.boxes[text.box].at + text.way, size_of(text.words, text.size)) for text in picture.texts]
    blocks += [(label_spot(picture, link), size_of(link.label)) for link in picture.links if link.label_at]
    points = [centre + way for centre, size in blocks for way in corners(size)]
    points += [point for link in picture.links for point in on_curve(curve_of(picture, link), np.linspace(0, 1, 9))]
    return bounds([*points, *(point for area in picture.areas for point in picture.outline(area))])


def route(picture: Picture) -> None:
    """Sets each link's bend and the place of its label, and gives each area its label."""
    page, links = _Page(picture), picture.links
    lines = [link for link in links if link.source != link.target]
    for link in sorted(lines[:_MOST_ROUTED], key=lambda link: (link.kind != "branch", page.length(link))):
        page.add_line(link, sum({other.source, other.target} == {link.source, link.target} for other in lines) > 1)
    named = sorted((link for link in links if link.kind == "relation"), key=page.length, reverse=True)
    # Where the names would crowd the picture, two lines of each colour have one. A lone agent then needs none.
    alone, earlier = len(picture.drawn_agents) == 1, Counter[str]()
    crowded = len(named) > 12 if alone else sum(len(link.label) for link in named) > _MOST_LETTERS
    for link in named if crowded else ():
        earlier[link.label] += 1
        if len(link.agents) == 1 and (alone or earlier[link.label] > 2):
            link.label_at = None
    for link in links:
        if not link.label:
            link.label_at = None
    for link in links:
        if link.source == link.target:
            page.add_loop(link)
    for link in sorted(lines[:_MOST_ROUTED], key=page.length):
        if link.label_at:
            page.add_label(link)
    for label, agent in dict.fromkeys((area.label, area.agent) for area in picture.areas if area.label):
        page.add_heading([area for area in picture.areas if (area.label, area.agent) == (label, agent)])


def _unit(angle: float) -> complex:
    return rect(1, radians(angle))


class _Page:
    """What has been drawn so far, for the next thing to avoid."""

    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        self._blocks = [(box.at, box.size) for box in picture.boxes]  # and later the labels
        self._blocks += [(picture.boxes[text.box].at + text.way, size_of(text.words)) for text in picture.texts]
        self._centres, self._sizes = np.array(self._blocks).T
        self._middle = np.mean([box.at for box in picture.boxes])
        self._traces: list[tuple[Link, Array]] = []
        frames = [side for area in picture.areas if area.agent is None for side in sides(picture.outline(area))]
        self._frames = [np.linspace(start, end, int(abs(end - start) / 5) + 2) for start, end in frames]

    def length(self, link: Link) -> float:
        return abs(self._picture.boxes[link.source].at - self._picture.boxes[link.target].at)

    def add_line(self, link: Link, shares_its_ends: bool) -> None:
        checkpoint()
        ends = {link.source, link.target}
        near = [
            trace for other, trace in self._traces if other.kind == "branch" or {other.source, other.target} == ends
        ]
        # A line that ran through another area of its agent would seem to lead there too.
        areas = [area for area in self._picture.areas if area.agent in link.agents]
        own_boxes = [link.source] if link.tip is not None else list(ends)
        clusters = [self._picture.outline(area) for area in areas if set(own_boxes).isdisjoint(area.members)]
        best: tuple[float, float] | None = None
        for bend in _BENDS[1:] if shares_its_ends else _BENDS:
            if best and best[0] <= abs(bend):
                break
            trace = self._trace(replace(link, bend=bend))
            hits = [overlapping(self._centres, self._sizes + room, trace[:, None]).any(axis=0) for room in _CLEARANCES]
            covered, grazed = (np.delete(hit, own_boxes).sum() for hit in hits)
            covered += sum(touches(outline, trace[:-1], 0 * trace[:-1]).any() for outline in clusters) / 2
            along = 0 if link.kind == "branch" else sum(_closeness(trace[2:-2], other, 7) for other in near)
            inward = abs(trace.mean() - self._middle) < abs((trace[0] + trace[-1]) / 2 - self._middle) - 1
            cost = abs(bend) + 200 * covered + 14 * grazed + 25 * along + (3 if inward else 0)
            best = min(best or (cost, bend), (cost, bend), key=lambda each: each[0])
        assert best
        link.bend = 0 if link.kind == "branch" else best[1]
        self._traces.append((link, self._trace(link)))

    def add_loop(self, link: Link) -> None:
        """Or a stub, which keeps its direction if it has one."""
        box = self._picture.boxes[link.source]

        def towards(angle: float) -> Link:
            if link.kind == "stub":
                return replace(link, tip=border(box.size, _unit(angle)) + _STUB * _unit(angle))
            return replace(link, bend=angle)

        def cost(angle: float) -> float:
            trace = self._trace(each := towards(angle))
            low, high = bounds(trace[2:-2])
            crowding = self._crowding((low + high) / 2, high - low + 2 + 2j, own=link.source)
            label = self._crowding(label_spot(self._picture, each), size_of(link.label)) if link.label_at else 0
            outward = ((box.at - self._middle) / _unit(angle)).real / (abs(box.at - self._middle) + 1)
            oddness = 0.5 if angle % 90 else 0 if angle % 180 else 0.35  # above and below look best
            return float(crowding + label + oddness - outward * (0.8 if link.kind == "stub" else 0.3))

        best = towards(degrees(phase(link.tip)) if link.tip else min(_DIRECTIONS, key=cost))
        link.bend, link.tip = best.bend, best.tip
        self._traces.append((link, self._trace(link)))
        if link.label_at:
            self._blocks.append((label_spot(self._picture, link), size_of(link.label)))

    def add_label(self, link: Link) -> None:
        size = size_of(link.label)
        spots = {share: label_spot(self._picture, replace(link, label_at=share)) for share in _SHARES}
        link.label_at = min(spots, key=lambda share: self._crowding(spots[share], size + 9 + 9j, link))
        self._blocks.append((spots[link.label_at], size))

    def add_heading(self, areas: Sequence[Area]) -> None:
        """Beside one of an agent's areas, and if possible outside all others."""
        picture, size = self._picture, size_of(areas[0].label)
        outlines = list(map(picture.outline, picture.areas))

        def cost(choice: tuple[int, complex, Area]) -> float:
            rank, spot, _ = choice
            covered = sum(touches(outline, np.array([spot]), np.array([size]))[0] for outline in outlines)
            return self._crowding(spot, size + 2 + 2j) + 8 * covered + rank / 4

        some = areas[:12]
        choices = [(*each, area) for area in some for each in enumerate(_beside(picture.outline(area), size))]
        _, spot, area = min(choices, key=cost)
        box = area.corners[0][0]
        picture.texts.append(Text(area.label, box, spot - picture.boxes[box].at, area.agent))
        self._blocks.append((spot, size))

    def _trace(self, link: Link) -> Array:
        """Points along it, a few printer's points apart."""
        curve = curve_of(self._picture, link)
        return on_curve(curve, np.linspace(0, 1, int(abs(curve[0] - curve[-1]) / 5) + 12))

    def _crowding(self, centre: complex, size: complex, link: Link | None = None, own: int | None = None) -> float:
        """How much a rectangle would cover, apart from the link or the box that it belongs to."""
        centres, sizes = np.array(
            [block for number, block in enumerate(self._blocks) if number != own] or [(np.inf, 0)]
        ).T
        lines = np.concatenate(
            [np.zeros(0), *self._frames, *(trace for other, trace in self._traces if other is not link)]
        )
        crossed = overlapping(lines, np.array(size), centre).sum()
        return float(10 * overlapping(centres, sizes, centre, size).sum() + min(crossed, 6))


def _closeness(these: Array, those: Array, within: float) -> int:
    return int((abs(these[:, None] - those) < within).any(axis=1).sum())


def _beside(outline: Sequence[complex], size: complex) -> Iterator[complex]:
    """Spots just outside a polygon, first at the ends of its longer direction."""
    (low, high), points = bounds(outline), np.array(outline)
    wide = (high - low).real > 1.3 * (high - low).imag
    for direction in map(_unit, [*([180, 0, 90, 270] if wide else [90, 270, 180, 0]), 135, 45, 225, 315]):
        turned = points / direction
        outermost = turned[turned.real > turned.real.max() - 9]
        yield complex(turned.real.max() + 5, outermost.imag.mean()) * direction + border(size, direction)
