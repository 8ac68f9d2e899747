"""The genetic search beside random sampling, on the same budget."""

import time
from statistics import fmean

from benchmarks.timing import table
from games import gdl


def best(found):
    return f"{found[0].fitness:.3f}", f"{fmean(each.fitness for each in found[:10]):.3f}"


def rows():
    for seed in range(5):
        start = time.perf_counter()
        evolved = gdl.evolve(seed)
        seconds = time.perf_counter() - start
        yield seed, *best(evolved), *best(gdl.evolve(seed, at_random=True)), f"{seconds:.0f}"


def run():
    header = ["Seed", "Evolved, best", "Best ten", "Sampled, best", "Best ten", "Seconds to evolve"]
    table("The fitness that a default run finds", header, rows())
