"""How well each engine keeps to --max-memory and --seconds, on work that exceeds them."""

import contextlib
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from random import Random

import games
import kripke
from benchmarks.timing import KRIPKE, ROOT, peak_memory, table

MEMORY, SECONDS = [100, 300, 1000], 5  # MB
CARDS = [rank + suit for rank in "AKQJ" for suit in "SHDC"][:13]
DEEP = "C (~Kw_1 count(3, blue) >= 2 | count(4, green) = 1 | has(2, pink)) <-> P_1(K_2 K_3 has(4, yellow)) > 1/2"


def tangled():
    """A formula whose decision diagram is huge."""
    random = Random(1)
    return " | ".join(" & ".join(f"p{n}" for n in random.sample(range(200), 3)) for _ in range(200))


def jobs(folder):
    """By engine: a source, a turn and a formula."""
    kripke.Model.from_variables([f"p{n}" for n in range(200)], {"a": ["p0"]}).save(folder / "variables.json")
    games.play("ezelen", 4, agents="random").at_turn(8).save(folder / "ezelen.json")
    games.play("crew", 1).at_turn(0).save(folder / "crew.json")
    games.play(games.Cluedo(6), 1).at_turn(4).save(folder / "cluedo.json")
    games.play(games.Hanabi(3), 1).at_turn(20).save(folder / "hanabi.json")
    return {
        "decision diagrams": (folder / "variables.json", None, tangled()),
        "a listed model": ("muddy-children:18", None, "[radical muddy_a]" + "[private{a} muddy_b] " * 8 + "C muddy_a"),
        "a deal": (
            "ezelen-deals",
            None,
            "C (" + " | ".join(f"has({n % 4 + 1}, {card})" for n, card in enumerate(CARDS)) + ")",
        ),
        "private moves": (folder / "ezelen.json", None, "K_1 ~Kw_3 count(2, A) = 0"),
        "public moves": (folder / "crew.json", None, DEEP),
        "private shows": (folder / "cluedo.json", None, "C (P_1(K_2 has(stock, plum)) < 1/2)"),
        "slots": (folder / "hanabi.json", None, "C (P_1(K_2 playable(2, 1)) < 1/2)"),
        "enumeration": (ROOT / "benchmarks/noughts.gdl", 8, "C terminal"),
    }


def words(source, turn, formula):
    return [*KRIPKE, "check", str(source), formula, *(["--turn", str(turn)] if turn else [])]


def longest_silence(source, turn, formula):
    times = [time.perf_counter()]
    listening = kripke.on_progress(lambda *_: times.append(time.perf_counter()))
    with listening, kripke.time_limit(4 * SECONDS), contextlib.suppress(kripke.Refusal):
        (games.load(source).at_turn(turn) if turn else games.load(source)).holds(formula)
    return max(later - earlier for earlier, later in pairwise([*times, time.perf_counter()]))


def run():
    def rows():
        for name, job in jobs(Path(folder)).items():
            peaks = [peak_memory(*words(*job), "--max-memory", f"{limit}MB", refusing=True)[1] for limit in MEMORY]
            seconds, _ = peak_memory(*words(*job), "--seconds", str(SECONDS), refusing=True)
            yield name, *(f"{peak / 1e6:.0f}" for peak in peaks), f"{seconds:.1f}", job

    with tempfile.TemporaryDirectory() as folder:
        # A process starts as large as its parent, so nothing large may run here until all are measured.
        measured = [(*row, f"{longest_silence(*job):.1f}") for *row, job in list(rows())]
    header = ["Engine", *(f"Peak MB at {limit}" for limit in MEMORY), f"Seconds at {SECONDS}", "Longest silence"]
    table("Limits", header, measured)
