"""Watching what players know: the subset construction, and its like for several players.

A *scene* is a small Kripke model of the histories that some viewers' doubts lead to. Its worlds are the nodes of an
inner watcher, so for one viewer it is just a set of those. The next scene follows from the last and from what is seen
of a move. Scenes that are alike are one object, and that is how knowledge comes to repeat itself.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from games.temporal.plays import Edge, Node
from games.temporal.watchers import Keeping, Watcher
from kripke import Refusal

Team = tuple[str, ...]  # a viewer: players who pool what they see
Successor = tuple[Node, tuple[Hashable, ...]]  # an inner node, and each viewer's view

_PER_WORLD = 250  # bytes


class HiddenTurns(Refusal):
    """No more memory would help."""


@dataclass(eq=False)
class Scene:
    worlds: Sequence[Node]
    weights: Sequence[Fraction]  # all 1, unless they are followed
    classes: Sequence[Sequence[Hashable]]  # by world and viewer
    numbers: dict[Hashable, int]  # of the worlds, by their colours
    successors: dict[Successor, Fraction] | None = None
    members: list[dict[Hashable, list[Successor]]] = field(default_factory=list)  # of each viewer's views
    later: dict[Successor, tuple[Scene, int]] = field(default_factory=dict)


class Scenes(Keeping):
    """A node has a scene, and the number of the real world in it.

    With `merging`, bisimilar worlds become one. That is exact for K and C of these viewers, but not for P or D.
    """

    def __init__(self, inner: Watcher, viewers: Sequence[Team], weighted: bool, merging: bool) -> None:
        super().__init__(inner.plays)
        self._inner, self._viewers, self._weighted, self._merging = inner, viewers, weighted, merging
        self._colours: dict[Hashable, int] = {}
        self._scenes: dict[frozenset[int], Scene] = {}

    def _first(self) -> Hashable:
        return Scene([self._inner.start], [Fraction(1)], [[0] * len(self._viewers)], {}), 0

    def _next(self, node: Node, edge: Edge) -> Hashable:
        scene, world = node.data
        if scene.successors is None:
            self._advance(scene)
        if (real := self._successor(scene, world, edge)) not in scene.later:
            if real not in scene.successors:
                raise Refusal(
                    f"the record has a move that the game does not list: {self.plays.game.move_name(edge.move)}"
                )
            self._settle(scene, real)
        return scene.later[real]  # type: ignore[no-any-return]

    def _successor(self, scene: Scene, world: int, edge: Edge) -> Successor:
        sight = self.plays.sight
        views = zip(scene.classes[world], self._viewers, strict=True)
        return self._inner.step(scene.worlds[world], edge), tuple(
            (earlier, sight(edge, None), *(sight(edge, player) for player in team)) for earlier, team in views
        )

    def _advance(self, scene: Scene) -> None:
        """Make every move in every world."""
        successors: dict[Successor, Fraction] = {}
        for world, (node, weight) in enumerate(zip(scene.worlds, scene.weights, strict=True)):
            edges = self.plays.edges(node.position)
            self.plays.spend(_PER_WORLD * len(edges) * len(self._viewers))
            for edge, share in edges:
                successor = self._successor(scene, world, edge)
                successors[successor] = successors.get(successor, 0) + weight * share if self._weighted else weight
        members: list[dict[Hashable, list[Successor]]] = [{} for _ in self._viewers]
        for successor in successors:
            for by_view, view in zip(members, successor[1], strict=True):
                by_view.setdefault(view, []).append(successor)
        scene.successors, scene.members = successors, members

    def _settle(self, scene: Scene, real: Successor) -> None:
        """Make the scene of all that doubts lead to from this successor."""
        assert scene.successors is not None
        connected, found, passed = [real], {real}, set[tuple[int, Hashable]]()
        for successor in connected:
            for viewer, view in enumerate(successor[1]):
                if (viewer, view) not in passed:
                    passed.add((viewer, view))
                    connected += [each for each in scene.members[viewer][view] if each not in found]
                    found.update(scene.members[viewer][view])
        if len({node.position.phase for node, _ in connected}) > 1:
            raise HiddenTurns(
                "a player cannot tell whether a turn of this game is over, so its turns do not serve as time"
            )
        whole = sum(scene.successors[each] for each in connected) if self._weighted else 1
        weights = [scene.successors[each] / whole for each in connected]
        colours, classes = self._coloured(connected, weights)
        if not self._merging and len(set(colours)) < len(colours):  # look-alikes stay apart, in a scene of their own
            colours, classes = [self._colour(object()) for _ in connected], [views for _, views in connected]
        if (key := frozenset(colours)) not in self._scenes:
            kept = list({colour: place for place, colour in enumerate(colours)}.values())
            self._scenes[key] = Scene(
                [connected[place][0] for place in kept],
                [weights[place] for place in kept],
                [classes[place] for place in kept],
                {colours[place]: number for number, place in enumerate(kept)},
            )
        later = self._scenes[key]
        scene.later |= {each: (later, later.numbers[colour]) for each, colour in zip(connected, colours, strict=True)}

    def _coloured(
        self, worlds: Sequence[Successor], weights: Sequence[Fraction]
    ) -> tuple[list[int], Sequence[Sequence[Hashable]]]:
        """Colours that are equal for bisimilar worlds, in any scene; and the classes as sets of colours."""
        colours = [
            self._colour((node, weight) if self._weighted else node)
            for (node, _), weight in zip(worlds, weights, strict=True)
        ]
        if len(self._viewers) == 1:
            return colours, [[0]] * len(worlds)
        while True:
            self.plays.spend(_PER_WORLD * len(worlds))
            seen: dict[tuple[int, Hashable], set[int]] = {}
            for colour, (_, views) in zip(colours, worlds, strict=True):
                for view in enumerate(views):
                    seen.setdefault(view, set()).add(colour)
            names = {view: self._colour(frozenset(each)) for view, each in seen.items()}
            classes = [tuple(map(names.__getitem__, enumerate(views))) for _, views in worlds]
            finer = [self._colour(each) for each in zip(colours, classes, strict=True)]
            if len(set(finer)) == len(set(colours)):
                return finer, classes
            colours = finer

    def _colour(self, description: Hashable) -> int:
        return self._colours.setdefault(description, len(self._colours))
