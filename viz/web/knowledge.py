"""The knowledge panel, as plain data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from games.records.panel import Cell, Panel, layout_of
from games.records.record import Record
from games.records.slot_panel import SlotPanel
from games.views.view import View
from viz.web.scenes import Data


def panels_data(turns: Sequence[Record | View]) -> Iterator[Data]:
    """For each turn, the players' grids and what is common knowledge."""
    last = turns[-1].knows()  # its passes through the game serve all the other turns
    before = None
    for turn in turns:
        panel = last if turn is turns[-1] else turn.knows()
        if isinstance(panel, SlotPanel):
            yield {"slots": _slots(panel)}
        else:
            layout = layout_of(panel)
            claims = {"common": list(layout.common_claims()), "undecided": list(layout.undecided_claims())}
            yield claims | {
                "grids": _grids(panel, None if isinstance(before, SlotPanel) else before),
                "notes": panel.notes,
            }
        before = panel


def _slots(panel: SlotPanel) -> Data:
    def own(player: str, slot: str) -> Data:
        odds = {card: str(chance) for card, chance in panel.odds(player, slot).items()}
        return {
            "odds": odds,
            "marks": [[name, str(panel.chance(player, slot, cards))] for name, cards in panel.marks.items()],
        }

    players = {
        player: {"own": {slot: own(player, slot) for slot in panel.commonly if slot not in others}, "others": others}
        for player, others in panel.known_to_know.items()
        if player in panel.cells
    }
    return {"players": players, "commonly": panel.commonly, "perhaps": panel.perhaps_commonly}


def _grids(panel: Panel, before: Panel | None) -> Data:
    """Cards with equal rows share one. `before` is the panel of the turn before, to show what has changed."""
    grids, layout = {}, layout_of(panel)
    for player, cells in panel.cells.items():
        places, rows = layout.places(player), dict[tuple[object, ...], list[str]]()
        earlier = {spot: cell.probability for spot, cell in (before or panel).cells[player].items()}
        for subject in layout.subjects(player):
            row = tuple(_cell(cells[subject, place], earlier.get((subject, place), Fraction(0))) for place in places)
            rows.setdefault(("" if layout.merges_rows else subject, *row), []).append(subject)
        columns = list(map(layout.column, places))
        grids[player] = {"columns": columns, "rows": [[names, row] for (_, *row), names in rows.items()]}
    return grids


def _cell(cell: Cell, earlier: Fraction) -> tuple[str, str, int | None, str]:
    """Its status, its exact probability, since when it is certain, and how it has changed."""
    if cell.probability == earlier:
        news = ""
    elif cell.since is not None:
        news = "new"
    else:
        news = "up" if cell.probability > earlier else "down"
    return cell.status, str(cell.probability), cell.since, news
