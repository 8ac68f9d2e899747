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
    """The arguments are the keys of a description file."""

    def __init__(self, /, **description: Any) -> None:
        self._given, self._description = description, Description.read(description)

    @classmethod
    def load(cls, path: documents.FilePath) -> Self:
        document = documents.read(path)
        with reading.within(path):
            return cls(**document)

    def to_dict(self) -> Mapping[str, Any]:
        return dict(self._given)

    @property
    def english(self) -> str:
        return "\n".join(paragraphs(self._description))

    @property
    def gdl(self) -> str:
        """GDL-II, with the rules in English at the top."""
        return "".join(f"; {line}\n" for line in self.english.splitlines()) + kif_of(self._description)

    @cached_property
    def game(self) -> GdlGame:
        return GdlGame(self.gdl)

    def save(self, path: documents.FilePath) -> None:
        """Write the GDL-II."""
        documents.require_writable(path, ".gdl", ".kif")
        documents.write_bytes(path, self.gdl.encode())

    def __repr__(self) -> str:
        return self.english
