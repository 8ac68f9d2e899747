"""Time and memory limits, progress, threads, and the ways in which the command can end. No test reads a real clock."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import click
import numpy as np
import pytest

import games
import kripke as library
from kripke import Refusal, memory_limit, on_progress, time_limit
from kripke.explicit import arrays
from kripke.runtime import limits, progress
from kripke.runtime.checkpoints import watched_by
from kripke.runtime.limits import Deadline

ROOT = Path(__file__).parent.parent
NOUGHTS = ROOT / "benchmarks/noughts.gdl"
WORK = {
    "a model": lambda: games.load("muddy-children:8").holds("[father] [nobody_knows] ~Kw_a muddy_a"),
    "a deal": lambda: games.load("ezelen-deals").count("K_1 M_2 has(3, AS)"),
    "private moves": lambda: games.play("zwarte-pieten", 1).at_turn(4).holds("K_1 M_2 has(3, JS) | C has(2, QS)"),
    "public moves": lambda: games.play("crew", 1).at_turn(9).holds("C M_2 has(3, P1)"),
    "enumeration": lambda: games.load(NOUGHTS).at_turn(3).count(),
    "a panel": lambda: games.play("ezelen", 1).at_turn(1).knows(),
    "validity": lambda: library.valid("C (p -> E p) -> (p -> C p)", "KD45", seconds=10**6).holds,
}


def ticking(module):
    """A clock that moves a second whenever it is read."""
    clock = count().__next__
    return mock.patch.object(module, "time", SimpleNamespace(time=clock, monotonic=clock))


@pytest.mark.parametrize("work", WORK)
def test_every_engine_stops_at_the_time_limit_and_tries_nothing_else(work):
    with ticking(limits), time_limit(25), pytest.raises(Refusal, match="no answer within 25 s"):
        WORK[work]()


@pytest.mark.parametrize("work", WORK)
def test_every_engine_repeats_its_progress(work):
    reports = []
    with ticking(progress), on_progress(lambda *report: reports.append(report)):
        WORK[work]()
    assert len(reports) > 20 and all(0 <= share <= 1 for _, share in reports)


def test_an_interrupted_question_leaves_nothing_behind():
    for source in games.play("zwarte-pieten", 1).at_turn(5), games.play("crew", 1).at_turn(5):
        term = f"P_1(M_2 has(3, {source.hands['3'][0]}))"
        expected = source.then().value(term)
        for seconds in range(0, 300, 13):
            with ticking(limits), time_limit(seconds), suppress(Refusal):
                assert source.value(term) == expected
        assert source.value(term) == expected


def test_the_budget_on_the_command_line(kripke):
    games.play("ezelen", 1).save("game.json")
    for words in ["check", "game.json", "C has(1, AS)"], ["knows", "game.json"], ["replay", "game.json"]:
        done = kripke(*words, "--seconds", 0)
        assert (done.status, "no answer within 0 s" in done.err) == (3, True)
    assert kripke("check", "game.json", "true", "--seconds", 600).status == 0


def test_a_hard_formula_does_not_cost_the_easy_ones():
    with ticking(limits):
        deadline = limits.Deadline(0)
        with mock.patch.object(limits, "_GRACE", 100):
            assert deadline.end < deadline.with_grace().end <= deadline.end + 100


def test_what_is_in_use_counts_against_the_memory_limit():
    """Each step of this fits by itself."""
    readings = (SimpleNamespace(rss=10**8 * step) for step in count())
    with (
        mock.patch("psutil.Process", return_value=SimpleNamespace(memory_info=readings.__next__)),
        ticking(limits),
        memory_limit("1GB"),
        pytest.raises(Refusal, match="over the limit of 1 GB"),
    ):
        WORK["enumeration"]()


@pytest.fixture
def eager_switching():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def test_threads_share_a_game_in_gdl(eager_switching):
    source = games.load(NOUGHTS)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda turn: source.at_turn(turn).count(), [2, 3, 4] * 2)) == [72, 504, 3024] * 2
    assert source.at_turn(3).count() == 504


@pytest.mark.parametrize("game", ["zwarte-pieten", "crew", "kuhn-poker"])
def test_threads_share_a_record(game, eager_switching):
    shared = games.play(game, 1)
    first, second = shared.agents[:2]
    fact = f"has(3, {shared.at_turn(0).hands['3'][-1]})" if game != "kuhn-poker" else "holds(bob, king)"

    def ask(record):
        longer = record.then(*shared.moves[record.turn : record.turn + 1])
        return record.value(f"P_{first}(M_{second} {fact})"), record.chances(first), longer.story, record.seen_by(first)

    turns = [turn % 4 for turn in range(12)]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(ask, map(shared.at_turn, turns))) == [ask(shared.at_turn(turn).then()) for turn in turns]


COMMAND = [sys.executable, "-m", "kripke", "check", "cheryl", "true", "--expect"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no full device")
@pytest.mark.parametrize("more", [[], ["--json"], ["--help"]])
def test_a_full_disk(more):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, *more], stdout=full, stderr=subprocess.PIPE, text=True, cwd=ROOT)
    assert (done.returncode, done.stderr) == (2, "error: cannot write the output: No space left on device\n")


@pytest.mark.skipif(os.name != "posix", reason="it needs signals")
@pytest.mark.parametrize("more", [[], ["--json"], ["--help"]])
def test_a_closed_pipe(more):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *more], stdout=writer, stderr=subprocess.PIPE, cwd=ROOT)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(os.name != "posix", reason="it needs signals")
@pytest.mark.parametrize("module", ["click", "numpy", "lark", "games.deal"])
def test_ctrl_c_during_start_up(module):
    program = f"""
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt(event, given):
    if event == "import" and given[0] == {module!r}:
        os.kill(os.getpid(), signal.SIGINT)
sys.addaudithook(interrupt)
from kripke.cli import main
main()
"""
    done = subprocess.run([sys.executable, "-c", program, "check", "cheryl", "true"], capture_output=True, cwd=ROOT)
    assert (done.returncode, done.stderr.strip()) == (130, b"")


def test_a_crash_does_not_pass_for_false(kripke):
    Path("broken.py").write_text("1 / 0")
    done = kripke("play", "broken.py")
    assert (done.status, "ZeroDivisionError" in done.err) == (70, True)


def test_windows_leaves_the_arguments_alone(kripke):
    windows = SimpleNamespace(**vars(os) | {"name": "nt"})
    with mock.patch.multiple(click.core, os=windows, _expand_args=mock.Mock(side_effect=AssertionError)):
        assert kripke("check", "sally-anne", "~ basket").out == "false  ~ basket\n"


def test_a_large_copy_passes_checkpoints(monkeypatch):
    monkeypatch.setattr(arrays, "_CHUNK", 4)
    table, rows, passed = np.arange(30).reshape(10, 3), np.arange(10)[::-1], []
    with watched_by(lambda: passed.append(True)):
        assert (arrays.taken(table, rows) == table[rows]).all()
    assert len(passed) == 3


def test_a_hard_formula_does_not_cost_an_easy_one_its_timeline(kripke):
    record = games.play("ezelen", 20).at_turn(8).to_dict()
    with mock.patch.object(Deadline, "with_grace", side_effect=[Deadline(0), Deadline(1000)]):
        found = kripke("check", record, "P_1(K_3 has(4, J)) > 1/2", "has(1, QD)", "--timeline", "--seconds", 1000)
    assert "refused at turns 0-8" in found.out and "has(1, QD): true at turns 0-1" in found.out
