"""kripke gdl"""

import sys
from pathlib import Path

import click

from games import gdl
from games.gdl.checking import MOST_STATES, SECONDS
from kripke import Table
from kripke.cli import options, terminal
from kripke.formats.documents import require_writable


@click.group("gdl")
def command() -> None:
    """Count, check, build and evolve games in GDL, GDL-II and GDL-III."""


@command.command()
@click.argument("file")
@click.option("--depth", type=click.IntRange(0), required=True, help="Count up to this many joint moves.")
@options.max_memory
@options.in_time
@options.as_json
def count(file: str, depth: int, as_json: bool) -> None:
    """Count the histories, states and information sets at each depth."""
    game = gdl.GdlGame.load(file)
    with terminal.progress_bar():
        levels = gdl.count(game, depth)
    header = ["depth", "histories", "states", *(f"information sets of {player}" for player in game.players)]
    rows = [[x["depth"], x["histories"], x["states"], *x["information_sets"].values()] for x in levels]
    terminal.print_json({"levels": levels}) if as_json else print(Table(header, rows))


@command.command()
@click.argument("file")
@click.option("--max-states", type=click.IntRange(1), default=MOST_STATES, show_default=True, help="Explore so many.")
@options.seconds(SECONDS)
@options.max_memory
@options.expect
@options.as_json
def check(file: str, max_states: int, seconds: float, expect: bool, as_json: bool) -> None:
    """Decide whether a game terminates, and is playable, monotonic and winnable."""
    with terminal.progress_bar():
        report = gdl.check(gdl.GdlGame.load(file), max_states=max_states, seconds=seconds)
    terminal.print_json(report.as_dict()) if as_json else print(report)
    if report.reachable_states is None:
        sys.exit(terminal.OVER_LIMIT)
    if expect and not report.well_formed:
        sys.exit(terminal.FALSE)


@command.command()
@click.argument("file", type=options.PATH)
@click.option("-o", "--output", type=options.PATH, metavar="FILE", required=True, help="Where to write the GDL-II.")
def build(file: Path, output: Path) -> None:
    """Compile a description in rule blocks, TOML or JSON, to GDL-II."""
    gdl.Blocks.load(file).save(output)
    terminal.say(f"wrote {output}")


@command.command()
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="The same seed finds the same.")
@click.option("-o", "--output", type=options.PATH, metavar="FILE", required=True, help="Where to write the best game.")
@click.option("--keep", type=click.IntRange(1), default=1, show_default=True, help="Write so many games, numbered.")
@click.option("--population", type=click.IntRange(2), default=16, show_default=True, help="Games per generation.")
@click.option("--generations", type=click.IntRange(1), default=20, show_default=True, help="How many.")
@click.option("--resume", type=options.PATH, metavar="FILE", help="Keep the scores in this .json, and go on from it.")
@options.flag("--at-random", help="Sample as many games at random instead, for comparison.")
@options.workers
@options.as_json
def evolve(
    seed: int, output: Path, keep: int, resume: Path | None, at_random: bool, as_json: bool, **size: int
) -> None:
    """Search for good card games among the rule blocks."""

    def tell(generation: int, best: gdl.Invention | None) -> None:
        terminal.say(f"generation {generation} of {size['generations']}: best {best.fitness if best else 0:.3f}")

    require_writable(output, ".gdl", ".kif")
    with terminal.progress_bar():
        found = gdl.evolve(seed, **size, resume=resume, at_random=at_random, on_generation=tell)[:keep]
    if len(found) < keep:
        terminal.say(f"only {len(found)} of the games passed the gate")
    paths = [output, *(output.with_stem(f"{output.stem}-{rank}") for rank in range(2, len(found) + 1))]
    for invention, path in zip(found, paths, strict=True):
        invention.save(path)
        terminal.say(f"wrote {path}")
    games = [{"file": str(path), **invention.as_dict()} for invention, path in zip(found, paths, strict=True)]
    terminal.print_json({"games": games}) if as_json else print(found[0])
