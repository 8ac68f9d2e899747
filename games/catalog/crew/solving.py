"""Whether a mission can be won with all hands open, and how."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from games.catalog.crew import missions
from games.catalog.crew.encoding import Encoding
from games.catalog.crew.game import standing_after
from games.catalog.crew.missions import Task, winning_card
from games.catalog.crew.standing import Standing
from games.catalog.crew.steps import Signal
from kripke import Table
from kripke.display import Displayed
from kripke.errors import commas
from kripke.runtime.limits import Deadline, OutOfTime

if TYPE_CHECKING:
    from games.catalog.crew.record import CrewRecord


@dataclass(frozen=True, repr=False)
class Solution(Displayed):
    """`solvable` is None if the time ran out. `record` is the game, played on until the mission is won."""

    solvable: bool | None
    record: CrewRecord | None = None
    _start: int = 0  # the cards that had been played already
    _reason: str = ""
    _explain: Callable[[], tuple[list[Task], bool]] | None = field(default=None, compare=False)
    _drafted: bool = False

    def __bool__(self) -> bool:
        return bool(self.solvable)

    @property
    def moves(self) -> list[str] | None:
        """The winning line in whole tricks, from the first."""
        return None if self.record is None else [move for move in self.record.moves if not isinstance(move, Signal)]

    @property
    def conflict(self) -> list[Task]:
        """Tasks that cannot all be completed, though without any one of them the rest can.

        The search has a time budget of its own. If that runs out, some may be needless, and `summary` says so.
        """
        return self._conflict[0]

    @cached_property
    def _conflict(self) -> tuple[list[Task], bool]:
        """With whether it is known to be minimal."""
        return self._explain() if self._explain else ([], True)

    @property
    def summary(self) -> str:
        """The verdict in one line, with the tasks or with the reason."""
        if self.record is not None:
            return f"solvable: {commas(self.record.tasks, 36) or 'there are no tasks'}"
        if self.solvable is None or not self.conflict:
            return f"{'unknown' if self.solvable is None else 'not solvable'}: {self._reason}"
        claim = "cannot be completed" if len(self.conflict) == 1 else "cannot all be completed"
        doubt = "" if self._conflict[1] else " (not proved minimal: the time ran out, and fewer tasks may conflict)"
        verdict = "not solvable by any draft" if self._drafted else "not solvable"
        return f"{verdict}: {commas(self.conflict, 36)} {claim}{doubt}"

    @property
    def table(self) -> Table:
        """The tricks, with each task's critical cards marked."""
        if self.record is None:
            return Table([self.summary], [])
        rows, players = [], self.record.agents
        for number, trick in enumerate(self.record.tricks, 1):
            best = winning_card(list(trick.values()))
            done = [task for task in self.record.tasks if task.card in trick.values()]
            marked = {card: f"[{card}]" for card, *_ in done}
            marked |= {best: marked.get(best, best) + "*"} if done else {}
            leader, winner = next(iter(trick)), next(player for player in trick if trick[player] == best)
            cards = [marked.get(trick[player], trick[player]) for player in players]
            rows.append([number, leader, *cards, winner, commas(done)])
        key = "[ ] a task's card; * the card that wins it"
        return Table(["trick", "leads", *players, "wins", "completes"], rows, f"{key}\n{self.summary}")

    def as_dict(self) -> dict[str, Any]:
        """Plain data, as `kripke crew solve --json` prints it."""
        data: dict[str, Any] = {"solvable": self.solvable, "moves": self.moves}
        if self.record is not None:
            return data | {"remaining": data["moves"][self._start :], "tasks": missions.written(self.record.tasks)}
        if self.solvable is None:
            return data | {"refused": self._reason}
        return data | {"conflict": missions.written(self.conflict), "reason": self.summary}

    def __repr__(self) -> str:
        return repr(self.table)


def solve(record: CrewRecord, seconds: float) -> Solution:
    now = _standing(record)
    if now.mission.failure:
        return Solution(False, _reason=f"the mission is lost already: {now.mission.failure}")
    picks = now.mission.picks(record.agents, record.commander)
    encoding = Encoding(record.hands, now, picks, Deadline(seconds))
    try:
        if not encoding.can_complete(now.mission.open):
            reason = "the tokens allow no order of the tasks"
            explain = partial(_minimal, encoding, encoding.culprits(), seconds)
            return Solution(False, _reason=reason, _explain=explain, _drafted=bool(picks))
    except OutOfTime as late:
        return Solution(None, _reason=str(late))
    owners, tricks = encoding.line()
    record = drafted(record, owners) if picks else record
    now, line = _standing(record), []
    for trick in tricks:
        for _ in range(len(trick) - len(now.trick)):
            line.append(trick[now.to_play])
            now = now.after(line[-1])
    played = record.then(*line)
    assert _standing(played).mission.won, "the rules confirm every line"
    return Solution(True, played, sum(map(len, record.tricks)))


def _minimal(encoding: Encoding, tasks: list[Task], seconds: float) -> tuple[list[Task], bool]:
    """Those of these conflicting tasks that are needed for a conflict, and whether there was time to prove that."""
    encoding.allow(Deadline(seconds))
    with suppress(OutOfTime):
        doubtful = deque(tasks)
        while doubtful:
            if (task := doubtful.popleft()) not in tasks:
                continue
            possible = encoding.attempt([other for other in tasks if other != task])
            if possible is None:
                doubtful.append(task)  # dropping another task first may settle it
            elif not possible:
                tasks = encoding.culprits()
        return tasks, True
    return tasks, False


def drafted(record: CrewRecord, owners: Mapping[str, str]) -> CrewRecord:
    """The record at turn 0, with these players for the tasks."""
    tasks: Sequence[Task] = [task._replace(player=owners.get(task.card, task.player)) for task in record.tasks]
    return type(record)(record.game, [record.opening[0], replace(record.opening[1], tasks=tuple(tasks))], ())


def _standing(record: CrewRecord) -> Standing:
    return standing_after(record.game, [*record.opening, *record.moves])
