"""The knowledge panel as plain data, with what is new at each turn."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from games.knowledge import certainty
from games.records.panel import Panel, grouped, layout_of
from games.records.record import Record, history_of
from games.records.slot_panel import SlotPanel
from games.rules.history import History, Spot
from games.views.view import View, stand_in
from kripke.runtime.limits import metered
from viz.web.document import Data
from viz.web.replay.slots import slots_data


class _Turn(NamedTuple):
    panel: Panel
    history: History

    def chance(self, player: str, spot: Spot) -> Fraction:
        cell = self.panel.cells[player].get(spot)
        return cell.probability if cell else Fraction(0)

    def copies_known(self, player: str, spot: Spot) -> int:
        return certainty.copies(self.history, player, spot) if self.chance(player, spot) == 1 else 0

    def copies_common(self, spot: Spot) -> int:
        return certainty.copies(self.history, None, spot) if self.panel.common.get(spot) else 0


def panels_data(source: Record | View) -> Iterator[Data]:
    """For each turn, the players' grids and what is common knowledge."""
    history = history_of(stand_in(source) if isinstance(source, View) else source)
    with metered():
        for player in [source.player] if isinstance(source, View) else source.agents:
            certainty.changes(history, player)  # one pass through the game serves all the turns
    before = None
    for turn in range(source.turn + 1):
        now = _Turn(source.at_turn(turn).knows(), history.until(turn))
        if before is None or type(before.panel) is not type(now.panel):
            before = now
        if isinstance(now.panel, SlotPanel) and isinstance(before.panel, SlotPanel):
            yield {"slots": slots_data(now.panel, before.panel, now.history)}
        else:
            layout = layout_of(now.panel)
            yield {
                "grids": {player: _grid(now, before, player) for player in now.panel.cells},
                "common": _common(now, before, layout.common_spots()),
                "undecided": list(grouped(layout.undecided_spots())),
                "notes": now.panel.notes,
                "onTable": bool(now.panel.table),
            }
        before = now


def _common(now: _Turn, before: _Turn, spots: Mapping[Spot, bool]) -> list[tuple[str, bool, list[str], bool]]:
    """Each claim is a place, whether it holds the cards or none of them, the cards, and whether that is new."""
    listed = next(iter(before.panel.cells.values()))

    def is_new(spot: Spot) -> bool:
        if spot in before.panel.undecided:  # it may have been common knowledge all along
            return False
        if spots[spot]:
            return now.copies_common(spot) > before.copies_common(spot)
        return spot in listed and before.panel.common.get(spot) is not False

    return [
        (place, true, [name for name in names for _ in range(now.copies_common((name, place)) or 1)], new)
        for new in (True, False)
        for place, true, names in grouped({spot: true for spot, true in spots.items() if is_new(spot) == new})
    ]


def _grid(now: _Turn, before: _Turn, player: str) -> Data:
    """Cards with equal rows share one."""
    layout, rows = layout_of(now.panel), dict[tuple[object, ...], list[str]]()
    places = layout.places(player)
    for subject in layout.subjects(player):
        row = tuple(_cell(now, before, player, (subject, place)) for place in places)
        rows.setdefault(("" if layout.merges_rows else subject, *row), []).append(subject)
    return {"places": places, "rows": [[names, row] for (_, *row), names in rows.items()]}


def _cell(now: _Turn, before: _Turn, player: str, spot: Spot) -> tuple[str, int | None, str, int]:
    """Its exact probability, since when it is certain, how it has changed, and how many copies are known."""
    cell, earlier, copies = now.panel.cells[player][spot], before.chance(player, spot), now.copies_known(player, spot)
    if cell.probability == earlier:
        news = "new" if copies > before.copies_known(player, spot) else ""
    elif cell.since is not None:
        news = "new"
    else:
        news = "up" if cell.probability > earlier else "down"
    return str(cell.probability), cell.since, news, copies
