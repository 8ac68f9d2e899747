"""python -m benchmarks [NAME...] prints the tables of docs/performance.md."""

import sys
from importlib import import_module

from benchmarks.timing import prepare

prepare()
PARTS = [
    "deals",
    "logic",
    "large",
    "plans",
    "private_moves",
    "public_moves",
    "tables",
    "agents",
    "assumed",
    "time_in_games",
    "pages",
    "gdl",
    "growth",
    "limits",
    "evolution",
]

for name in sys.argv[1:] or PARTS:
    import_module(f"benchmarks.{name}").run()
