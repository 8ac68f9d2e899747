"""A record's turns in another model than that of its histories."""

from games.records.record import Record
from games.records.turns import Turns


class OtherModel(Turns):
    """Such as the beliefs in Ezelen. Its replay page shows the record, and answers formulas in this model."""

    _record: Record
    _description: str  # completes "Formulas are about ..."


def record_behind(model: OtherModel) -> Record:
    return model._record


def description_of(model: OtherModel) -> str:
    return model._description
