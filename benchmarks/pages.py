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


def run():
    with tempfile.TemporaryDirectory() as folder:
        header = ["Game", "Median seconds", "Times `import numpy`", "Slowest", "Largest, MB"]
        table("A whole game's page, for ten seeds", header, rows(Path(folder, "page.html")))
