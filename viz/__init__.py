"""Pictures of models and reasons."""

from viz.diagram import Diagram, draw
from viz.plots import Plot, plot

__all__ = ["Diagram", "Plot", "draw", "plot"]
