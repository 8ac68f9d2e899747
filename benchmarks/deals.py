"""Full-size deals: reduced as a whole process, and listed one by one."""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import games
from benchmarks.timing import KRIPKE, ROOT, medians, peak_memory, process, table
from formulas import parse
from kripke.explicit.evaluation import Evaluation


def first_case(name):
    return json.loads((ROOT / f"tests/cases/{name}.jsonl").read_text("utf-8").splitlines()[0])


def bridge():
    case = first_case("full-size")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "bridge.json")).write_text(json.dumps(case["file"]))
        for formula in case["formulas"]:
            ours, numpy = medians(
                process(*KRIPKE, "check", path, formula, "--count"),
                process(sys.executable, "-c", "import numpy"),
                repeats=15,
            )
            yield f"`{formula}`", f"{ours:.3f}", f"{numpy:.3f}", f"{ours / numpy:.2f}"


def numpy_box(classes, count, true):
    refuted = np.zeros(count, bool)
    refuted[classes[~true]] = True
    return ~refuted[classes]


def listed():
    structure = games.load("ezelen-deals")._structure([], reduce=False)
    evaluation, operand = Evaluation(structure), "(has(1, AS) <-> has(4, K))"
    true = evaluation.truth(parse(operand)).flags()

    def operator(prefix):
        # Just the outermost operator: its operand is evaluated already.
        return partial(evaluation._truth, parse(f"{prefix} {operand}"))

    boxes = 0
    for agent in structure.agents:
        views = structure.relation(agent).views
        baseline = partial(numpy_box, views.codes, views.count, true)
        assert np.array_equal(baseline(), operator(f"K_{agent}")().flags())
        ours, numpy = medians(operator(f"K_{agent}"), baseline)
        boxes += ours
        yield (
            f"`K_{agent}`",
            f"{ours:.3f}",
            f"NumPy scatter and gather, {numpy:.3f}",
            f"{numpy / ours:.1f} times faster",
        )
    (common,) = medians(operator("C"))
    yield "`C`", f"{common:.3f}", f"those four `K`, {boxes:.3f}", f"{common / boxes:.2f} times as long"


def whole_listing():
    formulas = first_case("ezelen-deals")["formulas"]
    for flags in [], ["--no-reduce"]:
        seconds, peak = peak_memory(*KRIPKE, "check", "ezelen-deals", *formulas, "--count", *flags)
        yield f"`{flags[0]}`" if flags else "reduced", f"{seconds:.2f}", f"{peak / 1e9:.2f}"


def run():
    table("Bridge, as a whole process", ["Question", "Seconds", "`import numpy`", "Ratio"], bridge())
    table("Twelve formulas on Ezelen, as a whole process", ["Model", "Seconds", "Peak GB"], whole_listing())
    table("One operator on 63,063,000 listed deals", ["Operator", "Seconds", "Baseline", "Ratio"], listed())
