"""Writing the replay page of a whole default game."""

import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import KRIPKE, medians, peak_memory, process, table


def rows(page):
    (numpy,) = medians(process(sys.executable, "-c", "import numpy"))
    for game in "zwarte-pieten", "ezelen", "dou-dizhu", "crew":
        runs = [
            (peak_memory(*KRIPKE, "replay", game, "--seed", str(seed), "-o", page)[0], page.stat().st_size)
            for seed in range(10)
        ]
        seconds, sizes = zip(*runs, strict=True)
        middle = statistics.median(seconds)
        yield game, f"{middle:.1f}", f"{middle / numpy:.0f}", f"{max(seconds):.1f}", f"{max(sizes) / 1e6:.2f}"


def long_game(page):
    """26 rounds, in most of which everyone knows something that is not common knowledge."""
    numpy, seconds = medians(
        process(sys.executable, "-c", "import numpy"),
        process(*KRIPKE, "replay", "ezelen", "--seed", "20", "-o", page),
        repeats=1,
    )
    yield "ezelen --seed 20", f"{seconds:.1f}", f"{seconds / numpy:.0f}"


def run():
    with tempfile.TemporaryDirectory() as folder:
        header = ["Game", "Median seconds", "Times `import numpy`", "Slowest", "Largest, MB"]
        table("A whole game's page, for ten seeds", header, rows(Path(folder, "page.html")))
        table("A long game's page", ["Game", "Seconds", "Times `import numpy`"], long_game(Path(folder, "page.html")))
