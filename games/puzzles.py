"""Classic puzzles. Each is the situation at the start, with what is said or done as named actions.

Its guide has the story, what each action means, and formulas to try, for `kripke explore` to show.
"""

from itertools import combinations
from string import ascii_lowercase

from formulas import Kw, all_of, any_of, atom
from formulas.syntax import Telling
from games.deal import Deal
from games.gossip import gossip
from games.russian_protocols import russian_protocols, safe_announcements
from kripke import InputError, Model, reading
from kripke.building.guides import Guide
from kripke.runtime.limits import require_memory
from kripke.situation import with_guide

__all__ = [
    "cheryl",
    "dining_cryptographers",
    "gossip",
    "muddy_children",
    "russian_cards",
    "russian_protocols",
    "safe_announcements",
    "sally_anne",
    "sum_and_product",
]


def muddy_children(children: int = 3, muddy: int | None = None) -> Model:
    """Each child sees the others' foreheads. The first few are muddy: by default, all.

    >>> from games import puzzles
    >>> puzzles.muddy_children(2).update("father").update("nobody_knows").holds("K_a muddy_a")
    True
    """
    names = _names(children, "children", least=1)
    muddy = children if muddy is None else reading.whole_number(muddy, "the number of muddy children")
    if muddy > children:
        raise InputError(f"{muddy} of {children} children cannot be muddy")
    is_muddy = {child: atom(f"muddy_{child}") for child in names}
    foreheads = list(is_muddy.values())
    model = Model.from_variables(
        foreheads,
        observes={child: foreheads[:place] + foreheads[place + 1 :] for place, child in enumerate(names)},
        actual={is_muddy[child]: place < muddy for place, child in enumerate(names)},
    ).with_actions({
        "father": Telling("!", None, any_of(foreheads)),
        "nobody_knows": Telling("!", None, all_of(~Kw(child, is_muddy[child]) for child in names)),
    })  # fmt: skip
    somebody, some = any_of(is_muddy.values()), "all" if muddy == children else f"{muddy} of the"
    return with_guide(model, Guide(
        f"Children have been playing outside, and {some} {children} got mud on their foreheads. Each sees the "
        "others' foreheads, but not their own. Their father speaks, and then keeps asking who knows whether they are "
        "muddy.",
        meanings={
            "father": "He says: “At least one of you is muddy.”",
            "nobody_knows": "He asks, and no child knows whether they are muddy.",
        },
        examples={
            "Kw_a muddy_a": "a knows whether a is muddy",
            f"E ({somebody})": "everyone knows that somebody is muddy",
            f"C ({somebody})": "that is common knowledge",
        },
    ))  # fmt: skip


def sum_and_product(limit: int = 100) -> Model:
    """Sam is told the sum and Pat the product of two numbers, with 1 < x < y and x + y at most 100."""
    numbers = range(2, reading.whole_number(limit, "the limit", least=5))
    model = Model.from_variables(
        {"x": numbers, "y": numbers}, law=f"x < y & x + y <= {limit}", observes={"sam": "x + y", "pat": "x * y"}
    ).with_actions({
        "sam_knew": "! K_sam ~Kv_pat x",
        "pat_knows": "! Kv_pat x",
        "sam_knows": "! Kv_sam x",
    })  # fmt: skip
    return with_guide(model, Guide(
        f"Two whole numbers are chosen, with 1 < x < y and x + y at most {limit}. Sam is told their sum and Pat their "
        "product. Pat says that she does not know the numbers, and the talk goes on as below. What are they?",
        meanings={
            "sam_knew": "Sam: “I knew that you did not know.”",
            "pat_knows": "Pat: “Now I know them.”",
            "sam_knows": "Sam: “Now I know them too.”",
        },
        examples={
            "Kv_pat x": "Pat knows the numbers",
            "K_sam ~Kv_pat x": "Sam knows that Pat does not",
            "<sam_knew> <pat_knows> <sam_knows> true": "true where the whole talk can take place",
        },
    ))  # fmt: skip


def cheryl() -> Model:
    """Albert is told the month of Cheryl's birthday, and Bernard the day."""
    days = {"May": [15, 16, 19], "June": [17, 18], "July": [14, 16], "August": [14, 15, 17]}
    dates = {f"{month} {day}": {"month": month, "day": day} for month in days for day in days[month]}
    model = Model.from_observations(dates, {"albert": "month", "bernard": "day"}).with_actions({
        "albert_doubts": "! ~Kv_albert day & K_albert ~Kv_bernard month",
        "bernard_knows": "! Kv_bernard month",
        "albert_knows": "! Kv_albert day",
    })  # fmt: skip
    return with_guide(model, Guide(
        "Cheryl's birthday is one of ten dates. She tells Albert the month and Bernard the day, and they talk. "
        "When is it?",
        meanings={
            "albert_doubts": "Albert: “I do not know when it is, but I know that you do not know either.”",
            "bernard_knows": "Bernard: “Now I know.”",
            "albert_knows": "Albert: “Then I know too.”",
        },
        examples={
            "Kv_bernard month": "Bernard knows the month",
            "K_albert ~Kv_bernard month": "Albert knows that Bernard does not",
            "<albert_doubts> <bernard_knows> <albert_knows> true": "true where the whole talk can take place",
        },
    ))  # fmt: skip


def russian_cards() -> Deal:
    """Anne (1) and Bill (2) tell each other their hands out loud, and Cath (3) learns the holder of no card."""
    offered = ["012", "034", "056", "135", "246"]
    deal = Deal(["0 1 2", "3 4 5", "6"], deck="plain").with_actions({
        "anne": f"! {any_of(all_of(atom('has', 1, card) for card in hand) for hand in offered)}",
        "bill": "! K_2 has(3, 6)",
    })  # fmt: skip
    return with_guide(deal, Guide(
        "Of the cards 0 to 6, Anne (1) and Bill (2) each draw three, and Cath (3) gets the last. Anne and Bill want to "
        "tell each other their hands out loud, without Cath learning which of them holds any card.",
        meanings={
            "anne": f"Anne: “My hand is one of {', '.join(offered)}.”",
            "bill": "Bill: “Cath has card 6.”",
        },
        examples={
            "K_2 (has(1, 0) & has(1, 1) & has(1, 2))": "Bill knows that Anne has 012",
            "K_1 (has(2, 3) & has(2, 4) & has(2, 5))": "Anne knows that Bill has 345",
            "Kw_3 has(1, 0)": "Cath knows whether Anne has card 0",
        },
    ))  # fmt: skip


def dining_cryptographers(diners: int = 3) -> Model:
    """One diner paid, or the agency did. Each pair shares a coin, and each diner says the parity of what they saw."""
    names = _names(diners, "diners", least=2)
    coins = {pair: f"coin_{pair[0]}{pair[1]}" for pair in combinations(names, 2)}
    sees = {diner: [f"paid_{diner}", *(coin for pair, coin in coins.items() if diner in pair)] for diner in names}
    payers = [f"paid_{payer}" for payer in ["agency", *names]]
    model = Model.from_variables([*payers, *coins.values()], sees, law=" + ".join(payers) + " = 1").with_actions(
        {f"{diner}_speaks": "?! " + " <-> ".join(sees[diner]) for diner in names}
    )
    return with_guide(model, Guide(
        f"The dinner of {diners} cryptographers has been paid for, by one of them or by their agency. They want to "
        "learn whether it was the agency, without exposing a diner who paid. Each pair tosses a coin that only they "
        "see. Each diner counts the heads that they see, and adds one if they paid.",
        meanings={f"{diner}_speaks": f"{diner} says whether that count is odd." for diner in names},
        examples={
            "Kw_a paid_agency": "a knows whether the agency paid",
            "K_a paid_b": "a knows that b paid",
        },
    ))  # fmt: skip


def sally_anne() -> Model:
    """Sally's marble is in the basket. While she is away, Anne moves it to the box."""
    model = Model.from_observations({"start": ["basket"]}, {"sally": [], "anne": []}, actual="start").with_actions({
        "anne_moves": {
            "events": {"moved": {"post": {"basket": False}}, "nothing": "true"},
            "relations": {
                "anne": {"classes": [["moved"], ["nothing"]]},
                "sally": {"edges": [["moved", "nothing"], ["nothing", "nothing"]]},
            },
            "actual": "moved",
        },
    })  # fmt: skip
    return with_guide(model, Guide(
        "Sally puts her marble in the basket while Anne watches, and leaves the room. Where will she look for it when "
        "she is back?",
        meanings={"anne_moves": "Anne moves the marble to the box, and Sally believes that nothing happens."},
        examples={
            "basket": "the marble is in the basket",
            "B_sally basket": "Sally believes that it is",
            "K_anne (~basket & B_sally basket)": "Anne knows that Sally is mistaken",
        },
    ))  # fmt: skip


def _names(count: int, what: str, least: int) -> list[str]:
    """a to z, then a1 to z1, and so on."""
    reading.whole_number(count, f"the number of {what}", least)
    require_memory(100 * count * count, f"what {count:,} {what} see")
    rounds = (divmod(place, len(ascii_lowercase)) for place in range(count))
    return [f"{ascii_lowercase[letter]}{number or ''}" for number, letter in rounds]
