import json
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CARDS = {"game": "deal", "hands": [["AH"], ["KH"], ["QH"]]}
BRIDGE = {"game": "deal", "cards": [r + s for r in "AKQJT98765432" for s in "SHDC"], "sizes": [13] * 4}


def cases(*names):
    lines = [line for name in names for line in (ROOT / f"tests/cases/{name}.jsonl").read_text("utf-8").splitlines()]
    return [pytest.param(case, id=case.get("name")) for case in map(json.loads, lines)]


RECORDS = cases("zwarte-pieten", "ezelen", "dou-dizhu", "crew", "cluedo", "kwartet", "hanabi")


def run_case(kripke, case, *flags):
    done = kripke(
        "check",
        case.get("source") or case["file"],
        *case["formulas"],
        "--json",
        *["--count"] * ("counts" in case),
        *flags,
    )
    assert done.status == case.get("exit", 0)
    if "exit" in case:
        assert case["mentions"] in done.err
        assert list(done.json) in (["error"], ["refused"])
        return
    assert [result["holds"] for result in done.json["results"]] == case["holds"]
    if "counts" in case:
        assert [result["count"] for result in done.json["results"]] == case["counts"]
        assert done.json["worlds"] == case["worlds"]


@pytest.mark.parametrize("case", cases("models", "deals", "pitfalls", "ezelen-deals", "full-size"))
def test_expected_answers(kripke, case):
    run_case(kripke, case)


@pytest.mark.parametrize("case", RECORDS[::2] + cases("openings"))
def test_expected_answers_about_records(kripke, case):
    run_case(kripke, case)


@pytest.mark.parametrize("case", cases("deals", "ezelen-deals"))
def test_expected_answers_with_every_deal_listed(kripke, case):
    run_case(kripke, case, "--no-reduce")


def test_text_output(kripke):
    assert "holds in 64 of 256 worlds" in kripke("check", "ezelen-strategies", "K_1 collects(1, A)").out
    assert "of 63,063,000 deals; 3 worlds stood for them" in kripke("check", "ezelen-deals", "K_1 has(2, AS)").out


def test_expect_and_at(kripke):
    assert kripke("check", CARDS, "has(1, KH)").status == 0
    assert kripke("check", CARDS, "has(1, KH)", "--expect").status == 1
    assert kripke("check", CARDS, "has(1, KH)", "--expect", "--at", "KH | AH | QH").status == 0


def test_a_refusal_leaves_the_other_answers(kripke):
    hard = "C (" + " | ".join(f"has(1, {card})" for card in BRIDGE["cards"][:30]) + ")"
    done = kripke("check", BRIDGE, hard, "true", "--json", "--count")
    assert (done.status, [result["holds"] for result in done.json["results"]]) == (3, [None, True])
    assert "--max-memory" in done.json["results"][0]["refused"]
    assert kripke("check", "ezelen-deals", "true", "--no-reduce", "--max-memory", "100MB").status == 3


def test_explanations_tables_and_pictures(kripke):
    Path("more.txt").write_text("# a comment\nK_1 has(2, KH)\n")
    done = kripke("check", CARDS, "--formulas", "more.txt", "--explain", "--table", "--draw", "why.svg", "--json")
    assert done.json["results"][0]["explanation"]["chain"] == [{"agents": ["1"], "world": "1: AH | 2: QH | 3: KH"}]
    assert "Q♥" in Path("why.svg").read_text("utf-8")
    assert kripke("draw", CARDS, "-o", "deal.dot", "-f", "has(1, AH)").status == 0
    assert Path("deal.dot").read_text("utf-8").count("✓") == 3


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["check", "ezelen-dels", "true"], "nearest is 'ezelen-deals'"),
        (["check", "missing.json", "true"], "cannot read missing.json"),
        (["check", CARDS], "at least one formula"),
        (["check", CARDS, "K_1 ("], "^"),
        (["check", CARDS, "true", "--at", "AH | KH"], "3 hands"),
        (["check", CARDS, "true", "--max-memory", "lots"], "lots"),
        (["check", CARDS, "true", "--frobnicate"], "--frobnicate"),
        (["check", {"game": "chess"}, "true"], "chess"),
        (["draw", CARDS, "-o", "x.gif"], ".svg"),
        (["draw", CARDS, "-o", "nowhere/x.dot"], "cannot write"),
    ],
)
def test_bad_input(kripke, words, says):
    done = kripke(*words)
    assert (done.status, done.out) == (2, "")
    assert says in done.err


def test_a_small_check_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "kripke", "check", "ezelen-deals", "C has(1, A)", "--explain"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "lark" in imported
    assert not imported & {"numba", "sympy", "networkx", "graphviz", "rich", "viz", "pysat"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_long_work_shows_progress_and_stops_on_ctrl_c():
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "kripke", "check", "ezelen-deals", "K_1 " * 900 + "has(1, A)", "--no-reduce"]
    with subprocess.Popen(command, stderr=theirs, cwd=ROOT, env=os.environ | {"TERM": "xterm"},
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:  # fmt: skip
        os.close(theirs)
        shown = b""
        while b"63,063,000 worlds" not in shown:
            shown += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        while process.poll() is None:
            if select.select([ours], [], [], 0.1)[0]:
                try:
                    shown += os.read(ours, 4096)
                except OSError:
                    break
    os.close(ours)
    assert (process.returncode, b"Traceback" in shown) == (130, False)


def test_where_is_not_silent_if_there_is_neither_a_list_nor_a_condition(kripke):
    deal = {"game": "deal", "hands": ["AS", "KS", "QS"], "stock": "JS"}
    assert "no short condition" in kripke("check", deal, "K_1 ~has(2, AS)", "--where").out


def test_a_logic_with_a_plus_is_a_name_on_a_frame(kripke):
    assert "unknown axiom, property or system 'S5+KD45'" in kripke("frame", "cheryl", "S5+KD45").err
