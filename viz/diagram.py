"""Diagrams, and turning them into files."""

import json
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock
from typing import Any

from formulas import Action
from formulas.operators import FormulaLike
from kripke import Bisimulation, Explanation, InputError, Plan, Refusal, Situation, Tableau, WorldSet, reading
from kripke.display import Displayed
from kripke.explaining.explanation import structure_behind
from kripke.formats import drawing
from kripke.formats.documents import FilePath, as_path, write_bytes
from kripke.logic.decisions import Decision, model_behind, model_noun
from kripke.logic.tableau import require_drawable
from kripke.model import structure_of
from kripke.situation import assumptions_of, read_action, structure_to_draw
from kripke.worlds import structure_and_bits
from viz.diagrams import actions, bisimulations, dot, explanations, models, plans, ranks, tableaux, tikz
from viz.diagrams.geometry import CENTIMETRE
from viz.diagrams.parts import part_of
from viz.diagrams.picture import Box, Picture
from viz.diagrams.sequence import in_sequence
from viz.diagrams.style import Style

LAYOUTS = drawing.LAYOUTS
FORMATS = ("svg", "png", "pdf", "dot", "tex")
NO_RENDERER = (
    "drawing needs Graphviz. Run `pip install 'pygraphviz>=2'`, which includes it, or install it for the whole system "
    "(`apt install graphviz`, `brew install graphviz`). A .dot file can be written without it"
)
_LIBRARY = Lock()  # Graphviz's is not safe for threads


@dataclass(frozen=True, repr=False)
class Diagram(Displayed):
    """What `draw` returns. It shows itself in a notebook, and `save` writes it to a file."""

    _content: Picture | Tableau

    @property
    def _picture(self) -> Picture:
        assert isinstance(self._content, Picture)
        return self._content

    @cached_property
    def dot(self) -> str:
        """The Graphviz source."""
        return tableaux.source_of(self._content) if isinstance(self._content, Tableau) else dot.source_of(self._content)

    def render(self, format: str = "svg") -> bytes:
        """The contents of a file: "svg", "png", "pdf", "dot", or "tex" for TikZ. Images need Graphviz."""
        if format not in FORMATS:
            raise InputError(f"cannot draw as '{format}'; the formats are .{', .'.join(FORMATS)}")
        if format == "tex":
            if isinstance(self._content, Tableau):
                return self._content.latex().encode()
            picture = self._picture
            if not picture.placed:
                picture = ranks.placed(picture, json.loads(_rendered(self.dot, "json0"), strict=False))
            return tikz.source_of(picture).encode()
        if format == "svg":
            return dot.with_lowered_marks(_rendered(dot.for_svg(self.dot), format).decode()).encode()
        return self.dot.encode() if format == "dot" else _rendered(self.dot, format)

    def save(self, path: FilePath) -> None:
        """The extension picks the format: .svg, .png, .pdf, .dot, or .tex for TikZ."""
        write_bytes(path, self.render(as_path(path).suffix.lower().removeprefix(".")))

    def __repr__(self) -> str:
        return "<Diagram>"


def _rendered(source: str, format: str) -> bytes:
    options = ["-Gdpi=144"] if format == "png" else []
    if program := shutil.which("dot"):
        done = subprocess.run([program, f"-T{format}", *options], input=source.encode(), capture_output=True)
        if done.returncode:
            raise InputError(f"Graphviz failed: {done.stderr.decode(errors='replace').strip()[:300]}")
        return done.stdout
    try:
        import pygraphviz
    except ImportError:
        raise InputError(NO_RENDERER) from None
    with _LIBRARY:
        return bytes(pygraphviz.AGraph(string=source).draw(format=format, prog="dot", args=" ".join(options)))


def _boxes(diagram: Diagram) -> list[Box]:
    return [box for box in diagram._picture.boxes if box.kind == "world"]


def worlds_in(diagram: Diagram) -> list[str]:
    """The name of the world in each box."""
    return [box.world for box in _boxes(diagram)]


def positions_in(diagram: Diagram) -> dict[str, tuple[float, float]]:
    """As `draw` takes them."""
    points = {box.world: box.at / CENTIMETRE for box in _boxes(diagram)}
    return {world: (round(point.real, 2), round(point.imag, 2)) for world, point in points.items()}


def members_in(diagram: Diagram) -> list[tuple[Sequence[str], int]]:
    """For each box, some of the worlds that it stands for, and the number of them all."""
    return [(box.members, box.count) for box in _boxes(diagram)]


def captions_in(diagram: Diagram) -> list[str]:
    return diagram._picture.key(width=10_000)


def colours_in(diagram: Diagram) -> dict[str, str]:
    return {agent: diagram._picture.colour_of(agent) for agent in diagram._picture.agents}


Drawable = Situation | WorldSet | Explanation | Action | Decision | Tableau | Bisimulation | Plan


def draw(
    thing: Drawable,
    highlight: FormulaLike | None = None,
    *,
    then: Action | str | None = None,
    max_worlds: int = 40,
    layout: str | None = None,
    positions: Mapping[Any, Sequence[float]] | None = None,
    labels: Mapping[Any, str] | str | None = None,
    colours: Mapping[Any, str] | None = None,
    legend: bool | str | None = None,
    ghosts: bool | None = None,
) -> Diagram:
    """A situation with a formula marked, a set of worlds, a reason, an action, a plan, a tableau or a bisimulation.

    A decision is drawn as its model if it has one, and otherwise as its tableau.
    With `then`, a situation before and after that action, side by side.
    A model of more than `max_worlds` is drawn as its quotient if that fits, and otherwise in part.

    The other arguments override the table "drawing" of a model file. A world goes by its name or by its label.

    - `layout`: "row", "cube", "levels", "grid", "ring", "tree", "clusters" or "spring". By default, the one that suits.
    - `positions`: by world, x and y in centimetres.
    - `labels`: by world, its text. Or for all, "names", "values", "bits" or "none".
    - `colours`: by agent or world, a name such as "red", or "#RRGGBB".
    - `legend`: False for none, or the text to put below the agents' colours.
    - `ghosts`: whether worlds that were ruled out stay, faintly. By default they do with `then`.

    >>> from kripke import Model
    >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []}, actual="heads")
    >>> diagram = draw(coin, "K_a h", then="! h", positions={"heads": (0, 2), "tails": (0, 0)}, colours={"b": "red"})
    >>> diagram.save("coin.dot")
    >>> "after [! h]" in diagram.dot
    True
    """
    limit = reading.whole_number(max_worlds, "max_worlds", least=1)
    choices = {"layout": layout, "positions": positions, "labels": labels, "colours": colours}
    given = drawing.read(choices | {"legend": legend, "ghosts": ghosts})
    if isinstance(thing, Situation):
        picture, style = _of_situation(thing, highlight, then, limit, given)
    elif highlight is not None or then is not None:
        raise InputError("only a model, deal or record can have a formula highlighted or an action applied")
    elif isinstance(thing, WorldSet):
        structure, marked = structure_and_bits(thing, limit)
        picture = models.picture_of_all(structure, marked, limit, style := Style(given, structure.drawing))
    elif isinstance(thing, Explanation):
        picture, style = _of_explanation(thing, given)
    elif isinstance(thing, Plan):
        picture, style = plans.picture_of(thing, limit, given)
    elif isinstance(thing, Action):
        picture = actions.picture_of(thing, style := Style(given))
    elif isinstance(thing, Decision) and model_behind(thing) is not None:
        picture = _of_decision(thing, limit, style := Style(given))
    elif isinstance(thing, Decision | Tableau):
        return _of_proof(thing, given)
    elif isinstance(thing, Bisimulation):
        return Diagram(bisimulations.picture_of(thing, limit, given))
    else:
        raise InputError(f"cannot draw {reading.shown(thing)}; open a source with games.load first")
    style.require_all_matched()
    return with_assumptions(Diagram(picture), thing) if isinstance(thing, Situation) else Diagram(picture)


def with_assumptions(diagram: Diagram, situation: Situation) -> Diagram:
    """With a caption for each strategy or convention that the situation assumes."""
    said = [f"{note[0].upper()}{note[1:]}." for note in assumptions_of(situation)]
    return Diagram(replace(diagram._picture, captions=[*diagram._picture.captions, *said]))


def _of_situation(
    situation: Situation, highlight: FormulaLike | None, then: Action | str | None, limit: int, given: Mapping[str, Any]
) -> tuple[Picture, Style]:
    formula = None if highlight is None else situation.read(highlight)
    structure, marked = structure_to_draw(situation, formula, limit)
    style = Style(given, structure.drawing)
    if then is None:
        return models.picture_of(part_of(structure, marked, formula, limit), formula, limit, style), style
    action, style.ghosts = read_action(situation, then), style.ghosts is not False
    after, later_marked = structure_to_draw(situation.update(action), formula, limit)
    if structure.excerpt and (same_part := structure.excerpt.through(action)):
        (first, marked), (second, later_marked) = same_part
        structure, after = replace(first, notes=structure.notes), replace(second, notes=after.notes)
    part = part_of(structure, marked, formula, limit)
    later_part = part_of(after, later_marked, formula, limit, part)
    picture, later = (models.picture_of(each, formula, limit, style) for each in (part, later_part))
    later.captions = [caption.replace(f"[{action}] leaves", "it leaves") for caption in later.captions]
    return in_sequence(picture, later, f"after [{picture.written(action, 70)}]"), style


def _of_explanation(explanation: Explanation, given: Mapping[str, Any]) -> tuple[Picture, Style]:
    for key in given.keys() - {"colours", "legend"}:
        raise InputError(f"a reason is drawn as its chain, so it takes colours for agents and a legend, but no {key}")
    picture, style = explanations.picture_of(explanation), Style(given, structure_behind(explanation).drawing)
    picture.colours, picture.legend = style.by_agent(picture.agents), given.get("legend", True)
    return picture, style


def _of_proof(thing: Decision | Tableau, given: Mapping[str, Any]) -> Diagram:
    for key in given:
        raise InputError(f"a tableau is drawn as its tree, so it takes no {key}")
    tableau = thing if isinstance(thing, Tableau) else thing.tableau
    if tableau is None:
        assert isinstance(thing, Decision)
        raise (InputError if thing.holds is None else Refusal)(f"there is nothing to draw: {thing.explain()}")
    require_drawable(tableau)
    return Diagram(tableau)


def _of_decision(decision: Decision, limit: int, style: Style) -> Picture:
    model = model_behind(decision)
    assert model is not None
    picture = models.picture_of_all(structure_of(model), None, limit, style)
    claim = f"{picture.written(decision.formula, 200)} is {str(decision.holds).lower()} at w0"
    kind = f"smallest {model_noun(decision)}" if decision.smallest else model_noun(decision)
    picture.captions = [f"A {kind} in {decision.logic}:\n{claim}", *picture.captions, *decision.notes]
    return picture
