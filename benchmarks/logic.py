"""Deciding validity, and the classic puzzles."""

import json
import sys
from functools import partial

import kripke
from benchmarks.timing import ROOT, medians, process, table
from formulas import all_of, parse
from kripke.explicit.systems import SYSTEMS

FRESH = """
import games
model = games.load({source!r})
for action in {actions!r}:
    model = model.update(action)
assert len(model) == 1
"""


def all_cases():
    formulas = [json.loads(line)["formula"] for line in (ROOT / "tests/cases/validity.jsonl").read_text().splitlines()]

    def decide():
        return [kripke.valid(formula, logic) for formula in formulas for logic in SYSTEMS]

    verdicts, evidence, numpy = medians(
        decide,
        lambda: [(each.countermodel, each.tableau) for each in decide()],
        process(sys.executable, "-c", "import numpy"),
        repeats=3,
    )
    yield "verdicts", f"{verdicts:.2f}", f"{verdicts / numpy:.0f}"
    yield "with smallest countermodels and tableaux", f"{evidence:.2f}", f"{evidence / numpy:.0f}"


def deep(depth):
    boxes = "K_a K_b " * (depth // 2)
    return parse(f"{boxes} (p -> q) & {boxes.replace('K', 'M')} p -> {boxes.replace('K', 'M')} q")


def wide(atoms):
    chain = all_of(f"C (p{n} -> E p{n + 1})" for n in range(atoms - 1))
    return chain.implies(parse(f"C (p0 -> E^{atoms - 1} p{atoms - 1})"))


def growth(family, sizes):
    first = None
    for size in sizes:
        jobs = [partial(kripke.valid, family(size), logic, seconds=600) for logic in ("K", "S4", "KD45", "S5")]
        assert all(job() for job in jobs)
        seconds = medians(*jobs, repeats=1)
        first = first or seconds
        yield size, *(f"{now:.3f} ({now / then:.0f}×)" for now, then in zip(seconds, first, strict=True))


def puzzles():
    for name, source, actions, peers in (
        ("Sum and Product", "sum-and-product", ["sam_knew", "pat_knows", "sam_knows"], "0.31 / 1.5 / 1.2"),
        ("10 muddy children", "muddy-children:10", ["father"] + ["nobody_knows"] * 9, "– / 1.8 / 2.1"),
    ):
        scripts = FRESH.format(source=source, actions=actions), "import numpy"
        seconds, numpy = medians(*(process(sys.executable, "-c", script) for script in scripts))
        yield name, f"{seconds:.3f}", f"{seconds / numpy:.2f}", peers


def run():
    logics = ["K", "S4", "KD45", "S5"]
    table("Sixty formulas in nine logics", ["Work", "Seconds", "Times `import numpy`"], all_cases())
    table("Validity by modal depth", ["Depth", *logics], growth(deep, [4, 8, 16, 32, 64, 128]))
    table("Validity by number of atoms", ["Atoms", *logics], growth(wide, [4, 8, 16, 32]))
    table("Puzzles", ["Puzzle", "Seconds", "Times `import numpy`", "SMCDEL symbolic / explicit / DEMO-S5"], puzzles())
