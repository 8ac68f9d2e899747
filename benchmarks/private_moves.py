"""Reach and speed in Zwarte Pieten and Ezelen, with the full decks."""

import json
import statistics
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from random import Random

import games
from benchmarks.timing import KRIPKE, ROOT, medians, peak_memory, process, seconds_or_refused, table
from games.cards.events import picks_in
from kripke import Refusal, memory_limit


def sentences(record):
    """One agent's question, and the write-up's sentence about the latest card that changed hands."""
    pick = next(picks_in(record.state.events))
    giver, taker, there = pick.source, pick.receiver, f"has({pick.receiver}, {pick.card})"
    return f"P_{giver}(has({taker}, spades)) > 1/2", f"K_{giver} K_{taker} K_{giver} {there}"


def every_turn(folder):
    (numpy,) = medians(process(sys.executable, "-c", "import numpy"))
    for name, seeds in ("zwarte-pieten", range(3)), ("ezelen", range(8)):
        times = []
        for record in (games.play(name, seed) for seed in seeds):
            record.save(path := folder / "record.json")
            for turn in range(1, record.turn + 1):
                asked = sentences(record.at_turn(turn))
                times.append([peak_memory(*KRIPKE, "check", path, "--turn", str(turn), f)[0] for f in asked])
        for kind, own in zip(["one agent", "`K K K`, giver and taker"], zip(*times, strict=True), strict=True):
            middle = statistics.median(own)
            yield name, kind, len(own), f"{middle:.2f}", f"{middle / numpy:.1f}", f"{max(own):.2f}"


def hard(folder):
    cases = [json.loads(line) for line in (ROOT / "tests/cases/zwarte-pieten-hard.jsonl").read_text().splitlines()]
    runs = []
    for case in cases:
        (path := folder / "record.json").write_text(json.dumps(case["file"]))
        runs.append(peak_memory(*KRIPKE, "check", path, *case["formulas"]))  # a refusal stops the benchmark
    seconds, peaks = zip(*runs, strict=True)
    asked = sum(len(case["formulas"]) for case in cases)
    yield len(cases), asked, f"{statistics.median(seconds):.1f}", f"{max(seconds):.1f}", f"{max(peaks) / 1e9:.1f}"


def timeline():
    formula, record = "K_1 ~Kw_2 has(3, JS)", games.play("zwarte-pieten", 1)
    reusing, afresh = medians(
        lambda: record.then().timeline(formula),
        lambda: [record.at_turn(turn).then().holds(formula) for turn in range(record.turn + 1)],
        repeats=3,
    )
    yield f"`{formula}`, {record.turn + 1} turns", f"{reusing:.2f}", f"{afresh:.2f}", f"{afresh / reusing:.1f}"


def ezelen_rounds():
    record = next(r for seed in range(100) if (r := games.play("ezelen", seed, agents="random")).turn > 20)
    for formula in [
        "P_1(has(2, AS)) > 1/4",
        "K_1 ~Kw_2 count(3, A) = 0",
        "K_1 (P_3(has(2, A)) > 1/2)",
        "K_1 K_2 K_3 count(4, A) < 3",
        "C count(4, A) < 3",
        "P_1(K_2 has(3, A)) > 1/2",
        "C ~Kw_1 has(3, AS)",
    ]:
        cells = []
        for turn in 1, 2, 3, 5, 10, 20:
            start = time.perf_counter()
            try:
                with memory_limit("4GB"):
                    record.at_turn(turn).then().holds(formula)
                cells.append(f"{time.perf_counter() - start:.1f}")
            except Refusal:
                cells.append(f"refused in {time.perf_counter() - start:.0f}")
        yield f"`{formula}`", *cells


SHAPES = [
    "K_{a} ~Kw_{b} {f}", "K_{a} M_{b} {f}", "M_{a} K_{b} {f}", "K_{c} K_{a} M_{b} {f}", "K_{a} Kw_{b} {f}",
    "C ~Kw_{b} {f}",
]  # fmt: skip


def nested_questions(folder, each_round=4):
    """About a card or a rank, in a hand that is not the innermost player's."""
    (numpy,), random = medians(process(sys.executable, "-c", "import numpy")), Random(0)
    long_games = (r for seed in count() if (r := games.play("ezelen", seed, agents="random")).turn > 15)
    for shape in SHAPES:
        times, refusals = [], []
        for turn in [1, 2, 3, 4, 5, 7, 10, 15] * each_round:
            next(long_games).at_turn(turn).save(path := folder / "record.json")
            a, b, c, d = random.sample("1234", 4)
            cards = random.choice("AKQJ") + random.choice(["", random.choice("SHDC")])
            formula, start = shape.format(a=a, b=b, c=c, f=f"has({random.choice([a, c, d])}, {cards})"), time.time()
            seconds = seconds_or_refused(*KRIPKE, "check", path, formula, "--max-memory", "4GB")
            (refusals if seconds is None else times).append(time.time() - start)
        middle, name = statistics.median(times + refusals), shape.format(a="a", b="b", c="c", f="f")
        answered, slowest = f"{len(times)} of {len(times + refusals)}", f"{max(refusals):.0f}" if refusals else ""
        yield f"`{name}`", answered, f"{middle:.2f}", f"{middle / numpy:.1f}", f"{max(times):.1f}", slowest


def run():
    with tempfile.TemporaryDirectory() as folder:
        header = ["Game", "Question", "Positions", "Median seconds", "Times `import numpy`", "Slowest"]
        table("Every turn, as a whole process", header, every_turn(Path(folder)))
        header = ["Positions", "Questions, all answered", "Median seconds per position", "Slowest", "Peak GB"]
        table("Hard positions of Zwarte Pieten", header, hard(Path(folder)))
        header = ["Shape", "Answered", "Median seconds", "× NumPy", "Slowest answer", "Slowest refusal"]
        table("Nested questions in rounds 1 to 15 of Ezelen", header, nested_questions(Path(folder)))
    table("A timeline", ["Question", "Seconds", "Each turn afresh", "Ratio"], timeline())
    table("Ezelen, seconds by round", ["Question", 1, 2, 3, 5, 10, 20], ezelen_rounds())
