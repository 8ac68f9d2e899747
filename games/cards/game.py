"""The game contract for card games, from rules that are written as a generator of steps."""

from __future__ import annotations

import warnings
from abc import abstractmethod
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from math import prod
from operator import methodcaller
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Self

from formulas.syntax import Atom
from games.cards.atoms import Holding, Meaning
from games.cards.dealing import every_deal, multinomial
from games.cards.decks import Deck, deck_for, hands_in
from games.cards.events import Dealt, Event, Hands, applied, are_plain, picks_in, told
from games.cards.layout import require_distinct
from games.cards.notation import Notation
from games.cards.paused_rules import PausedRules
from games.cards.paused_rules import Rules as Rules
from games.cards.steps import CardStep, require_sense, tells_all
from games.cards.visibility import STOCK, TABLE, Visibility
from games.rules.choices import surely_offered
from games.rules.contract import CHANCE, BadRules, Game, IllegalMove, Move, State, joint
from kripke import InputError, Refusal, reading
from kripke.errors import commas, plural
from kripke.formats import documents
from kripke.runtime.checkpoints import checkpoint
from kripke.runtime.limits import if_it_fits, require_memory, rough

if TYPE_CHECKING:
    from games import Record

_DEALING_TRIES = 100_000
_MOST_EVENTS = 10_000  # in one move
_TRIALS, _TRIAL_MOVES = 3, 100
_FEW_DEALS = 50_000_000  # bytes


@dataclass(frozen=True, eq=False)
class CardState:
    """Where the cards are, with the face-up ones as "table", and the events of the move that led here."""

    hands: Hands
    events: tuple[Event, ...]
    _rules: PausedRules | None  # None before the deal
    _opaque: CardStep | None = None  # the first step so far whose events may not tell all
    _latest: list[tuple[Move, CardState]] = field(default_factory=list, init=False, repr=False)  # for `sees`

    @cached_property
    def _identity(self) -> Hashable:
        return tuple(self.hands.items()), self.events, self._rules and tuple(self._rules.answers)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CardState) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)


class CardGame(Game):
    """A game with cards: give the cards and the hand sizes, and write `rules`. Cards left over are the stock.

    `kinds` declares the symmetry: the sets of cards, such as ranks, that count as alike. By default no two cards do.
    `groups` names sets of cards for steps and formulas. `deck` is as for a Deal. `watchers` lists who sees the cards
    at some places; elsewhere each player sees their own hand, and nobody sees the stock. `copies` says how many there
    are of a card, or of each card in a group, and `aliases` gives other spellings. With `ordered`, each player's cards
    lie in slots, of which 1 is the newest.

    >>> import games
    >>> class Peek(games.CardGame):
    ...     def __init__(self):
    ...         super().__init__("AS KS QS", sizes=[1, 1, 1])
    ...     def rules(self, sizes):
    ...         yield games.Show("1", to="2")
    >>> Peek().record(["AS"], hands=["AS", "KS", "QS"]).holds("K_2 has(1, AS) & ~Kw_3 has(1, AS)")
    True
    """

    record_type: type[Record] | str = "games:CardRecord"
    notation: type[Notation] = Notation  # how a player's view is written
    trial_games = 0  # each step is checked when it comes
    trusts_options = False  # a promise that no later step rejects a move, so that agents' moves need not be tried first
    # Two promises for questions about time. A subclass that replaces a method must make them anew.
    memoryless = False  # that what happens next depends only on the hands, the kind of step that is due, and its movers
    symmetric = False  # that the rules treat the cards of a kind alike, and kinds with equally many cards in play

    def __init__(
        self,
        cards: Iterable[str] | str | Deck,
        sizes: Iterable[int],
        *,
        deck: str | None = None,
        kinds: Iterable[Collection[str]] = (),
        groups: Mapping[str, Iterable[str] | str] | None = None,
        watchers: Mapping[Any, Iterable[Any]] | None = None,
        copies: Mapping[str, int] | None = None,
        aliases: Mapping[str, str] | None = None,
        ordered: bool = False,
    ) -> None:
        if not isinstance(cards, Deck):
            listed = cards if isinstance(cards, str) else list(cards)
            whole = deck_for([listed], deck)
            cards = whole.only(require_distinct(whole.hand(listed)))
        self.deck = cards = cards.grouped(groups or {}).aliased(aliases or {}).copied(copies or {})
        self.sizes = {str(seat): reading.whole_number(size, "a hand size") for seat, size in enumerate(sizes, 1)}
        self.players = tuple(self.sizes)
        self.ordered_hands = self.players if ordered else ()  # the places that have slots
        if (spare := len(cards.pack) - sum(self.sizes.values())) < 0:
            raise InputError(f"the hands add up to {sum(self.sizes.values())}, but there are {len(cards.pack)} cards")
        self.sizes |= {STOCK: spare} if spare else {}
        self.visibility = Visibility.read(watchers or {}, list(self.sizes), self.players)
        alike = [members for kind in kinds if (members := self.deck.sort(self.deck.named(kind)))]
        grouped = require_distinct([card for kind in alike for card in kind])
        self.kinds = (*alike, *((card,) for card in self.deck.cards if card not in grouped))

    @abstractmethod
    def rules(self, sizes: Mapping[str, int]) -> Rules:
        """Yield the steps that follow the deal, and return the payoffs. `sizes` always has the current hand sizes."""

    def atom_meaning(self, atom: Atom, public: Sequence[Event]) -> Meaning:
        """What an atom means after these public events. Raises InputError if there is no such atom.

        For atoms of your own, return a Feature of one hand, or a truth value that follows from the events.
        """
        if self.ordered_hands and atom.name == "card":
            return Holding.in_slot(atom, self.deck, self.ordered_hands)
        return Holding.of(
            atom, self.deck, self.players, [f"card(1, 1, {self.deck.cards[0]})"] if self.ordered_hands else []
        )

    def start(self) -> CardState:
        return CardState({}, (), None)

    def turn(self, state: CardState) -> Sequence[str]:
        if state._rules is None:
            return [CHANCE]
        return () if state._rules.step is None else state._rules.step.movers

    def moves(self, state: CardState, mover: str) -> Sequence[Move]:
        if state._rules is not None:
            return (
                state._rules.use(lambda step: step.options(self, state.hands, mover))
                if mover in self.turn(state)
                else ()
            )
        sizes = [size for place in self.sizes for size in _heaps(self, place, self.sizes[place])]
        require_memory(2000 * multinomial(sizes), f"listing {rough(multinomial(sizes))} deals")
        dealt = (_dealt_from(self, chain(*heaps)) for heaps in every_deal(self.deck.pack, sizes))
        return [deal for deal in dealt if _allows(self, deal)]

    def offered_moves(self, state: CardState, mover: str) -> Sequence[Move]:
        """Trying every move is slow, so it starts once the rules are found to have a step that may reject one."""
        moves = self.moves(state, mover)
        if len(self.turn(state)) > 1 or not _may_reject(self):
            return moves
        return [move for move in moves if _allows(self, move, state)]

    def odds(self, state: CardState, move: Move) -> int:
        """A deal counts once for each way to give out the physical cards."""
        hands = dict(move.hands) if state._rules is None else {}
        heaps = [
            heap for place, hand in hands.items() for heap in (zip(hand) if place in self.ordered_hands else [hand])
        ]
        return prod(multinomial([heap.count(card) for heap in heaps]) for card in self.deck.copies)

    def interjections(self, state: CardState) -> Mapping[str, Sequence[Move]]:
        if state._rules is None or state._rules.step is None:
            return {}
        return state._rules.use(lambda step: step.interjections(self, state.hands))

    def after(self, state: CardState, move: Move) -> CardState:
        for known, following in state._latest[:1]:
            if known is move or (type(known) is type(move) and known == move):
                return following
        state._latest[:] = [(move, following := _run(self, state, move))]
        return following

    def sees(self, state: CardState, move: Move, player: str | None) -> tuple[Event, ...]:
        return tuple(event.seen_by(player) for event in self.after(state, move).events)

    def payoffs(self, state: CardState) -> Mapping[str, float]:
        return {} if state._rules is None else state._rules.payoffs

    def facts(self, state: CardState) -> Iterable[str]:
        return [f"has({place}, {card})" for place, hand in state.hands.items() for card in hand]

    def describe(self, state: CardState, move: Move) -> str:
        return told(self.after(state, move).events)

    def in_opening(self, state: CardState) -> bool:
        return state._rules is None or (state._rules.step is not None and state._rules.step.opening)

    def continues_turn(self, state: CardState) -> bool:
        return state._rules is not None and state._rules.step is not None and state._rules.step.same_turn

    def is_seen_by_all(self, state: CardState, move: Move) -> bool:
        if state._rules is None or (after := self.after(state, move))._opaque or any(picks_in(after.events)):
            return False
        return not overrides(self, *CONTRACT)

    def public_look(self, state: CardState, move: Move) -> Hashable:
        """Only the step that was chosen counts, and not what is revealed after it."""
        if overrides(self, "sees") and self.sees(state, move, None) != CardGame.sees(self, state, move, None):
            return self.sees(state, move, None)
        assert state._rules is not None
        events, _ = state._rules.use(methodcaller("run", self, state.hands, move))
        return tuple(event.seen_by(None) for event in events)

    def chance_move(self, state: CardState, random: Random) -> Move:
        if changed := overrides(self, "moves", "odds"):
            with if_it_fits(_FEW_DEALS):
                return super().chance_move(state, random)
            warnings.warn(f"the deals are too many to list, so they are dealt without {changed[0]}", stacklevel=1)
        if state._rules is not None:
            return state._rules.use(lambda step: step.by_chance(self, state.hands, random))
        for _ in range(_DEALING_TRIES):
            if _allows(self, deal := _dealt_from(self, random.sample(self.deck.pack, len(self.deck.pack)))):
                return deal
        raise InputError(f"the rules refused {_DEALING_TRIES:,} deals in a row")

    def read_move(self, state: CardState, written: Any) -> Move:
        if state._rules is not None and type(_step(state)).read is CardStep.read:
            return super().read_move(state, written)
        move = (
            _read_deal(self, written) if state._rules is None else state._rules.use(methodcaller("read", self, written))
        )
        if overrides(self, "moves", "interjections"):
            self.after(state, move)  # a step names the rule that is broken better than a list of moves does
            with if_it_fits(_FEW_DEALS):
                return super().read_move(state, move)
        return move

    def write_move(self, state: CardState, move: Move) -> object:
        return _step(state).written(move)

    @classmethod
    def for_view(cls, document: Mapping[str, Any]) -> Self:
        arguments = cls.notation.arguments(document)
        return super().for_view(document) if arguments is None else cls(**arguments)

    def view_keys(self, folder: Path | None) -> dict[str, Any]:
        return self.notation.setup(self)

    def read_opening(self, document: Mapping[str, Any]) -> list[object]:
        fields = documents.fields(document, "a record", ["hands"], ["game", "moves", "stock", "opening", "settings"])
        hands = [*hands_in(fields["hands"]), *([fields["stock"]] if fields.get("stock") else [])]
        return [hands, *reading.items(fields.get("opening", []), "opening")]

    def write_opening(self, opening: Sequence[Move], folder: Path | None) -> dict[str, Any]:
        hands = {place: list(hand) for place, hand in opening[0].hands}
        header: dict[str, Any] = {"hands": [hands[player] for player in self.players]}
        extras = {"stock": hands.get(STOCK), "opening": [list(move) for move in opening[1:]]}
        return header | {key: value for key, value in extras.items() if value}


CONTRACT = "start", "turn", "moves", "odds", "interjections", "after", "sees", "public_look"


def overrides(game: CardGame, *methods: str) -> list[str]:
    """Those of these methods of CardGame that the game has replaced with its own."""
    return [name for name in methods if getattr(getattr(game, name), "__func__", None) is not getattr(CardGame, name)]


def places_seen_by(game: CardGame, player: str) -> list[str]:
    """Those whose cards may be shown as the player's to see. A game's own `sees` vouches for none."""
    return [] if overrides(game, "sees") else game.visibility.seen_by([player], game.sizes)


def opaque_step(state: CardState) -> CardStep | None:
    """The first step on the way to this state whose events may not tell all, if there is one."""
    return state._opaque


def with_hands(state: CardState, hands: Hands) -> CardState:
    """The same point in the rules, with other cards."""
    return CardState(hands, state.events, state._rules, state._opaque)


def next_step(state: CardState) -> CardStep | None:
    """None before the deal, and at the end."""
    return None if state._rules is None else state._rules.step


def steps_between(before: CardState, after: CardState) -> list[tuple[CardStep, Hashable]]:
    """Those of one move, each with its answer."""
    return [] if after._rules is None else after._rules.since(before._rules)


def dealt_in(game: CardGame, hands: Iterable[Iterable[str]]) -> Dealt:
    """The deal that gives these hands to the game's places."""
    pairs = zip(game.sizes, hands, strict=True)
    return Dealt(tuple((place, arranged(game, place, hand)) for place, hand in pairs), game.visibility)


def arranged(game: CardGame, place: str, cards: Iterable[str]) -> tuple[str, ...]:
    """A hand as it is shown: by slot if it has slots, and otherwise in the order of the deck."""
    return tuple(cards) if place in game.ordered_hands else game.deck.sort(cards)


def _dealt_from(game: CardGame, pile: Iterable[str]) -> Dealt:
    cards = iter(pile)
    return dealt_in(game, [list(islice(cards, size)) for size in game.sizes.values()])


def _heaps(game: CardGame, place: str, size: int) -> list[int]:
    """The sizes of the parts of a hand within which order does not matter."""
    return [1] * size if place in game.ordered_hands else [size]


def _run(game: CardGame, state: CardState, move: Move) -> CardState:
    """The move, and the steps after it that take no decision."""
    hands, rules, opaque, events = state.hands, state._rules, state._opaque, list[Event]()
    if rules is None:
        hands, events = applied(hands, move), [Dealt(move.hands, game.visibility)]
        rules = PausedRules(game, None, None, {**game.sizes, TABLE: 0})
    while not events or (rules.step is not None and not rules.step.movers):
        if rules.step is None:
            raise IllegalMove("the game is over")
        if state._rules is not None and rules.step.may_reject(game, events):
            vars(game)["_may_reject"] = True
        happened, answer = rules.use(methodcaller("run", game, hands, move))
        for event in happened:
            try:
                require_sense(game, event)
                hands = applied(hands, event)
            except (InputError, ValueError) as error:
                problem = error if isinstance(error, InputError) else f"the card is not where '{event}' takes it from"
                raise BadRules(f"{rules.step}: {problem}") from None
        if opaque is None and not (tells_all(rules.step) and are_plain(happened)):
            opaque = rules.step
        rules, move = rules.then(answer, hands), None
        events += happened
        if len(events) > _MOST_EVENTS:
            raise BadRules(f"{_MOST_EVENTS:,} steps in a row take no decision; the last is {rules.step}")
    return CardState(hands, tuple(events), rules, opaque)


def _read_deal(game: CardGame, written: Any) -> Dealt:
    listed = [hand for _, hand in written.hands] if isinstance(written, Dealt) else hands_in(written)
    hands, left = [game.deck.hand(hand) for hand in listed], list(game.deck.pack)
    for card in (card for hand in hands for card in hand):
        if card not in left:
            raise IllegalMove(f"{card} is dealt too often")
        left.remove(card)
    if STOCK in game.sizes and len(hands) == len(game.players):
        hands.append(left)
    if [len(hand) for hand in hands] != list(game.sizes.values()):
        sizes = commas(f"{plural(size, 'card')} for {place}" for place, size in game.sizes.items())
        raise IllegalMove(f"a deal has {sizes}")
    return dealt_in(game, hands)


@surely_offered.register
def _surely_offered(game: CardGame, state: State, mover: str) -> Sequence[Move]:
    """The random games may have missed a step that rejects a move, so each is played to see what follows it."""
    if len(game.turn(state)) == 1 and not _is_trusted(game) and not _may_reject(game):
        for move in game.moves(state, mover):
            checkpoint()
            with suppress(InputError):
                game.after(state, move)
    return game.offered_moves(state, mover)


def _is_trusted(game: CardGame) -> bool:
    """A subclass may have changed the rules that the promise was about."""
    return bool(vars(type(game)).get("trusts_options"))


def _may_reject(game: CardGame) -> bool:
    """Whether such a step has followed a move: in any play so far, or in the first moves of a few random games."""
    if _is_trusted(game):
        return False
    if "_tried" not in vars(game):
        for seed in range(_TRIALS):
            state, random = game.start(), Random(seed)
            with suppress(InputError, Refusal, IndexError):
                for _ in range(_TRIAL_MOVES):
                    parts = [
                        game.chance_move(state, random) if mover == CHANCE else random.choice(game.moves(state, mover))
                        for mover in game.turn(state)
                    ]
                    state = game.after(state, joint(parts))
        vars(game)["_tried"] = True
    return "_may_reject" in vars(game) or bool(overrides(game, "after"))


def _allows(game: CardGame, move: Move, state: CardState | None = None) -> bool:
    checkpoint()
    try:
        game.after(state or game.start(), move)
    except IllegalMove:
        return False
    return True


def _step(state: CardState) -> CardStep:
    if state._rules is None or state._rules.step is None:
        raise IllegalMove("the game is over")
    return state._rules.step
