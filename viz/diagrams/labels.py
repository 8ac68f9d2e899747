"""What the boxes say: as little as tells the worlds apart, and nothing twice."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from formulas.syntax import Atom
from kripke import InputError
from kripke.errors import commas, plural
from kripke.explicit.columns import Value
from kripke.explicit.naming import Merged, words_for
from kripke.explicit.structure import Structure
from viz.diagrams.picture import Box, box_of, in_lines
from viz.diagrams.shape import Shape, decides
from viz.faces import hand_in

Values = Mapping[Atom, Sequence[Value]]
Labelled = tuple[list[Box], list[str]]  # with the captions that explain them

_MOST_BITS = 16
_MOST_CARDS_IN_A_LINE = 9
_MOST_MEMBERS = 50
_MOST_IN_FULL = 10**7  # worlds in a box of a row, which has to be narrow
_WIDEST_NAME = 30


def labelled(structure: Structure, worlds: Sequence[int], shape: Shape, manner: str) -> Labelled:
    """`manner` is one of `drawing.LABELS`."""
    counts = [1 if structure.counts is None else int(structure.counts[world]) for world in worlds]
    merged = isinstance(structure.naming, Merged) and max(counts) > 1
    if structure.excerpt and manner != "none":
        boxes, captions = _of_excerpt(structure, worlds, shape, manner)
    elif manner == "auto":
        boxes, captions = _by_values(shape) if merged else _automatic(structure, worlds, shape)
    elif manner == "values":
        boxes, captions = _spelt_out(shape.values, len(shape)), []
    elif manner == "bits":
        boxes, captions = _as_bits(shape.values, len(shape))
    else:
        boxes, captions = [Box("", [name] if manner == "names" else []) for name in shape.names], []
    for box, world, name, count in zip(boxes, worlds, shape.names, counts, strict=True):
        box.world, box.count, box.members = name, count, _members(structure, world)
        if count > 1 and manner == "names":
            box.lines = [f"such as {name}"] if structure.excerpt is None else ["such as", *box.lines]
        if structure.excerpt and count > _MOST_IN_FULL:
            box.lines = [*box.lines, f"(≈{Decimal(count):.1e} worlds)".replace("e+", "e")]
        elif max(counts) > 1:
            box.lines = [*box.lines, f"({plural(count, structure.naming.noun)})"]
    if structure.naming.noun == "world" and structure.weights is not None and manner in ("auto", "values"):
        weights = structure.weights[list(worlds)].tolist()
        for box, weight in zip(boxes, weights, strict=True) if weights != counts and len(set(weights)) > 1 else ():
            box.lines = [*box.lines, f"weight {weight:,}"]
    return boxes, captions


def _of_excerpt(structure: Structure, worlds: Sequence[int], shape: Shape, manner: str) -> Labelled:
    """Its worlds have too many values to give them all."""
    naming, excerpt = structure.naming, structure.excerpt
    assert excerpt is not None
    if manner == "auto":
        return [box_of(structure, world, naming.caption(world), "") for world in worlds], [excerpt.key]
    if manner == "names":
        return [Box("", textwrap.wrap(naming.short(name), _WIDEST_NAME)) for name in shape.names], []
    if structure.counts is not None:
        raise InputError(f"labels cannot be {manner} here, since a box stands for worlds with different values")
    boxes, captions = (
        _as_bits(shape.values, len(shape)) if manner == "bits" else (_spelt_out(shape.values, len(shape)), [])
    )
    return boxes, [*captions, "A variable that is the same in all these worlds is left out."]


def _members(structure: Structure, world: int) -> list[str]:
    if isinstance(naming := structure.naming, Merged):
        return [naming.source.name(int(old)) for old in (naming.blocks == world).nonzero()[0][:_MOST_MEMBERS]]
    return [structure.naming.name(world)]


def _automatic(structure: Structure, worlds: Sequence[int], shape: Shape) -> Labelled:
    origins = [name.partition("/") for name in shape.names]  # after an action, a name ends with its events
    listed = [", ".join(words_for(_at(shape.values, world))) or "none" for world in range(len(shape))]
    if [origin for origin, _, _ in origins] == listed:
        boxes, captions = _by_values(shape)
        several = len({events for _, _, events in origins}) > 1
        return [
            replace(box, title=each[2] if several else "") for box, each in zip(boxes, origins, strict=True)
        ], captions
    if structure.naming.noun != "world" and structure.naming.caption(worlds[0]) is not None:
        return _as_hands(structure, worlds)
    if structure.naming.noun == "world" and not structure.naming.by_values and structure.naming.caption(worlds[0]):
        return [box_of(structure, world, structure.naming.caption(world), "") for world in worlds], []
    if structure.naming.noun == "history":
        facts = sorted(shape.values.items(), key=lambda fact: fact[0].key)
        varied = {symbol: values for symbol, values in facts if len(set(values)) > 1}
        if not varied or len(varied) == len(facts):
            return _named(shape.names, dict(facts)), []
        return _named(shape.names, varied), ["Only the facts that differ are listed."]
    if caption := _letters_in_names(shape):
        return [Box("", [name]) for name in shape.names], [caption]
    unsaid = {symbol: values for symbol, values in shape.values.items() if not _says(shape.names, symbol, values)}
    said = [values for symbol, values in shape.values.items() if symbol not in unsaid and type(values[0]) is not bool]
    if any(set(map(str, these)) & set(map(str, those)) for these, those in combinations(said, 2)):
        return _named(shape.names, shape.values), []  # a name would not say which value is whose
    named = [symbol.key for symbol in shape.values if symbol not in unsaid]
    return _named(shape.names, unsaid), [f"The names give {commas(named)}."] if named else []


def _at(values: Values, world: int) -> list[tuple[Atom, Value]]:
    return [(symbol, column[world]) for symbol, column in values.items()]


def _named(names: Sequence[str], values: Values) -> list[Box]:
    if not values:
        return [Box("", [name]) for name in names]
    return [replace(box, title=name) for box, name in zip(_spelt_out(values, len(names)), names, strict=True)]


def _by_values(shape: Shape) -> Labelled:
    values, kinds = shape.values, {type(column[0]) for column in shape.values.values()}
    if kinds == {bool} and 2 <= len(values) <= _MOST_BITS and sum(len(symbol.key) for symbol in values) > 6:
        return _as_bits(values, len(shape))
    if kinds == {int} and 2 <= len(values) <= 6:
        rows = [", ".join(map(str, row)) for row in zip(*values.values(), strict=True)]
        return [Box("", [row]) for row in rows], [f"A label gives {', '.join(symbol.key for symbol in values)}."]
    return _spelt_out(values, len(shape)), []


def _as_bits(values: Values, size: int) -> Labelled:
    for symbol, column in values.items():
        if type(column[0]) is not bool:
            raise InputError(f"labels can be bits only if every atom is true or false, and {symbol.key} is not")
    rows = ["".join("1" if value else "0" for _, value in _at(values, world)) for world in range(size)]
    return [Box("", [row]) for row in rows], [f"The digits are {commas((s.key for s in values), 40)}; 1 is true."]


def _spelt_out(values: Values, size: int) -> list[Box]:
    """Where atoms are few, the false ones are listed too. Among three that exclude each other that would be noise."""
    atoms = [column for column in values.values() if type(column[0]) is bool]
    with_false = len(atoms) < 3 or (len(atoms) == 3 and any(sum(row) != 1 for row in zip(*atoms, strict=True)))

    def words(symbol: Atom, value: Value) -> list[str]:
        return [f"¬{symbol.key}"] if value is False and with_false else words_for([(symbol, value)])

    return [Box("", in_lines([w for each in _at(values, world) for w in words(*each)])) for world in range(size)]


def _says(names: Sequence[str], symbol: Atom, values: Sequence[Value]) -> bool:
    """Whether each name has the variable's value as a word, and no other; or the atom just where it is true."""

    def has(name: str, word: object) -> bool:
        return bool(re.search(rf"(?<![\w¬~!-]){re.escape(str(word))}(?!\w)", name, re.IGNORECASE))

    if type(values[0]) is bool:
        return any(values) and all(has(name, symbol.key) == value for name, value in zip(names, values, strict=True))
    return all(
        has(name, each) == (each == value) for name, value in zip(names, values, strict=True) for each in set(values)
    )


def _letters_in_names(shape: Shape) -> str | None:
    """If the names are codes such as TFTT or AKQJ, with a letter for each atom or group of atoms, this says how."""
    if len(shape) < 4 or not shape.values or len(set(map(len, shape.names))) > 1:
        return None
    letters = list(zip(*shape.names, strict=True))
    meanings: dict[int, str] = {}
    for symbol, values in shape.values.items():
        if all(value is False for value in values):
            continue
        last = str(symbol.args[-1]) if symbol.args else ""
        for place, column in enumerate(letters):
            if not decides(column, values):
                continue
            if [str(value) for value in values] == list(column) or _flags(column) == values:
                meaning = symbol.key
            elif [letter == last for letter in column] == values:
                meaning = symbol.key.removesuffix(f"{last})") + "·)"
            else:
                continue
            if meanings.setdefault(place, meaning) == meaning:
                break
        else:
            return None
    if len(meanings) < len(letters):
        return None
    return f"The letters of a name give {', '.join(meanings[place] for place in sorted(meanings))}."


def _flags(letters: Sequence[str]) -> list[bool | None]:
    return [{"T": True, "1": True, "F": False, "0": False}.get(letter) for letter in letters]


def _as_hands(structure: Structure, worlds: Sequence[int]) -> Labelled:
    """Few cards stand on one line, as books write a deal."""
    descriptions = [structure.naming.caption(world) or "" for world in worlds]
    if structure.naming.noun == "deal" and structure.counts is not None:  # then they list kinds of cards
        held = [[line for line in each.split("\n") if not line.endswith(": –")] for each in descriptions]
        return [Box("", lines or ["–"]) for lines in held], []
    boxes = [box_of(structure, world, each, "") for world, each in zip(worlds, descriptions, strict=True)]
    deals = [[hand for line in each.split("\n") if (hand := hand_in(line))] for each in descriptions]
    places = {tuple(place for place, _ in deal) for deal in deals}
    cards = [[card for _, hand in deal for card in hand] for deal in deals]
    whole = all(":" not in line or hand_in(line) for each in descriptions for line in each.split("\n"))
    if not whole or len(places) > 1 or not deals[0] or max(map(len, cards)) > _MOST_CARDS_IN_A_LINE:
        return boxes, []
    faces = all(box.hands and all(face.sign for _, hand in box.hands for face in hand) for box in boxes)
    between = "" if all(len(card) == 1 for each in cards for card in each) else " "
    bar = "" if not (faces or between) and all(len(hand) == 1 for deal in deals for _, hand in deal) else " | "
    for box, deal, description in zip(boxes, deals, descriptions, strict=True):
        rest = [line for line in description.split("\n") if not hand_in(line)]
        if faces:
            box.side_by_side = True
        else:
            box.hands, box.lines = (), [bar.join(between.join(hand) or "–" for _, hand in deal), *rest]
    return boxes, [f"A label gives the cards of {commas(places.pop())}, in that order."]
