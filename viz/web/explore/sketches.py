"""Small models for the editor: making one of any situation, carrying it as text, and showing it as plain data."""

from __future__ import annotations

import json
from dataclasses import replace
from itertools import combinations

from formulas.vocabulary import Vocabulary
from kripke import InputError, Model, Situation, reading
from kripke.building.valuations import symbol
from kripke.explicit.naming import Computed, words_for
from kripke.explicit.systems import PROPERTIES
from kripke.explicit.valuation import Stored
from kripke.large.model import LargeModel
from kripke.logic.schemes import axioms_named
from kripke.model import model_of, structure_of
from kripke.runtime.limits import rough
from kripke.situation import before_updates, guide_of, named_actions, with_guide
from viz.diagram import colours_in, draw, positions_in
from viz.web.document import Data

MOST_WORLDS = 40
_MOST_LISTED = 10_000
_LONGEST_TEXT = 60_000  # bytes; it has to fit in a request beside a formula
_LETTER, _LINE, _GAP = 0.24, 0.5, 1.5  # centimetres on the editor's canvas


def blank() -> Model:
    file = {"worlds": {"w1": []}, "atoms": ["p", "q"], "relations": {"a": {"edges": []}, "b": {"edges": []}}}
    return Model.from_dict(file | {"actual": "w1", "drawing": {"positions": {"w1": [0, 0]}}})


def text_of(model: Model) -> str:
    """The page keeps a model as text, since JavaScript would reorder its tables and round its numbers."""
    text = json.dumps(model.to_dict(), ensure_ascii=False, separators=(",", ":"))
    if len(json.dumps(text, ensure_ascii=False).encode()) > _LONGEST_TEXT:
        raise InputError("this model has too many arrows or too much text for the editor; edit its file instead")
    return text


def model_in(text: object) -> Model:
    if not isinstance(text, str):
        raise InputError(f"a model is the text of a JSON file, not {reading.shown(text)}")
    try:
        document = json.loads(text)
    except ValueError as error:
        raise InputError(f"the model is not valid JSON: {error}") from None
    with reading.within("the model"):
        return Model.from_dict(document)


def require_small(size: int) -> None:
    if size > MOST_WORLDS:
        raise InputError(f"the editor holds {MOST_WORLDS} worlds, and this model has {rough(size)}")


def listed(situation: Situation) -> Model:
    """With each real world as a world of its own."""
    if (size := situation.count()) > _MOST_LISTED:
        raise InputError(f"a model file would have to list {rough(size)} worlds; download a figure instead")
    # A game answers for more atoms than it lists, and a file has only those that it spells out.
    atoms = [*structure_of(before_updates(situation).model(reduce=False)).valuation.symbols]
    atoms += Vocabulary.of(situation.actions.values(), situation.agents).atoms
    structure = structure_of(situation.model(reduce=False))
    spelled_out = replace(structure, valuation=Stored({atom: structure.valuation.column(atom) for atom in atoms}))
    return with_guide(model_of(spelled_out, named_actions(situation)), guide_of(situation))


def editable(situation: Situation, layout: str | None = None) -> Model:
    """The same model, in which each world has a position and a name that no edit makes untrue."""
    if isinstance(situation, LargeModel):
        raise InputError("the editor needs a list of worlds, and this model is given by its variables; edit its file")
    require_small(len(situation) if isinstance(situation, Model) else situation.count())
    model = situation if isinstance(situation, Model) else listed(situation)
    structure, file = structure_of(model), model.to_dict()
    if "reduced" in file or any(count > 1 for count in file.get("counts", {}).values()):
        raise InputError("a world of this model stands for several, so it cannot be edited; edit the original")
    given = file.get("drawing", {}).get("positions", {})
    if given.keys() == file["worlds"].keys() and "counts" not in file and layout is None:
        return model
    places = positions_in(draw(model, max_worlds=MOST_WORLDS, layout=layout, ghosts=False))
    names = {world: world for world in file["worlds"]}
    if structure.naming.by_values or structure.naming.noun != "world":
        names = {world: f"w{number}" for number, world in enumerate(names, 1)}
        whole = structure.compact()
        regions = {label: [names[world] for world in members] for label, members in file.get("regions", {}).items()}
        whole = replace(whole, naming=Computed.listed(list(names.values())), regions=regions)
        file = with_guide(model_of(whole, named_actions(model)), guide_of(model)).to_dict()
    file.pop("counts", None)
    drawing = file.pop("drawing", {})
    model = Model.from_dict(file)
    positions = _spread(model, {names[world]: place for world, place in places.items()})
    return Model.from_dict(file | {"drawing": drawing | {"positions": positions}})


def _spread(model: Model, places: dict[str, tuple[float, float]]) -> dict[str, list[float]]:
    """The editor's boxes spell out what a diagram shortens, so they need more room."""
    lines = {world: [world, *_lines(model, world)] for world in places}
    sizes = {world: (_LETTER * max(map(len, text)), _LINE * len(text)) for world, text in lines.items()}
    scale = 1.0
    for one, other in combinations(places, 2):
        needs = [
            ((sizes[one][axis] + sizes[other][axis]) / 2 + _GAP) / distance
            for axis in (0, 1)
            if (distance := abs(places[one][axis] - places[other][axis]))
        ]
        scale = max(scale, min(needs, default=1))
    return {world: [round(min(scale, 4) * each, 1) for each in place] for world, place in places.items()}


def _lines(model: Model, world: str) -> list[str]:
    lines: list[str] = []
    for value in words_for((symbol(atom), value) for atom, value in model.values(world).items()):
        if lines and len(lines[-1] + value) <= 10:
            lines[-1] += f", {value}"
        else:
            lines.append(value)
    orders = {agent: model.plausibility(agent) for agent in structure_of(model).plausibility}
    return lines + [f"rank {agent}:{ranks[world]}" for agent, ranks in orders.items() if world in ranks]


def arrows_in(model: Model, agent: str) -> list[list[str]]:
    return [[source, target] for source in model.worlds for target in model.possible(agent, source)]


def sketch_data(model: Model) -> Data:
    frame, positions = model.frame, model.to_dict()["drawing"]["positions"]
    colours = colours_in(draw(model, max_worlds=1))
    worlds = [
        {
            "name": world,
            "lines": _lines(model, world),
            "values": [each if isinstance(each, bool) else str(each) for each in model.values(world).values()],
            "position": positions[world],
            "actual": world in model.actual,
        }
        for world in model.worlds
    ]
    agents = [
        {
            "name": agent,
            "colour": colours[agent],
            "arrows": arrows_in(model, agent),
            "system": frame.systems(agent)[-1],
            "breaks": [list(frame.breaks(agent, each)) for each in PROPERTIES],
        }
        for agent in model.agents
    ]
    axioms = [[axioms_named(each)[0], each] for each in PROPERTIES]
    return {"worlds": worlds, "atoms": model.atoms, "agents": agents, "axioms": axioms}
