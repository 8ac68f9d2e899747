"""Stepping from one situation to the next, and what the page shows of each, as plain data."""

from __future__ import annotations

import re

from formulas import syntax as s
from formulas.operators import as_formula
from formulas.printing import UNICODE
from games.deal import Deal
from kripke import InputError, Model, Situation, reading
from kripke.building.valuations import symbol
from kripke.errors import figure, plural
from kripke.explaining.explanation import brief
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import if_it_fits
from kripke.situation import guide_of
from viz.diagram import Diagram, captions_in, colours_in, members_in, worlds_in
from viz.web.document import Data

_WORTH_TRYING = 20_000_000  # bytes, to learn whether an action can happen before anyone asks for it


def after(situation: Situation, written: object) -> Situation:
    step = reading.fields(written, "a step", [], ["at", "announce", "action", "times"])
    step, times = {key: step[key] for key in step if key != "times"}, step.get("times", 1)
    if len(step) != 1 or not isinstance(text := next(iter(step.values())), str):
        raise InputError("a step is one of at, announce and action, with text")
    if "at" in step:
        return situation.at(text)
    if "announce" in step:
        return situation.announce(text)
    return _repeated(situation, text, reading.whole_number(times, "the number of times", least=1))


def _repeated(situation: Situation, action: str, times: int) -> Situation:
    # By its name, an action is not checked again for each round.
    wanted = action if action.isidentifier() else situation.actions.get(action, action)
    for done in range(times):
        checkpoint()
        try:
            situation = situation.update(wanted)
        except InputError as error:
            if not done:
                raise
            raise InputError(f"that can happen only {plural(done, 'time')} in a row; then {error}") from None
    return situation


def guide_data(situation: Situation) -> Data:
    guide = guide_of(situation)
    return {"story": guide.story, "examples": list(guide.examples.items())}


def hints_data(situation: Situation) -> Data:
    """For the empty boxes, so that they tell how agents and atoms are written here."""
    agent, fact = next(iter(situation.agents), "a"), _some_fact(situation)
    return {"formula": f"such as {s.Knows(agent, fact)}", "action": f"such as {s.Telling('private', (agent,), fact)}"}


def _some_fact(situation: Situation) -> s.Formula:
    if isinstance(situation, Model) and situation.atoms and (world := situation.witness(s.TRUE)):
        atom, value = next(iter(situation.values(world).items()))
        if isinstance(value, str):
            return s.Atom(symbol(atom).name, (*symbol(atom).args, value))
        return symbol(atom) if isinstance(value, bool) else as_formula(f"{symbol(atom)} = {value}")
    return s.Atom("has", ("1", situation.cards[0])) if isinstance(situation, Deal) else s.Atom("f")


def actions_data(situation: Situation) -> list[Data]:
    meanings = guide_of(situation).meanings
    return [
        {
            "name": name,
            "meaning": meanings.get(name),
            "definition": _definition(action),
            "impossible": _is_impossible(situation, action),
        }
        for name, action in situation.actions.items()
    ]


def _definition(action: s.Node) -> str:
    meaning = action.meaning if isinstance(action, s.Named) else action
    if isinstance(meaning, s.EventModel):
        return "events " + "; ".join(map(_event, meaning.events))
    return brief(meaning, 200, UNICODE)


def _event(event: s.Event) -> str:
    parts = [] if event.precondition is s.TRUE else [f"if {brief(event.precondition, 60, UNICODE)}"]
    parts += [f"{change.symbol} := {brief(change.value, 60, UNICODE)}" for change in event.changes]
    return f"{event.name} ({', '.join(parts)})" if parts else event.name


def _is_impossible(situation: Situation, action: s.Action) -> bool:
    with if_it_fits(_WORTH_TRYING):
        try:
            situation.update(action)
        except InputError:
            return True
    return False


def diagram_data(diagram: Diagram) -> Data:
    svg = diagram.render("svg").decode()
    return {
        "svg": svg[svg.index("<svg") :],
        "worlds": worlds_in(diagram),
        # A count can be too large for a number in JavaScript.
        "members": [{"names": list(names), "count": figure(count)} for names, count in members_in(diagram)],
        "captions": [_for_the_page(caption) for caption in captions_in(diagram)],
        "colours": list(colours_in(diagram).items()),
    }


def _for_the_page(caption: str) -> str:
    """The page has a box for what the command line has as an option."""
    caption = re.sub(r"--max-worlds (\S+) shows all", r"Setting “max worlds” to \1 shows all", caption)
    return caption.replace("--max-worlds shows more", "Raising “max worlds” shows more")
