"""What a record, or a game without one, answers about time."""

from formulas import syntax as s
from games.rules.history import History
from games.temporal.inquiry import LISTED, Inquiry
from games.temporal.knowing import Knowing
from games.temporal.listing import Listing
from kripke.explicit.columns import Column
from kripke.explicit.structure import Structure
from kripke.truth import Decided, Truth


def verdict(history: History, formula: s.Formula) -> Truth:
    """At the history itself."""
    inquiry = Inquiry(history, formula)
    return Decided(bool(inquiry.value(history, formula)), inquiry.method, "history")


def listed(
    history: History, root: s.Node, turn: int | None = None, *, with_views: bool = False, apart: bool = False
) -> tuple[Structure, Column]:
    """The histories that look like this one in public or, given a `turn`, all that reach it. With the root's values."""

    def work(readings: Knowing) -> tuple[Structure, Column]:
        followed, real = history.game.players if with_views else (), history if turn is None else None
        listing = Listing(readings, root, followed, history.turn if turn is None else turn, real, apart)
        return listing.structure(LISTED), listing.values()

    return Inquiry(history, root, with_odds=True).by_listing(work)
