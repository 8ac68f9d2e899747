"""Diagrams, and turning them into files."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from formulas.operators import FormulaLike
from kripke import Explanation, InputError, Situation, WorldSet, reading
from kripke.display import Displayed
from kripke.engine.evaluation import Evaluation
from kripke.files.documents import FilePath, write_bytes
from viz import dot, models, reasons

FORMATS = ("svg", "png", "pdf", "dot")
NO_RENDERER = (
    "drawing needs Graphviz. Run `pip install 'pygraphviz>=2'`, which includes it, or install it for the whole system "
    "(`apt install graphviz`, `brew install graphviz`). A .dot file can be written without it"
)


@dataclass(frozen=True, repr=False)
class Diagram(Displayed):
    """Shows itself in a notebook. `dot` is its Graphviz source."""

    dot: str

    def render(self, format: str = "svg") -> bytes:
        if format not in FORMATS:
            raise InputError(f"cannot draw as '{format}'; the formats are .{', .'.join(FORMATS)}")
        if format == "dot":
            return self.dot.encode()
        options = ["-Gdpi=144"] * (format == "png")
        if program := shutil.which("dot"):
            done = subprocess.run([program, f"-T{format}", *options], input=self.dot.encode(), capture_output=True)
            if done.returncode:
                raise InputError(f"Graphviz failed: {done.stderr.decode(errors='replace').strip()[:300]}")
            return done.stdout
        try:
            import pygraphviz
        except ImportError:
            raise InputError(NO_RENDERER) from None
        graph = pygraphviz.AGraph(string=self.dot)
        return bytes(graph.draw(format=format, prog="dot", args=" ".join(options)))

    def save(self, path: FilePath) -> None:
        """The extension picks the format: .svg, .png, .pdf or .dot."""
        write_bytes(path, self.render(Path(path).suffix.lower().removeprefix(".")))

    def __repr__(self) -> str:
        return "<Diagram>"


def draw(
    thing: Situation | WorldSet | Explanation, highlight: FormulaLike | None = None, *, max_worlds: int = 32
) -> Diagram:
    """A model or deal with the worlds where a formula holds marked, a set of worlds in its model, or a reason."""
    limit = reading.whole_number(max_worlds, "max_worlds", least=1)
    if isinstance(thing, Situation):
        formula = None if highlight is None else thing.read(highlight)
        structure = thing._overview([] if formula is None else [formula], limit)
        marked = None if formula is None else Evaluation(structure).truth(formula)
        picture = models.picture_of(structure, marked, formula, limit)
    elif highlight is not None:
        raise InputError("only a model or deal can have a formula highlighted")
    elif isinstance(thing, WorldSet):
        picture = models.picture_of(thing._structure, thing._bits, None, limit)
    elif isinstance(thing, Explanation):
        picture = reasons.picture_of(thing)
    else:
        raise InputError(f"cannot draw {reading.shown(thing)}; open a source with games.load first")
    return Diagram(dot.source_of(picture))
