"""kripke plan"""

from pathlib import Path

import click

from kripke import Situation, time_limit
from kripke.cli import options, terminal
from kripke.explicit.runs import SECONDS
from kripke.situation import read_with_notes


@click.command("plan")
@options.situation
@click.argument("goal")
@click.option("--using", multiple=True, metavar="A,B,...", help="Choose only from these actions.  [default: all]")
@click.option("--max-steps", type=click.IntRange(0), metavar="N", help="Look for no longer plan than this.")
@options.seconds(SECONDS)
@options.flag("--explain", help="Say why the goal holds after the plan.")
@click.option("--draw", "picture", type=options.PATH, metavar="FILE", help="Draw the plan step by step.")
@click.option(
    "--max-worlds", type=click.IntRange(1), default=40, show_default=True, help="Draw at most this many each."
)
@options.flag("--expect", help="Exit with status 1 if there is no plan.")
@options.as_json
def command(
    situation: Situation,
    goal: str,
    using: tuple[str, ...],
    max_steps: int | None,
    seconds: float,
    explain: bool,
    picture: Path | None,
    max_worlds: int,
    expect: bool,
    as_json: bool,
) -> None:
    """Find a shortest sequence of named actions that reaches a goal."""
    names = [name for text in using for name in ([text] if text in situation.actions else options.listed(text))]
    with terminal.progress_bar(), time_limit(seconds):
        plan = situation.plan(goal, using=names if using else None, max_steps=max_steps)
    notes = read_with_notes(situation, goal)[1]
    lines, data = [repr(plan), *notes], plan.as_dict() | ({"notes": notes} if notes else {})
    try:
        if explain and plan:
            with terminal.progress_bar():
                reason = plan.explain()
            lines, data = [*lines, repr(reason)], data | {"explanation": reason.as_dict()}
        if picture and plan:  # first, so that a reader who closes the pipe does not cost the file
            terminal.draw(plan, picture, max_worlds=max_worlds)
        elif picture:
            terminal.say("there is no plan to draw")
    finally:
        if as_json:
            terminal.print_json(data)
        else:
            print("\n".join(lines), flush=True)
    if expect and not plan:
        raise SystemExit(terminal.FALSE)
