"""Cluedo, Kwartet and Hanabi at full size: questions and panels as a whole process, from the first turn to the last."""

import re
import statistics
import sys
import tempfile
from pathlib import Path

import games
from benchmarks.timing import KRIPKE, ROOT, medians, process, seconds_or_refused, table
from games.catalog.cluedo.cards import GROUPS

POSITIONS = 7  # of each game
CLUEDO = ["P_1(has(stock, plum)) > 1/4", "P_1(K_2 has(stock, plum)) > 1/4", "K_1 ~Kw_3 has(2, hall)"]
QUESTIONS = {  # one player's, and two of depth 2
    "cluedo": CLUEDO,
    "own cluedo": CLUEDO,
    "kwartet": ["P_1(has(2, h1)) > 1/4", "P_1(K_2 has(3, a1)) > 1/4", "K_1 ~Kw_3 has(2, m4)"],
    "hanabi": ["P_1(playable(1, 1)) > 1/4", "P_1(P_2(card(2, 2, R2)) > 1/9) > 1/4", "K_2 ~Kw_1 playable(1, 1)"],
}


def own_cluedo(folder):
    """The small Cluedo of the manual with all 21 cards, and its rules as they stand there."""
    rules = re.search(r"```python cluedo.py\n(.*?)```", (ROOT / "docs/own-game.md").read_text("utf-8"), re.DOTALL)[1]
    rules = re.sub(r"GROUPS = \{.*?\}", f"GROUPS = {GROUPS}", rules, flags=re.DOTALL).replace("[2, 2, 2]", "[6, 6, 6]")
    (path := folder / "cluedo.py").write_text(rules, encoding="utf-8")
    return path


def sources(folder):
    """By game: the files and their last turns, and further options."""
    tables = {"cluedo": map(games.Cluedo, (3, 4, 6)), "kwartet": map(games.Kwartet, (3, 4, 6))}
    tables |= {"hanabi": map(games.Hanabi, (2, 3, 5)), "own cluedo": [own := own_cluedo(folder)] * 2}
    for name, each in tables.items():
        files = []
        for seed, game in enumerate(each, 1):
            record = games.play(game, seed)
            for number in range(POSITIONS):
                # Random players of the manual's Cluedo go on for hundreds of turns after all is known.
                span = min(record.turn, 60) if name == "own cluedo" and number < POSITIONS - 1 else record.turn
                position = record.at_turn(span * number // (POSITIONS - 1))
                files.append(folder / f"{name}-{seed}-{number}.json")
                (position.view(1) if number % 2 else position).save(files[-1])  # every other one is a view
        yield name, files, ["--game", own] if name == "own cluedo" else []


def run():
    def rows():
        for name, files, options in sources(Path(folder)):
            one, *nested = QUESTIONS[name]
            jobs = {"one player": [["check", one]], "their panel": [["knows", "--player", 1]]}
            for what, commands in (jobs | {"depth 2": [["check", formula] for formula in nested]}).items():
                times = [seconds_or_refused(*KRIPKE, c[0], file, *c[1:], *options) for c in commands for file in files]
                answered = [each for each in times if each is not None]
                middle, share = statistics.median(answered), f"{len(answered)} of {len(times)}"
                yield name, what, share, f"{middle:.2f}", f"{middle / numpy:.1f}", f"{max(answered):.2f}"

    (numpy,) = medians(process(sys.executable, "-c", "import numpy"))
    with tempfile.TemporaryDirectory() as folder:
        header = ["Game", "Question", "Answered", "Median seconds", "× NumPy", "Slowest"]
        table("Cluedo, Kwartet and Hanabi", header, rows())
