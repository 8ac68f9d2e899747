"""The picture of an explanation: its chains, the worlds that a box ranged over, and what the deciding move removed."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from formulas import syntax as s
from formulas.actions import action_of, is_program
from kripke import Explanation, InputError, Step
from kripke.errors import figure
from kripke.explaining.explainer import MOST_PLAUSIBLE
from kripke.explaining.explanation import Since, contrasts, examples_in, headline, reworded, structure_behind
from kripke.explaining.points import IN_A_ROW
from kripke.explicit.structure import Structure
from kripke.worlds import members_of
from viz.diagrams.picture import Box, Link, Picture, box_of
from viz.faces import hand_in

_LONGEST_CHAIN = 12
_LONGEST_LINE = 4
_EXAMPLES = 3
_FEW_CARDS = 4  # that lie elsewhere, for a line to name them
_WIDTH = 44  # of a note


def picture_of(explanation: Explanation) -> Picture:
    structure = structure_behind(explanation)
    drawing = _Drawing(picture := Picture(structure.agents))
    picture.captions.append(f"Why {drawing.claim(explanation, 100)}")
    start = drawing.box(structure, explanation.world)
    if explanation.setting:
        picture.captions.append(f"It starts at {explanation.setting}, which need not be the real one.")
    else:
        picture.boxes[start].actual = explanation.world in structure.actual.values()
    drawing.add(explanation, start, "")
    if explanation.since is not None:
        _Drawing(picture).add_since(explanation.since)
    if any(link.heads == "forward" for link in picture.links):
        picture.captions.append("An arrow leads to what its agent considers possible.")
    picture.captions = list(dict.fromkeys(picture.captions))
    return picture


def _is_about_a_program(formula: s.Formula) -> bool:
    return isinstance(formula, s.Update) and is_program(formula.action)


class _Drawing:
    """The worlds of one moment. Each is drawn once, so no arrow leads to a copy of its own start."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self._places: dict[str, int] = {}

    def claim(self, explanation: Explanation, limit: int) -> str:
        return f"{self.picture.written(explanation.formula, limit)} is {str(explanation.holds).lower()}"

    def box(self, structure: Structure, name: str) -> int:
        if name not in self._places:
            self._places[name] = len(self.picture.boxes)
            self.picture.boxes.append(_box(structure, name))
        return self._places[name]

    def add(self, explanation: Explanation, here: int, context: str) -> None:
        formula, captions, structure = explanation.formula, self.picture.captions, structure_behind(explanation)
        if explanation.chain or explanation.line or explanation.ranged_over is not None or not explanation.because:
            self._note(here, context + self.claim(explanation, 40))
        if explanation.chain:
            here = self._add_chain(structure, explanation.world, explanation.chain)
        if isinstance(formula, s.AgentOperator | s.GroupOperator) and explanation.because and explanation.reason:
            if not explanation.chain:
                self._note(here, context + self.claim(explanation, 40))
            if MOST_PLAUSIBLE in explanation.reason:
                captions.append(self._sentence(explanation.reason, ", and here"))
            else:
                captions.append(f"Steps that stay at the same {structure.naming.noun} are left out.")
        if explanation.ranged_over is not None:
            self._add_range(explanation, here)
        elif explanation.reason and (not explanation.because or _is_about_a_program(formula)):
            captions.append(self._sentence(explanation.reason))
        if explanation.line:
            self._add_line(explanation, here)
            return
        for part in explanation.because:
            if isinstance(formula, s.Announcement | s.Update) and ", and then" in explanation.reason:
                if part.formula is formula.body:
                    captions.append(f"Then: after [{self.picture.written(action_of(formula), 70)}].")
                else:
                    captions.append(f"Then: after {explanation.reason.partition(IN_A_ROW)[0]}{IN_A_ROW}.")
                moved = self.box(structure_behind(part), part.world)
                self._link(Link(here, moved, (), "none"))
                self.add(part, moved, "then ")
            else:
                self.add(part, here, context)

    def add_since(self, since: Since) -> None:
        self.picture.captions.append(self._written(headline(since)) + ".")
        if since.chain:
            end = self._add_chain(structure_behind(since), since.world, since.chain)
            self._note(end, self._written(since.finding, 40))
            when = "the announcement" if since.turn is None else f"turn {since.turn}"
            for agents, world in since.chain:
                if world == since.removed and world in self._places:
                    self._note(self._places[world], f"ruled out for {' and '.join(agents)} by {when}")
            if not since.removed:
                self._note(end, f"not ruled out by {when}")
            if since.world and not since.setting:
                start = self.picture.boxes[self._places[since.world]]
                start.actual = any(box.actual for box in self.picture.boxes)
            self.picture.frames.append((f"just before {when}", list(self._places.values())))
        if since.reason:
            self.picture.captions.append(self._sentence(since.reason))

    def _add_chain(self, structure: Structure, start: str, chain: Sequence[Step]) -> int:
        """Returns the box at its end. Without a `start`, it begins at its first step."""
        here = self.box(structure, start or chain[0].world)
        for place, (step, contrast) in enumerate(zip(chain, contrasts(structure.naming, start, chain), strict=True)):
            if place < _LONGEST_CHAIN - 1 or place == len(chain) - 1:
                is_new = step.world not in self._places
                there = self.box(structure, step.world)
                self._link(Link(here, there, step.agents if place < _LONGEST_CHAIN else (), "forward"))
                if is_new and place < _LONGEST_CHAIN:
                    self._set_apart(structure, there, here, contrast)
                here = there
        if len(chain) > _LONGEST_CHAIN:
            self.picture.captions.append(f"The unlabelled arrow stands for {len(chain) - _LONGEST_CHAIN + 1:,} steps.")
        return here

    def _add_line(self, explanation: Explanation, here: int) -> None:
        """A box for each turn, and then the reasons at the last. A long line shows its start and its end."""
        structure, moments = structure_behind(explanation), list(explanation.line)
        if skipped := max(len(moments) - _LONGEST_LINE, 0):
            del moments[_LONGEST_LINE - 1 : -1]
        for moment in moments:
            box = Box("", []) if moment.portrait is None else box_of(structure, 0, moment.portrait, moment.world)
            words = textwrap.wrap(moment.move, _WIDTH, max_lines=4, placeholder=" ...")
            self.picture.boxes.append(replace(box, title=f"turn {moment.turn}", lines=words))
            gap = "earlier" if isinstance(explanation.formula, s.Past) else "then"
            if skipped and moment is moments[-1]:
                gap = f"{skipped + 1:,} turns later"
            self._link(Link(here, here := len(self.picture.boxes) - 1, (), "none", words=gap))
        later = _Drawing(self.picture)
        later._places[moments[-1].world] = here
        for part in explanation.because:
            later.add(part, here, "")

    def _add_range(self, explanation: Explanation, here: int) -> None:
        structure, first, shown = structure_behind(explanation), len(self.picture.boxes), 0
        for example, contrast in examples_in(explanation):
            is_new = example.world not in self._places
            if is_new and len(self.picture.boxes) - first == _EXAMPLES:
                continue
            there, shown = self.box(structure, example.world), shown + 1
            self._link(Link(here, there, example.agents, "forward"))
            if is_new:
                self._set_apart(structure, there, here, contrast)
            if example.kind is not None:
                self._note(there, f"its kind: {self.picture.written(example.kind, 60)}")
            if there != here and not example.agents:
                self.picture.captions.append("An unlabelled arrow stands for several steps.")
        if boxes := range(first, len(self.picture.boxes)):
            unseen = members_of(explanation.ranged_over) - shown
            label = "for example" if unseen or structure.reduced else ""
            self.picture.frames.append((label + (f" ({figure(unseen)} more not drawn)" if unseen else ""), list(boxes)))
        words = self._written(explanation.reason)
        if explanation.world in explanation.examples and len(explanation.examples) > 1:
            words += ", counting the one where the arrows start"
        self.picture.captions.append(words + ".")

    def _set_apart(self, structure: Structure, box: int, other: int, contrast: str) -> None:
        """Full hands look alike at a glance, so say what differs if that is little."""
        old, new = (_hands(structure, self.picture.boxes[each]) for each in (other, box))
        lines = textwrap.wrap(contrast, _WIDTH)
        if old.keys() == new.keys() and sum(hand.total() for hand in new.values()) > 2 * _FEW_CARDS:
            come = {place: hand - old[place] for place, hand in new.items() if hand != old[place]}
            if sum(cards.total() for cards in come.values()) <= _FEW_CARDS:
                for place, cards in come.items():
                    gone = old[place] - new[place]
                    lines.append(f"{place} has {' '.join(cards.elements())} instead of {' '.join(gone.elements())}")
        self.picture.boxes[box].lines = [*self.picture.boxes[box].lines, *lines]

    def _link(self, link: Link) -> None:
        if link.source != link.target and link not in self.picture.links:
            self.picture.links.append(link)

    def _note(self, box: int, note: str) -> None:
        self.picture.boxes[box].notes = list(dict.fromkeys([*self.picture.boxes[box].notes, note]))

    def _written(self, text: str, limit: int = 70) -> str:
        return reworded(text, lambda node: self.picture.written(node, limit))

    def _sentence(self, text: str, without: str = "") -> str:
        """A formula keeps its letter case."""
        written = self._written(text).removesuffix(without) + "."
        is_word = text.startswith(("the ", "this ", "it ", "in ", "at ", "for "))
        return written[0].upper() + written[1:] if is_word else written


def _box(structure: Structure, name: str) -> Box:
    if (portrait := structure.naming.portrait(name)) is not None:
        return box_of(structure, 0, portrait, name)
    try:
        box = box_of(structure, structure.naming.find(name), None, name)
    except InputError:  # a chain from before a move may go on in another model
        box = Box(name, [], world=name)
    if structure.naming.noun == "history":  # which goes by its moves
        return replace(
            box, title="", lines=[*textwrap.wrap(name, _WIDTH, max_lines=12, placeholder=" ..."), *box.lines]
        )
    return box


def _hands(structure: Structure, box: Box) -> dict[str, Counter[str]]:
    """With the cards spelled as the box shows them."""
    if box.hands:
        return {place: Counter(face.rank + face.sign for face in faces) for place, faces in box.hands}
    lines = (structure.naming.portrait(box.world) or "").split("\n")
    return {hand[0]: Counter(hand[1]) for line in lines if (hand := hand_in(line))}
