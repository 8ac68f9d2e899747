"""Each reader and operator at its usual size, and at ten times that."""

import json
import tempfile
import tracemalloc
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

import games
from benchmarks.timing import medians, table
from formulas import parse
from kripke import Model
from kripke.formats import documents

FOLDER = tempfile.TemporaryDirectory()


def chain_document(size):
    """Two agents take turns along a chain, and p fails only at its far end."""
    names = [f"w{n}" for n in range(size)]
    classes = {
        "a": [names[n : n + 2] for n in range(0, size, 2)],
        "b": [names[:1], *(names[n : n + 2] for n in range(1, size, 2))],
    }
    relations = {agent: {"classes": own} for agent, own in classes.items()} | {"c": {"edges": list(pairwise(names))}}
    return {"worlds": {name: ["p"] * (name != names[-1]) for name in names}, "relations": relations, "actual": "w0"}


@cache
def chain(size):
    return Model.from_dict(chain_document(size))


def reader(suffix, contents):
    def job(size):
        path, made = Path(FOLDER.name, f"{size}{suffix}"), contents(size)
        path.write_text(made) if isinstance(made, str) else documents.write(path, made)
        return partial(games.load, path)

    return job


def smcdel(size):
    law = " & ".join(f"({n} -> {n + 1})" for n in range(1, size))
    return f"VARS {','.join(map(str, range(1, size + 1)))}\nLAW {law}\nOBS a: 1\nVALID? 1"


def gdl(size):
    return "(role a)\n" + "".join(f"(step {n} {n + 1}) (<= (legal a m{n}) (true (at {n})))\n" for n in range(size))


def record(size):
    game = games.Ezelen()
    hands = ["AS KS QS JS", "AH KH QH JH", "AD KD QD JD", "AC KC QC JC"]
    aces = ["AS", "AH", "AD", "AC"]
    return json.dumps(
        game.record([[aces[(seat - n) % 4] for seat in range(4)] for n in range(size)], hands=hands).to_dict()
    )


def operator(formula):
    return lambda size: partial(chain(size).holds, formula)


JOBS = {
    "formula, conjuncts": (2000, lambda size: partial(parse, " & ".join(f"K_a p{n}" for n in range(size)))),
    "formula, depth": (2000, lambda size: partial(parse, "K_a ~" * size + "p")),
    "model in JSON, worlds": (5000, reader(".json", chain_document)),
    "model in TOML, worlds": (5000, reader(".toml", chain_document)),
    "SMCDEL, variables and worlds": (30, reader(".smcdel.txt", smcdel)),
    "GDL, rules": (300, reader(".gdl", gdl)),
    "record, moves": (300, reader(".json", record)),
    **{
        f"`{formula}` on a chain": (100_000, operator(formula))
        for formula in [
            "K_a p",
            "K_c p",
            "E p",
            "C{a,b} p",
            "C{c} p",
            "D p",
            "P_a(p) > 1/2",
            "[! p] K_a p",
            "[private{a} p] K_b p",
        ]
    },
    "the reason for `C{a,b} p`": (10_000, lambda size: partial(chain(size).explain, "C{a,b} p")),
    "contracting a chain": (10_000, lambda size: chain(size).contract),
}


def peak(job):
    tracemalloc.start()
    job()
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return most


def rows():
    for name, (size, make) in JOBS.items():
        usual, large = make(size), make(10 * size)
        before, after = medians(usual, large, repeats=3)
        yield name, f"{10 * size:,}", f"{after:.3f}", f"{after / before:.0f}", f"{peak(large) / peak(usual):.0f}"


def run():
    table("At ten times the size", ["Work", "Size", "Seconds", "Times the time", "Times the memory"], rows())
