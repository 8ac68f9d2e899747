"""kripke frame"""

from pathlib import Path
from typing import Any

import click

from kripke import Situation
from kripke.cli import options, terminal
from kripke.explicit.systems import PROPERTIES
from kripke.logic.decisions import SECONDS
from kripke.model import structure_of


@click.command("frame")
@options.situation
@click.argument("schemes", metavar="[SCHEME...]", nargs=-1)
@click.option("--close", metavar="SYSTEM", help="First close the relations under a system, or a list of properties.")
@click.option("--save", type=options.PATH, metavar="FILE", help="Save the model, after any --after and --close.")
@options.seconds(SECONDS)
@options.as_json
def command(
    situation: Situation, schemes: tuple[str, ...], close: str | None, save: Path | None, seconds: float, as_json: bool
) -> None:
    """Show the properties of each relation, and test schemes on the frame.

    A SCHEME is a formula, an axiom (K, D, T, B, 4, 5, A1 to A10), a property such as reflexive, or a system such as S5.
    """
    model = situation.model() if close is None else situation.model().close(options.listed(close))
    frame, results = model.frame, list[dict[str, Any]]()
    lines = [str(frame), *model.notes]
    for scheme in schemes:
        refuting = frame.refute(scheme, seconds=seconds)
        results.append({"scheme": scheme, "valid": refuting is None})
        if refuting is None:
            lines.append(f"{scheme} is valid on this frame")
        else:
            valuation = {atom.key: refuting.where(atom) for atom in structure_of(refuting).valuation.symbols}
            results[-1] |= {"world": refuting.actual[0], "valuation": {k: list(v) for k, v in valuation.items()}}
            where = " and ".join(f"{name} = {worlds}" for name, worlds in valuation.items())
            failure = f"{refuting.notes[0]} if {where}" if where else refuting.notes[0]
            lines.append(f"{scheme} is not valid on this frame: {failure}")
        if notes := frame.notes(scheme):
            results[-1]["notes"] = notes
            lines += [f"  note: {note}" for note in notes]
    if as_json:
        relations = {
            agent: {"systems": frame.systems(agent), "breaks": {p: list(frame.breaks(agent, p)) for p in PROPERTIES}}
            for agent in model.agents
        }
        terminal.print_json({"systems": frame.systems(), "relations": relations, "results": results})
    else:
        print(*lines, sep="\n")
    if save:
        model.save(save)
        terminal.say(f"wrote {save}")
