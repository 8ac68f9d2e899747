"""Card games put together from rule blocks, and compiled to GDL-II."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

from games.gdl.blocks.description import Description
from games.gdl.blocks.english import paragraphs
from games.gdl.blocks.writing import kif_of
from games.gdl.game import GdlGame
from kripke import reading
from kripke.formats import documents


class Blocks:
    """A card game put together from rule blocks. The arguments are the keys of a description file.

    >>> from games.gdl import Blocks
    >>> blocks = Blocks(
    ...     players=["ann", "bob"], decks={"stock": {"ranks": 3, "copies": 1}}, hands={"size": 1},
    ...     counters={"score": {"max": 1}}, moves={"play": {}}, tricks="score", end={"rounds": 1},
    ...     scoring={"most": "score"},
    ... )
    >>> blocks.game.players
    ('ann', 'bob')
    """

    def __init__(self, /, **description: Any) -> None:
        self._given, self._description = description, Description.read(description)

    @classmethod
    def load(cls, path: documents.FilePath) -> Self:
        """From a description file: JSON or TOML, by the extension."""
        document = documents.read(path)
        with reading.within(path):
            return cls(**document)

    def to_dict(self) -> Mapping[str, Any]:
        """The description, as it was given."""
        return dict(self._given)

    @property
    def english(self) -> str:
        """The rules in words."""
        return "\n".join(paragraphs(self._description))

    @property
    def gdl(self) -> str:
        """GDL-II, with the rules in English at the top."""
        return "".join(f"; {line}\n" for line in self.english.splitlines()) + kif_of(self._description)

    @cached_property
    def game(self) -> GdlGame:
        """The game, to play, check or ask about."""
        return GdlGame(self.gdl)

    def save(self, path: documents.FilePath) -> None:
        """Write the GDL-II."""
        documents.require_writable(path, ".gdl", ".kif")
        documents.write_bytes(path, self.gdl.encode())

    def __repr__(self) -> str:
        return self.english
