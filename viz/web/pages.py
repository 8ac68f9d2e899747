"""The page that replays a game."""

from __future__ import annotations

from formulas.operators import FormulaLike
from games.records.card_record import CardRecord
from games.records.record import Record
from games.views.view import View, stand_in
from kripke import InputError, reading
from kripke.runtime.progress import report
from viz.web.answers import answer_data
from viz.web.document import Page, faces_of, page_of
from viz.web.knowledge import panels_data
from viz.web.scenes import Data, has_own_sight, views_of


def replay(record: Record | View, *watch: FormulaLike) -> Page:
    """Step through a game up to the record's turn, with the truth of the watched formulas at each.

    The page of a player's view holds only what that player saw and knows.

    >>> import games, viz
    >>> viz.replay(games.play("zwarte-pieten", seed=1).at_turn(2), "K_1 has(2, QS)").save("game.html")
    """
    if not isinstance(record, Record | View):
        raise InputError(f"cannot replay {reading.shown(record)}; games.play and games.load give records")
    return replay_page(record, watch, live=False)


def replay_page(source: Record | View, watch: tuple[FormulaLike, ...], live: bool) -> Page:
    record, viewer = (stand_in(source), source.player) if isinstance(source, View) else (source, None)
    formulas, turns = [source.read(each) for each in watch], [source.at_turn(n) for n in range(source.turn + 1)]
    data: Data = {"players": record.agents, "viewer": viewer, "live": live, "watch": [], "faces": faces_of(record)}
    data["copies"] = isinstance(record, CardRecord) and len(record.game.deck.pack) > len(set(record.game.deck.pack))
    if isinstance(record, CardRecord) and record.game.ordered_hands:
        data["deck"] = record.game.deck.cards
    data["turns"] = [
        panel | {"ownSight": has_own_sight(record), "views": views_of(record.at_turn(turn), viewer)}
        for turn, panel in enumerate(panels_data(turns))
    ]
    for formula in formulas:
        data["watch"].append([])
        for turn in turns:
            report("explaining each turn", turn.turn, len(turns))
            data["watch"][-1].append(answer_data(turn, formula))
    return page_of(record.game.display_name.replace("-", " ").title(), data, "slots", "replay")
