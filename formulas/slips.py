"""Hints for errors and notes for answers, where a formula may not mean what its writer thinks."""

import re
from collections.abc import Collection, Iterable, Sequence

from formulas import names
from formulas import syntax as s
from formulas.latex import is_known
from formulas.letters import ANY, OF_AGENT, OF_GROUP, OPERATORS
from formulas.spelling import is_plain
from formulas.vocabulary import Vocabulary

GROUP_NAME = r"[A-ZΓΔ]|[GΓ]_?[0-9]|(?i:ag|agt|agents|all|group)"  # as textbooks write under E, C and D

_NEEDS_AGENT = f"(?!P){OF_AGENT}"  # P alone is most often an atom
_MODAL = rf"(?<!\w)({_NEEDS_AGENT})"
_OPERATOR = rf"(?<![\w'])(?:({OF_GROUP})|({OF_AGENT})(?:[0-9]+|_\w+|_\{{\w+\}}))(?!\w)"
_BOX_WORDS = {
    **dict.fromkeys(["box", "square", "nec", "necessarily"], "□"),
    **dict.fromkeys(["diamond", "dia", "poss", "possibly"], "◇"),
}
_CONSTANTS = {"true": "true", "top": "true", "false": "false", "bot": "false", "bottom": "false"}
_LONGEST = 40  # characters in a name that may hide operators


def hint(text: str, position: int) -> str:
    """A sentence for a syntax error at this position, or nothing."""
    before, rest = text[max(position - 200, 0) : position], text[position:]
    if re.match(r"[⊢⊨⊧]|\\(vdash|vDash|models)\b", rest) or before[-1:] + rest[:1] in ("|-", "|="):
        return "Give just the conclusion, and each premise with --premise"
    if re.match(r"\\[A-Za-z]", rest) and not is_known(rest):
        return "That LaTeX command has no meaning here"
    if re.match(r"\\?\{[^}]*(?:[&|∧∨→↔\\]|->)", rest):
        return "Brackets are ( and )"
    if slip := re.search(rf"{_MODAL}_([^\W\d]\w+)\s*$", before):
        return f"The agent here is '{slip[2]}'; a space ends its name, as in {slip[1]}_a p. For an atom, use quotes"
    if slip := re.search(rf"({_OPERATOR})\s*$", before):
        name, (_, meaning) = slip[1], OPERATORS[slip[2] or slip[3]]
        return f"{name} is an operator ({meaning}); for an atom of that name, write '{name}' in quotes"
    if (slip := re.search(r"(?<!\w)(\w+)\s*(\(\s*\w*\s*)?$", before)) and (meant := _foreign(slip[1], "p")):
        return f"{slip[1]} is a name; for the operator, write {meant}"
    if slip := re.search(rf"{_MODAL}([^\W_]*)\s*(\(\s*\w*\s*)?$", before):
        return f"An operator names its agent, as in {slip[1]}_{slip[2] or 'a'} {'(p & q)' if slip[3] else 'p'}"
    if slip := re.search(rf"(?<!\w)({OF_GROUP})_?\w+\s*$", before):
        return f"A group goes in braces, as in {slip[1]}{{a,b}} p"
    return ""


def bars_in_probabilities(text: str) -> tuple[str, ...]:
    """A note if a single bar stands directly inside the brackets of P, where it looks like a condition."""
    if "P" not in text:
        return ()
    probability = rf"(?<!\w)P(?:[0-9]+|_\w+|_?\s*\{{(?:{names.QUOTED}|[^{{}}])*\}})\s*\("
    brackets = ["("]
    for token in re.findall(rf"{probability}|{names.QUOTED}|\|\|?|[][()∣]", text):
        if token in ("|", "∣") and brackets[-1].startswith("P"):
            return ("in P(f | g) the bar is 'or', not a condition; write 'or' to say so",)
        if token.endswith(("(", "[")):
            brackets.append(token)
        elif token in (")", "]") and len(brackets) > 1:
            brackets.pop()
    return ()


def one_box(formulas: Iterable[s.Formula]) -> tuple[str, ...]:
    """A note if an agent both knows and believes, as if those could differ."""
    nodes = [node for formula in formulas for node in formula.walk() if isinstance(node, s.Knows | s.KnowsWhether)]
    knowers = {node.agent for node in nodes if not isinstance(node, s.Believes)}
    for node in nodes:
        if isinstance(node, s.Believes) and node.agent in knowers:
            return (f"B and K are the same box, so what {node.agent} believes is exactly what {node.agent} knows",)
    return ()


def lookalikes(formulas: Sequence[s.Formula]) -> tuple[str, ...]:
    """A note for each legal name, such as `Kp` or `True`, that reads like something else.

    These are for questions without a model, where no name is unknown and so a slip would pass unseen.
    """
    vocabulary = Vocabulary.of(formulas, ())
    atoms = {symbol.key: symbol for symbol in vocabulary.symbols if isinstance(symbol, s.Atom)}
    notes = [
        f"{key} is read as one atom; for the {'constant' if meant in _CONSTANTS else 'operator'}, write {meant}"
        for key, atom in atoms.items()
        if len(atom.name) <= _LONGEST and (meant := _meant(atom, atoms, vocabulary.agents))
    ]
    notes += [
        f"{agent} is read as one agent; a space ends an agent's name, as in K_{cut[1]} {cut[2]}"
        for agent in vocabulary.agents
        if (cut := re.fullmatch(rf"([a-dij]|[0-9]+)([pqφψ]|not|(?:L|(?!P){ANY})(?:\w?|_\w+))", agent))
    ]
    return (*notes, *_lone_members(formulas), *_near_twins("atoms", atoms), *_near_twins("agents", vocabulary.agents))


def is_run_of_agents(word: str, agents: Collection[str]) -> bool:
    """Whether a word such as `ab` or `123` is more likely several agents than one."""
    if not 1 < len(word) == len(set(word)):
        return False
    in_order = re.fullmatch("a?b?c?d?|A?B?C?D?|i?j?k?|x?y?z?|1?2?3?4?5?6?7?8?9?", word)
    return bool(in_order) or set(word) <= set(agents)


def _lone_members(formulas: Sequence[s.Formula]) -> list[str]:
    nodes = [node for formula in formulas for node in formula.walk()]
    agents = {node.agent for node in nodes if isinstance(node, s.AgentOperator)}
    groups = [node.group for node in nodes if isinstance(node, s.GroupOperator) and node.group]
    agents.update(agent for group in groups if len(group) > 1 for agent in group)
    return [
        f"{name} is read as one agent; list a group's members, as in C{{a,b}} p"
        for name in dict.fromkeys(group[0] for group in groups if group[0] not in agents)
        if re.fullmatch(f"{GROUP_NAME}|g|..", name) or is_run_of_agents(name, agents)
    ]


def _near_twins(kind: str, words: Iterable[str]) -> list[str]:
    """Such as p1 and p_1; and Kᵦ, which people write for want of a subscript b."""
    first: dict[str, str] = {}
    plain = {word: names.typed(word).replace("_", "") for word in words}
    if kind == "agents":
        plain = {word: each.replace("β", "b").lower() for word, each in plain.items()}
    twins = [(first.setdefault(each, word), word) for word, each in plain.items()]
    return [f"{twin} and {word} are read as different {kind}" for twin, word in twins if twin != word]


def _meant(atom: s.Atom, atoms: Collection[str], agents: Iterable[str]) -> str | None:
    """The constant or operator that an atom resembles."""
    if len(atom.args) == 1:
        operand = atom.args[0]
        if meant := _foreign(atom.name, operand):
            return meant
        if group := re.fullmatch(rf"({OF_GROUP})_(\w+)", atom.name):
            return f"{group[1]}_{{{group[2]}}} {operand}"
        if re.fullmatch(rf"{OF_GROUP}+{ANY}_\w+", atom.name):
            return f"{atom.name} {operand}"
    if not atom.args and re.match(f"(?!P){ANY}", atom.name) and re.fullmatch(r"\w+", atom.name):
        if not is_plain(atom.name):
            return f"{atom.name} without quotes, and with spaces"
        if glued := re.fullmatch(rf"({OF_GROUP})_([a-d]+|[0-9]+)([pqφψ])", atom.name):
            return f"{glued[1]}_{{{glued[2]}}} {glued[3]}"
    if (glued := re.fullmatch(r"(L(?:_\w)?|Box|Diamond)([pqφψ])", atom.key)) is not None:
        return _foreign(glued[1], glued[2])
    if len(atom.key) > _LONGEST:
        return None
    return _CONSTANTS.get(atom.key.lower()) or _spaced(atom.key, atoms, agents)


def _foreign(name: str, operand: str) -> str | None:
    """Our spelling of another book's operator. L is a box in some books, and a diamond in others."""
    if other := re.fullmatch(r"L(?:_(\w+)|([a-dij]|[0-9]+))?", names.typed(name)):
        agent = other[1] or other[2] or "a"
        return f"K_{agent} {operand} (necessary) or M_{agent} {operand} (possible)"
    word, underscore, agent = names.typed(name).partition("_")
    if word.lower() in _BOX_WORDS:
        return f"{_BOX_WORDS[word.lower()]}{underscore}{agent} {operand}"
    return None


def _spaced(name: str, atoms: Collection[str], agents: Iterable[str]) -> str | None:
    """`KaKbp` as `K_a K_b p`. Only likely agents and operands count, so that `King` and `Bob` stay names."""
    if re.search("->|[&|~¬∧∨→↔]", name):  # a whole formula in quotes
        return name
    if not re.match(f"{ANY}|[Nn]", name):
        return None
    agent = "|".join([*(re.escape(each) for each in agents if each.islower()), "[a-dij]|[0-9]+"])
    operator = rf"({_NEEDS_AGENT})({agent})?|({OF_GROUP})_?|Not|NOT|not"

    def written(found: re.Match[str]) -> str:
        if found[1]:
            return f"{found[1]}_{found[2] or 'a'} "
        return f"{found[3]} " if found[3] else "~"

    name = re.sub(rf"^({_NEEDS_AGENT})\((\w+), (\w+)\)$", r"\1\2(\3)", name)  # K(a, p)
    for cut in range(1, len(name)):
        head, operand = name[:cut], name[cut:]
        likely = operand in atoms or re.fullmatch(r"[fgp-sφϕψχ](?:_?[0-9]+|[₀-₉]*)|\(\w[\w()]*\)", operand)
        if likely and re.fullmatch(f"(?:{operator})+", head):
            return re.sub(operator, written, head) + re.sub(r"^\((.*)\)$", r"\1", operand)
    return None
