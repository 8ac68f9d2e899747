"""The picture of an explanation: its chains, and the worlds that a box ranged over."""

from formulas import syntax as s
from formulas.actions import action_of
from kripke import Explanation
from kripke.explaining.explanation import structure_behind
from viz.picture import Link, Picture, box_of

_LONGEST_CHAIN = 12


def picture_of(explanation: Explanation) -> Picture:
    drawing = _Drawing(Picture(structure_behind(explanation).agents))
    drawing.picture.captions.append(f"Why {drawing.claim(explanation, 100)}")
    start, picture = drawing.box(explanation, explanation.world), drawing.picture
    if explanation.setting:
        picture.captions.append(f"It starts at {explanation.setting}, which need not be the real one.")
    else:
        picture.boxes[start].actual = explanation.world in structure_behind(explanation).actual.values()
    drawing.add(explanation, start, "")
    if any(link.heads == "forward" for link in picture.links):
        picture.captions.append("An arrow leads to what its agent considers possible.")
    picture.captions = list(dict.fromkeys(picture.captions))
    return picture


class _Drawing:
    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self._places: dict[str, int] = {}

    def claim(self, explanation: Explanation, limit: int) -> str:
        return f"{self.picture.written(explanation.formula, limit)} is {str(explanation.holds).lower()}"

    def box(self, explanation: Explanation, name: str, shared: bool = True) -> int:
        """A world is drawn once, unless it is one of the examples in a frame."""
        if shared and name in self._places:
            return self._places[name]
        structure, place = structure_behind(explanation), len(self.picture.boxes)
        self.picture.boxes.append(box_of(structure, structure.naming.find(name), structure.naming.portrait(name), name))
        if shared:
            self._places[name] = place
        return place

    def _link(self, link: Link) -> None:
        if link not in self.picture.links:
            self.picture.links.append(link)

    def _note(self, box: int, note: str) -> None:
        self.picture.boxes[box].notes = list(dict.fromkeys([*self.picture.boxes[box].notes, note]))

    def add(self, explanation: Explanation, here: int, context: str) -> None:
        chain, formula, captions = explanation.chain, explanation.formula, self.picture.captions
        if chain or explanation.ranged_over is not None or not explanation.because:
            self._note(here, context + self.claim(explanation, 40))
        for place, step in enumerate(chain):
            if place < _LONGEST_CHAIN - 1 or place == len(chain) - 1:
                there = self.box(explanation, step.world)
                self._link(Link(here, there, step.agents if place < _LONGEST_CHAIN else (), "forward"))
                here = there
        if len(chain) > _LONGEST_CHAIN:
            captions.append(f"The unlabelled arrow stands for {len(chain) - _LONGEST_CHAIN + 1:,} steps.")
        if isinstance(formula, s.AgentOperator | s.GroupOperator) and explanation.because and explanation.reason:
            captions.append(f"Steps that stay at the same {structure_behind(explanation).naming.noun} are left out.")
        if explanation.ranged_over is not None:
            self._add_range(explanation, here)
        for part in explanation.because:
            if isinstance(formula, s.Announcement | s.Update) and part.formula is formula.body:
                captions.append(f"Then: after [{self.picture.written(action_of(formula), 70)}].")
                moved = self.box(part, part.world)
                if moved != here:
                    self._link(Link(here, moved, (), "none"))
                self.add(part, moved, "then ")
            else:
                self.add(part, here, context)

    def _add_range(self, explanation: Explanation, here: int) -> None:
        formula, seen = explanation.formula, explanation.ranged_over or ()
        if boxes := [self.box(explanation, name, shared=False) for name in explanation.examples[:4]]:
            agents = [formula.agent] if isinstance(formula, s.AgentOperator | s.KnowsValue) else None
            group = structure_behind(explanation).group(formula.group) if isinstance(formula, s.GroupOperator) else ()
            self.picture.links += [Link(here, box, agents or group, "forward") for box in boxes]
            self.picture.frames.append((f"{len(boxes)} of {len(seen):,}" if len(seen) > len(boxes) else "", boxes))
            self.picture.captions.append(f"In the frame: {explanation.reason}.")
