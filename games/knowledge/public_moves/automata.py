"""Automata that read a deal block by block, and end in a state that says all that a question needs of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from games.knowledge.public_moves.blocks import Blocks, distinct_rows
from games.knowledge.public_moves.tallies import Count
from kripke.explicit.arrays import Array
from kripke.runtime.limits import require_memory, rough

DEAD = -1  # the state after shares that no deal starts with

# Given a block's number, some states and as many letters, the next states and which of them are alive. All are rows.
Step = Callable[[int, Array, Array], tuple[Array, Array]]


@dataclass(frozen=True, eq=False)
class Automaton:
    """It starts in state 0. Shares that it need not tell apart have the same *letter*."""

    letters: Sequence[Array]  # for each block, by share
    tables: Sequence[Array]  # for each block, by state and letter, the next state
    results: Array  # a row for each last state

    @classmethod
    def explored(cls, start: Array, readings: Sequence[Array], step: Step) -> Automaton:
        """`readings` has for each block what is read of each share, as a row."""
        states, letters, tables = start[None], [], []
        for number, reading in enumerate(readings):
            alphabet, spelling = distinct_rows(reading)
            pairs = len(states) * len(alphabet)
            require_memory(pairs * (60 + 4 * start.nbytes), f"following {rough(pairs)} kinds of hand")
            following, alive = step(number, states.repeat(len(alphabet), axis=0), np.tile(alphabet, (len(states), 1)))
            table = np.full(pairs, DEAD)
            states, table[alive] = distinct_rows(following[alive])
            letters.append(spelling)
            tables.append(table.reshape(-1, len(alphabet)))
        return cls(letters, tables, states)

    @classmethod
    def counting(cls, blocks: Blocks, counts: Sequence[Count]) -> Automaton:
        """Its result is the value of each count, whose cards must be in one block."""
        if not counts:  # as for a player's chances, where exploring one state took over a third of the time
            letters = [np.zeros(len(block), np.int64) for block in blocks.parts]
            return cls(letters, [np.zeros((1, 1), np.int64)] * len(letters), np.zeros((1, 0), np.uint8))
        readings = [block.values(counts) for block in blocks.parts]

        def step(_: int, states: Array, letters: Array) -> tuple[Array, Array]:
            return states + letters, np.ones(len(states), bool)

        return cls.explored(np.zeros(len(counts), np.uint8), readings, step)

    @classmethod
    def product(cls, parts: Sequence[Automaton]) -> Automaton:
        """Runs them side by side. Its result is the last state of each."""

        def step(number: int, states: Array, letters: Array) -> tuple[Array, Array]:
            following = np.stack([each.tables[number][states[:, n], letters[:, n]] for n, each in enumerate(parts)], 1)
            return following, (following != DEAD).all(axis=1)

        readings = [np.stack(letters, axis=1) for letters in zip(*(each.letters for each in parts), strict=True)]
        return cls.explored(np.zeros(len(parts), np.int64), readings, step)

    def minimal(self, results: Array) -> Automaton:
        """With other results. States are merged if every sequence of letters takes them to the same result."""
        results, merged = distinct_rows(results)
        letters, tables = [], []
        for spelling, table in zip(reversed(self.letters), reversed(self.tables), strict=True):
            rows, merged = distinct_rows(np.where(table == DEAD, DEAD, merged[table]))
            columns, respelling = distinct_rows(rows.T)
            letters.append(respelling[spelling])
            tables.append(columns.T)
        return Automaton(letters[::-1], tables[::-1], results)
