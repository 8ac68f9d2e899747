"""The genetic search beside random sampling, on the same budget."""

import time

from benchmarks.timing import table
from games import gdl


def rows():
    for seed in range(5):
        start = time.perf_counter()
        evolved = gdl.evolve(seed)
        seconds = time.perf_counter() - start
        sampled = gdl.evolve(seed, at_random=True)
        yield seed, f"{evolved[0].fitness:.3f}", f"{sampled[0].fitness:.3f}", f"{seconds:.0f}"


def run():
    table("The best fitness of a default run", ["Seed", "Evolved", "Sampled at random", "Seconds to evolve"], rows())
