"""The picture of an action model."""

from formulas import syntax as s
from formulas.actions import agents_of, event_model
from kripke import Model
from kripke.model import structure_of
from viz.diagrams import models
from viz.diagrams.picture import Picture
from viz.diagrams.style import Style


def picture_of(action: s.Action, style: Style) -> Picture:
    """It is drawn as a model whose worlds are the events."""
    meaning = action.meaning if isinstance(action, s.Named) and action.meaning is not None else action
    hearers = list(agents_of(meaning))
    if not isinstance(meaning, s.EventModel):
        hearers.append("others" if hearers else "all")
    model, formulas = event_model(action, hearers), Picture(hearers)
    names = [event.name for event in model.events]
    arrows = {agent: [(names[a], names[b]) for a, b in pairs] for agent, pairs in model.arrows}
    frame = Model.from_edges({name: [] for name in names}, arrows, actual=[names[place] for place in model.actual])
    for event in model.events:
        changes = [f"{change.symbol} := {formulas.written(change.value, 40)}" for change in event.changes]
        style.preset[event.name] = [f"if {formulas.written(event.precondition, 50)}", *changes]
    picture = models.picture_of_all(structure_of(frame), None, len(names), style)
    picture.captions.insert(0, f"The action [{formulas.written(action, 70)}]")
    picture.maths, picture.in_boxes = formulas.maths, True
    return picture
