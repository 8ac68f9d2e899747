"""A model before and after an update, in one picture."""

from dataclasses import replace

from viz.diagrams.geometry import corners
from viz.diagrams.lettering import SIZE, size_of
from viz.diagrams.picture import Area, Picture, Text
from viz.diagrams.routing import extent

_MARGIN = 14 + 14j
_BETWEEN = 46
_WIDEST = 480  # of two that stand side by side


def in_sequence(before: Picture, after: Picture, label: str) -> Picture:
    """Side by side, or one above the other if they are wide. Worlds that were level stay so."""
    (low, high), (later_low, later_high) = extent(before), extent(after)
    bottom, top = min(low.imag, later_low.imag), max(high.imag, later_high.imag)
    left, right = min(low.real, later_low.real), max(high.real, later_high.real)
    stacked = right - left > max(_WIDEST, top - bottom)
    if stacked:
        frames = [_frame(left, right, a.imag, b.imag, "") for a, b in [(low, high), (later_low, later_high)]]
        shift = 1j * ((frames[0][0] - frames[1][0]).imag - (frames[0][1] + frames[1][1]).imag / 2 - _BETWEEN - 18)
        arrow = frames[0][0] - 1j * (frames[0][1].imag + _BETWEEN) / 2
    else:
        frames = [
            _frame(low.real, high.real, bottom, top, ""),
            _frame(later_low.real, later_high.real, bottom, top, label),
        ]
        shift = (frames[0][0] - frames[1][0]).real + (frames[0][1] + frames[1][1]).real / 2 + _BETWEEN
        arrow = frames[0][0] + (frames[0][1].real + _BETWEEN) / 2

    size, both = len(before.boxes), replace(before, maths=before.maths | after.maths, captions=_captions(before, after))
    # Two parts of a large model may show different agents.
    both.agents, both.colours = (
        list(dict.fromkeys([*before.agents, *after.agents])),
        {**after.colours, **before.colours},
    )
    both.mark, both.conventions = before.mark or after.mark, [*before.conventions, *after.conventions]
    both.boxes = [*before.boxes, *(replace(box, at=box.at + shift) for box in after.boxes)]
    both.links = [*before.links, *(replace(k, source=k.source + size, target=k.target + size) for k in after.links)]
    both.areas = [*before.areas, *(renumbered(area, size) for area in after.areas)]
    both.texts = [*before.texts, *(replace(text, box=text.box + size) for text in after.texts)]
    for first, own, (centre, span), words in zip([0, size], [before, after], frames, ["before", label], strict=True):
        way = centre - own.boxes[0].at
        both.areas.append(Area([(first, way + corner) for corner in corners(span)], fixed=True))
        both.texts.append(Text(words, first, way + 1j * (span.imag / 2 + 11), size=SIZE, fixed=True))
    both.texts.append(Text("⇓" if stacked else "⟹", 0, arrow - before.boxes[0].at, size=22, fixed=True))
    return both


def renumbered(area: Area, by: int) -> Area:
    return replace(area, corners=[(box + by, way) for box, way in area.corners], members=[n + by for n in area.members])


def _frame(left: float, right: float, bottom: float, top: float, label: str) -> tuple[complex, complex]:
    """Its centre and its size."""
    span = complex(max(right - left, size_of(label, SIZE).real - 40), top - bottom)
    return complex(left + right, bottom + top) / 2, span + 2 * _MARGIN


def _captions(before: Picture, after: Picture) -> list[str]:
    """A caption that is true of only one side says of which."""
    captions = [
        caption if caption in other.captions else f"{when}: {caption}"
        for when, own, other in (("Before", before, after), ("After", after, before))
        for caption in own.captions
    ]
    return list(dict.fromkeys(captions))
