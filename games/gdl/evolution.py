"""A seeded genetic search for good card games."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import prod
from pathlib import Path
from random import Random
from typing import Any

from games.gdl import genes
from games.gdl.blocks import Blocks
from games.gdl.fitness import scores_of
from games.gdl.genes import Genome
from kripke import InputError, Refusal, reading
from kripke.formats import documents
from kripke.runtime.workers import spread

Scores = Mapping[str, float] | None  # None for a game that fails the gate
_SAMPLED_SHARE = 0.2  # of the generations, drawn at random for a broad start
_TRIES = 100  # to breed a game that has not been seen


@dataclass(frozen=True, repr=False)
class Invention:
    """A game that `evolve` found: its `blocks`, and its `scores` by name, each from 0 to 1."""

    blocks: Blocks
    scores: Mapping[str, float]

    @property
    def fitness(self) -> float:
        """The geometric mean of the scores."""
        return _fitness(self.scores)

    def as_dict(self) -> dict[str, Any]:
        """Plain data: the fitness, the scores, the rules in English and the description."""
        return {
            "fitness": self.fitness,
            "scores": self.scores,
            "rules": self.blocks.english,
            "description": self.blocks.to_dict(),
        }

    def save(self, path: documents.FilePath) -> None:
        """Write the GDL-II, below the scores and the rules in English."""
        documents.require_writable(path, ".gdl", ".kif")
        documents.write_bytes(path, f"; {self._heading}\n{self.blocks.gdl}".encode())

    @property
    def _heading(self) -> str:
        return f"Fitness {self.fitness:.3f}: " + ", ".join(f"{name} {score:.2f}" for name, score in self.scores.items())

    def __repr__(self) -> str:
        return f"{self._heading}\n{self.blocks.english}"


def evolve(
    seed: int = 0,
    *,
    population: int = 16,
    generations: int = 20,
    resume: documents.FilePath | None = None,
    at_random: bool = False,
    on_generation: Callable[[int, Invention | None], None] | None = None,
) -> list[Invention]:
    """The games that passed the gate, the best first. Each generation tries `population` new games.

    `resume` names a file that keeps the scores. The search is the same each time, so it skips the games scored there.
    """
    random, tried = Random(reading.whole_number(seed, "the seed")), dict[str, Genome]()
    known = {} if resume is None else _saved(Path(resume))
    reading.whole_number(population, "the population", least=2)
    for generation in range(1, reading.whole_number(generations, "the number of generations", least=1) + 1):
        # One game for each fitness: variants that play alike would crowd all others out.
        distinct = {round(_fitness(known[key]), 2): tried[key] for key in tried if known[key]}
        breeding = not at_random and generation > generations * _SAMPLED_SHARE
        fittest = sorted(distinct, reverse=True)[: population // 2]
        parents = [distinct[fitness] for fitness in fittest] if breeding else []
        for _ in range(population):
            _add_new(tried, parents, random)
        unscored = [key for key in tried if key not in known]
        for key, scores in zip(unscored, spread(f"generation {generation}", _scored, unscored), strict=True):
            known[key] = scores
            if resume is not None:
                documents.write(resume, {"format": documents.FORMAT, "scores": known})
        passed = [(key, scores) for key in tried if (scores := known[key])]
        found = [
            Invention(Blocks(**json.loads(key)), own) for key, own in sorted(passed, key=lambda p: -_fitness(p[1]))
        ]
        if on_generation is not None:
            on_generation(generation, next(iter(found), None))
    if not found:
        raise Refusal(f"none of the {len(tried)} games was well formed; try a larger population or more generations")
    return found


def _add_new(tried: dict[str, Genome], parents: list[Genome], random: Random) -> None:
    """Each parent is the better of two."""
    for _ in range(_TRIES):
        if len(parents) > 1:
            one, other = (parents[min(random.choices(range(len(parents)), k=2))] for _ in range(2))
            genome = genes.child_of(one, other, random)
        else:
            genome = genes.at_random(random)
        if (key := json.dumps(genes.description_of(genome))) not in tried:
            tried[key] = genome
            return


def _scored(description: str) -> Scores:
    return scores_of(Blocks(**json.loads(description)).game)


def _fitness(scores: Scores) -> float:
    """The geometric mean. A score of 0 counts as a little more, so that the others still guide the search."""
    return float(prod(max(score, 0.01) for score in scores.values()) ** (1 / len(scores))) if scores else 0


def _saved(path: Path) -> dict[str, Scores]:
    documents.require_writable(path, ".json")
    if not path.exists():
        return {}
    with reading.within(path):
        saved = dict(
            reading.table(documents.fields(documents.read(path), "a search", ["scores"], [])["scores"], "scores")
        )
        for scores in filter(None, saved.values()):
            if not all(isinstance(score, int | float) for score in reading.table(scores, "a game's scores").values()):
                raise InputError("a score is not a number")
    return saved
