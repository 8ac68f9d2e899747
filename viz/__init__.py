"""Pictures of models and reasons."""

from viz.diagram import Diagram, draw

__all__ = ["Diagram", "draw"]
