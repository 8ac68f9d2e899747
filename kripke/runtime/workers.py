"""The one seam through which independent pieces of work go to other processes, or to a Dask cluster."""

import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from kripke import reading
from kripke.errors import InputError, Refusal
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import Deadline, deadline_in_force, memory_allowed, memory_limit, metered
from kripke.runtime.progress import report

Item = TypeVar("Item")
Result = TypeVar("Result")
_Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]

_map: ContextVar[_Map] = ContextVar("workers", default=map)
_CONNECT_SECONDS, _PATIENCE = 10, 0.25


@contextmanager
def workers(jobs: int = 1, *, scheduler: str | None = None) -> Iterator[None]:
    """Within the block, spread batches over so many processes, or over the Dask cluster at an address.

    A batch is independent pieces of work, such as the games of a simulation. The results are the same as without.

    >>> import games
    >>> with workers(2):
    ...     len(games.simulate("ezelen", 4).outcomes)
    4
    """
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
    attempt = partial(_attempt, memory_allowed(), deadline_in_force(), sys.get_int_max_str_digits(), work)
    for done, result in enumerate(_map.get()(attempt, items), 1):
        if isinstance(result, InputError | Refusal):
            raise result
        report(task, done, len(items))
        yield result


def _attempt(
    memory: int, deadline: Deadline, digits: int, work: Callable[[Item], Result], item: Item
) -> Result | InputError | Refusal:
    """Under the caller's limits. A failure is returned, so that the first in order is raised, not the quickest."""
    sys.set_int_max_str_digits(digits)
    try:
        with memory_limit(memory), deadline.enforced(), metered():
            return work(item)
    except (InputError, Refusal) as failure:
        return failure


def _on_processes(jobs: int, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Ctrl-C is for this process to handle, so the workers ignore it."""
    from concurrent.futures import BrokenExecutor

    from loky import get_reusable_executor

    pool = get_reusable_executor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield from map(_awaited, [pool.submit(work, item) for item in items])
    except BrokenExecutor:
        raise Refusal("a worker was lost, perhaps for lack of memory; try fewer jobs") from None
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise


def _awaited(future: Any) -> Any:
    while True:
        try:
            return future.result(timeout=_PATIENCE)
        except TimeoutError:
            if future.done():  # the work itself raised it, or has only just ended
                return future.result()
            checkpoint()


def _on_cluster(client: Any, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Dask runs again whatever a lost worker had, since the tasks carry their own arguments."""
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        yield from map(_awaited, [client.submit(partial(work, item), pure=False) for item in items])
    except (KilledWorker, CancelledError) as error:
        raise Refusal(f"the cluster could not finish the work: {error}") from None


def _client(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise InputError("a scheduler needs Dask: run `pip install 'dask[distributed]'`") from None
    try:
        get_address_host_port(address)  # a client that fails on a malformed address hangs at exit
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
