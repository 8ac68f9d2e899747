"""Hints for errors and notes for answers, where a formula may not mean what its writer thinks."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from string import ascii_lowercase, ascii_uppercase

from formulas import names, time
from formulas import syntax as s
from formulas.actions import is_upgrade
from formulas.latex import is_known
from formulas.letters import ANY, OF_AGENT, OF_GROUP, OPERATORS
from formulas.spelling import is_plain
from formulas.vocabulary import Vocabulary

GROUP_NAME = r"[A-ZΓΔ]|[GΓ]_?[0-9]|(?i:ag|agt|agents|all|group)"  # as textbooks write under E, C and D
BACKWARDS = "<- is read as 'less than minus'; for an implication, swap the sides and write q -> p"

_NO_CHOICE = "[! p | ! q] announces 'p or not q'; write ~q to say so, or for a choice [(! p) | (! q)]"
_NEEDS_AGENT = f"(?!P){OF_AGENT}"  # P alone is most often an atom
_MODAL = rf"(?<!\w)({_NEEDS_AGENT})"
_OPERATOR = rf"(?<![\w'])(?:({OF_GROUP})|({OF_AGENT})(?:[0-9]+|_\w+|_\{{\w+\}}))(?!\w)"
_BOX_WORDS = {
    **dict.fromkeys(["box", "square", "nec", "necessarily"], "□"),
    **dict.fromkeys(["diamond", "dia", "poss", "possibly"], "◇"),
}
_CONSTANTS = {"true": "T|(?i:true|top|tt|verum)", "false": "F|(?i:false|bot|bottom|ff|falsum)"}
_BACK_ARROW = r"<[-–−]+(?![-–−>]|\s*[0-9])"  # x <-1 is a comparison
_BELIEF = rf"(?<!\w)B(?:[0-9]+|_\w+|{names.LOWERED}+|_?\s*\{{[^{{}}]*\}})"
_BAR_BETWEEN_BANGS = r"[\[<⟨]\s*!(?:[^][<>⟨⟩()]|\([^()]*\))*(?<!\|)\|\s*!"
_MANNER = r"(?:private|semiprivate|lie|radical|conservative)\b"
_LONGEST = 40  # characters in a name that may hide operators


def hint(text: str, position: int) -> str:
    """A sentence for a syntax error at this position, or nothing."""
    before, rest = text[max(position - 200, 0) : position], text[position:]
    if re.match(r"[⊢⊨⊧]|\\(vdash|vDash|models)\b", rest) or before[-1:] + rest[:1] in ("|-", "|="):
        return "Give just the conclusion, and each premise with --premise"
    if re.match(r"[←⟵⇐⟸⊂]|\\(?i:(long)?leftarrow|gets|impliedby|subset)\b", rest):
        return "An implication points to the right: swap the sides and write q -> p"
    if re.match(r"\\[A-Za-z]", rest) and not is_known(rest):
        return "That LaTeX command has no meaning here"
    if re.match(r"\\?\{[^}]*(?:[&|∧∨→↔\\]|->)", rest):
        return "Brackets are ( and )"
    if re.match(r"[vV](?!\w)\s*[^\s&|)]", rest):
        return f"The letter {rest[0]} is a name; for 'or', write p | q"
    if re.match(r"\^\s*[^\s0-9{]", rest) and before.endswith(" "):
        return "^ is a power; for 'and', write p & q"
    if (slip := re.search(r"(?<!\w)(\w+(?:\{\w+\})?)\s*(\(\s*\w*\s*)?$", before)) and (meant := _recased(slip[1])):
        return f"{slip[1]} is a name, since letter case matters; for the operator, write {meant[0]}"
    if slip := re.search(rf"{_MODAL}_([^\W\d]\w+)\s*$", before):
        return f"The agent here is '{slip[2]}'; a space ends its name, as in {slip[1]}_a p. For an atom, use quotes"
    if slip := re.search(rf"({_OPERATOR})\s*$", before):
        name, (_, meaning) = slip[1], OPERATORS[slip[2] or slip[3]]
        return f"{name} is an operator ({meaning}); for an atom of that name, write '{name}' in quotes"
    if (slip := re.search(r"(?<!\w)(\w+)\s*(\(\s*\w*\s*)?$", before)) and (meant := _operators(slip[1])):
        return f"{slip[1]} is a name; for the operator, write {_either(meant)}"
    if slip := re.search(rf"{_MODAL}([^\W_]*)\s*(\(\s*\w*\s*)?$", before):
        return f"An operator names its agent, as in {slip[1]}_{slip[2] or 'a'} {'(p & q)' if slip[3] else 'p'}"
    if slip := re.search(rf"(?<!\w)({OF_GROUP})_?\w+\s*$", before):
        return f"A group goes in braces, as in {slip[1]}{{a,b}} p"
    return ""


def hint_for_respelled(text: str, position: int) -> str:
    """The same for slips that have many spellings, in the text that the grammar saw."""
    before, rest = text[max(position - 200, 0) : position], text[position:]
    if advice := _hint_for_time(before.replace(time.MARK, ""), rest) or _hint_for_programs(before, rest):
        return advice
    if re.match(r"given\b", rest):
        return "One condition may stand directly inside the brackets of P or B, as in P_a(f given g & h)"
    if re.search(rf"{_BELIEF}\s*\^\s*$", before) and not re.match("[0-9]", rest):
        return "For belief in q on the condition p, write B_a(q given p)"
    if rest.startswith(",") and re.search(rf"{_MODAL}(?:_?\s*\{{\s*|_)\w+\s*$", before):
        return "That operator takes one agent; for everyone in a group, write E{a,b} p"
    if re.search(rf"{_BACK_ARROW}\s*$", before) or re.match(_BACK_ARROW, before[-1:] + rest):
        return BACKWARDS
    if re.search(r"&\s*$", before) and re.match("[→↔∧∨]", rest):
        return "If this is a LaTeX alignment, give one row, without its remarks"
    return ""


def on_paths(letter: str) -> str:
    """Advice for F, G or X without its A or E."""
    return f"For time, write A{letter} p (in every play) or E{letter} p (in some play), each as one word"


def _hint_for_time(before: str, rest: str) -> str:
    starts_operand = re.match(r"[\w~¬!□◇]", rest)
    if starts_operand and (slip := re.search(r"(?<!\w)([FGX])\s*(\(\s*\w+\s*)?$", before)):
        return on_paths(slip[1])
    if re.search(r"(?<!\w)A\s*$", before) and re.match(r"[FGX](?!\w)|[□◇]", rest):
        return on_paths({"□": "G", "◇": "F"}.get(rest[0], rest[0]))
    if re.match(r"[○◯]|\\bigcirc\b", rest):
        return on_paths("X")
    if re.search(r"(?<!\w)[AE][FG]\s*(\^|_\w+|(\^\s*[{(]?\s*)?(<=?|≤)\s*[0-9]+|\[\s*[0-9]+)\s*$", before):
        return "A bound is a power, as in EF^3 p"
    if re.match(r"(U|until)(?!\w)", rest):
        return "Until is written A(p U q) or E(p U q), and a choice of actions [a | b] p"
    if re.match(r"[WRS]\s+[\w~¬(]", rest):
        return "The only operator of time between two formulas is until, as in A(p U q)"
    return ""


def _hint_for_programs(before: str, rest: str) -> str:
    if not re.search(r"[\[<⟨][^\]>⟩]*$", before + rest[:1]):
        return ""
    after_sign = re.search(r"[;|∪]\s*$", before) and re.match(r"\??\s*!", rest)
    if after_sign or (re.match("[;∪]", rest) and re.search(r"[\[<⟨]\s*\??\s*![^\]>⟩]*$", before)):
        return "In a program an announcement needs brackets, as in [(! p); (! q)] r"
    later = re.search(rf"[;|∪]\s*{_MANNER}\s*$", before) or re.search(r"[;|∪]\s*[⇑↑]$", before + rest[:1])
    if later or (re.match("[;∪]", rest) and re.search(rf"[\[<⟨]\s*(?:{_MANNER}|[⇑↑])[^\]>⟩;]*$", before)):
        return "In a program such a step needs brackets, as in [(private{a} p); (radical q)] r"
    if re.match(r"(\[\s*)?\?(?!\s*!)", rest):
        return "Programs have no tests; for [?p; a] q, write p -> [a] q. To announce whether p, write [?! p] q"
    return ""


def doubts(text: str) -> tuple[str, ...]:
    """Notes on signs that parse, but look like others."""
    backwards = "<" in text and re.search(_BACK_ARROW, re.sub(names.QUOTED, "", text))
    choice = "!" in text and re.search(_BAR_BETWEEN_BANGS, re.sub(names.QUOTED, "x", text))
    return (*_bars_in_probabilities(text), *([BACKWARDS] if backwards else []), *([_NO_CHOICE] if choice else []))


def _bars_in_probabilities(text: str) -> tuple[str, ...]:
    """A note if a single bar stands directly inside the brackets of P, where it looks like a condition."""
    if "P" not in text:
        return ()
    probability = rf"(?<!\w)P(?:[0-9]+|_\w+|_?\s*\{{(?:{names.QUOTED}|[^{{}}])*\}})\s*\("
    brackets = ["("]
    for token in re.findall(rf"{probability}|{names.QUOTED}|\|\|?|[][()∣]", text):
        if token in ("|", "∣") and brackets[-1].startswith("P"):
            return ("in P(f | g) the bar is 'or', not a condition; write 'or' to say so, or P(f given g)",)
        if token.endswith(("(", "[")):
            brackets.append(token)
        elif token in (")", "]") and len(brackets) > 1:
            brackets.pop()
    return ()


def bars_in_beliefs(text: str) -> tuple[str, ...]:
    """A note for B_a(q | p), as it was typed. With a space, as it is printed, it is an everyday disjunction."""
    if "B" not in text:
        return ()
    brackets: list[list[str]] = [["("]]  # each open bracket, and the bars and conditions directly inside it
    tokens = rf"{_BELIEF}\s*(?:\\left)?\(|{names.QUOTED}|\|\|?|[][()∣]|\\mid\b|\bgiven\b"
    for token in re.findall(tokens, text):
        if token.endswith(("(", "[")):
            brackets.append([token])
        elif token in ("|", "||", "∣", r"\mid", "given"):
            brackets[-1].append(token)
        elif token in (")", "]") and len(brackets) > 1:
            opening, *inside = brackets.pop()
            if opening[0] == "B" and (inside in (["∣"], [r"\mid"]) or (inside == ["|"] and " " not in opening)):
                return ("in B(f | g) the bar is 'or', not a condition; write 'or' to say so, or B_a(f given g)",)
    return ()


def one_box(formulas: Iterable[s.Formula], ordered: Collection[str] = ()) -> tuple[str, ...]:
    """A note if an agent both knows and believes, as if those could differ. With a plausibility order they can."""
    parts = [node for formula in formulas for node in formula.walk()]
    if any(map(is_upgrade, parts)):
        return ()
    nodes = [node for node in parts if isinstance(node, s.Knows | s.KnowsWhether) and node.agent not in ordered]
    knowers = {node.agent for node in nodes if not isinstance(node, s.Believes)}
    for node in nodes:
        if isinstance(node, s.Believes) and node.agent in knowers:
            return (f"B and K are the same box, so what {node.agent} believes is exactly what {node.agent} knows",)
    return ()


def lookalikes(formulas: Sequence[s.Formula], declared: Collection[str] = ()) -> tuple[str, ...]:
    """A note for each legal name, such as `Kp` or `True`, that reads like something else.

    These are for questions without a model, where no name is unknown and so a slip would pass unseen.
    An agent who was `declared` is not mistaken for a group.
    """
    vocabulary = Vocabulary.of(formulas, ())
    atoms = {symbol.key: symbol for symbol in vocabulary.symbols if isinstance(symbol, s.Atom)}
    notes = [
        f"{key} is read as one atom; for the {'constant' if meant[0] in _CONSTANTS else 'operator'},"
        f" write {_either(meant)}"
        for key, atom in atoms.items()
        if len(atom.name) <= _LONGEST and (meant := _meant(atom, atoms, vocabulary.agents))
    ]
    notes += [
        f"{key} is read as one atom; a power goes directly on a modal operator, as in K_a^2 p"
        for key in atoms
        if re.match(names.RAISED, key)
    ]
    notes += [
        f"{key} is read as one atom; the operators of time need a game"
        for key, atom in atoms.items()
        if re.fullmatch("[AE][XFG]", atom.name) and len(atom.args) == 1
    ]
    for agent in vocabulary.agents:
        if cut := re.fullmatch(rf"([a-dij]|[0-9]+)(?:([pqφψ])|(not|(?:L|(?!P){ANY})(?:\w?|_\w+)))", agent):
            operand = cut[2] or next(iter(_spaced(cut[3].replace("_", "") + "p", (), ())), "p")
            notes.append(f"{agent} is read as one agent; a space ends an agent's name, as in K_{cut[1]} {operand}")
    notes += _lone_members(formulas, declared)
    return (*notes, *_near_twins("atoms", atoms), *_near_twins("agents", vocabulary.agents))


def is_run_of_agents(word: str, agents: Collection[str]) -> bool:
    """Whether a word such as `ab` or `123` is more likely several agents than one."""
    if not 1 < len(word) == len(set(word)):
        return False
    in_order = re.fullmatch("a?b?c?d?|A?B?C?D?|i?j?k?|x?y?z?|1?2?3?4?5?6?7?8?9?", word)
    in_a_row = len(word) > 2 and (word in ascii_lowercase or word in ascii_uppercase)
    return bool(in_order) or in_a_row or set(word) <= set(agents)


def with_group(formulas: Sequence[s.Formula], word: str, group: s.Group) -> s.Formula:
    """For advice: the first operator whose group is just this word, with another group and the operand p."""
    operators = (node for formula in formulas for node in formula.walk() if isinstance(node, s.GroupOperator))
    first = next((node for node in operators if node.group == (word,)), s.Common(None, s.TRUE))
    return replace(first, group=group, operand=s.Atom("p"))


def group_of_one(formulas: Sequence[s.Formula], word: str) -> str:
    """The note for a word that may have been meant as several agents."""
    members = tuple(word) if is_run_of_agents(word, ()) else ("a", "b")
    return f"{word} is read as one agent; list a group's members, as in {with_group(formulas, word, members)}"


def _lone_members(formulas: Sequence[s.Formula], declared: Collection[str]) -> list[str]:
    nodes = [node for formula in formulas for node in formula.walk()]
    agents = {*declared, *(node.agent for node in nodes if isinstance(node, s.AgentOperator))}
    groups = [node.group for node in nodes if isinstance(node, s.GroupOperator) and node.group]
    agents.update(agent for group in groups if len(group) > 1 for agent in group)
    return [
        group_of_one(formulas, name)
        for name in dict.fromkeys(group[0] for group in groups if group[0] not in agents)
        if _may_be_group(name) or is_run_of_agents(name, agents)
    ]


def _may_be_group(word: str) -> bool:
    return bool(re.fullmatch(f"{GROUP_NAME}|g|..", word))


def _near_twins(kind: str, words: Iterable[str]) -> list[str]:
    """Such as p1 and p_1; and Kᵦ, which people write for want of a subscript b."""
    first: dict[str, str] = {}
    plain = {word: names.typed(word).replace("_", "") for word in words}
    if kind == "agents":
        plain = {word: each.replace("β", "b").lower() for word, each in plain.items()}
    twins = [(first.setdefault(each, word), word) for word, each in plain.items()]
    return [f"{twin} and {word} are read as different {kind}" for twin, word in twins if twin != word]


def _either(meant: Sequence[str]) -> str:
    """There are two readings only with L, which is a box in some books and a diamond in others."""
    return meant[0] if len(meant) == 1 else f"{meant[0]} (necessary) or {meant[1]} (possible)"


def _meant(atom: s.Atom, atoms: Collection[str], agents: Collection[str]) -> list[str]:
    """The constant or the operators that an atom resembles, in spellings that need no note."""
    if len(atom.key) > 5 * _LONGEST:
        return []
    name, operand = atom.name, atom.args[0] if len(atom.args) == 1 else None
    if not atom.args and re.match(f"(?!P){ANY}", name) and re.fullmatch(r"\w+", name) and not is_plain(name):
        return [f"{name} without quotes, and with spaces"]
    if glued := re.fullmatch(rf"(L(?:_\w)?|Box|Diamond|{OF_GROUP}_(?:[a-d]+|[0-9]+))([pqφψ])", atom.key):
        name, operand = glued.groups()
    if operand is not None:
        inner = _operand(operand, atoms, agents)
        # b_1(x) and m_1(x) are likely atoms.
        if meant := _foreign(name, inner) or (_recased(name, inner[0]) if name[:1] in "kK" else []):
            return meant
        if group := re.fullmatch(rf"({OF_GROUP}+)_(\w+)", name):
            word, heads = group[2], " ".join(re.findall(OF_GROUP, group[1]))
            if is_run_of_agents(word, agents):
                return [f"{heads}{{{','.join(word)}}} {inner[0]}"]
            return [f"{heads} {inner[0]}" if _may_be_group(word) else f"{heads}{{{word}}} {inner[0]}"]
        if re.fullmatch(rf"{OF_GROUP}+{OF_AGENT}_\w+", name):
            return [f"{name} {inner[0]}"]
    if len(atom.key) > _LONGEST:
        return []
    constants = [word for word, others in _CONSTANTS.items() if re.fullmatch(others, atom.key)]
    return constants or _spaced(atom.key, atoms, agents)


def _operand(text: str, atoms: Collection[str], agents: Collection[str]) -> list[str]:
    """It may hide operators too, as in Box(Box(p))."""
    call = re.fullmatch(r"(\w+)\(([\w()]+)\)", text)
    return _meant(s.Atom(call[1], (call[2],)) if call else s.Atom(text), atoms, agents) or [text]


def _operators(word: str) -> list[str]:
    """What a word such as Box or LM, with an operand after it, may stand for."""
    is_stack = len(word) > 1 and re.fullmatch(f"(?:L|{ANY})+", word) and word not in OPERATORS
    return _spaced(word + "p", (), ()) if is_stack else _foreign(word, ["p"])


def _recased(word: str, operand: str | None = None) -> list[str]:
    """An operator in the wrong letter case, such as KW_ann or k_a."""
    found = re.fullmatch(r"(?i)(k[wv]|[kbm](?=[_{]))(?:_?\{(\w+)\}|_(\w+)|([0-9]+))?", names.typed(word))
    if not found or found[1] in OPERATORS:
        return []
    letters, agent = found[1].capitalize(), found[2] or found[3] or found[4] or "a"
    return [f"{letters}_{agent} {operand or ('x' if letters == 'Kv' else 'p')}"]


def _foreign(name: str, operands: Sequence[str]) -> list[str]:
    """Our spellings of another book's operator."""
    if other := re.fullmatch(r"L(?:_(\w+)|([a-dij]|[0-9]+))?", names.typed(name)):
        agent = other[1] or other[2] or "a"
        return [f"K_{agent} {operands[0]}", f"M_{agent} {operands[-1]}"]
    word, underscore, agent = names.typed(name).partition("_")
    if word.lower() in _BOX_WORDS:
        return [f"{_BOX_WORDS[word.lower()]}{underscore}{agent} {operands[0]}"]
    return []


def _spaced(name: str, atoms: Collection[str], agents: Collection[str]) -> list[str]:
    """`KaKbp` as `K_a K_b p`. Only likely agents and operands count, so that `King` and `Bob` stay names."""
    if re.search("->|[&|~¬∧∨→↔]", name):  # a whole formula in quotes
        return [name]
    if not re.match(f"{ANY}|[LNn]", name):
        return []
    agent = "|".join([*(re.escape(each) for each in agents if each.islower()), "[a-dij]|[0-9]+"])
    operator = rf"(?:({_NEEDS_AGENT}|L)({agent})?|({OF_GROUP})_?)([⁰¹²³⁴-⁹]*)|Not|NOT|not"

    def written(found: re.Match[str]) -> str:
        power = "^" + unicodedata.normalize("NFKC", found[4]) if found[4] else ""
        if found[1]:
            return f"{found[1]}_{found[2] or 'a'}{power} "
        return f"{found[3]}{power} " if found[3] else "~"

    name = re.sub(rf"^({_NEEDS_AGENT})\((\w+), (\w+)\)$", r"\1\2(\3)", name)  # K(a, p)
    for cut in reversed(range(1, len(name))):  # the shortest operand: in KKp it is p, even if Kp is an atom
        head, operand = name[:cut], name[cut:]
        likely = operand in atoms or re.fullmatch(r"[fgp-sφϕψχ](?:_?[0-9]+|[₀-₉]*)|\(\w[\w()]*\)", operand)
        if likely and re.fullmatch(f"(?:{operator})+", head):
            heads = re.sub(operator, written, head)
            inner = _operand(re.sub(r"^\((.*)\)$", r"\1", operand), atoms, agents)[0]
            # L is the dual of the operator beside it.
            duals = "K" if "M" in head or "L" not in head else "M" if re.search("[KB]", head) else "KM"
            return [heads.replace("L_", f"{dual}_") + inner for dual in duals]
    return []
