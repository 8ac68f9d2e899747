"""Classic puzzles. Each is the situation at the start, with what is said or done as named actions."""

from itertools import combinations
from string import ascii_lowercase

from formulas import Kw, all_of, any_of, atom
from games.deal import Deal
from kripke import InputError, Model, reading

__all__ = ["cheryl", "dining_cryptographers", "muddy_children", "russian_cards", "sally_anne", "sum_and_product"]


def muddy_children(children: int = 3, muddy: int | None = None) -> Model:
    """Each child sees the others' foreheads. The first few are muddy: by default, all.

    >>> from games import puzzles
    >>> puzzles.muddy_children(2).update("father").update("nobody_knows").holds("K_a muddy_a")
    True
    """
    names = _letters(children, "children", least=1)
    muddy = children if muddy is None else reading.whole_number(muddy, "the number of muddy children")
    if muddy > children:
        raise InputError(f"{muddy} of {children} children cannot be muddy")
    is_muddy = {child: atom(f"muddy_{child}") for child in names}
    return Model.from_variables(
        list(is_muddy.values()),
        observes={child: [is_muddy[other] for other in names if other != child] for child in names},
        actual={is_muddy[child]: place < muddy for place, child in enumerate(names)},
    ).with_actions({
        "father": f"! {any_of(is_muddy.values())}",
        "nobody_knows": f"! {all_of(~Kw(child, is_muddy[child]) for child in names)}",
    })  # fmt: skip


def sum_and_product(limit: int = 100) -> Model:
    """Sam is told the sum and Pat the product of two numbers, with 1 < x < y and x + y at most 100."""
    numbers = range(2, reading.whole_number(limit, "the limit", least=5))
    return Model.from_variables(
        {"x": numbers, "y": numbers}, law=f"x < y & x + y <= {limit}", observes={"sam": "x + y", "pat": "x * y"}
    ).with_actions({
        "sam_knew": "! K_sam ~Kv_pat x",
        "pat_knows": "! Kv_pat x",
        "sam_knows": "! Kv_sam x",
    })  # fmt: skip


def cheryl() -> Model:
    """Albert is told the month of Cheryl's birthday, and Bernard the day."""
    days = {"May": [15, 16, 19], "June": [17, 18], "July": [14, 16], "August": [14, 15, 17]}
    dates = {f"{month} {day}": {"month": month, "day": day} for month in days for day in days[month]}
    return Model.from_observations(dates, {"albert": "month", "bernard": "day"}).with_actions({
        "albert_doubts": "! ~Kv_albert day & K_albert ~Kv_bernard month",
        "bernard_knows": "! Kv_bernard month",
        "albert_knows": "! Kv_albert day",
    })  # fmt: skip


def russian_cards() -> Deal:
    """Anne (1) and Bill (2) tell each other their hands out loud, and Cath (3) learns the holder of no card."""
    offered = ["012", "034", "056", "135", "246"]
    return Deal(["0 1 2", "3 4 5", "6"], deck="plain").with_actions({
        "anne": f"! {any_of(all_of(atom('has', 1, card) for card in hand) for hand in offered)}",
        "bill": "! K_2 has(3, 6)",
    })  # fmt: skip


def dining_cryptographers(diners: int = 3) -> Model:
    """One diner paid, or the agency did. Each pair shares a coin, and each diner says the parity of what they saw."""
    names = _letters(diners, "diners", least=2)
    coins = {pair: f"coin_{pair[0]}{pair[1]}" for pair in combinations(names, 2)}
    sees = {diner: [f"paid_{diner}", *(coin for pair, coin in coins.items() if diner in pair)] for diner in names}
    payers = [f"paid_{payer}" for payer in ["agency", *names]]
    return Model.from_variables([*payers, *coins.values()], sees, law=" + ".join(payers) + " = 1").with_actions(
        {f"{diner}_speaks": "?! " + " <-> ".join(sees[diner]) for diner in names}
    )


def sally_anne() -> Model:
    """Sally's marble is in the basket. While she is away, Anne moves it to the box."""
    return Model.from_observations({"start": ["basket"]}, {"sally": [], "anne": []}, actual="start").with_actions({
        "anne_moves": {
            "events": {"moved": {"post": {"basket": False}}, "nothing": "true"},
            "relations": {
                "anne": {"classes": [["moved"], ["nothing"]]},
                "sally": {"edges": [["moved", "nothing"], ["nothing", "nothing"]]},
            },
            "actual": "moved",
        },
    })  # fmt: skip


def _letters(count: int, what: str, least: int) -> str:
    if reading.whole_number(count, f"the number of {what}", least) > len(ascii_lowercase):
        raise InputError(f"the {what} are named by letters, so there are at most {len(ascii_lowercase)}")
    return ascii_lowercase[:count]
