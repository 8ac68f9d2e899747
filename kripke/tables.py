"""Tables of results, which print as text and show as HTML in a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass

from kripke.display import Displayed


@dataclass(frozen=True, repr=False)
class Table(Displayed):
    """Each row starts with its own heading. `table[row, column]` looks a cell up by the text of both headings."""

    header: Sequence[object]
    rows: Sequence[Sequence[object]]
    caption: str = ""

    def __getitem__(self, headings: tuple[object, object]) -> object:
        rows = {str(row[0]): row for row in self.rows}
        columns = {str(heading): place for place, heading in enumerate(self.header)}
        return rows[str(headings[0])][columns[str(headings[1])]]

    def as_dicts(self) -> list[dict[str, object]]:
        """Each row, by the headings of the columns."""
        return [dict(zip(map(str, self.header), row, strict=True)) for row in self.rows]

    def __repr__(self) -> str:
        cells = [[cell_text(cell) for cell in row] for row in [self.header, *self.rows]]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        return "\n".join([*lines, self.caption] if self.caption else lines)


def cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return "-" if cell is None else str(cell)
