"""Pictures of models and reasons, plots, and pages that replay a game."""

from viz.diagram import Diagram, draw
from viz.plots import Plot, plot
from viz.web.document import Page
from viz.web.replay.page import replay

__all__ = ["Diagram", "Page", "Plot", "draw", "plot", "replay"]
