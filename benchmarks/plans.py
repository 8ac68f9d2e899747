"""Programs and plans, each against a baseline in the same run."""

from functools import partial

from benchmarks.timing import KRIPKE, medians, process, table
from games import puzzles

NUMPY = "starting Python with NumPy", process(KRIPKE[0], "-c", "import numpy")


def command(*words):
    return process(*KRIPKE, *words)


def all_know(agents):
    return f"E ({' & '.join(puzzles.gossip(agents).atoms)})"


def plain_search(model, goal):
    """Breadth first, one update at a time, with nothing merged."""
    layer = [model]
    while not any(each.holds(goal) for each in layer):
        layer = [each.update(name) for each in layer for name in model.actions]


def rows():
    four, children = puzzles.gossip(4), partial(command, "check", "muddy-children:1000")
    goal = four.read(all_know(4))
    by_hand = "999 boxes, written out", children(f"[father] {'[nobody_knows] ' * 999} K_a muddy_a")
    for name, job, (baseline, other) in [
        ("plan, 4 gossips, in Python", partial(four.plan, goal), ("plain search", partial(plain_search, four, goal))),
        ("`plan gossip:4`", command("plan", "gossip:4", all_know(4)), NUMPY),
        ("`plan gossip:5`", command("plan", "gossip:5", all_know(5)), NUMPY),
        ("`plan russian-protocols`", command("plan", "russian-protocols", "C{1,2} has(3, 6)"), NUMPY),
        ("the 102 safe announcements", puzzles.safe_announcements, NUMPY),
        ("1,000 children, `nobody_knows^999`", children("[father; nobody_knows^999] K_a muddy_a"), by_hand),
        ("1,000 children, `nobody_knows*`", children("<father; nobody_knows*> K_a muddy_a"), by_hand),
        ("1,000 children, `plan`", command("plan", "muddy-children:1000", "K_a muddy_a"), by_hand),
        (
            "`[(call_ab \\| call_bc)^20]`, in Python",
            partial(four.holds, "[(call_ab | call_bc)^20] K_b secret_b"),
            ("the same with `^5`, spelled out", partial(four.holds, "[(call_ab | call_bc)^5] K_b secret_b")),
        ),
    ]:
        ours, theirs = medians(job, other, repeats=3)
        yield name, f"{ours:.2f}", baseline, f"{ours / theirs:.2f}"


def run():
    table("Programs and plans", ["Question", "Seconds", "Baseline", "Ratio"], rows())
