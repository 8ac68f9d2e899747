"""Agents that ask their view: how fast they play, and how they fare."""

import time

import games
from benchmarks.timing import table

GAMES = 200
MATCHES = [("first-order", "random"), ("second-order", "random"), ("second-order", "first-order")]


class Likeliest(games.Agent):
    """Asks a probability for every legal move."""

    def odds(self, moves):
        chances = {(other, card): self.view.probability(f"has({other}, {card})") for other, card in moves}
        best = max(chances.values())
        return [move for move in moves if chances[move] == best]


def speeds():
    baseline = None
    for name in "attentive", "first-order", "second-order", Likeliest:
        start = time.process_time()
        moves = sum(games.simulate("kwartet", 100, agents=name).lengths.elements())
        seconds = time.process_time() - start
        baseline = baseline or seconds / moves
        label = f"`{name}`" if isinstance(name, str) else "a probability for every legal move"
        yield label, f"{moves:,}", f"{seconds:.0f}", f"{seconds / moves / baseline:.1f}"


def tournament(game):
    for pair in MATCHES:
        results = games.simulate(game, GAMES, agents=pair * 2).as_dict()["strategies"]
        yield game, *(cell for name in pair for cell in (f"`{name}`", share(results[name])))


def share(row):
    low, high = row["share_interval"]
    return f"{row['wins'] / row['seats']:.1%} ({low:.1%} to {high:.1%})"


def run():
    table("100 games of Kwartet", ["All four seats", "Moves", "CPU seconds", "Per move, × `attentive`"], speeds())
    rows = (row for game in ("kwartet", "cluedo") for row in tournament(game))
    table(f"{GAMES} games each", ["Game", "Two seats", "Win", "The other two", "Win"], rows)
