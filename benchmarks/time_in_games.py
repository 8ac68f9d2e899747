"""Questions about time, as whole processes."""

import sys
import tempfile
from pathlib import Path
from statistics import median

import games
from benchmarks.timing import KRIPKE, medians, process, seconds_or_refused, table

FULL_DECK = ["K_1 O has(2, QS)", "K_1 O K_2 has(1, JS)", "K_1 EF^2 has(2, QS)", "AX AX ~K_1 has(2, JS)"]
CLASSICS = [
    ["coordinated-attack:30", "AG ~C attack"],
    ["bit-transmission", "AG (acknowledged -> K_sender Kw_receiver bit)", "--assume", "protocol"],
    ["kuhn-poker", "AG (K_ann holds(bob, king) -> O holds(bob, king))"],
]


def zwarte_pieten(folder, numpy):
    records = [games.play("zwarte-pieten", seed) for seed in range(1, 4)]
    for number, record in enumerate(records):
        record.save(folder / f"{number}.json")
    positions = [(number, turn) for number, record in enumerate(records) for turn in range(record.turn + 1)]
    for formula in FULL_DECK:
        times = [seconds_or_refused(*KRIPKE, "check", folder / f"{n}.json", formula, "--turn", t) for n, t in positions]
        answered = [seconds for seconds in times if seconds is not None]
        figures = f"{median(answered):.2f}", f"{median(answered) / numpy:.1f}", f"{max(answered):.2f}"
        yield f"`{formula}`", f"{len(answered)} of {len(times)}", *figures


def run():
    (numpy,) = medians(process(sys.executable, "-c", "import numpy"))
    with tempfile.TemporaryDirectory() as folder:
        header = ["Question", "Answered", "Median seconds", "Times `import numpy`", "Slowest"]
        table("Time, at every turn of three games of Zwarte Pieten", header, zwarte_pieten(Path(folder), numpy))
    times = medians(*(process(*KRIPKE, "check", *words, "--expect") for words in CLASSICS), repeats=3)
    rows = [
        (words[0], f"`{words[1]}`", f"{t:.2f}", f"{t / numpy:.1f}") for words, t in zip(CLASSICS, times, strict=True)
    ]
    table("Time in whole games", ["Game", "Question", "Seconds", "Times `import numpy`"], rows)
