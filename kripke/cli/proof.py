"""kripke proof"""

import sys
from pathlib import Path
from typing import Any

import click

import kripke
from kripke import InputError, Proof
from kripke.cli import options, terminal
from kripke.formats.documents import read_standard_input, require_writable
from kripke.logic.decisions import SECONDS
from kripke.logic.proofs.proof import refutation


@click.command("proof")
@click.argument("file", required=False)
@click.option("--logic", default="S5", show_default=True, metavar="NAME", help="Whose axioms may be used.")
@click.option("--derive", metavar="FORMULA", help="Find a proof of this, instead of checking one.")
@click.option("--goal", metavar="FORMULA", help="The proof must end in this, and assume only each --premise.")
@click.option("--premise", "premises", multiple=True, metavar="FORMULA", help="This may be assumed.")
@click.option("--agents", metavar="A,B", help="Who E and C are about. [default: those named, at least two]")
@click.option("--save", type=options.PATH, metavar="FILE", help="Write the proof as LaTeX (.tex) or text (.txt).")
@click.option("--draw", "picture", type=options.PATH, metavar="FILE", help="Draw the countermodel.")
@options.seconds(SECONDS)
@options.expect
@options.max_memory
@options.as_json
def command(
    file: str | None, logic: str, derive: str | None, goal: str | None, premises: tuple[str, ...], agents: str | None,
    save: Path | None, picture: Path | None, seconds: float, expect: bool, as_json: bool,
) -> None:  # fmt: skip
    """Check a Hilbert proof, or derive one, in K, KD, T, KTB, K4, S4, K45, KD45 or S5.

    Each line of FILE is a step, such as '4. K_a (p & q) -> K_a p  by R1 2, 3'. A FILE of - is standard input.
    """
    if save:
        require_writable(save, ".tex", ".txt")
    everyone = options.listed(agents) if agents else None
    if file is not None and derive is None:
        source = read_standard_input() if file == "-" else Path(file)
        proof = kripke.check_proof(
            source, logic, goal=goal, premises=premises or None, agents=everyone, seconds=seconds
        )
    elif derive is not None and file is None and goal is None:
        proof = kripke.derive(derive, logic, premises=premises, agents=everyone, seconds=seconds)
    else:
        raise InputError("give either a FILE to check, perhaps with a --goal, or --derive FORMULA")
    try:
        _write(proof, save, picture)  # first, since a closed pipe ends the command
    finally:
        if as_json:
            terminal.print_json(_as_json(proof))
        else:
            print(proof, flush=True)
    if expect and not proof:
        sys.exit(terminal.FALSE)


def _write(proof: Proof, file: Path | None, picture: Path | None) -> None:
    if file and proof.lines:
        proof.save(file)
        terminal.say(f"wrote {file}")
    elif file:
        terminal.say("there is no proof to write")
    if picture and (decision := refutation(proof, proof.first_bad_line)) is not None:
        terminal.draw(decision, picture)
    elif picture:
        terminal.say("there is no countermodel to draw")


def _as_json(proof: Proof) -> dict[str, Any]:
    model = proof.countermodel
    return {
        "first_bad_line": proof.first_bad_line,
        "holds": proof.holds,
        "verdict": proof.verdict,
        "logic": proof.logic,
        "agents": proof.agents,
        "lines": [vars(line) | {"formula": str(line.formula)} for line in proof.lines],
        "countermodel": None if model is None else model.to_dict(),
        "notes": proof.notes,
    }
