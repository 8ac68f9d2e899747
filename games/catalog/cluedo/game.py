"""The rules of Cluedo."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, ClassVar, Self

from formulas.syntax import Atom
from games.cards.atoms import Meaning
from games.cards.events import Event, Hands, Said
from games.cards.game import CardGame, CardState, Rules
from games.cards.steps import Choice, Outcome, Reveal, Show
from games.cards.visibility import STOCK
from games.catalog.cluedo import files
from games.catalog.cluedo.agents import Detective, FirstOrder, Guesser, SecondOrder
from games.catalog.cluedo.cards import CARDS, GROUPS
from games.catalog.cluedo.claims import ACCUSE, SUGGEST, Claim
from games.catalog.cluedo.notation import CluedoNotation
from games.rules.agent import Agent
from games.rules.contract import IllegalMove, Move
from kripke import InputError, reading


class Cluedo(CardGame):
    """One suspect, one weapon and one room are in the envelope, which is the stock. Find out which, and accuse.

    `sizes` gives other hand sizes than dealing from seat 1 does, and `cards` a smaller deck.

    >>> import games
    >>> record = games.play(games.Cluedo(players=3), seed=1).at_turn(1)
    >>> record.holds("Kw_1 has(1, plum) & ~K_2 has(envelope, plum)")
    True
    """

    name = "cluedo"
    keeps_settings = False
    record_type = "games.catalog.cluedo.record:CluedoRecord"
    trusts_options = True
    notation = CluedoNotation
    view_type = "games.catalog.cluedo.view:CluedoView"
    invites_interjections = False
    agents: ClassVar[Mapping[str, type[Agent]]] = {
        "detective": Detective,
        "random": Guesser,
        "first-order": FirstOrder,
        "second-order": SecondOrder,
    }

    def __init__(
        self, players: int = 4, *, sizes: Iterable[int] | None = None, cards: Iterable[str] | str = CARDS
    ) -> None:
        deck = files.DECK.only(files.DECK.hand(cards))
        if deck.groups.keys() != GROUPS.keys():
            raise InputError("the cards must include a suspect, a weapon and a room")
        dealt = len(deck.cards) - len(GROUPS)
        seats = range(reading.whole_number(players, "the number of players") if sizes is None else 0)
        sizes = [len(range(seat, dealt, players)) for seat in seats] if sizes is None else files.numbers(sizes)
        if not 3 <= len(sizes) <= 6:
            raise InputError(f"cluedo is for 3 to 6 players, not {len(sizes)}")
        super().__init__(deck, sizes)
        if self.sizes.get(STOCK) != len(GROUPS):
            raise InputError(f"the hands must have {dealt} cards together, not {sum(sizes)}")

    def rules(self, sizes: Mapping[str, int]) -> Rules:
        for group in GROUPS:
            yield Reveal(STOCK, holds=group, must_be=True)
        playing = list(self.players)  # starting with the player on turn
        while playing:
            by, verb, cards = yield _Turn(playing[0], tuple(playing))
            playing = [player for player in [*self.seats_after(by), by] if player in playing]
            if verb == ACCUSE:
                if (yield Reveal(STOCK, holds=cards, at_least=len(cards), words=("that is wrong", "that is right"))):
                    return {by: 1}
                playing.remove(by)
                continue
            for other in self.seats_after(by):
                if (yield Reveal(other, holds=cards, words=(f"{other} passes", ""))):
                    yield Show(other, to=by, among=cards, same_turn=True)
                    break
        return {}

    def seats_after(self, player: str) -> tuple[str, ...]:
        """The other players, in the order in which they answer this one."""
        seat = self.players.index(player)
        return self.players[seat + 1 :] + self.players[:seat]

    @cached_property
    def claims(self) -> Mapping[str, Sequence[Claim]]:
        """By player, every suggestion and accusation."""
        triples = list(product(*(self.deck.sort(self.deck.groups[group]) for group in GROUPS)))
        return {by: [Claim(by, verb, cards) for verb in (SUGGEST, ACCUSE) for cards in triples] for by in self.players}

    def atom_meaning(self, atom: Atom, public: Sequence[Event]) -> Meaning:
        """As in any game, but the stock may be called the envelope."""
        places = tuple(STOCK if word.lower() == "envelope" else word for word in atom.args)
        return super().atom_meaning(Atom(atom.name, places), public)

    @classmethod
    def for_record(cls, document: Mapping[str, Any]) -> Self:
        try:
            return cls(**files.arguments(document))
        except InputError as error:
            raise InputError(f"{error}\n  for a cluedo of your own, give --game FILE.py, or game= in Python") from None

    def read_opening(self, document: Mapping[str, Any]) -> list[object]:
        return super().read_opening(files.opening(document))

    def write_opening(self, opening: Sequence[Move], folder: Path | None) -> dict[str, Any]:
        smaller = {} if list(self.deck.cards) == CARDS else {"cards": list(self.deck.cards)}
        return smaller | super().write_opening(opening, folder)

    def read_turn(self, state: CardState, written: object) -> list[object]:
        return files.read_turn(self, state, written) if isinstance(written, Mapping) else [written]

    def write_turn(self, states: Sequence[CardState], moves: Sequence[Move]) -> list[object]:
        return [files.write_turn(self, states, moves)]


@dataclass(frozen=True)
class _Turn(Choice):
    """A suggestion or an accusation. There is no board, so anyone who is still playing may be the next to make one."""

    playing: Sequence[str]
    tells_all = True

    def options(self, game: Any, hands: Hands, mover: str) -> Sequence[Claim]:
        claims: Sequence[Claim] = game.claims[mover]
        return claims

    def interjections(self, game: CardGame, hands: Hands) -> Mapping[str, Sequence[Move]]:
        return {player: self.options(game, hands, player) for player in self.playing if player != self.player}

    def read(self, game: CardGame, written: Any) -> Claim:
        return written if isinstance(written, Claim) else Claim.read(game, self.player, SUGGEST, written)

    def run(self, game: CardGame, hands: Hands, move: Claim) -> Outcome:
        if move.by not in self.playing:
            raise IllegalMove(f"{move.by} has made a wrong accusation, and from then on only answers")
        return [Said(str(move), move.by, move)], move

    def blind(self, game: CardGame, hands: Hands, note: Any) -> Outcome:
        return self.run(game, hands, self.read(game, note))
