"""A description in plain English."""

from collections.abc import Iterator, Mapping
from textwrap import fill

from games.gdl.blocks.description import DISCARD, HAND, RANK, Condition, Description, Move
from kripke.errors import commas, plural

_DEEDS = {
    "deal": "everyone gets a card from {}",
    "draw": "draw a card from {}",
    "take": "take a card blind from another player",
    "discard": "discard a card face up",
    "give": "give a card face down to another player",
    "show": "show a card to one other player",
    "play": "play a card face up to the trick, if you have none there",
    "guess": "name a rank, and another player who has cards. Everyone learns whether they hold it",
    "wait": "keep your cards",
}
_SIGNS = {"<": "below", ">": "above", "<=": "at most", ">=": "at least", "=": "exactly", "!=": "not"}


def paragraphs(game: Description) -> Iterator[str]:
    teams = [f"Team {team} is {' and '.join(own)}." for team, own in game.teams.items() if own != [team]]
    roles = [f"The role {role} belongs to {' and '.join(own)}." for role, own in game.roles.items() if own]
    decks = [
        f"The deck {name} has {plural(copies, 'card')} of each rank from 1 to {ranks}"
        + (f", and each player is dealt {game.dealt[name]} of them." if name in game.dealt else ".")
        for name, (ranks, copies) in game.decks.items()
    ]
    limited = game.limit is not None and any(move.kind in ("deal", "draw", "take") for move in game.moves)
    limit = [f"Nobody draws or takes a card while holding {game.limit} or more."] if limited else []
    counters = [
        f"Each player's {name} starts at {start}, and stays between 0 and {most}."
        for name, (start, most) in game.counters.items()
    ]
    yield fill(" ".join([f"The players are {commas(game.players)}.", *teams, *roles, *decks, *limit, *counters]), 116)
    order = "at the same time" if game.simultaneous else "in turn"
    yield f"In each round the players choose {order}, if they can, one of:"
    yield from (fill(f"- {_move(move, game)}", 116, subsequent_indent="  ") for move in game.moves)
    prize = f"the one highest card adds 1 to its player's {game.prize}, and " if game.prize else ""
    has_tricks = any(move.kind == "play" for move in game.moves)
    trick = [f"When everyone has a card in the trick, {prize}the cards are discarded."] if has_tricks else []
    ends = "".join(f", or as soon as someone's {_condition(when)}" for when in game.end)
    if game.scored == HAND:
        aim = "fewest cards" if game.fewest else "most cards"
    else:
        aim = f"{'lowest' if game.fewest else 'highest'} {game.scored}"
    side = "team" if teams else "player"
    end = f"The game ends after {plural(game.rounds, 'round')}{ends}. The {side} with the {aim} wins."
    yield fill(" ".join([*trick, end]), 116)


def _condition(when: Condition) -> str:
    counter, other = ("number of cards" if each == HAND else each for each in (when.counter, when.other))
    return f"{counter} is {_SIGNS[when.sign]} {'the ' if isinstance(other, str) else ''}{other}"


def _changes(amounts: Mapping[str, int | str], whose: str) -> Iterator[str]:
    for counter, amount in amounts.items():
        size = str(amount).removeprefix("-").replace(RANK, "the card's rank")
        yield f"{whose} {counter} goes {'down' if str(amount).startswith('-') else 'up'} by {size}"


def _move(move: Move, game: Description) -> str:
    only = [f"only {' and '.join(move.players) or 'nobody'}"] if move.players != game.players else []
    needs = ", ".join([*only, *(f"if your {_condition(when)}" for when in move.when)])
    deed = (
        "take a card of your choice from the discards"
        if move.source == DISCARD
        else _DEEDS[move.kind].format(move.source)
    )
    changes = " and ".join(
        [*_changes(move.add, "your"), *_changes(move.others, "their" if move.chooses_player else "each opponent's")]
    )
    sentence = f"{move.name} ({needs}): {deed}." if needs else f"{move.name}: {deed}."
    then = "If so," if move.kind == "guess" else "Then"
    return f"{sentence} {then} {changes}." if changes else sentence
