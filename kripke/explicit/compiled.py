"""The hot loops, compiled by Numba and spread over threads. Only large models import this module."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, reduce
from itertools import pairwise
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
import numpy as np

from kripke.explicit.arrays import Array, index_type

T = TypeVar("T")
Loop = TypeVar("Loop", bound=Callable[..., Any])

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_THREADS = min(_CORES, 8)  # beyond this, memory bandwidth is the limit
_WORLDS_PER_THREAD = 1 << 20  # fewer do not repay starting one
_ONE = np.uint64(1)


@cache
def jit(loop: Loop) -> Loop:
    """Keeps the machine code on disk if it can. Numba loads and saves it before the loop runs, so a retry is safe."""
    afresh = numba.njit(loop, nogil=True)
    try:
        choices = [numba.njit(loop, nogil=True, cache=True)]
    except RuntimeError:  # no folder for it
        return cast(Loop, afresh)

    def run(*arguments: Any) -> Any:
        try:
            return choices[-1](*arguments)
        except (OSError, EOFError, UnpicklingError):  # a full disk, or a damaged file
            choices.append(afresh)
            return afresh(*arguments)

    return cast(Loop, run)


def _in_threads(size: int, table_size: int, work: Callable[[slice, slice], T]) -> list[T]:
    """Call work(worlds, their words) on each thread's share. Each has its own table, so big tables get few threads."""
    threads = max(1, min(_THREADS, size // max(table_size, _WORLDS_PER_THREAD)))
    if threads == 1:
        return [work(slice(None), slice(None))]
    bounds = np.linspace(0, -(-size // 64), threads + 1).astype(int).tolist()
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda b: work(slice(64 * b[0], 64 * b[1]), slice(*b)), pairwise(bounds)))


def present(codes: Array, count: int, words: Array) -> Array:
    tables = _in_threads(len(codes), count, lambda worlds, share: _mark(codes[worlds], count, words[share]))
    flags: Array = reduce(np.logical_or, tables)
    return flags


@jit
def _mark(codes: Array, count: int, words: Array) -> Array:
    flags = np.zeros(count + 1, np.bool_)
    for place in range(len(words)):
        word, block = words[place], codes[64 * place : 64 * place + 64]
        if word:
            for bit in range(len(block)):
                # A world outside the set marks the spare slot 0, which spares an unpredictable branch.
                flags[(np.uint64(block[bit]) + _ONE) * (word >> np.uint64(bit) & _ONE)] = True
    return flags[1:]


def look_up(flags: Array, codes: Array) -> Array:
    words = np.empty(-(-len(codes) // 64), np.uint64)
    _in_threads(len(codes), 1, lambda worlds, share: _gather(flags.view(np.uint8), codes[worlds], words[share]))
    return words


@jit
def _gather(flags: Array, codes: Array, words: Array) -> None:
    for place in range(len(words)):
        word, block = np.uint64(0), codes[64 * place : 64 * place + 64]
        for bit in range(len(block)):
            word |= np.uint64(flags[block[bit]]) << np.uint64(bit)
        words[place] = word


def forests(left: Array, right: Array, shift: int, count: int, words: Array) -> list[Array]:
    """Join left[w] and right[w] + shift for each world w in the set. Returns one array of parents per thread."""

    def work(worlds: slice, share: slice) -> Array:
        parents = np.arange(count, dtype=np.uint32)
        _join(parents, left[worlds], right[worlds], np.uint64(shift), words[share])
        return parents

    return _in_threads(len(left), 4 * count, work)


@jit
def _join(parents: Array, left: Array, right: Array, shift: np.uint64, words: Array) -> None:
    for place in range(len(words)):
        word, lefts, rights = words[place], left[64 * place : 64 * place + 64], right[64 * place : 64 * place + 64]
        if not word:
            continue
        # Nearly every world joins what is joined already, so find the few others without branching.
        apart = np.uint64(0)
        for bit in range(len(lefts)):
            apart |= np.uint64(parents[lefts[bit]] != parents[np.uint64(rights[bit]) + shift]) << np.uint64(bit)
        apart &= word
        if apart:
            for bit in range(len(lefts)):
                if apart >> np.uint64(bit) & _ONE:
                    a, b = _root(parents, np.int64(lefts[bit])), _root(parents, np.int64(rights[bit] + shift))
                    parents[max(a, b)] = min(a, b)


@numba.njit  # type: ignore[untyped-decorator]  # becomes part of _join
def _root(parents: Array, node: Any) -> Any:
    root = node
    while parents[root] != root:
        root = np.int64(parents[root])
    while node != root:
        parents[node], node = root, np.int64(parents[node])
    return root


def number_pairs(left: Array, left_count: int, right: Array, right_count: int) -> tuple[Array, int]:
    """Number the distinct pairs (left[w], right[w]) without a table of all possible pairs."""
    order, codes = np.empty((2, len(left)), index_type(max(len(left), 1 << 16)))
    count = _number_pairs(left, left_count, right, right_count, order, codes)
    return codes.astype(index_type(count)), count


@jit
def _number_pairs(left: Array, left_count: int, right: Array, right_count: int, order: Array, codes: Array) -> int:
    starts = np.zeros(left_count + 1, order.dtype)
    for world in range(len(left)):
        starts[np.int64(left[world]) + 1] += 1
    for label in range(left_count):
        starts[label + 1] += starts[label]
    for world in range(len(left)):
        order[starts[left[world]]] = world
        starts[left[world]] += 1
    # Worlds now come one left label at a time, so a right label's number is stale if it predates that label's first.
    numbers, count, first, current = np.full(right_count, -1), 0, 0, np.int64(-1)
    for world in order:
        if left[world] != current:
            first, current = count, np.int64(left[world])
        if numbers[right[world]] < first:
            numbers[right[world]] = count
            count += 1
        codes[world] = numbers[right[world]]
    return count
