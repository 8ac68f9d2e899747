"""The picture of an action model."""

from formulas import syntax as s
from formulas.actions import agents_of, event_model
from formulas.printing import UNICODE
from kripke import Model
from kripke.explaining.explanation import brief
from kripke.model import structure_of
from viz.models import add_links
from viz.picture import Box, Picture


def picture_of(action: s.Action) -> Picture:
    meaning = action.meaning if isinstance(action, s.Named) and action.meaning is not None else action
    hearers = list(agents_of(meaning))
    if not isinstance(meaning, s.EventModel):
        hearers.append("others" if hearers else "all")
    model = event_model(action, hearers)
    frame = Model.from_edges({place: [] for place in range(len(model.events))}, dict(model.arrows))
    picture = Picture(frame.agents, captions=[f"The action [{brief(action, 70, UNICODE)}]"])
    for place, event in enumerate(model.events):
        changes = [f"{change.symbol} := {brief(change.value, 40, UNICODE)}" for change in event.changes]
        lines = [f"if {brief(event.precondition, 50, UNICODE)}", *changes]
        picture.boxes.append(Box(event.name, lines, actual=place in model.actual))
    add_links(picture, structure_of(frame), range(len(model.events)))
    return picture
