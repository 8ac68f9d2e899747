"""The one seam through which independent pieces of work go to other processes, or to a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from kripke import reading
from kripke.errors import InputError
from kripke.limits import memory_allowed, memory_limit
from kripke.progress import report

Item = TypeVar("Item")
Result = TypeVar("Result")
_Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]

_map: ContextVar[_Map] = ContextVar("workers", default=map)
_CONNECT_SECONDS = 10


@contextmanager
def workers(jobs: int = 1, *, scheduler: str | None = None) -> Iterator[None]:
    """Within the block, spread batches over so many processes, or over the Dask cluster at an address."""
    if reading.whole_number(jobs, "the number of jobs", least=1) > 1 and scheduler is not None:
        raise InputError("give a number of jobs or a scheduler, not both")
    with ExitStack() as stack:
        chosen: _Map = map if jobs == 1 else partial(_on_processes, jobs)
        token = _map.set(chosen if scheduler is None else partial(_on_cluster, stack.enter_context(_client(scheduler))))
        try:
            yield
        finally:
            _map.reset(token)


def spread(task: str, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """The results in the order of the items. `work` must depend on nothing else, since it may run twice."""
    report(task, 0, len(items))
    for done, result in enumerate(_map.get()(partial(_within, memory_allowed(), work), items), 1):
        report(task, done, len(items))
        yield result


def _within(memory: int, work: Callable[[Item], Result], item: Item) -> Result:
    with memory_limit(memory):
        return work(item)


def _on_processes(jobs: int, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    from joblib import Parallel, delayed

    yield from Parallel(jobs, return_as="generator")(map(delayed(work), items))


def _on_cluster(client: Any, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Dask runs again whatever a lost worker had, since the tasks carry their own arguments."""
    for future in [client.submit(partial(work, item), pure=False) for item in items]:
        yield future.result()


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: run `pip install 'dask[distributed]'`") from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
