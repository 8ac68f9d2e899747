"""The knowledge panel: what each player makes of each card, or of each atom."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import takewhile
from textwrap import fill, indent
from typing import Any, NamedTuple

from games.records import Chances, Record, Spot
from kripke import Table
from kripke.display import Displayed
from kripke.errors import unknown
from kripke.limits import metered
from kripke.progress import report

Claim = tuple[str, list[str]]  # such as "2 holds", and the cards


class Cell(NamedTuple):
    probability: Fraction
    since: int | None  # if the player is certain either way, the turn since which they have been

    @property
    def status(self) -> str:
        return "possible" if self.since is None else "known" if self.probability else "ruled out"

    def __str__(self) -> str:
        if self.since is not None:
            return ("yes" if self.probability else "no") + f" ({self.since})" * bool(self.since)
        if self.probability.denominator < 100:
            return str(self.probability)
        percent = round(self.probability * 100)
        return "<1%" if percent == 0 else ">99%" if percent == 100 else f"≈{percent}%"


@dataclass(frozen=True, repr=False)
class Panel(Displayed):
    """`panel[player, card, holder]` is a Cell; for a game without cards, `panel[player, atom]`."""

    turn: int
    move: str
    cells: Mapping[str, Mapping[Spot, Cell]]  # by player
    common: Mapping[Spot, bool]  # what is commonly known to be true, or false
    undecided: Sequence[Spot]  # what everyone knows, but may or may not be common knowledge
    table: Sequence[str] = ()  # the face-up cards, which the cells leave out
    _hands: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __getitem__(self, key: tuple[object, ...]) -> Cell:
        player, subject, place = (*map(str, key), "")[:3]
        if player not in self.cells:
            raise unknown("player", player, self.cells)
        if (subject, place) not in self.cells[player]:
            raise unknown("cell", f"{subject} {place}", map(" ".join, self.cells[player]), "of the panel")
        return self.cells[player][subject, place]

    def as_dict(self) -> dict[str, Any]:
        """Plain data, as `kripke knows --json` prints it."""

        def spot(subject: str, place: str) -> dict[str, Any]:
            return {"card": subject, "holder": place} if place else {"atom": subject}

        players = {
            player: [
                spot(*each) | {"status": cell.status, "probability": str(cell.probability), "since": cell.since}
                for each, cell in cells.items()
            ]
            for player, cells in self.cells.items()
        }
        common = [spot(*each) | {"holds": true} for each, true in self.common.items()]
        undecided = [spot(*each) for each in self.undecided]
        return {"turn": self.turn, "table": self.table, "players": players, "common": common, "undecided": undecided}

    def _shared_lines(self) -> Iterator[str]:
        yield f"Turn {self.turn}: {self.move}"
        if self.table:
            yield "On the table: " + " ".join(self.table)
        common, doubts = (_in_words(claims) for claims in (self._common_claims(), self._undecided_claims()))
        nothing = "nothing else" if self.table else "no single card's place" if self._hands else "no single fact"
        yield "Common knowledge: " + (common or nothing)
        if doubts:
            yield "Everyone knows, but it is undecided whether it is common knowledge: " + doubts

    def _common_claims(self) -> Iterator[Claim]:
        settled = self._settled(self.common)
        yield from _claims([spot for spot, true in self.common.items() if true], True)
        yield from _claims([spot for spot, true in self.common.items() if not true and spot[0] not in settled], False)

    def _undecided_claims(self) -> Iterator[Claim]:
        anyone = next(iter(self.cells.values()))
        for true in True, False:
            yield from _claims([spot for spot in self.undecided if anyone[spot].probability == true], true)

    def _places(self, player: str) -> list[str]:
        return list(dict.fromkeys(place for _, place in self.cells[player] if place != player))

    def _subjects(self, player: str) -> list[str]:
        """Those that are worth a row: neither settled for everyone, nor simply in the player's hand.

        A fact that the player rules out has none, since it would give away what the others consider possible.
        """
        cells, settled, places = self.cells[player], self._settled(self.common), self._places(player)
        return [
            subject
            for subject in dict.fromkeys(subject for subject, _ in cells if subject not in settled)
            if (self._hands and subject not in self._hands.get(player, ()))
            or any(cells[subject, place].probability for place in places)
        ]

    def _settled(self, certain: Mapping[Spot, bool]) -> set[str]:
        """The subjects about which nothing is left to say."""
        return {subject for subject, _ in certain} - {s[0] for s in next(iter(self.cells.values())) if s not in certain}

    def _section(self, player: str) -> tuple[str, Table | None]:
        """The player's own hand, and a grid of the rest. Cards with equal rows share one."""
        cells, places, rows = self.cells[player], self._places(player), dict[tuple[str, ...], list[str]]()
        own = {card: cell for (card, place), cell in cells.items() if place == player}
        for subject in self._subjects(player):
            rows.setdefault(tuple(str(cells[subject, place]) for place in places), []).append(subject)
        hand = " ".join(card + f" ({own[card].since})" * bool(own[card].since) for card in self._hands.get(player, ()))
        heading = f"Player {player}" + (f" holds {hand or 'nothing'}" if places != [""] else "")
        grid = [[", ".join(names) if places == [""] else " ".join(names), *row] for row, names in rows.items()]
        return heading, Table(["", *(place and f"with {place}" for place in places)], grid) if grid else None

    @property
    def _key(self) -> str:
        answers = "yes: known; no: ruled out;" if self._hands else "yes: known; not listed: ruled out;"
        return f"{answers} otherwise the probability. (n): since turn n, where that is not turn 0."

    def __repr__(self) -> str:
        lines = [fill(line, 110, subsequent_indent="  ") for line in self._shared_lines()]
        for heading, grid in map(self._section, self.cells):
            nothing = [] if self._hands else ["  nothing more"]
            lines += ["", heading, *([indent(repr(grid).strip("\n"), "  ")] if grid else nothing)]
        return "\n".join([*lines, "", self._key])


def _claims(spots: Sequence[Spot], true: bool) -> Iterator[Claim]:
    for place in dict.fromkeys(place for _, place in spots):
        words = f"{place} holds{' none of' * (not true)}" if place else "true:" if true else "false:"
        yield words, [subject for subject, where in spots if where == place]


def _in_words(claims: Iterator[Claim]) -> str:
    return "; ".join(f"{words} {(', ' if words.endswith(':') else ' ').join(subjects)}" for words, subjects in claims)


@metered()
def panel_of(record: Record, players: Sequence[str]) -> Panel:
    """One pass through the game for each player. Only what everyone knows costs more."""
    past = {player: _chances_by_turn(record, player) for player in record.agents}
    spots = record._spots(chances[-1] for chances in past.values())
    cells = {player: {spot: _cell(spot, chances) for spot in spots} for player, chances in past.items()}
    views = {spot: {own[spot].probability for own in cells.values()} for spot in spots}
    known = {spot: 1 in seen for spot, seen in views.items() if seen in ({0}, {1})}
    found = record._are_common(known) if known else {}
    common = {spot: true for spot, true in known.items() if found[spot]}
    undecided = [spot for spot in known if found[spot] is None]
    shown, hands = {player: cells[player] for player in players}, record._hands()
    return Panel(record.turn, record.story[-1], shown, common, undecided, hands.get("table", ()), hands)


def _chances_by_turn(record: Record, player: str) -> list[Chances]:
    found: list[Chances] = record._shared.setdefault(("chances", player), [])
    for turn in range(len(found), record.turn + 1):
        report(f"following player {player}", turn, record.turn + 1)
        found.append(record.at_turn(turn)._chances(player))
    return found[: record.turn + 1]


def _cell(spot: Spot, past: Sequence[Chances]) -> Cell:
    now = past[-1].get(spot, Fraction(0))
    unchanged = takewhile(lambda chances: chances.get(spot, 0) == now, reversed(past))
    return Cell(now, len(past) - sum(1 for _ in unchanged) if now in (0, 1) else None)
