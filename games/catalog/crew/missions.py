"""Tasks, and the order that their tokens impose."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from games.cards.decks import Deck
from games.rules.contract import IllegalMove
from kripke import InputError, reading
from kripke.errors import commas, plural, unknown

LAST = "last"
TOKENS = ("1", "2", "3", "4", "5", ">", ">>", ">>>", ">>>>", LAST)
ROCKET = "R"


class Task(NamedTuple):
    """The player must win the trick that has the card. Before the draft there is no player."""

    card: str
    player: str | None = None
    token: str | None = None

    @property
    def number(self) -> int | None:
        """The place in the order of tasks that its token fixes, if the token is a number."""
        return int(self.token) if self.token and self.token.isdigit() else None

    def precedes(self, other: Task) -> bool:
        """Whether these two tokens alone put this task first."""
        if self.number and other.number:
            return self.number < other.number
        arrows = all(task.token and task.token.startswith(">") for task in (self, other))
        return self != other and (other.token == LAST or (arrows and str(self.token) < str(other.token)))

    def __str__(self) -> str:
        words = f"{self.card} for {self.player}" if self.player else self.card
        return f"{words} ({self.token})" if self.token else words


@dataclass(frozen=True)
class Mission:
    tasks: tuple[Task, ...]
    done: tuple[Task, ...] = ()
    failure: str = ""  # why it is lost
    drafting: bool = False  # whether the players go on to pick the tasks

    @classmethod
    def read(cls, written: object, deck: Deck, players: Sequence[str]) -> Mission:
        tasks = tuple(_task(each, deck, players) for each in reading.items(written, "tasks"))
        reading.names([task.card for task in tasks], "card", "the tasks")
        check_tokens([task.token for task in tasks])
        return cls(tasks)

    @property
    def open(self) -> list[Task]:
        return [task for task in self.tasks if task not in self.done]

    @property
    def undrafted(self) -> list[str]:
        """The cards of the tasks that have no player."""
        return [task.card for task in self.tasks if task.player is None]

    @property
    def next(self) -> list[Task]:
        """The tasks that may be completed next."""
        place, waiting = len(self.done) + 1, self.open
        due = [task for task in waiting if task.number == place] or [task for task in waiting if not task.number]
        return [] if self.failure else [task for task in due if not any(other.precedes(task) for other in waiting)]

    @property
    def won(self) -> bool:
        return not self.open

    def after(self, trick: Collection[str], winner: str) -> Mission:
        """Several tasks in one trick count in any order that the tokens allow."""
        taken = [] if self.failure else [task for task in self.open if task.card in trick]
        if wrong := [task for task in taken if task.player != winner]:
            return replace(self, failure=f"{winner} wins {wrong[0].card}, which {wrong[0].player} had to")
        for task in (task for task in self.next if task in taken):
            if not (later := replace(self, done=(*self.done, task)).after(trick, winner)).failure:
                return later
        return replace(self, failure=f"{commas(taken)} may not be completed yet") if taken else self

    def assigned(self, card: str, player: str) -> Mission:
        return replace(self, tasks=tuple(t._replace(player=player) if t.card == card else t for t in self.tasks))

    def before_draft(self, draft: Sequence[str]) -> Mission:
        """Without the tasks' players. `draft` has the cards in the order in which they were taken."""
        if sorted(draft) != sorted(task.card for task in self.tasks):
            raise InputError('the "draft" must have the card of each task once; leave it out if there was no draft')
        return Mission(tuple(task._replace(player=None) for task in self.tasks), drafting=True)

    def require_taken(self, card: str, player: str) -> None:
        """Raises InputError if the task is someone else's."""
        for task in (task for task in self.tasks if task.card == card and task.player not in (None, player)):
            raise InputError(f'by the "draft" {player} takes {card}, but the task is for {task.player}')

    def picks(self, players: Sequence[str], commander: str) -> list[str]:
        """Who takes the tasks that have no owner: from the commander on, each takes one in turn."""
        if not self.undrafted:
            return []
        first = players.index(commander)
        order = [players[(first + pick) % len(players)] for pick in range(len(self.tasks))]
        for task in self.tasks:
            if task.player in order:
                order.remove(task.player)
            elif task.player is not None:
                raise IllegalMove(
                    f"the draft starts with {commander}, and leaves {task.player} no pick for {task.card}"
                )
        return order


def winning_card(trick: Sequence[str]) -> str:
    return max(trick, key=lambda card: (card[0] == ROCKET, card[0] == trick[0][0], card))


def token_of(written: object) -> str | None:
    word = "" if written is None else reading.word(written)
    token = {"": None, "-": None, "none": None, "omega": LAST, "ω": LAST}.get(word, word)
    if token is not None and token not in TOKENS:
        raise unknown("token", written, TOKENS)
    return token


def check_tokens(tokens: Sequence[str | None]) -> None:
    for token in reading.names(filter(None, tokens), "token", "the tasks"):
        if token.isdigit() and int(token) > len(tokens):
            raise InputError(f"the token {token} cannot be met in a mission of {plural(len(tokens), 'task')}")


def written(tasks: Iterable[Task]) -> list[dict[str, object]]:
    return [{"card": card, "player": player and int(player), "token": token} for card, player, token in tasks]


def draft_in(written: object, deck: Deck) -> list[str]:
    cards = written.replace(",", " ").split() if isinstance(written, str) else reading.items(written, "the draft")
    return list(map(deck.card, cards))


def _task(entry: object, deck: Deck, players: Sequence[str]) -> Task:
    if isinstance(entry, str):
        entry = {"card": entry}
    given = entry._asdict() if isinstance(entry, Task) else entry
    fields = reading.fields(given, "a task", ["card"], ["player", "token"])
    card, player = deck.card(fields["card"]), fields.get("player")
    if card[0] == ROCKET:
        raise InputError(f"a task is a colour card, not the rocket {card}")
    if player is not None and (player := reading.name(player, "a task's player")) not in players:
        raise unknown("player", player, players, f"for the task {card}")
    return Task(card, player, token_of(fields.get("token")))
