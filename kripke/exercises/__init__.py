"""Exercises that check a student's answer, and show what is wrong with a wrong one."""

from kripke.exercises.exercise import Exercise, Feedback
from kripke.exercises.in_logics import equivalent, model_of, proof_of, validity
from kripke.exercises.in_models import announcement, true_at, truth, worlds_where

__all__ = [
    "Exercise", "Feedback",
    "announcement", "equivalent", "model_of", "proof_of", "true_at", "truth", "validity", "worlds_where",
]  # fmt: skip
