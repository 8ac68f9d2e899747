"""The picture of an explanation: its chains, and the worlds that a box ranged over."""

from dataclasses import replace

from formulas import syntax as s
from kripke import Explanation
from kripke.explanation import brief
from viz.picture import Link, Picture, box_of

_LONGEST_CHAIN = 12


def picture_of(explanation: Explanation) -> Picture:
    picture = Picture(explanation._structure.agents)
    picture.captions.append(f"Why {_claim(explanation, 100)}")
    start = _add_box(picture, explanation, explanation.world)
    picture.boxes[start].actual = explanation.world in explanation._structure.actual.values()
    _add(picture, explanation, start)
    if any(link.heads == "forward" for link in picture.links):
        picture.captions.append("An arrow leads to what its agent considers possible.")
    return picture


def _claim(explanation: Explanation, limit: int) -> str:
    return f"{brief(explanation.formula.unicode(), limit)} is {str(explanation.holds).lower()}"


def _add_box(picture: Picture, explanation: Explanation, name: str) -> int:
    structure = explanation._structure
    picture.boxes.append(box_of(structure, structure.naming.find(name), structure.naming.portrait(name), name))
    return len(picture.boxes) - 1


def _add(picture: Picture, explanation: Explanation, here: int) -> None:
    for place, step in enumerate(explanation.chain):
        if place < _LONGEST_CHAIN - 1 or place == len(explanation.chain) - 1:
            there = _add_box(picture, explanation, step.world)
            picture.links.append(Link(here, there, step.agents if place < _LONGEST_CHAIN else (), "forward"))
            here = there
    if len(explanation.chain) > _LONGEST_CHAIN:
        picture.captions.append(
            f"The unlabelled arrow stands for {len(explanation.chain) - _LONGEST_CHAIN + 1:,} steps."
        )
    if explanation.ranged_over is not None:
        _add_range(picture, explanation, here)
    elif not explanation.because:
        box = picture.boxes[here]
        picture.boxes[here] = replace(box, notes=[*box.notes, _claim(explanation, 40)])
    for part in explanation.because:
        _add(picture, part, here)


def _add_range(picture: Picture, explanation: Explanation, here: int) -> None:
    formula, seen = explanation.formula, explanation.ranged_over or ()
    boxes = [_add_box(picture, explanation, name) for name in explanation.examples[:4]]
    picture.boxes[here].notes = [*picture.boxes[here].notes, _claim(explanation, 40)]
    if boxes:
        agents = [formula.agent] if isinstance(formula, s.AgentOperator | s.KnowsValue) else None
        group = explanation._structure.group(formula.group) if isinstance(formula, s.GroupOperator) else ()
        picture.links += [Link(here, box, agents or group, "forward") for box in boxes]
        picture.frames.append((f"{len(boxes)} of {len(seen):,}" if len(seen) > len(boxes) else "", boxes))
        picture.captions.append(f"In the frame: {explanation.reason}.")
