"""What an answer or a picture takes for granted about how the players play."""

from games import Record, View
from games.records.record import history_of
from games.views.view import stand_in
from kripke import Situation


def assumptions_of(situation: Situation) -> tuple[str, ...]:
    """In the words of a verdict's notes."""
    record = stand_in(situation) if isinstance(situation, View) else situation
    return history_of(record).premises.notes if isinstance(record, Record) else ()
