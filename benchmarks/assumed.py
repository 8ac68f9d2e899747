"""Known strategies and conventions at full size, and the write-up's beliefs against the exact odds."""

import statistics
import sys
import tempfile
from collections import Counter
from math import sqrt
from pathlib import Path

import games
from benchmarks.timing import KRIPKE, medians, peak_memory, process, seconds_or_refused, table
from games.catalog.ezelen.grid import excluded

ROUNDS = 0, 1, 2, 3, 5, 10, 26, 300
QUESTIONS = [
    "P_1(collects(2, K)) > 1/2",
    "K_1 K_4 has(2, AC)",
    "K_1 M_3 collects(2, K)",
    "P_1(P_2(has(4, AS)) > 1/2) > 1/2",
]
HONEST = "pass means ~beats({mover}, {last}) with 9/10"
GAMES, LAST_ROUND = 200, 40


def by_round(path, numpy):
    """Seed 20 gives a game of 26 rounds, and 246 one that never ends."""
    for formula in QUESTIONS:
        runs = []
        for turn in ROUNDS:
            games.play("ezelen", 20 if turn <= 26 else 246).at_turn(turn).save(path)
            runs.append(peak_memory(*KRIPKE, "check", path, formula, "--assume", "collector"))
        seconds, peaks = zip(*runs, strict=True)
        cells = [f"{each:.1f}" for each in seconds]
        yield f"`{formula}`", *cells, f"{max(seconds) / numpy:.0f}", f"{max(peaks) / 1e9:.2f}"


def others(path, numpy):
    ezelen, three = games.play("ezelen", 20), games.play(games.Ezelen(3), 3, agents="random")
    cards, noisy = games.play("dou-dizhu", 2), ["--assume", "collector", "--noise", "1/10"]
    jobs = [(f"Ezelen with noise, round {n}", ezelen.at_turn(n), QUESTIONS[0], noisy) for n in (1, 2, 3)]
    jobs += [(f"Ezelen for three with noise, round {three.turn}", three, "P_1(P_2(collects(3, K)) > 1/2) > 1/2", noisy)]
    for formula in "P_1(beats(3, 44JJJ)) > 1/2", "P_1(P_2(has(3, R)) > 1/2) > 1/2":
        for turn in 8, 22, 30:
            jobs.append(
                (f"Dou Dizhu, honest passes, turn {turn}", cards.at_turn(turn), formula, ["--convention", HONEST])
            )
    for players in 5, 7, 10:
        record = games.play(games.Avalon(players), 1)
        servant = next(player for player, role in record.roles.items() if role == "servant")
        for flags in [], ["--assume", "candid"]:
            name = f"Avalon for {players}, turn {record.turn}" + (", candid" if flags else "")
            jobs.append((name, record, f"P_{servant}(merlin(1)) > 1/2", flags))
    for name, record, formula, flags in jobs:
        record.save(path)
        seconds = seconds_or_refused(*KRIPKE, "check", path, formula, *flags)
        yield (
            name,
            f"`{formula}`",
            *(["refused", ""] if seconds is None else [f"{seconds:.1f}", f"{seconds / numpy:.0f}"]),
        )


def beliefs_in(seed):
    """A belief is that nobody else collects some rank. Each is counted once for each round in which it is held."""
    record, found = games.play("ezelen", seed), Counter()
    assumed, ranks = record.assume("collector"), record.game.ranks
    for player in record.agents:
        others = [other for other in record.agents if other != player]
        for turn in range(1, min(record.turn, LAST_ROUND) + 1):
            now, ruled_out = assumed.at_turn(turn), excluded(ranks, record.at_turn(turn).beliefs.states[player])
            targets = [record.at_turn(turn).beliefs.targets[other] for other in others]
            found.update({"states": 1, "mistaken": any(rank in targets for rank in ruled_out)})
            for rank in ruled_out:
                chance = now.probability(" | ".join(f"collects({other}, {rank})" for other in others), agent=player)
                found.update({"beliefs": 1, "false": rank in targets, "odds": float(chance)})
                found.update({"unlikely": chance > 0.5, "refuted": chance == 1, "known": chance == 0})
    return found


def share(counts, part, whole):
    """With a 95% interval, for which the game is the unit."""
    ratio = sum(each[part] for each in counts) / sum(each[whole] for each in counts)
    spread = statistics.stdev(each[part] - ratio * each[whole] for each in counts)
    error = spread / sqrt(len(counts)) / statistics.fmean(each[whole] for each in counts)
    return f"{ratio:.0%} ± {100 * 1.96 * error:.0f}"


def beliefs():
    counts = list(map(beliefs_in, range(GAMES)))
    yield "beliefs", f"{sum(each['beliefs'] for each in counts):,}"
    for words, part in [
        ("false", "false"),
        ("the exact probability of being false, on average", "odds"),
        ("more likely false than true", "unlikely"),
        ("known to be false", "refuted"),
        ("known to be true", "known"),
    ]:
        yield words, share(counts, part, "beliefs")
    yield "states with a false belief", share(counts, "mistaken", "states")


def run():
    (numpy,) = medians(process(sys.executable, "-c", "import numpy"))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "record.json"
        header = ["Question", *ROUNDS, "Slowest × NumPy", "Peak GB"]
        table("Ezelen among collectors, seconds by round", header, by_round(path, numpy))
        table("Other assumptions", ["Position", "Question", "Seconds", "× NumPy"], others(path, numpy))
    table(f"The sixteen states in {GAMES} games", ["", "Share"], beliefs())
