"""Recursion without Python's limit on depth: a function yields its recursive calls, and `unwind` runs them."""

from collections.abc import Generator
from typing import Any, TypeVar

T = TypeVar("T")
Recursive = Generator[Any, Any, T]


def unwind(call: Recursive[T]) -> T:
    stack: list[Recursive[Any]] = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as finished:
            stack.pop()
            result = finished.value
    return result  # type: ignore[no-any-return]
