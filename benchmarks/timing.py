"""Measuring, shared by the benchmarks."""

import compileall
import os
import platform
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
KRIPKE = [sys.executable, "-m", "kripke"]


def medians(*jobs, repeats=7):
    """Each job's median seconds. The jobs take turns, so that a busy moment hits them alike."""
    times = [[] for _ in jobs]
    for _ in range(repeats + 1):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]


def process(*command):
    return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=ROOT)


def peak_memory(*command, refusing=False):
    """The seconds and the most bytes that one process takes."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=ROOT)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode and not (refusing and child.returncode == 3):
        raise subprocess.CalledProcessError(child.returncode, command)
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def prepare():
    """Compile to bytecode, as installing does, and say what machine this is."""
    for package in ("formulas", "kripke", "games", "viz"):
        compileall.compile_dir(ROOT / package, quiet=1)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")


def table(title, header, rows):
    print(f"\n### {title}\n\n| {' | '.join(map(str, header))} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def seconds_or_refused(*command):
    """The seconds that one process takes, or None if it refuses."""
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, cwd=ROOT)
    if done.returncode != 3:
        done.check_returncode()
    return None if done.returncode else time.perf_counter() - start
