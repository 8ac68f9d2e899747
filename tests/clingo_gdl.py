"""A second opinion on GDL: the same sentences as an answer set program, for clingo."""

import clingo

from games.gdl.kif import sentences


def asp(term):
    if isinstance(term, tuple):
        return f"({', '.join(map(asp, term))})"
    return "V" + term.encode().hex() if term[0] == "?" else f'"{term}"'


def bodies(literals):
    """Each way to satisfy them, as a list of plain literals."""
    if not literals:
        return [[]]
    first, rest = literals[0], bodies(literals[1:])
    match first:
        case "and" | ("not", "or"):
            ways = [[]]
        case "or" | ("not", "and"):
            ways = []
        case ("and", *parts):
            ways = bodies(parts)
        case ("or", *parts):
            ways = [way for part in parts for way in bodies([part])]
        case ("not", ("not", part)):
            ways = bodies([part])
        case ("not", ("and" | "or" as name, *parts)):
            ways = bodies([("or" if name == "and" else "and", *(("not", part) for part in parts))])
        case ("distinct", a, b):
            ways = [[f"{asp(a)} != {asp(b)}"]]
        case ("not", ("distinct", a, b)):
            ways = [[f"{asp(a)} = {asp(b)}"]]
        case ("not", atom):
            ways = [[f"not h({asp(atom)})"]]
        case _:
            ways = [[f"h({asp(first)})"]]
    return [way + more for way in ways for more in rest]


def program(text):
    for sentence, _ in sentences(text):
        head, *body = sentence[1:] if sentence[0] == "<=" else [sentence]
        yield from (f"h({asp(head)}) :- {', '.join(way) or '#true'}." for way in bodies(body))


def term_of(symbol):
    return symbol.string if symbol.type == clingo.SymbolType.String else tuple(map(term_of, symbol.arguments))


def consequences(text, given=()):
    """Everything that follows from the rules and these facts."""
    control = clingo.Control(["--warn=none"])
    control.add("base", [], "\n".join([*program(text), *(f"h({asp(fact)})." for fact in given)]))
    control.ground([("base", [])])
    with control.solve(yield_=True) as answers:
        return {term_of(atom.arguments[0]) for atom in next(iter(answers)).symbols(atoms=True)}
