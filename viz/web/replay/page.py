"""`viz.replay`, and the data of its page."""

from __future__ import annotations

from formulas.operators import FormulaLike
from games.records.card_record import CardRecord
from games.records.other_model import OtherModel, description_of, record_behind
from games.records.record import Record
from games.views.view import View, stand_in
from kripke import InputError, Situation, reading
from kripke.runtime.progress import report
from viz.web.answers import answer_data
from viz.web.document import Data, Page, faces_of, page_of
from viz.web.replay.knowledge import panels_data
from viz.web.replay.scenes import has_own_sight, views_of

_PARTS = "table", "odds", "grids", "slots", "timeline", "fitting", "replay"


def replay(record: Situation, *watch: FormulaLike) -> Page:
    """Step through a game up to the record's turn, with the truth of the watched formulas at each.

    The page of a player's view holds only what that player saw and knows. Given the `beliefs` of a record of Ezelen,
    the formulas are about those.

    >>> import games, viz
    >>> viz.replay(games.play("zwarte-pieten", seed=1).at_turn(2), "K_1 has(2, QS)").save("game.html")
    """
    if not isinstance(record, Record | View | OtherModel):
        raise InputError(f"cannot replay {reading.shown(record)}; games.play and games.load give records")
    return replay_page(record, watch, live=False)


def replay_page(source: Record | View | OtherModel, watch: tuple[FormulaLike, ...], live: bool) -> Page:
    formulas = [source.read(each) for each in watch]
    data = _game_data(record_behind(source) if isinstance(source, OtherModel) else source)
    data |= {"live": live, "model": description_of(source) if isinstance(source, OtherModel) else None}
    data["watch"] = [[] for _ in formulas]
    for formula, answers in zip(formulas, data["watch"], strict=True):
        for turn in range(source.turn + 1):
            report("explaining each turn", turn, source.turn + 1)
            answers.append(answer_data(source.at_turn(turn), formula))
    return page_of(data.pop("title"), data, "replay", *_PARTS)


def _game_data(source: Record | View) -> Data:
    record, viewer = (stand_in(source), source.player) if isinstance(source, View) else (source, None)
    data: Data = {
        "title": record.game.display_name.replace("-", " ").title(),
        "players": record.agents,
        "viewer": viewer,
        "ownSight": has_own_sight(record),
        "faces": faces_of(record),
    }
    if isinstance(record, CardRecord):
        data |= {"deck": record.game.deck.cards, "copies": record.game.deck.pack != record.game.deck.cards}
    data["turns"] = [
        panel | {"views": views_of(record.at_turn(turn), viewer)} for turn, panel in enumerate(panels_data(source))
    ]
    return data
