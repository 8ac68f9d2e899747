"""Dou Dizhu and The Crew: questions, random games beside peers, the sensible agent, and the solver."""

import json
import statistics
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from random import Random

import games
from benchmarks.timing import KRIPKE, ROOT, medians, process, seconds_or_refused, table

QUESTIONS = {
    "dou-dizhu": [
        "P_1(bomb(2)) > 1/4",
        "P_1(beats(2, 333444) | beats(3, 33344456)) > 1/4",
        "K_1 ~Kw_2 (count(3, 2) >= 2 & has(1, A) | has(3, R))",
        "C (count(1, K) < 4 | count(2, 7) = 1 | has(3, B))",
        "K_1 (P_2(has(3, R)) > 1/3)",
        "K_1 ~Kw_2 bomb(3)",
        "M_2 K_3 ~beats(1, 34567)",
        "C ~Kw_1 beats(2, 44JJJ)",
    ],
    "crew": [
        "P_1(count(2, blue) > count(3, green) & has(4, Y9)) > 1/4",
        "K_1 ~Kw_2 M_3 (has(4, G9) | has(1, P5) & has(2, B1))",
        "K_1 ~Kw_2 (count(3, blue) >= 2 | count(4, green) = 1 & has(1, pink))",
        "C (~Kw_1 count(3, blue) >= 2 | count(4, green) = 1 | has(2, pink))",
        "K_1 (P_2(has(3, G9)) > 1/4)",
    ],
}


def questions(folder):
    (numpy,) = medians(process(sys.executable, "-c", "import numpy"))
    for name, game in ("dou-dizhu", games.DouDizhu()), ("crew", games.Crew(4)), ("crew", games.Crew(5)):
        records = [games.play(game, seed, agents="random") for seed in (1, 2)]
        for formula in QUESTIONS[name]:
            times = []
            for record in records:
                record.save(path := folder / "record.json")
                for turn in range(0, record.turn, 6):
                    times.append(seconds_or_refused(*KRIPKE, "check", path, "--turn", turn, formula))
            answered = [each for each in times if each is not None]
            middle, share = statistics.median(answered), f"{len(answered)} of {len(times)}"
            where = f"{name}, {len(game.players)}"
            shown = formula.replace("|", r"\|")
            yield where, f"`{shown}`", share, f"{middle:.2f}", f"{middle / numpy:.1f}", f"{max(answered):.1f}"


def rlcard_games(number):
    from rlcard.games.doudizhu.game import DoudizhuGame

    game, random = DoudizhuGame(), Random(0)
    for _ in range(number):
        state, _ = game.init_game()
        while not game.is_over():
            state, _ = game.step(random.choice(state["actions"]))


def open_spiel_games(number):
    import pyspiel

    game, random = pyspiel.load_game("dou_dizhu"), Random(0)
    for _ in range(number):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))


def random_games():
    players = {"Kripke": (2000, lambda number: games.simulate("dou-dizhu", number, agents="random"))}
    players |= {"RLCard": (200, rlcard_games)} if find_spec("rlcard") else {}
    players |= {"OpenSpiel": (2000, open_spiel_games)} if find_spec("pyspiel") else {}
    times = medians(*(lambda n=number, play=play: play(n) for number, play in players.values()), repeats=5)
    rates = [number / seconds for (number, _), seconds in zip(players.values(), times, strict=True)]
    yield from ((name, f"{rate:,.0f}", f"{rates[0] / rate:.1f}") for name, rate in zip(players, rates, strict=True))


def sensible():
    for agents in "sensible,random,random", "sensible,sensible,random":
        row = games.simulate("dou-dizhu", 300, agents=agents).as_dict()["strategies"]["sensible"]
        yield f"`{agents}`", f"{row['wins'] / row['seats']:.0%}", f"{row['mean_payoff']:+.2f}"


def solver():
    (numpy,) = medians(process(sys.executable, "-c", "import numpy"))
    verdicts, conflicts = [], []
    for case in map(json.loads, (ROOT / "tests/cases/crew-solver.jsonl").read_text().splitlines()):
        record = games.Crew(sizes=map(len, case["hands"])).record(hands=case["hands"], tasks=case["tasks"])
        start = time.perf_counter()
        solution = record.solve(seconds=60)
        verdicts.append(time.perf_counter() - start)
        assert solution.solvable == case["solvable"] == (not solution.conflict)
        conflicts.append(time.perf_counter() - start)
    for name, times in ("verdict and line", verdicts), ("with a minimal conflict", conflicts):
        middle, high = statistics.median(times), sorted(times)[-(-len(times) * 95 // 100) - 1]
        yield name, f"{middle:.3f}", f"{middle / numpy:.2f}", f"{high:.2f}", f"{max(times):.2f}"


def drafts():
    for tasks in 3, 6, 9:
        exact = quick = 0
        for seed in range(100):
            played = games.play(games.Crew(tasks=tasks), seed).to_dict()
            record = games.Crew().record(hands=played["hands"], tasks=[task["card"] for task in played["tasks"]])
            drafted = record.quick_draft()
            exact, quick = exact + bool(record.solve()), quick + bool(drafted and drafted.solve())
        yield tasks, exact, quick


def run():
    table(
        "Random games of Dou Dizhu", ["Program", "Games per second", "Kripke is so many times as fast"], random_games()
    )
    table("The sensible agent, in 300 games", ["Seats", "Won", "Mean score per seat"], sensible())
    header = ["Work", "Median seconds", "Times `import numpy`", "95th percentile", "Slowest"]
    table("The Crew's solver, on 40 hard missions", header, solver())
    table("Drafts, of 100 missions for four", ["Tasks", "Can be won", "Won with the quick draft"], drafts())
    with tempfile.TemporaryDirectory() as folder:
        header = ["Game, players", "Question", "Answered", "Median seconds", "Times `import numpy`", "Slowest"]
        table("Every sixth turn, as a whole process", header, questions(Path(folder)))
