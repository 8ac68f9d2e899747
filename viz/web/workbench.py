"""The page that explores a model."""

from kripke import Situation
from viz.web.document import Page, faces_of, page_of


def model_page(situation: Situation, title: str) -> Page:
    return page_of(title, {"actions": list(situation.actions), "faces": faces_of(situation)}, "model")
