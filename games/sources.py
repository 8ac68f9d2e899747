"""Opening a source: a built-in name or a file."""

import os
from collections.abc import Callable
from pathlib import Path

from games.deals.deal import Deal
from games.ezelen import models as ezelen
from kripke import Model, Situation, reading
from kripke.errors import unknown
from kripke.files import documents

BUILT_IN: dict[str, Callable[[], Situation]] = {
    "ezelen-deals": ezelen.deals,
    "ezelen-strategies": ezelen.strategies,
    "ezelen-beliefs": ezelen.beliefs,
}


def load(source: documents.FilePath) -> Situation:
    """A built-in source by name, or the model or deal in a file."""
    if isinstance(source, str) and source.lower() in BUILT_IN:
        return BUILT_IN[source.lower()]()
    if not os.path.lexists(source) and str(source) == Path(source).stem:
        raise unknown("source", source, BUILT_IN, "(neither a file nor built in)")
    document = documents.read(source)
    with reading.within(source):
        game = documents.entry(document, "game")
        if game is None:
            return Model.from_dict(document)
        if str(game).strip().lower() != "deal":
            raise unknown("game", game, ["deal"])
        return Deal.from_dict(document)
