"""Showing each agent's relation among placed boxes, in the plainest way that does not tangle.

| Relation | Shown as |
| S5 | lines; or shaded areas for large classes; or, if those would cover other worlds, tags |
| K45 | a shaded area for each cluster, with one arrow into it from each world that believes it |
| that of a crowd of agents | lines |
| any other | every arrow |
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

import numpy as np

from kripke.errors import commas
from kripke.explicit.bits import Bits
from kripke.explicit.relations import Clusters
from kripke.explicit.structure import Structure
from viz.diagrams import geometry, tags
from viz.diagrams.geometry import Pair
from viz.diagrams.picture import Area, Link, Picture
from viz.diagrams.shape import Shape, members

_ALL_LOOPS_UP_TO = 6  # worlds
_LONGEST_BAND = 12
_PADDING = (5, 8, 11)  # of each agent's areas, so that their outlines do not coincide


def add_relations(picture: Picture, structure: Structure, shown: Sequence[int], shaded: Collection[str]) -> float:
    """The boxes of the picture are the shown worlds. Returns the factor by which they had to spread."""
    shape, captions, spread = Shape.of(structure, shown), picture.captions, 1.0
    while True:  # tags make the boxes larger, so then all else is drawn anew
        spread *= _make_room(picture)
        picture.links, picture.areas, picture.texts, picture.conventions = [], [], [], []
        picture.captions = list(captions)
        drawing, tagged = _Relations(picture, shape, structure.naming.noun), dict(picture.boxes[0].tags)
        for agent, relation in structure.relations.items():
            if structure.excerpt and agent == structure.excerpt.crowd:
                drawing.add_crowd(agent)
            elif agent not in shape.classes:
                drawing.add_arrows(agent, isinstance(relation, Clusters))
            elif agent not in tagged:
                drawing.add_classes(agent, agent in shaded)
        drawing.add_links(" among these worlds" if structure.excerpt and structure.notes else "")
        if len(picture.boxes[0].tags) == len(tagged):
            break
    drawing.add_stubs(structure, shown)
    sure = [agent for agent in drawing.shape.classes if agent not in picture.drawn_agents]
    if sure and 1 < len(shown) == len(structure.worlds) and structure.naming.noun != "history":
        picture.captions.append(f"These boxes all look different to {commas(map(drawing.called, sure))}.")
    if empty := [agent for agent in drawing.outside_s5 if agent not in picture.drawn_agents]:
        picture.captions.append(f"No arrows here for {commas(map(drawing.called, empty))}, so every belief holds.")
    return spread


def _make_room(picture: Picture) -> float:
    """For ticks and tags, which the layout did not expect."""
    points, sizes = np.array([(box.at, box.size) for box in picture.boxes]).T
    factor = max(geometry.growth(points, sizes, 20 + 20j if picture.boxes[0].tags else 0j), 1)
    for box in picture.boxes:
        box.at *= factor
    return factor


def area_around(picture: Picture, boxes: Sequence[int], others: Sequence[int], padding: float) -> Area | None:
    """None if it would touch one of the others."""
    largest = geometry.bounds(picture.boxes[box].size for box in boxes)[1]  # so that a band is even
    corners = [(box, way) for box in boxes for way in geometry.corners(largest + 2 * padding * (1 + 1j))]
    area = Area([corners[n] for n in geometry.hull([picture.boxes[box].at + way for box, way in corners])])
    outside = [picture.boxes[box] for box in others if box not in boxes]
    centres, sizes = np.array([box.at for box in outside], complex), np.array([box.size for box in outside], complex)
    return None if geometry.touches(picture.outline(area), centres, sizes + 2 + 2j).any() else area


class _Relations:
    def __init__(self, picture: Picture, shape: Shape, noun: str) -> None:
        self.picture, self.shape, self._noun = picture, shape, noun
        boxes = picture.boxes[: len(shape)]
        self._points, self._sizes = np.array([box.at for box in boxes]), np.array([box.size for box in boxes])
        self._lines: dict[str, set[Pair]] = {}  # of the agents in S5
        self._arrows: dict[Pair, list[str]] = {}
        self._shaded: list[str] = []
        self._tagged: list[str] = []
        self.outside_s5: list[str] = []

    def add_crowd(self, agent: str) -> None:
        """Each line may be another member's, so a path of them is no class."""
        for a, b in np.argwhere(np.triu(self.shape.sees[agent], 1)).tolist():
            self.picture.links.append(Link(a, b, [agent], "none", label_at=None))
            self._say(f"A line of “{agent}” goes both ways. Who it is depends on the worlds that it joins.")

    def add_classes(self, agent: str, shaded: bool) -> None:
        classes = [each for each in members(self.shape.classes[agent]) if len(each) > 1]
        by_margin = shaded and bool(classes) and tags.fit_the_margin(self.picture, self.shape, agent)
        # Bands of several rows that cross bands of several columns would look like blocks.
        broad = by_margin and len(self.shape.classes) > 2 and max(map(len, classes)) > _LONGEST_BAND
        if shaded and classes and not broad and self._shade(agent, classes):
            self._say("The worlds in a shaded area look alike to its agent.")
        elif by_margin:
            self._tagged.append(agent)
        else:
            self._lines[agent] = {pair for each in classes for pair in self._joining(each)}

    def add_arrows(self, agent: str, clustered: bool) -> None:
        self.outside_s5.append(agent)
        sees = self.shape.sees[agent].copy()
        views = [sees[group[0]].nonzero()[0].tolist() for group in members([tuple(row) for row in sees.tolist()])]
        clusters = [view for view in views if len(view) > 1]
        if clustered and clusters and (areas := self._shade(agent, clusters)):
            self._say("Within a shaded cluster its agent has all arrows. A double tip leads to each of its worlds.")
            for cluster, area in zip(clusters, areas, strict=True):
                for source in set(sees[:, cluster[0]].nonzero()[0].tolist()) - set(cluster):
                    self.picture.links.append(self._into(source, cluster, area))
                sees[:, cluster] = False
        for source, target in np.argwhere(sees).tolist():
            self._arrows.setdefault((source, target), []).append(agent)

    def add_links(self, scope: str) -> None:
        """`scope` limits what is said of S5, since an excerpt may be in S5 where the whole model is not."""
        self._untangle()
        tags.add_tags(self.picture, self.shape, self._tagged)
        links, s5 = self.picture.links, list(self.shape.classes)
        # Beside an agent whose loops matter, a missing loop would suggest that a world is not considered possible.
        with_loops = len(self.shape) <= (_ALL_LOOPS_UP_TO if self.outside_s5 else 1)
        for agent, classes in self.shape.classes.items() if with_loops else ():
            for world, own in enumerate(classes):
                if agent not in self._shaded or classes.count(own) == 1:
                    self._arrows.setdefault((world, world), []).append(agent)
        for (source, target), agents in sorted(self._arrows.items()):
            back = self._arrows.get((target, source), []) if source != target else []
            if one_way := [agent for agent in self.shape.sees if agent in agents and agent not in back]:
                links.append(Link(source, target, one_way, "forward"))
            if source < target and (two_way := [agent for agent in agents if agent in back]):
                links.append(Link(source, target, two_way, "both"))
        drawn = sorted(set[Pair]().union(*self._lines.values()))
        links += [Link(*pair, [a for a in self._lines if self.shape.sees[a][pair]], "none") for pair in drawn]
        if s5 and not with_loops:
            whose = ("S5" if self.shape.is_s5 else f"S5 for {commas(s5)}") + scope
            self.picture.captions.append(f"{whose}: {'lines go both ways, and ' if drawn else ''}loops are left out.")
        elif drawn:
            self._say("A line without heads goes both ways.")
        every = {(a, b) for agent in self._lines for a, b in np.argwhere(np.triu(self.shape.sees[agent], 1)).tolist()}
        if every - set(drawn):
            self._say("Worlds joined by a path of one agent's lines look alike to that agent too.")

    def add_stubs(self, structure: Structure, shown: Sequence[int]) -> None:
        """Without them, a world at the edge of a part would look as if its agents were sure."""
        excerpt, hidden = structure.excerpt, structure.worlds - Bits.of(shown, structure.size)
        beyond = {agent: relation.diamond(hidden) for agent, relation in structure.relations.items() if hidden}
        stubs, remoteness = dict[int, list[str]](), abs(self._points - self._points.mean())
        for agent, doubting in (excerpt.beyond if excerpt else beyond).items():
            for each in members(self.shape.classes.get(agent, range(len(shown)))):
                if at_the_edge := [box for box in each if shown[box] in doubting]:
                    stubs.setdefault(max(at_the_edge, key=remoteness.__getitem__), []).append(agent)
        for world, agents in stubs.items():
            words = f"{len(agents)} agents" if len(agents) > 3 else ""
            self.picture.links.append(Link(world, world, agents, "none", "stub", words, tip=0j))
        for (world, side), whose in excerpt.cuts.items() if excerpt else ():
            box = shown.index(world)
            self.picture.links.append(Link(box, box, whose, "none", "stub", tip=side, label_at=None))
        if any(link.kind == "stub" for link in self.picture.links):
            self._say("A dotted line leads on to worlds that are not drawn.")

    def called(self, agent: str) -> str:
        """A bare number could be taken for a card or a value."""
        return f"{'agent' if self._noun == 'world' else 'player'} {agent}" if agent.isdecimal() else agent

    def _say(self, convention: str) -> None:
        self.picture.conventions.append(convention)

    def _shade(self, agent: str, groups: Sequence[Sequence[int]]) -> list[Area]:
        """For all the groups or for none."""
        padding, areas = _PADDING[min(len(self._shaded), len(_PADDING) - 1)], list[Area]()
        for group in groups:
            if (area := area_around(self.picture, group, range(len(self.shape)), padding)) is None:
                return []
            if any(geometry.meet(self.picture.outline(area), self.picture.outline(other)) for other in areas):
                return []
            areas.append(Area(area.corners, agent, self.called(agent), group))
        self._shaded.append(agent)
        self.picture.areas += areas
        return areas

    def _into(self, source: int, cluster: Sequence[int], area: Area) -> Link:
        """It ends between the worlds, so as not to single one out, and on a side that faces the source if it can."""
        start, points, sizes = self._points[source], self._points[cluster], self._sizes[cluster]

        def cost(choice: tuple[complex, complex]) -> float:
            tip, side = choice
            facing = -geometry.cross(side, start - tip) / abs(side) / abs(start - tip)
            at_a_world = geometry.overlapping(points, sizes, tip, 2 * _PADDING[-1] * (1 + 1j) + 2 + 2j).any()
            return float(abs(start - tip) + (400 if at_a_world else 0) + (150 if facing < 0.3 else 0) - 40 * facing)

        sides, shares = geometry.sides(self.picture.outline(area)), [0.5] if len(cluster) == 2 else [0.5, 0.33, 0.67]
        tip, _ = min(((a + share * (b - a), b - a) for a, b in sides for share in shares), key=cost)
        target = min(cluster, key=lambda world: abs(self._points[world] - tip))
        return Link(source, target, [area.agent or ""], "forward", tip=complex(tip - self._points[target]))

    def _is_triangle(self, worlds: Sequence[int]) -> bool:
        points, sizes = self._points[list(worlds)], self._sizes[list(worlds)]
        return len(worlds) == 3 and not geometry.run_over(points, sizes, [(0, 1), (1, 2), (0, 2)])

    def _joining(self, worlds: Sequence[int]) -> Iterator[Pair]:
        """A triangle whole. Of a larger class, the edges of its cube, and the shortest lines that connect it."""
        drawn = set[Pair]().union(*self._lines.values())
        part = {world: world for world in worlds}

        def length(pair: Pair) -> float:
            hidden = geometry.run_over(self._points, self._sizes, [pair]) if len(worlds) <= 12 else 0
            return float(abs(self._points[pair[0]] - self._points[pair[1]])) * (0.5 if pair in drawn else 1 + hidden)

        for a, b in sorted(combinations(worlds, 2), key=lambda pair: (not self._is_edge(pair), length(pair))):
            if part[a] != part[b] or self._is_edge((a, b)) or self._is_triangle(worlds):
                yield a, b
                part = {world: part[a] if joined == part[b] else joined for world, joined in part.items()}

    def _is_edge(self, pair: Pair) -> bool:
        bits = self.shape.bits
        return bits is not None and bits.shape[1] <= 5 and (bits[pair[0]] != bits[pair[1]]).sum() == 1

    def _untangle(self) -> None:
        """The agent whose lines add most to a tangle gets tags instead. The edges of a cube are easy to follow."""

        def tangle(without: str | None = None) -> int:
            pairs = {pair for agent, own in self._lines.items() if agent != without for pair in own}
            return geometry.tangle(self._points, self._sizes, [pair for pair in pairs if not self._is_edge(pair)])

        # The lines of a large class are a mere path, which is harder to follow than the lines of pairs.
        large = [agent for agent in self._lines if max(map(len, members(self.shape.classes[agent]))) > 4]
        if large and tangle() > len(self.shape) / 3:
            self._lines = {agent: lines for agent, lines in self._lines.items() if agent not in large}
            self._tagged += large
        while tangle() > 12 + 1.5 * len(self.shape):
            del self._lines[agent := min(self._lines, key=tangle)]
            self._tagged.append(agent)
