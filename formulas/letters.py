"""The letters of the operators. The grammar, the printers, the spellings and the hints all take them from here."""

from formulas import syntax as s

OPERATORS: dict[str, tuple[type[s.Node], str]] = {
    "K": (s.Knows, "knowledge"),
    "B": (s.Believes, "belief"),
    "M": (s.Possible, "possibility"),
    "Kw": (s.KnowsWhether, "knowledge"),
    "Kv": (s.KnowsValue, "knowledge"),
    "P": (s.Probability, "probability"),
    "E": (s.Everyone, "everyone knows"),
    "C": (s.Common, "common knowledge"),
    "D": (s.Distributed, "distributed knowledge"),
}

MODALS = {letter: kind for letter, (kind, _) in OPERATORS.items() if issubclass(kind, s.AgentOperator)}
GROUP_MODALS = {letter: kind for letter, (kind, _) in OPERATORS.items() if issubclass(kind, s.GroupOperator)}


def _any_of(*letters: str) -> str:
    return f"(?:{'|'.join(sorted(letters, key=len, reverse=True))})"


# Patterns for one operator's letters
ANY = _any_of(*OPERATORS)
MODAL = _any_of(*MODALS)  # takes an agent and a formula
OF_GROUP = _any_of(*GROUP_MODALS)
OF_AGENT = _any_of(*(letter for letter in OPERATORS if letter not in GROUP_MODALS))

UPGRADES = ("radical", "conservative")
MANNERS = ("private", "semiprivate", "lie", *UPGRADES)  # the words for ready-made actions
MANNER = "|".join(MANNERS)
