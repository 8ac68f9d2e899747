"""The formulas that a command is given: as arguments, in files, or on standard input."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import click

from kripke import InputError
from kripke.formats.documents import read_standard_input, read_text

files = click.option(
    "--formulas", "files", multiple=True, metavar="FILE", help="Read more formulas, one per line; - is standard input."
)


class Question(NamedTuple):
    text: str
    place: str | None = None  # the file and line, unless it was an argument

    def file_hint(self) -> str | None:
        """What to say if the argument is the name of a file."""
        with suppress(OSError):  # a formula may be too long for a path
            if self.place is None and Path(self.text).is_file():
                return f"{self.text} is read as a formula; for those in the file, write --formulas {self.text}"
        return None

    @contextmanager
    def located(self) -> Iterator[None]:
        """An error in the formula says where that is."""
        try:
            yield
        except InputError as error:
            if hint := self.file_hint():
                raise InputError(f"{error}\n{hint}") from None
            if self.place is None:
                raise
            raise InputError(f"{self.place}: {error}") from None


def gathered(arguments: Sequence[str], files: Sequence[str]) -> list[Question]:
    """The arguments, then the lines of the files. In either, - stands for the lines of standard input."""
    if [*arguments, *files].count("-") > 1:
        raise InputError("standard input can be read only once; give - once")
    questions = []
    for argument in arguments:
        questions += _lines(argument) if argument == "-" else [Question(argument)]
    return questions + [question for file in files for question in _lines(file)]


def _lines(file: str) -> list[Question]:
    name, text = ("standard input", read_standard_input()) if file == "-" else (file, read_text(file))
    lines = enumerate(text.split("\n"), start=1)
    return [Question(line, f"{name}, line {n}") for n, line in lines if line.strip()[:1] not in ("", "#", "%")]
