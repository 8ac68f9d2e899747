"""The GDL reasoner beside clingo, grounded once, and on demand beside in full."""

from itertools import product

import clingo

import games
from benchmarks.timing import ROOT, medians, table
from games.gdl import GdlGame
from games.gdl.evaluation import compiled
from tests.clingo_gdl import program

# The first grounding finds every fluent. In the second, assumptions fix them.
DOMAIN = """
{ h(("true", F)) } :- h(("init", F)).  { h(("true", F)) } :- h(("next", F)).
{ h(("does", R, M)) } :- h(("legal", R, M)).
"""
MOVES = """
{ h(("does", R, M)) : h(("legal", R, M)) } = 1 :- h(("role", R)).  :- h("terminal").
"""


def explored(start, expand):
    seen, queue = {start}, [start]
    for state in queue:
        for following in expand(state):
            if following not in seen:
                seen.add(following)
                queue.append(following)
    return len(seen)


def ours(game):
    reasoner = game._reasoner

    def expand(state):
        here = reasoner.at(state)
        return () if here.terminal else [reasoner.after(here, joint)[0] for joint in product(*here.legal)]

    return lambda: explored(reasoner.start, expand)


def grounded_once(game):
    """One call per state, whose answer sets are the joint moves. Only numbers cross into clingo and back."""
    first, control = clingo.Control(["--warn=none"]), clingo.Control(["--warn=none", "0"])
    first.add("base", [], "\n".join([*program(game.text), DOMAIN]))
    first.ground([("base", [])])
    fluents = [f"{{ {each.symbol} }}." for each in first.symbolic_atoms if str(each.symbol).startswith('h(("true"')]
    control.add("base", [], "\n".join([*program(game.text), *fluents, MOVES]))
    control.ground([("base", [])])

    def kind(name):
        atoms = (atom for atom in control.symbolic_atoms if str(atom.symbol).startswith(f'h(("{name}"'))
        return {atom.symbol.arguments[0].arguments[1]: atom.literal for atom in atoms}

    true = kind("true")
    nexts = [(literal, true[fluent]) for fluent, literal in kind("next").items()]

    def expand(state):
        with control.solve([each if each in state else -each for each in true.values()], yield_=True) as answers:
            return [frozenset([fluent for each, fluent in nexts if answer.is_true(each)]) for answer in answers]

    return lambda: explored(frozenset(true[fluent] for fluent in kind("init")), expand)


def rows():
    for name, source in ("tic-tac-toe", ROOT / "benchmarks/noughts.gdl"), ("War", "war"):
        jobs = ours(game := GdlGame.load(source)), grounded_once(game)
        (states,) = {job() for job in jobs}
        mine, theirs = medians(*jobs, repeats=5)
        yield name, f"{states:,}", f"{states / mine:,.0f}", f"{states / theirs:,.0f}", f"{theirs / mine:.1f}"


def on_demand():
    """The states of one random game, evaluated both ways."""
    game = GdlGame.load(ROOT / "benchmarks/rooks.gdl")
    record = games.play(game, seed=1)
    states = [record.at_turn(turn).state for turn in range(record.turn + 1)]

    def job(deferring):
        _, evaluate = compiled(game._reasoner.program, deferring)
        return lambda: [evaluate(state)[:3] for state in states]

    jobs = job(deferring=True), job(deferring=False)
    assert jobs[0]() == jobs[1]()
    mine, full = medians(*jobs, repeats=5)
    yield "rooks", len(states), f"{len(states) / mine:,.0f}", f"{len(states) / full:,.0f}", f"{full / mine:.1f}"


def run():
    table("States expanded per second", ["Game", "States", "Kripke", "clingo, grounded once", "Ratio"], rows())
    table("States evaluated per second", ["Game", "States", "On demand", "In full", "Ratio"], on_demand())
