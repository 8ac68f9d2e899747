"""Errors in what a user wrote."""


class InputError(ValueError):
    """Bad input. The message names the cause."""


class FormulaError(InputError):
    """Text that is not a formula. Prints as the `problem`, the `text` and a caret at the `position`."""

    def __init__(self, problem: str, text: str, position: int) -> None:
        super().__init__(problem, text, position)
        self.problem, self.text, self.position = problem, text, position

    def __str__(self) -> str:
        before, after = self.text[: self.position], self.text[self.position :]
        before = "..." + before[-50:] if len(before) > 53 else before
        after = after[:30] + "..." if len(after) > 33 else after
        line = "".join(c if c.isprintable() else " " for c in before + after)
        return f"{self.problem}\n  {line}\n  {' ' * len(before)}^"


class Refusal(Exception):
    """The question is sound, but cannot be answered exactly here. The message says what would help."""


def unknown_operator(node: object, analysis: str) -> Refusal:
    """For the last case of every analysis of formulas, which must not guess what a new kind of node means."""
    if {"Past", "Future"} & {kind.__name__ for kind in type(node).__mro__}:
        return Refusal("the operators of time cannot be used here; they need a game or the record of one")
    return Refusal(f"{analysis} does not know the operator {type(node).__name__}")
