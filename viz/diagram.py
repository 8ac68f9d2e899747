"""Diagrams, and turning them into files."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from threading import Lock

from formulas import Action
from formulas.operators import FormulaLike
from kripke import Explanation, InputError, Situation, Tableau, WorldSet, reading
from kripke.display import Displayed
from kripke.formats.documents import FilePath, as_path, write_bytes
from kripke.logic.decisions import Decision, model_behind, model_noun
from kripke.model import structure_of
from kripke.situation import read_action, structure_to_draw
from kripke.worlds import structure_and_bits
from viz import actions, dot, explanations, models, tikz
from viz.picture import Picture

FORMATS = ("svg", "png", "pdf", "dot", "tex")
NO_RENDERER = (
    "drawing needs Graphviz. Run `pip install 'pygraphviz>=2'`, which includes it, or install it for the whole system "
    "(`apt install graphviz`, `brew install graphviz`). A .dot file can be written without it"
)
_LIBRARY = Lock()  # Graphviz's is not safe for threads


@dataclass(frozen=True, repr=False)
class Diagram(Displayed):
    """What `draw` returns. It shows itself in a notebook, and `save` writes it to a file."""

    _picture: Picture

    @cached_property
    def dot(self) -> str:
        """The Graphviz source."""
        return dot.source_of(self._picture)

    def render(self, format: str = "svg") -> bytes:
        """The contents of a file: "svg", "png", "pdf", "dot", or "tex" for TikZ. All but "dot" need Graphviz."""
        if format not in FORMATS:
            raise InputError(f"cannot draw as '{format}'; the formats are .{', .'.join(FORMATS)}")
        if format == "tex":
            return tikz.source_of(self._picture, json.loads(self._laid_out("json0"), strict=False)).encode()
        return self.dot.encode() if format == "dot" else self._laid_out(format)

    def _laid_out(self, format: str) -> bytes:
        options = ["-Gdpi=144"] if format == "png" else []
        if program := shutil.which("dot"):
            done = subprocess.run([program, f"-T{format}", *options], input=self.dot.encode(), capture_output=True)
            if done.returncode:
                raise InputError(f"Graphviz failed: {done.stderr.decode(errors='replace').strip()[:300]}")
            return done.stdout
        try:
            import pygraphviz
        except ImportError:
            raise InputError(NO_RENDERER) from None
        with _LIBRARY:
            graph = pygraphviz.AGraph(string=self.dot)
            return bytes(graph.draw(format=format, prog="dot", args=" ".join(options)))

    def save(self, path: FilePath) -> None:
        """The extension picks the format: .svg, .png, .pdf, .dot, or .tex for TikZ."""
        write_bytes(path, self.render(as_path(path).suffix.lower().removeprefix(".")))

    def __repr__(self) -> str:
        return "<Diagram>"


def worlds_in(diagram: Diagram) -> list[str]:
    """The name of the world in each box."""
    return [box.world for box in diagram._picture.boxes]


Drawable = Situation | WorldSet | Explanation | Action | Decision


def draw(
    thing: Drawable,
    highlight: FormulaLike | None = None,
    *,
    then: Action | str | None = None,
    max_worlds: int = 40,
) -> Diagram:
    """A situation with a formula's worlds marked, a set of worlds, a reason, an action, or a decision's model.

    With `then`, a situation before and after that action, side by side.

    A model of more than `max_worlds` is drawn as its quotient if that fits, and otherwise in part.

    >>> from kripke import Model
    >>> coin = Model.from_observations({"heads": ["h"], "tails": []}, {"a": ["h"], "b": []}, actual="heads")
    >>> diagram = draw(coin, "K_a h", then="! h")
    >>> diagram.save("coin.dot")
    >>> "after [! h]" in diagram.dot
    True
    """
    limit = reading.whole_number(max_worlds, "max_worlds", least=1)
    if isinstance(thing, Situation):
        formula = None if highlight is None else thing.read(highlight)
        picture = models.picture_of(*structure_to_draw(thing, formula, limit), formula, limit)
        if then is not None:
            action = read_action(thing, then)
            later_picture = models.picture_of(*structure_to_draw(thing.update(action), formula, limit), formula, limit)
            later_picture.captions = [c.replace(f"[{action}] leaves", "it leaves") for c in later_picture.captions]
            picture = picture.then(later_picture, f"after [{picture.written(action, 70)}]")
    elif highlight is not None or then is not None:
        raise InputError("only a model, deal or record can have a formula highlighted or an action applied")
    elif isinstance(thing, WorldSet):
        picture = models.picture_of(*structure_and_bits(thing), None, limit)
    elif isinstance(thing, Explanation):
        picture = explanations.picture_of(thing)
    elif isinstance(thing, Action):
        picture = actions.picture_of(thing)
    elif isinstance(thing, Decision):
        if (model := model_behind(thing)) is None:
            raise InputError(f"there is no model to draw: the formula is {thing.verdict}")
        picture = models.picture_of(structure_of(model), None, None, limit)
        claim = f"{picture.written(thing.formula, 200)} is {str(thing.holds).lower()} at w0"
        kind = f"smallest {model_noun(thing)}" if thing.smallest else model_noun(thing)
        picture.captions.insert(0, f"A {kind} in {thing.logic}:\n{claim}")
        picture.captions += thing.notes
    elif isinstance(thing, Tableau):
        raise InputError("a tableau is text, not a diagram: print it, or let a notebook show it as a tree")
    else:
        raise InputError(f"cannot draw {reading.shown(thing)}; open a source with games.load first")
    return Diagram(picture)
