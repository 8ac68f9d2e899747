"""What a model is about, in words for its readers. Nothing here affects a verdict."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from kripke import reading
from kripke.errors import InputError, unknown

KEYS = ["story", "meanings", "examples"]


@dataclass(frozen=True)
class Guide:
    story: str = ""
    meanings: Mapping[str, str] = field(default_factory=dict)  # of the named actions
    examples: Mapping[str, str] = field(default_factory=dict)  # formulas, each with what it says or ""

    def to_document(self) -> dict[str, Any]:
        examples = dict(self.examples) if any(self.examples.values()) else list(self.examples)
        written = {"story": self.story, "meanings": dict(self.meanings), "examples": examples}
        return {key: value for key, value in written.items() if value}


def guide_in(document: Mapping[str, Any], actions: Collection[str]) -> Guide:
    """From a file that defines these actions.

    An example is read only when it is tried, since a model that is saved after an update may have lost its values.
    """
    fields = {reading.word(key): entry for key, entry in document.items()}
    meanings = reading.by_name(fields.get("meanings", {}), "action", "meanings")
    for name in meanings:
        if name not in actions:
            raise unknown("action", name, actions, "in meanings")
    examples = fields.get("examples", [])
    if not isinstance(examples, Mapping):
        examples = {_text(formula, "an example"): "" for formula in reading.items(examples, "examples")}
    return Guide(
        _text(fields.get("story", ""), "the story"),
        {name: _text(words, f"the meaning of '{name}'") for name, words in meanings.items()},
        {_text(formula, "an example"): _text(words, f"what '{formula}' says") for formula, words in examples.items()},
    )


def _text(written: object, what: str) -> str:
    if not isinstance(written, str):
        raise InputError(f"{what} must be text, not {reading.shown(written)}")
    if any("\ud800" <= character <= "\udfff" for character in written):
        raise InputError(f"{what} is not valid Unicode")
    return written.strip()
