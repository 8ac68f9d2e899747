"""Models too large to list. If a program `smcdel` is on the path, it gets the same files in the same run."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import smcdel_files
from benchmarks.timing import KRIPKE, ROOT, medians, process, table

SIZES = {"muddy": [20, 40, 160, 320], "dining": [10, 80, 160], "drinking": [100, 400], "deal": [16, 52]}
NUMPY = process(sys.executable, "-c", "import numpy")
ROUND_BY_ROUND = """
import games
model = games.load("muddy-children:1000").update("father")
while not model.holds("K_a muddy_a"):
    model = model.update("nobody_knows")
"""


def ours(path, answers):
    output = subprocess.check_output([*KRIPKE, "check", path, "--json"], cwd=ROOT)
    assert [result["holds"] for result in json.loads(output)["results"]] == answers


def theirs(path, answers):
    output = subprocess.check_output(["smcdel", path], text=True, env=os.environ | {"TMPDIR": str(path.parent)})
    lines = re.sub(r"\x1b\[[0-9;]*m", "", output).split("\n")
    assert [line == "True" for line in lines if line in ("True", "False")] == answers


def files(folder):
    for family, size in ((family, size) for family, sizes in SIZES.items() for size in sizes):
        text, answers = getattr(smcdel_files, family)(size)
        (path := folder / f"{family}-{size}.smcdel.txt").write_text(text)
        seconds, numpy = medians(partial(ours, path, answers), NUMPY)
        row = [f"{family}-{size}", f"{len(text) / 1000:,.0f}", f"{seconds:.2f}", f"{seconds / numpy:.1f}"]
        if shutil.which("smcdel"):
            (peer,) = medians(partial(theirs, path, answers), repeats=1 if size > 50 else 5)
            row += [f"{peer:.2f}", f"{peer / seconds:.1f}"]
        yield row


def thousand_children():
    story = "[father] " + "[nobody_knows] " * 999 + "K_a muddy_a"
    jobs = {
        "one formula with all the rounds": process(*KRIPKE, "check", "muddy-children:1000", story, "--expect"),
        "the same with its reason": process(*KRIPKE, "check", "muddy-children:1000", story, "--explain"),
        "round by round in Python, asking after each": process(sys.executable, "-c", ROUND_BY_ROUND),
    }
    *times, numpy = medians(*jobs.values(), NUMPY, repeats=3)
    for name, seconds in zip(jobs, times, strict=True):
        yield name, f"{seconds:.2f}", f"{seconds / numpy:.1f}"


def run():
    header = ["File", "kB", "Seconds", "Times `import numpy`"]
    header += ["SMCDEL, seconds", "Times as fast"] if shutil.which("smcdel") else []
    with tempfile.TemporaryDirectory() as folder:
        table("SMCDEL files", header, files(Path(folder)))
    table("1,000 muddy children", ["Work", "Seconds", "Times `import numpy`"], thousand_children())
