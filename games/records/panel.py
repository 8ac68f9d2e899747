"""The knowledge panel: what each player makes of each card, or of each atom."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from textwrap import fill, indent
from typing import Any, ClassVar, NamedTuple

from games.cards.game import overrides, places_seen_by
from games.cards.history import CardHistory
from games.cards.visibility import TABLE
from games.knowledge import certainty, planner
from games.knowledge.common import are_common
from games.rules.history import History, Spot
from kripke import Table
from kripke.display import Displayed
from kripke.errors import unknown
from kripke.runtime.limits import metered

Claim = tuple[str, list[str]]  # such as "2 holds", and the cards
_ZERO = Fraction(0)


class Cell(NamedTuple):
    """What one player makes of one card at one place, or of one atom."""

    probability: Fraction
    since: int | None  # if the player is certain either way, the turn since which they have been

    @property
    def status(self) -> str:
        """One of "known", "ruled out" and "possible"."""
        return "possible" if self.since is None else "known" if self.probability else "ruled out"

    def __str__(self) -> str:
        if self.since is not None:
            return _dated("yes" if self.probability else "no", self.since)
        if self.probability.denominator < 100:
            return str(self.probability)
        percent = round(self.probability * 100)
        return "<1%" if percent == 0 else ">99%" if percent == 100 else f"≈{percent}%"


@dataclass(frozen=True, repr=False)
class Panel(Displayed):
    """What each player knows at one turn, from `record.knows()`.

    `panel[player, card, holder]` is a Cell; for a game without cards, `panel[player, atom]`.

    >>> import games
    >>> games.play("zwarte-pieten", seed=1).at_turn(3).knows()[2, "JS", 3]
    Cell(probability=Fraction(1, 1), since=3)
    """

    turn: int
    move: str
    cells: Mapping[str, Mapping[Spot, Cell]]  # by player
    common: Mapping[Spot, bool]  # what is commonly known to be true, or false
    undecided: Sequence[Spot]  # what everyone knows, but may or may not be common knowledge
    table: Sequence[str] = ()  # the face-up cards, which the cells leave out
    _hands: Mapping[str, Sequence[str]] | None = None  # of the players who see their own; None without cards
    notes: Sequence[str] = ()  # what to bear in mind

    _layout: ClassVar[type[PanelLayout] | None] = None  # if not the usual one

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
        data = {"turn": self.turn, "table": self.table, "players": players, "common": common, "undecided": undecided}
        return data | ({"notes": self.notes} if self.notes else {})

    def __repr__(self) -> str:
        layout = layout_of(self)
        lines = [fill(line, 110, subsequent_indent="  ") for line in layout.shared_lines()]
        for player in self.cells:
            heading, grid = layout.section(player)
            lines += ["", heading]
            if grid:
                lines.append(indent(repr(grid).strip("\n"), "  "))
            elif player not in (self._hands or ()):
                lines.append("  nothing more")
        return "\n".join([*lines, "", layout.key])


class PanelLayout:
    """What a panel shows and leaves out, alike in text, notebooks and pages."""

    merges_rows = True  # whether cards with equal rows share one

    def __init__(self, panel: Panel) -> None:
        self._panel, self._cards, self._hands = panel, panel._hands is not None, panel._hands or {}
        self._anyone = next(iter(panel.cells.values()))
        unsettled = {subject for subject, place in self._anyone if (subject, place) not in panel.common}
        self._settled = {subject for subject, _ in panel.common} - unsettled  # nothing is left to say about these

    def shared_lines(self) -> Iterator[str]:
        panel = self._panel
        yield f"Turn {panel.turn}: {panel.move}"
        nothing = "no single card's place" if self._cards else "no single fact"
        if panel.table:
            nothing = "nothing else"
            yield "On the table: " + " ".join(panel.table)
        yield "Common knowledge: " + (_in_words(self.common_claims()) or nothing)
        if doubts := _in_words(_claims(self.undecided_spots())):
            yield "Everyone knows, but it is undecided whether it is common knowledge: " + doubts
        yield from (f"Note: {note}" for note in panel.notes)

    def common_spots(self) -> dict[Spot, bool]:
        """Where a card is known to be, it goes without saying where it is not."""
        return {spot: true for spot, true in self._panel.common.items() if true or spot[0] not in self._settled}

    def undecided_spots(self) -> dict[Spot, bool]:
        return {spot: self._anyone[spot].probability == 1 for spot in self._panel.undecided}

    def common_claims(self) -> Iterator[Claim]:
        return _claims(self.common_spots())

    def places(self, player: str) -> list[str]:
        """The columns. A player who sees their own hand has that in the heading instead."""
        places = dict.fromkeys(place for _, place in self._panel.cells[player])
        return [place for place in places if place != player or player not in self._hands]

    def column(self, place: str) -> str:
        if place == TABLE:
            return "on the table"
        return place and (f"in {place}" if self._cards and "." in place else f"with {place}")

    def subjects(self, player: str) -> list[str]:
        """Those that are worth a row: neither settled for everyone, nor simply in the player's hand.

        A fact that the player rules out has none, since it would give away what the others consider possible.
        """
        cells, places = self._panel.cells[player], self.places(player)
        return [
            subject
            for subject in dict.fromkeys(subject for subject, _ in cells if subject not in self._settled)
            if (self._cards and subject not in self._hands.get(player, ()))
            or any(cells[subject, place].probability for place in places)
        ]

    def section(self, player: str) -> tuple[str, Table | None]:
        """The player's own hand, and a grid of the rest. Cards with equal rows share one."""
        cells, places, rows = self._panel.cells[player], self.places(player), dict[tuple[str, ...], list[str]]()
        for subject in self.subjects(player):
            row = "" if self.merges_rows else subject, *(str(cells[subject, place]) for place in places)
            rows.setdefault(row, []).append(subject)
        heading = f"Player {player}"
        if player in self._hands:
            hand = " ".join(_dated(card, cells[card, player].since) for card in self._hands[player])
            heading += f" holds {hand or 'nothing'}"
        grid = [[(" " if self._cards else ", ").join(names), *row] for (_, *row), names in rows.items()]
        return heading, Table(["", *map(self.column, places)], grid) if grid else None

    @property
    def key(self) -> str:
        answers = "yes: known; no: ruled out;" if self._cards else "yes: known; not listed: ruled out;"
        return f"{answers} otherwise the probability. (n): since turn n, where that is not turn 0."


def layout_of(panel: Panel) -> PanelLayout:
    return (panel._layout or PanelLayout)(panel)


def _dated(words: str, since: int | None) -> str:
    return f"{words} ({since})" if since else words


def grouped(spots: Mapping[Spot, bool]) -> Iterator[tuple[str, bool, list[str]]]:
    """Each place with what is true of it, and then each with what is false."""
    for true in True, False:
        chosen = [spot for spot in spots if spots[spot] == true]
        for place in dict.fromkeys(place for _, place in chosen):
            yield place, true, [subject for subject, where in chosen if where == place]


def _claims(spots: Mapping[Spot, bool]) -> Iterator[Claim]:
    for place, true, subjects in grouped(spots):
        about_cards, about_facts = (f"{place} holds", "true:") if true else (f"{place} holds none of", "false:")
        yield about_cards if place else about_facts, subjects


def _in_words(claims: Iterator[Claim]) -> str:
    return "; ".join(f"{words} {(', ' if words.endswith(':') else ' ').join(subjects)}" for words, subjects in claims)


@metered()
def panel_of(history: History, players: Sequence[str]) -> Panel:
    """One pass through the game for each of these players. Of the others, only what they are certain of now counts."""
    changes = {player: certainty.changes(history, player) for player in players}
    odds = {player: planner.chances(history, player, history.turn) for player in players}
    supports = [
        certainty.support_of(odds[player]) if player in odds else certainty.support(history, player)
        for player in history.game.players
    ]
    spots = history.spots(spot for support in supports for spot in support)
    cells = {
        player: {
            spot: _cell(odds[player].get(spot, _ZERO), changes[player].latest(spot, history.turn)) for spot in spots
        }
        for player in players
    }
    views = {spot: {support.get(spot) for support in supports} for spot in spots}
    known = {spot: True in seen for spot, seen in views.items() if seen in ({None}, {True})}
    found = are_common(history, known) if known else {}
    common = {spot: true for spot, true in known.items() if found[spot]}
    undecided = [spot for spot in known if found[spot] is None]
    panel = Panel(history.turn, history.story[-1], cells, common, undecided, notes=history.premises.notes)
    if not isinstance(history, CardHistory):
        return panel
    hands = {place: history.game.deck.sort(hand) for place, hand in history.states[-1].hands.items()}
    plain = [player for player in players if player not in history.game.ordered_hands]  # slots have columns instead
    own = {player: hands[player] for player in plain if player in places_seen_by(history.game, player)}
    return replace(panel, table=() if overrides(history.game, "sees") else hands[TABLE], _hands=own)


def _cell(chance: Fraction, since: int) -> Cell:
    return Cell(chance, since if chance.denominator == 1 else None)
