"""Adding up the deals block by block, by the hand sizes so far and by the state of an automaton.

The sizes are packed into one *key*, a byte for each place, so that to add a share is to add two numbers. Weights
outgrow machine words, so each is kept as a few *limbs*: its digits in base 2^20.
"""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from math import prod

import numpy as np

from games.cards.events import Hands
from games.knowledge.public_moves.automata import DEAD, Automaton
from games.knowledge.public_moves.blocks import Block, Blocks
from kripke.explicit.arrays import Array, chunks, distinct
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import require_memory, rough
from kripke.runtime.progress import report

_BITS = 20  # so a machine word holds the sum of a million products of two limbs


class Convolution:
    """Before each block and after the last, `keys` has the hand sizes that may occur, in order.

    `amounts` has for each of them, by state, the limbs of the weight, or if not `weighted` just whether there is a
    deal. Its extra last row is zero, and stands for all other sizes.
    """

    def __init__(self, blocks: Blocks, automaton: Automaton, weighted: bool) -> None:
        self._blocks, self._automaton, self._weighted = blocks, automaton, weighted
        self.keys = _sizes_so_far(blocks)
        self.amounts = [np.array([[[1]], [[0]]], np.int64 if weighted else bool)]
        rows = [len(keys) * (int(table.max()) + 1) for keys, table in zip(self.keys[1:], automaton.tables, strict=True)]
        limbs = 1 + prod(int(block.weights.sum()) for block in blocks.parts).bit_length() // _BITS
        # All are kept, for finding deals. The largest has some temporary copies.
        size = (sum(rows) + 5 * max(rows)) * (8 * limbs if weighted else 1)
        require_memory(size, f"adding up {rough(max(rows))} kinds of deal")
        for number, block in enumerate(blocks.parts):
            if size > 10_000_000:
                report("adding up the deals", sum(rows[:number]), sum(rows))
            self._add(number, block)

    @property
    def totals(self) -> list[int]:
        """By last state, the weight of its deals. Without weights, that is 1 if it has any."""
        return [sum(limb << _BITS * n for n, limb in enumerate(limbs)) for limbs in self.amounts[-1][0].tolist()]

    def hands(self, state: int, like: Hands | None = None, random: np.random.Generator | None = None) -> Hands:
        """One real deal that ends in this state: a random one, or one that moves few cards."""
        hands: dict[str, tuple[str, ...]] = dict.fromkeys(self._blocks.places, ())
        key, wanted = self.keys[-1][0], np.arange(self.amounts[-1].shape[1]) == state
        for number, block in reversed(list(enumerate(self._blocks.parts))):
            before, table = key - _keys(block.sizes), self._automaton.tables[number]
            leads_on = (wanted[table] & (table != DEAD)).T[self._automaton.letters[number]]
            fits = self.amounts[number][_rows(self.keys[number], before)].any(axis=2) & leads_on
            shares = np.flatnonzero(fits.any(axis=1))
            if random is not None:
                shares = random.permutation(shares)
            elif like is not None:
                shares = shares[
                    np.abs(block.shares[shares] - block.share_in(like)).sum(axis=(1, 2)).argsort(kind="stable")
                ]
            for card, way in zip(block.cards, block.shares[shares[0]].tolist(), strict=True):
                for place, held in zip(block.places, way, strict=True):
                    hands[place] += (card,) * held
            key, wanted = before[shares[0]], fits[shares[0]]
        return hands

    def _add(self, number: int, block: Block) -> None:
        keys, amounts, table = self.keys[number + 1], self.amounts[number], self._automaton.tables[number]
        steps, step_of = np.unique(_keys(block.sizes), return_inverse=True)
        sources = _rows(self.keys[number], keys - steps[:, None])
        following = np.zeros((len(keys) + 1, int(table.max()) + 1, amounts.shape[2]), amounts.dtype)
        weights = np.zeros((table.shape[1], len(steps)), np.int64)
        np.add.at(weights, (self._automaton.letters[number], step_of), block.weights)
        for weight, column in zip(weights, table.T, strict=True):
            targets, moved = _moved(amounts, column)
            part = np.zeros((len(keys), *moved.shape[1:]), amounts.dtype)
            for step in np.flatnonzero(weight):
                checkpoint()
                taken = moved.take(sources[step], axis=0)
                if self._weighted and weight[step] > 1:
                    taken *= weight[step]
                part += taken
            following[:-1, targets] += part
        self.amounts.append(_carried(following) if self._weighted else following)


def chances_in(blocks: Blocks) -> dict[tuple[str, str], Fraction]:
    """For each card and place, the probability that it holds one.

    A share's weight is multiplied by that of all ways to fill the hands from the blocks before it and those after it.
    """
    ahead, behind = (
        Convolution(each, Automaton.counting(each, []), weighted=True)
        for each in (blocks, replace(blocks, parts=blocks.parts[::-1]))
    )
    (whole,), (full,) = ahead.totals, _keys(np.array([blocks.sizes]))
    found: dict[tuple[str, str], Fraction] = {}
    for number, block in enumerate(blocks.parts):
        steps, step_of = np.unique(_keys(block.sizes), return_inverse=True)
        others = [whole // int(block.weights.sum())]
        if len(steps) > 1:
            before, after = ahead.amounts[number][:-1, 0], behind.amounts[-2 - number][:, 0]
            rows = _rows(behind.keys[-2 - number], full - steps[:, None] - ahead.keys[number])
            others = [_dot(before, after.take(each, axis=0)) for each in rows]
        by_step = np.zeros((len(steps), *block.shares.shape[1:]), np.int64)
        np.add.at(by_step, step_of, np.minimum(block.shares, 1) * block.weights[:, None, None])
        parts = np.tensordot(np.array(others, object), by_step.astype(object), 1)
        for card, by_place in zip(block.cards, parts, strict=True):
            found |= {(card, place): Fraction(n, whole) for place, n in zip(block.places, by_place, strict=True) if n}
    return found


def _sizes_so_far(blocks: Blocks) -> list[Array]:
    """Without those from which the blocks to come plainly cannot fill the hands."""
    found = [np.zeros(1, np.int64)]
    least = np.array(blocks.sizes) - sum(block.sizes.max(axis=0) for block in blocks.parts)
    most = np.array(blocks.sizes) - sum(block.sizes.min(axis=0) for block in blocks.parts)
    for block in blocks.parts:
        least, most = least + block.sizes.max(axis=0), most + block.sizes.min(axis=0)
        steps = distinct(_keys(block.sizes))
        require_memory(32 * (pairs := len(found[-1]) * len(steps)), f"adding up {rough(pairs)} kinds of deal")
        keys = distinct((steps[:, None] + found[-1]).ravel())
        sizes = keys.view(np.int8).reshape(-1, 8)[:, : len(least)]
        found.append(keys[((least <= sizes) & (sizes <= most)).all(axis=1)])
    return found


def _keys(sizes: Array) -> Array:
    padded = np.zeros((len(sizes), 8), np.int8)
    padded[:, : sizes.shape[1]] = sizes
    return padded.view(np.int64).ravel()


def _rows(keys: Array, wanted: Array) -> Array:
    """Where each is among the keys, or else the row after them. A size below zero borrows, and so matches no key."""
    rows = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return np.where(keys[rows] == wanted, rows, len(keys))


def _moved(amounts: Array, targets: Array) -> tuple[Array, Array]:
    """The states that these lead to, and the amounts by those."""
    order = np.flatnonzero(targets != DEAD)
    order = order[targets[order].argsort()]
    reached, starts = np.unique(targets[order], return_index=True)
    if len(reached) == len(order):
        return reached, amounts.take(order, axis=1)
    return reached, np.add.reduceat(amounts.take(order, axis=1), starts, axis=1, dtype=amounts.dtype)


def _carried(limbs: Array) -> Array:
    while (carry := limbs >> _BITS).any():
        limbs &= (1 << _BITS) - 1
        limbs[..., 1:] += carry[..., :-1]
        if carry[..., -1].any():
            limbs = np.concatenate([limbs, carry[..., -1:]], axis=-1)
    return limbs


def _dot(first: Array, second: Array) -> int:
    products = ((first[part].T @ second[part]).tolist() for part in chunks(len(first)))
    return sum(n << _BITS * (i + j) for each in products for i, row in enumerate(each) for j, n in enumerate(row))
