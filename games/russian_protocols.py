"""The search for solutions to the Russian cards problem."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from formulas import C, Formula, K, Kw, after, all_of, any_of, atom
from formulas.syntax import Action, Telling
from formulas.syntax import Sequence as InTurn
from games.deal import Deal
from kripke.building.guides import Guide
from kripke.situation import with_guide

_CARDS, _ANNES = "0123456", "012"


def russian_protocols() -> Deal:
    """Russian cards, where Anne may name any 5 to 7 hands. A step can happen only if it keeps Cath ignorant.

    >>> from games import puzzles
    >>> len(puzzles.russian_protocols().plan("C{1,2} has(3, 6)").steps)
    2
    """
    ignorant = C(all_of(~K(3, atom("has", player, card)) for player in (1, 2) for card in _CARDS))

    def safely(news: Formula) -> Action:
        # To announce what is common knowledge tells nothing, so the second step is only a test.
        return InTurn((Telling("!", None, news), Telling("!", None, ignorant)))

    holds = {hand: all_of(atom("has", 1, card) for card in hand) for hand in _hands()}
    offers = {_name(hands): safely(any_of(holds[hand] for hand in hands)) for hands in _offers()}
    deal = Deal(["0 1 2", "3 4 5", "6"], deck="plain").with_actions({"bill": safely(K(2, atom("has", 3, 6)))} | offers)
    return with_guide(deal, Guide(
        "Anne (1) has the cards 012, Bill (2) has 345 and Cath (3) has 6. Anne may say that her hand is one of 5 to 7, "
        "of which no two share two cards. After each step it must be common knowledge that Cath cannot place any card "
        "of theirs. Which steps tell Anne and Bill each other's hands?",
        meanings={"bill": "Bill: “Cath has card 6.”"},
        examples={"C{1,2} has(3, 6)": "Anne and Bill commonly know Cath's card, and so each other's hands"},
    ))  # fmt: skip


def safe_announcements() -> list[tuple[str, ...]]:
    """The 102 lists of hands in `russian_protocols` that solve the problem, if Bill then names Cath's card.

    After Anne's step Bill knows her hand, after his she knows his, and each time that is common knowledge between them.
    """
    deal = russian_protocols()
    actions = deal.actions
    bill_knows, anne_knows = (all_of(Kw(a, atom("has", b, card)) for card in _CARDS) for a, b in [(2, 1), (1, 2)])
    solved = C(bill_knows, group=[1, 2]) & after(
        actions["bill"], C(anne_knows & bill_knows, group=[1, 2]), diamond=True
    )
    model = deal.model(reduce=False)
    return [hands for hands in _offers() if model.holds(after(actions[_name(hands)], solved, diamond=True))]


def _name(hands: Sequence[str]) -> str:
    return "_".join(["anne", *hands])


def _hands() -> list[str]:
    return list(map("".join, combinations(_CARDS, 3)))


def _offers() -> Iterator[tuple[str, ...]]:
    """Each list of 5 to 7 hands that has Anne's own, and in which no two hands share two cards."""
    waiting: list[tuple[tuple[str, ...], list[str]]] = [((_ANNES,), _hands())]
    for hands, candidates in waiting:
        if len(hands) >= 5:
            yield hands
        fitting = [hand for hand in candidates if hand > hands[-1] and len({*hand} & {*hands[-1]}) < 2]
        waiting += [((*hands, hand), fitting) for hand in fitting]
