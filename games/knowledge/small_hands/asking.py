"""How much an answer would tell, where a player names some cards and the first who holds any shows one in private."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import lcm, prod

import numpy as np

from games.cards.atoms import interchangeable
from games.cards.events import Fact, picks_in
from games.cards.history import CardHistory
from games.knowledge.contract import Question
from games.knowledge.patterns import Viewer
from games.knowledge.small_hands.covers import Covers, Options
from games.knowledge.small_hands.engine import seen_by
from games.knowledge.small_hands.shows import PrivateShows
from kripke import Refusal
from kripke.explicit.arrays import Array, exact_type
from kripke.runtime.progress import report


def information(
    history: CardHistory, player: str, questions: Sequence[frozenset[str]], asked: Sequence[str], about: str
) -> tuple[float, list[float]]:
    """In bits: the player's doubt about the cards at a place, and by how much each question is expected to lessen it.

    The odds are exact, and only their logarithms are rounded.
    """
    if objection := PrivateShows.objection(Question(history)):
        raise Refusal(f"questions are ranked only for one small deal with cards shown in private, and {objection}")
    dealer, log = PrivateShows(Question(history)).dealer(), history.log
    seen = seen_by(Viewer.of(player), dealer)
    answers = _Answers(dealer.belief(log, seen), asked, about, max(map(len, questions), default=1))
    # Questions that differ only in cards which nothing has told apart are worth the same.
    told = [*(event.cards for event in log.events if isinstance(event, Fact)), *(p.among for p in picks_in(log.events))]
    told += [frozenset(dealer.cards_in(dealer.parts_in(log)[part])) for part in seen]
    alike = {card: cards[0] for cards in interchangeable(history.game.deck, filter(None, told)) for card in cards}
    shapes = [tuple(sorted(alike[card] for card in cards)) for cards in questions]
    worth, examples = {}, dict(zip(shapes, questions, strict=True))
    for done, (shape, cards) in enumerate(examples.items()):
        report("weighing the questions", done, len(examples))
        joint = _odds(answers.to(dealer.mask(cards)))
        worth[shape] = max(_entropy(joint.sum(axis=0)) + _entropy(joint.sum(axis=1)) - _entropy(joint), 0)
    return _entropy(_odds(answers.to(0))), [worth[shape] for shape in shapes]


class _Answers:
    def __init__(self, belief: Mapping[str, Options], asked: Sequence[str], about: str, most_cards: int) -> None:
        self._belief, self._asked, self._about = belief, asked, belief[about]
        self._whole = lcm(*range(1, most_cards + 1))  # a weight that any number of choices can share
        self._covers = covers = Covers(belief.values(), self._whole)
        covers.require_room(len(belief) + 4)
        bystanders = [place for place in belief if place not in (*asked, about)]
        # By how many have been asked, the product for the places that have not.
        self._others = [prod((covers.within(belief[place]) for place in bystanders), start=covers.ones())]
        for place in reversed(asked):
            self._others.insert(0, self._others[0] * covers.within(belief[place]))

    def to(self, question: int) -> Iterator[Array]:
        """For each answer, its weight together with each hand of the place that the doubt is about."""
        covers, passed = self._covers, self._covers.ones()
        for others, place in zip(self._others[1:], self._asked, strict=True):
            hands, weights = options = self._belief[place]
            weights = weights.astype(exact_type(int(weights.max()) * self._whole))
            choices = np.bitwise_count(hands & question).astype(weights.dtype)
            for bit in (1 << number for number in range(question.bit_length()) if question >> number & 1):
                if (holds := hands & bit != 0).any():
                    showing = Options(hands[holds], weights[holds] * (self._whole // choices[holds]))
                    yield self._by_hand(passed * others * covers.within(showing))
            if choices.all():
                return
            passed *= covers.within(options.where(choices == 0))
        yield self._by_hand(passed * self._others[-1]) * self._whole

    def _by_hand(self, product: Array) -> Array:
        weights: Array = self._covers.exactly(product, ~self._about.hands) * self._about.weights
        return weights


def _odds(weights: Iterable[Array]) -> Array:
    """After many shows a weight can be too large for a float, so divide first."""
    table = np.array(list(weights))
    odds: Array = (table / table.sum()).astype(float)
    return odds


def _entropy(weights: Array) -> float:
    odds = weights[weights > 0] / weights.sum()
    return float(-(odds * np.log2(odds)).sum()) + 0
