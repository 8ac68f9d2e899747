"""The swaps that turn one history into another, and when they do the same for any history.

Take two cards that lie in one hand at some moment, and from then on let each go wherever the other went. In the deal,
any two may swap. Every history comes from any other by some swaps.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from games.knowledge.patterns import Viewer
from games.knowledge.search.script import Course, Line, Row, Script, holds
from kripke.symbolic.gates import Gates

IN_THE_DEAL = -1


class Swap(NamedTuple):
    moment: int  # it comes before the transfers of that moment
    first: str
    second: str


class _Roles(dict[str, str]):
    """For each card, the card of the old history whose part it plays now. Those that play their own are left out."""

    def __missing__(self, card: str) -> str:
        return card

    def swap(self, first: str, second: str) -> None:
        self[first], self[second] = self[second], self[first]
        for card in (card for card in (first, second) if self[card] == card):
            del self[card]

    def recast(self, row: Row) -> Row:
        return {**row, **{card: row[role] for card, role in self.items()}} if self else row


def swaps_between(script: Script, old: Line, new: Line) -> tuple[Swap, ...]:
    """Each as late as it can be."""
    roles, swaps = _Roles(), list[Swap]()

    def swap(moment: int, first: str, second: str) -> None:
        roles.swap(first, second)
        swaps.append(Swap(moment, first, second))

    for card in script.cards:
        here, there = old.dealt[roles[card]], new.dealt[card]
        if here != there:
            leaving = [other for other in script.cards if old.dealt[roles[other]] == there != new.dealt[other]]
            swap(IN_THE_DEAL, card, max(leaving, key=lambda other: new.dealt[other] == here))
    for transfer, role, card in zip(script.transfers, old.cards, new.cards, strict=True):
        if roles[card] != role:
            swap(transfer.moment, card, next(other for other in script.cards if roles[other] == role))
    return tuple(swaps)


def swapped(
    gates: Gates, script: Script, old: Course, swaps: Sequence[Swap], viewer: Viewer
) -> tuple[Course, list[int]]:
    """The history after the swaps, and literals that together make it real and look the same to the viewer."""
    roles, needs, seen = _Roles(), list[int](), set(script.witnessed(viewer))
    hands, cards, recast = list[Mapping[str, Row]](), list[Row](), list[frozenset[str]]()
    for swap in (swap for swap in swaps if swap.moment == IN_THE_DEAL):
        roles.swap(swap.first, swap.second)
    for row in map(old.hands[0].__getitem__, viewer.places(script.game)):
        needs += [gates.any([-row[card], row[role]]) for card, role in roles.items()]
    for moment, rows in enumerate(old.hands):
        hands.append({place: roles.recast(row) for place, row in rows.items()})
        recast.append(frozenset(roles))
        for _, first, second in (swap for swap in swaps if swap.moment == moment):
            needs.append(gates.any(gates.all([row[roles[first]], row[roles[second]]]) for row in rows.values()))
            roles.swap(first, second)
        for number in script.by_moment[moment] if moment < len(script.by_moment) else ():
            cards.append(row := roles.recast(old.cards[number]))
            needs += [-row[card] for card in roles if number in seen or card not in script.transfers[number].among]
    for condition in script.conditions:
        if not all(map(recast[condition.moment].isdisjoint, condition.sets)):
            needs.append(holds(gates, condition, hands))
    return Course(hands, cards), needs
