"""Which cells of the knowledge panel are common knowledge. A panel must be quick, so some may stay undecided."""

from collections.abc import Mapping
from itertools import islice

from formulas import C
from games.cards.history import atom_at, cells_in
from games.knowledge import bounds, certainty, planner
from games.knowledge.contract import CardEngine, Claims, Question
from games.knowledge.enumeration.engine import Enumeration
from games.knowledge.patterns import Viewer
from games.rules.history import History, Spot
from kripke.runtime.limits import if_it_fits
from kripke.runtime.progress import report

_WALK = 8  # steps
_SEARCH = 400_000_000  # bytes


def are_common(history: History, claims: Claims) -> Mapping[Spot, bool | None]:
    """For each of these claims, which everyone knows, whether it is common knowledge. None if not quickly found."""
    engine = planner.engine_for(Question(history))
    if isinstance(engine, CardEngine):
        if (found := engine.are_common(claims)) is not None:
            return found
        doubts = claims
        with if_it_fits():
            public = certainty.support(history, None)
            doubts = {spot: true for spot, true in claims.items() if public.get(spot) != (true or None)}
        refuted = engine.refuted_quickly(doubts) if doubts else set()
        doubts = {spot: true for spot, true in doubts.items() if spot not in refuted}
        return {spot: spot not in refuted for spot in claims} | (_settled(engine, doubts) if doubts else {})
    with if_it_fits(2 * planner.QUICK):
        worlds = Enumeration(Question(history)).connected_spots()
        return {spot: all((spot in world) == true for world in worlds) for spot, true in claims.items()}
    return dict.fromkeys(claims)


def _settled(engine: CardEngine, claims: Claims) -> dict[Spot, bool | None]:
    """One random walk refutes most claims. The rest are tried one by one, until one is out of easy reach."""
    found: dict[Spot, bool | None] = dict.fromkeys(claims)
    with if_it_fits(planner.QUICK):
        # Everyone knows the claims, so no history that is one step away refutes them.
        walk = bounds.wander(engine, list(map(Viewer.of, engine.game.players)), None, near=False, least=4)
        for logs in islice(walk, _WALK):
            for (card, place), true in claims.items():
                if any((card in cells_in(engine.game, log.hands)[place]) != true for log in logs):
                    found[card, place] = False
            if None not in found.values():
                break
    for card, place in sorted((spot for spot in claims if found[spot] is None), key=lambda spot: not claims[spot]):
        report("finding what is common knowledge", sum(each is not None for each in found.values()), len(found))
        elsewhere = any(found[spot] and claims[spot] for spot in claims if spot[0] == card)
        if elsewhere and card not in engine.game.deck.copies:
            found[card, place] = True
        else:
            found[card, place] = _is_common(engine.history, card, place, claims[card, place])
        if found[card, place] is None:
            break
    return found


def _is_common(history: History, card: str, place: str, true: bool) -> bool | None:
    claim = atom_at((card, place)) if true else ~atom_at((card, place))
    engine = planner.engine_for(Question(history, [formula := C(claim)]))
    if not isinstance(engine, CardEngine):
        return None
    attempts = [(engine.connected, planner.QUICK), *((search, _SEARCH) for search in planner.searches(engine))]
    found = planner.first_of(attempts, [])
    return None if found is None else bounds.holds(found, formula)
