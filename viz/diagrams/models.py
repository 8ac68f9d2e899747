"""The picture of a model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from formulas import Formula
from formulas.vocabulary import Vocabulary
from kripke.explicit.bits import Bits
from kripke.explicit.plausibility import ranks_from_zero
from kripke.explicit.structure import Structure
from viz.diagrams.parts import Part, part_of
from viz.diagrams.picture import Area, Link, Picture
from viz.diagrams.relations import add_relations, area_around
from viz.diagrams.routing import route
from viz.diagrams.stages import Stage, stage_of
from viz.diagrams.style import Style


def picture_of(part: Part, formula: Formula | None, limit: int, style: Style) -> Picture:
    structure, picture = part.structure, _drawn(part, limit, style)
    if structure.stages and not (style.ghosts or style.positions) and any(box.tags for box in picture.boxes):
        # The old places are not worth keeping if new ones let lines be drawn.
        afresh = _drawn(part._replace(structure=replace(structure, earlier=())), limit, style)
        picture = picture if any(box.tags for box in afresh.boxes) else afresh
    picture.captions = [*part.captions, *picture.captions]
    if any(box.marked for box in picture.boxes):
        picture.mark = "in the set" if formula is None else picture.written(formula, 80)
    elif formula is not None:
        picture.captions.insert(0, f"{picture.written(formula, 80)} is false in all of these.")
    elif part.marked is not None:
        picture.captions.insert(0, "The set has none of these.")
    if formula is not None and Vocabulary.of([formula], structure.agents).probabilities:
        weights = {1} if structure.weights is None else set(structure.weights[part.worlds].tolist())
        if len(weights) > 1 and structure.naming.noun == "history":
            picture.captions.append("These histories are not all equally likely.")
    route(picture)
    return picture


def picture_of_all(structure: Structure, marked: Bits | None, limit: int, style: Style) -> Picture:
    """With no formula."""
    return picture_of(part_of(structure, marked, None, limit), None, limit, style)


def _drawn(part: Part, limit: int, style: Style) -> Picture:
    structure, shown, marked, source = part.structure, part.worlds, part.marked, part.origin or part
    stage = stage_of(source.structure, source.worlds, limit, style, ordered=structure.plausibility)
    picture = Picture(structure.agents, placed=True, colours=style.by_agent(structure.agents), legend=style.legend)
    picture.captions += stage.captions
    for world in shown:
        is_marked = marked is not None and world in marked
        picture.boxes.append(replace(stage.boxes[world], actual=world in structure.actual, marked=is_marked))
    _add_ranks(picture, structure, shown)
    spread = add_relations(picture, structure, shown, stage.shaded)
    if any(box.ranks for box in picture.boxes):
        picture.conventions.append("Of the worlds that an agent considers possible, the lowest rank is most plausible.")
    numbers = {world: number for number, world in enumerate(shown)}
    if style.ghosts and len(stage.boxes) > len(shown):
        _add_ghosts(picture, stage, numbers)
    _add_tree(picture, stage, numbers)
    for box in picture.boxes[len(shown) :]:
        box.at *= spread
    if structure.counts is None:
        _add_regions(picture, structure.regions, len(shown))
    return picture


def _add_ranks(picture: Picture, structure: Structure, shown: Sequence[int]) -> None:
    """An order in which all these worlds come first is left out."""
    orders = {
        agent: ranks_from_zero(
            relation, structure.plausibility[agent], structure.worlds, Bits.of(shown, structure.size)
        )
        for agent, relation in structure.relations.items()
        if agent in structure.plausibility
    }
    orders = {agent: ranks for agent, ranks in orders.items() if any(ranks.values())}
    for box, world in zip(picture.boxes, shown, strict=True):
        box.ranks = [(agent, ranks[world]) for agent, ranks in orders.items() if world in ranks]


def _add_ghosts(picture: Picture, stage: Stage, numbers: dict[int, int]) -> None:
    """With the lines that they had, so that the old figure can still be made out."""
    earlier, worlds = Picture(picture.agents, list(map(replace, stage.boxes.values()))), list(stage.boxes)
    add_relations(earlier, stage.structure, worlds, stage.shaded)
    gone = [world for world in worlds if world not in numbers]
    numbers.update({world: len(picture.boxes) + place for place, world in enumerate(gone)})
    picture.boxes += [replace(stage.boxes[world], kind="ghost", fill=None, ranks=()) for world in gone]
    pairs = {tuple(sorted([worlds[link.source], worlds[link.target]])) for link in earlier.links if link.tip is None}
    for a, b in sorted(pairs):
        if a != b and (a in gone or b in gone):
            picture.links.insert(0, Link(numbers[a], numbers[b], (), "none", "ghost"))
    picture.conventions.append("Dashed worlds have been ruled out.")


def _add_tree(picture: Picture, stage: Stage, numbers: Mapping[int, int]) -> None:
    """The branches that lead to a world in the picture."""
    places = {place: numbers[world] for place, world in enumerate(stage.boxes) if world in numbers}
    above, waiting = {branch.target: branch for branch in stage.branches}, list(places)
    while waiting:
        if branch := above.get(waiting.pop()):
            if branch.source not in places:
                places[branch.source] = len(picture.boxes)
                picture.boxes.append(replace(stage.joints[branch.source - len(stage.boxes)]))
                waiting.append(branch.source)
            picture.links.append(Link(places[branch.source], places[branch.target], (), "none", "branch", branch.moves))
    if stage.branches:
        picture.conventions.append("Each box ends a history, whose moves stand on the grey branches.")


def _add_regions(picture: Picture, regions: Mapping[str, Sequence[str]], size: int) -> None:
    """A frame around each. If that would take in other worlds, its own worlds name it instead."""
    for label, names in regions.items():
        if not (inside := [number for number in range(size) if picture.boxes[number].world in names]):
            continue
        if area := area_around(picture, inside, range(size), 13):
            picture.areas.append(Area(area.corners, None, label))
        else:
            for number in inside:
                picture.boxes[number].lines = [*picture.boxes[number].lines, f"in {label}"]
