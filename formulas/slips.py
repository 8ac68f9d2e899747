"""What was probably meant, where someone writes another textbook's notation."""

import re
from collections.abc import Collection, Iterable

from formulas import syntax as s
from formulas.vocabulary import Vocabulary

_MODAL = r"(?<!\w)(Kw|Kv|[KBM])"
_CONSTANTS = {"true": "true", "top": "true", "false": "false", "bot": "false", "bottom": "false"}
_LONGEST = 40  # characters in a name that may hide operators


def hint(text: str, position: int) -> str:
    """A sentence for a syntax error at this position, or nothing."""
    before, rest = text[max(position - 200, 0) : position], text[position:]
    if re.match("[□◻☐◇◊⋄]", rest) or before.rstrip()[-1:] + rest[:1] in ("[]", "<>", "⟨⟩"):
        return "A box is written K_a p, and a diamond M_a p"
    if slip := re.search(rf"{_MODAL}_(\w\w+)\s*$", before):
        return f"The agent here is '{slip[2]}'; a space ends its name, as in {slip[1]}_a p"
    if slip := re.search(rf"{_MODAL}([^\W_]*)\s*(\(\s*\w*\s*)?$", before):
        return f"An operator names its agent, as in {slip[1]}_{slip[2] or 'a'} {'(p & q)' if slip[3] else 'p'}"
    if slip := re.search(r"(?<!\w)([ECD])_?\w+\s*$", before):
        return f"A group goes in braces, as in {slip[1]}{{a,b}} p"
    return "Implication is -> and equivalence is <->" * (before.endswith("=") and rest.startswith(">"))


def lookalikes(formulas: Iterable[s.Formula]) -> tuple[str, ...]:
    """A note for each atom, such as `Kp` or `True`, that is a legal name but reads like something else."""
    vocabulary = Vocabulary.of(formulas, ())
    atoms = dict.fromkeys(symbol.key for symbol in vocabulary.symbols if isinstance(symbol, s.Atom))
    return tuple(
        f"{atom} is read as one atom; for the {'constant' if meant in _CONSTANTS else 'operator'}, write {meant}"
        for atom in atoms
        if len(atom) <= _LONGEST and (meant := _CONSTANTS.get(atom.lower()) or _spaced(atom, atoms, vocabulary.agents))
    )


def _spaced(name: str, atoms: Collection[str], agents: Iterable[str]) -> str | None:
    """`KaKbp` as `K_a K_b p`. Only likely agents and operands count, so that `King` and `Bob` stay names."""
    if re.search("->|[&|~¬∧∨→↔]", name):  # a whole formula in quotes
        return name
    if not re.match("[KBMECDNn]", name):
        return None
    agent = "|".join([*(re.escape(each) for each in agents if each.islower()), "[a-dij]|[0-9]+"])
    operator = rf"(Kw|Kv|[KBM])({agent})?|([ECD])_?|Not|NOT|not"

    def written(found: re.Match[str]) -> str:
        return f"{found[1]}_{found[2] or 'a'} " if found[1] else f"{found[3]} " if found[3] else "~"

    name = re.sub(r"^(Kw|Kv|[KBM])\((\w+), (\w+)\)$", r"\1\2(\3)", name)  # K(a, p)
    for cut in range(1, len(name)):
        head, operand = name[:cut], name[cut:]
        likely = operand in atoms or re.fullmatch(r"[fgp-sφψ][0-9]*|\(\w+\)", operand)
        if likely and re.fullmatch(f"(?:{operator})+", head):
            return re.sub(operator, written, head) + re.sub(r"^\((.*)\)$", r"\1", operand)
    return None
