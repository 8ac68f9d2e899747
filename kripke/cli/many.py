"""Asking the same of many sources."""

import glob
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeVar

from kripke import InputError, Refusal
from kripke.cli import terminal
from kripke.runtime.workers import spread

Job = TypeVar("Job")


class Outcome(NamedTuple):
    text: str
    data: dict[str, Any]
    status: int = 0


def sources_in(pattern: str) -> list[str] | None:
    """The files in a folder, or those that match a pattern such as "games/*.json". None for a single source."""
    if Path(pattern).is_dir():
        found = [str(path) for path in Path(pattern).iterdir() if path.suffix.lower() in (".json", ".toml")]
    elif glob.has_magic(pattern) and not Path(pattern).exists():
        found = glob.glob(pattern, recursive=True)  # noqa: PTH207 (Path.glob takes no absolute pattern)
    else:
        return None
    if not found:
        raise InputError(f"there are no files to read in {pattern}")
    return sorted(found)


def run(
    sources: Sequence[str], prepare: Callable[[str], Job], work: Callable[[Job], Outcome], as_json: bool
) -> NoReturn:
    """Files are read here, since a worker may not see them. One that is bad does not stop the others."""
    jobs: dict[str, Job] = {}
    outcomes: dict[str, Outcome] = {}
    for source in sources:
        try:
            jobs[source] = prepare(source)
        except (InputError, Refusal) as problem:
            outcomes[source] = _failure(problem)

    def attempt(job: Job) -> Outcome:
        try:
            return work(job)
        except (InputError, Refusal) as problem:
            return _failure(problem)

    with terminal.progress_bar():
        outcomes |= zip(jobs, spread("working through the files", attempt, list(jobs.values())), strict=True)
    if as_json:
        terminal.print_json({"sources": [{"source": source, **outcomes[source].data} for source in sources]})
    else:
        print(*(f"== {source}\n{outcomes[source].text}" for source in sources), sep="\n")
    statuses = {outcome.status for outcome in outcomes.values()}
    sys.exit(terminal.BAD_INPUT if terminal.BAD_INPUT in statuses else max(statuses))


def _failure(problem: Exception) -> Outcome:
    kind, status = (
        ("error", terminal.BAD_INPUT) if isinstance(problem, InputError) else ("refused", terminal.OVER_LIMIT)
    )
    return Outcome(f"{kind}: {problem}", {kind: str(problem)}, status)
