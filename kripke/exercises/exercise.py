"""An exercise, and what it says to an answer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kripke.display import Displayed
from kripke.errors import InputError, Refusal
from kripke.explaining.explanation import Explanation
from kripke.logic.decisions import Validity
from kripke.logic.proofs.proof import Proof
from kripke.model import Model


@dataclass(frozen=True, repr=False, eq=False)
class Feedback(Displayed):
    """Whether an answer is `correct`, a `message`, and perhaps `evidence`: a Model, Explanation, Validity or Proof.

    `correct` is None if the answer is missing, or cannot be read or decided. In an `if`, only a correct one is true.

    >>> from kripke.exercises import equivalent
    >>> feedback = equivalent("Kw_a p").check("K_a p")
    >>> feedback.correct, feedback.evidence.holds("K_a ~p")
    (False, True)
    """

    correct: bool | None
    message: str
    evidence: Model | Explanation | Validity | Proof | None = None
    _in_words: str = ""  # the evidence, where it does not print itself in full

    def __bool__(self) -> bool:
        return self.correct is True

    def __repr__(self) -> str:
        words = self._in_words or ("" if self.evidence is None else repr(self.evidence))
        return f"{headline(self)}\n{words}".rstrip()


def headline(feedback: Feedback) -> str:
    return {True: "✓ Correct. ", False: "✗ Not yet. ", None: ""}[feedback.correct] + feedback.message


class Exercise:
    """A question that can `check` an answer. The functions of this module make them, and none prints its solution.

    For a kind of your own, say what is `asked` for, and give a function from an answer to its Feedback.

    >>> worlds = Exercise("a number", lambda answer: Feedback(answer == 6, "Count the deals."))
    >>> worlds.check(6)
    ✓ Correct. Count the deals.
    """

    def __init__(self, asked: str, judge: Callable[[Any], Feedback]) -> None:
        self._asked, self._judge = asked, judge

    def check(self, answer: object = ...) -> Feedback:
        """Judge an answer. One that is missing or cannot be read gets a message, and raises nothing."""
        if answer is ... or answer is None or (isinstance(answer, str) and not answer.strip().strip(".…")):
            return Feedback(None, f"Your turn: replace the dots with {self._asked}, and run the cell again.")
        try:
            return self._judge(answer)
        except InputError as slip:
            return Feedback(None, f"That could not be read: {slip}")
        except Refusal as refusal:
            return Feedback(None, f"That could not be checked: {refusal}")

    def __repr__(self) -> str:
        return f"<Exercise: asks for {self._asked}>"
