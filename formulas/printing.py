"""Syntax tree to text, Unicode and LaTeX. Each parses back to the same tree."""

import re
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from math import inf

from formulas import names
from formulas import syntax as s
from formulas.actions import action_of
from formulas.errors import unknown_operator
from formulas.latex import write_name
from formulas.letters import MANNERS, OPERATORS
from formulas.spelling import is_plain
from formulas.time import WORDS, word_for


class Level(IntEnum):
    """How tightly an operator binds."""

    IFF, IMPLIES, OR, AND, COMPARISON, UNARY, SUM, PRODUCT, SIGNED, PRIMARY = range(10)


# Finished text, or a node with the loosest level that it may have there without brackets.
Part = str | tuple[s.Node, int]

_LETTERS = {kind: letter for letter, (kind, _) in OPERATORS.items()} | {s.CommonStar: "C*"}
_NOTHING = "(?!)"  # a pattern that no name matches


@lru_cache(maxsize=1024)
def _looks_like_operators(name: str, has_arguments: bool) -> bool:
    return name.startswith(tuple(OPERATORS)) and not is_plain(f"{name}(x)" if has_arguments else name)


@lru_cache(maxsize=1024)
def _fits_after_underscore(agent: str) -> bool:
    return bool(re.fullmatch("[a-z0-9]+", agent) or (re.fullmatch(r"\w+", agent) and is_plain(f"K_{agent} p")))


@lru_cache(maxsize=1024)
def _bare_in_program(name: str) -> str:
    """A name such as E would take a power for its own."""
    return names.WORD if is_plain(f"{name}^* p") and is_plain(f"{name} p") else _NOTHING


class Printer:
    def __init__(self, signs: Mapping[str, str]) -> None:
        self._signs = signs

    def write(self, root: s.Node, limit: float = inf) -> str:
        """Stops some way past `limit` characters: shared subformulas can make the whole text very long."""
        written: list[str] = []
        stack: list[Part] = [(root, Level.IFF)]
        while stack and len(written) <= 2 * limit:
            part = stack.pop()
            if isinstance(part, str):
                written.append(part)
            else:
                node, loosest = part
                level, parts = self._parts(node)
                stack.extend(reversed(parts if level >= loosest else ["(", *parts, ")"]))
        return "".join(written)

    def _parts(self, node: s.Node) -> tuple[Level, Sequence[Part]]:
        match node:
            case s.Constant(value):
                return Level.PRIMARY, [self.sign("true" if value else "false")]
            case s.Atom(name, args) | s.Variable(name, args):
                arguments = ", ".join(self.name(arg, "(?s).+" if names.is_nested(arg) else names.WORD) for arg in args)
                bare = _NOTHING if _looks_like_operators(name, bool(args)) else names.NAME
                return Level.PRIMARY, [self.name(name, bare), f"({arguments})" if args else ""]
            case s.Number(value):
                return Level.PRIMARY, [self.number(value)]
            case s.Probability(agent, operand, given):
                return Level.PRIMARY, [self.agent_operator("P", agent), "(", *self._given(operand, given), ")"]
            case s.ConditionalBelief(agent, operand, given):
                return Level.UNARY, [self.agent_operator("B", agent), "(", *self._given(operand, given), ")"]
            case s.Negative(operand):
                return Level.SIGNED, [self.sign("-"), (operand, Level.SIGNED)]
            case s.Arithmetic(sign, left, right):
                level = Level.PRODUCT if sign == "*" else Level.SUM
                return level, [(left, level), f" {self.sign(sign)} ", (right, level + 1)]
            case s.Compare(sign, left, right):
                return self._infix(Level.COMPARISON, sign, left, right)
            case s.And(operands):
                return self._infix(Level.AND, "&", *operands)
            case s.Or(operands):
                return self._infix(Level.OR, "|", *operands)
            case s.Implies(premise, conclusion):
                return self._infix(Level.IMPLIES, "->", premise, conclusion)
            case s.Iff(left, right):
                return self._infix(Level.IFF, "<->", left, right)
            case s.KnowsValue(agent, term):
                return Level.UNARY, [self.agent_operator("Kv", agent), self.sign(" "), (term, Level.SIGNED)]
            case s.Until(_, meanwhile, goal):
                inside: list[Part] = [(meanwhile, Level.UNARY), f" {self.sign('U')} ", (goal, Level.UNARY)]
                return Level.UNARY, [word_for(node), "(", *inside, ")"]
            case s.Sequence(parts) | s.Choice(parts):
                level, sign = (Level.AND, "; ") if isinstance(node, s.Sequence) else (Level.OR, self.sign(" | "))
                return level, [each for part in parts for each in (sign, *self._step(part, level + 1))][1:]
            case s.Power(part, times):
                return Level.UNARY, [*self._step(part, Level.PRIMARY), self.power(times)]
            case s.Star(part):
                return Level.UNARY, [*self._step(part, Level.PRIMARY), self.sign("^*")]
            case s.Action():
                return Level.PRIMARY, self._action(node, Level.IFF)
        return Level.UNARY, [*self._prefix(node), (node.children[-1], Level.UNARY)]

    def _infix(self, level: Level, sign: str, *operands: s.Node) -> tuple[Level, list[Part]]:
        row: list[Part] = []
        for operand in operands:
            row += [f" {self.sign(sign)} ", (operand, level + 1)]
        return level, row[1:]

    def _given(self, operand: s.Formula, given: s.Formula | None) -> list[Part]:
        if given is None:
            return [(operand, Level.IFF)]
        last: s.Node = operand
        while last.children:
            last = last.children[-1]
        first: list[Part] = [(operand, Level.IFF)]
        if isinstance(last, s.Atom | s.Variable) and not last.args and not is_plain(f"{last.name} p"):
            first = ["(", *first, ")"]  # a name such as C_G would take `given` for its operand
        return [*first, f" {self.sign('given')} ", (given, Level.IFF)]

    def _prefix(self, node: s.Node) -> list[Part]:
        gap = self.sign(" ")
        match node:
            case s.Not():
                return [self.sign("~")]
            case s.Knows(names.ONLY_AGENT) | s.Possible(names.ONLY_AGENT) if not isinstance(node, s.Believes):
                return [self.sign("[]" if isinstance(node, s.Knows) else "<>"), gap]
            case s.AgentOperator(agent):
                return [self.agent_operator(_LETTERS[type(node)], agent), gap]
            case s.GroupOperator(group):
                times = node.times if isinstance(node, s.Everyone) else 1
                return [self.group_operator(_LETTERS[type(node)], group, times), gap]
            case s.Past() | s.Future():
                bound = getattr(node, "bound", None)
                return [self.sign(word_for(node)), "" if bound is None else self.power(bound), gap]
            case s.Announcement() | s.Update():
                action = action_of(node)
                if isinstance(node, s.AnnouncementDiamond | s.UpdateDiamond):
                    closes_early = any(isinstance(part, s.Compare) and part.operator == ">" for part in action.walk())
                    inside = self._action(action, Level.PRIMARY if closes_early else Level.IFF)
                    return [self.sign("⟨"), *inside, self.sign("⟩"), gap]
                return ["[", *self._action(action, Level.IFF), "]", gap]
        raise TypeError(f"cannot print a {type(node).__name__}")

    def _step(self, action: s.Action, level: int) -> list[Part]:
        """Part of a program."""
        if isinstance(action, s.Telling):  # it would take what follows for its formula
            return ["(", (action, Level.IFF), ")"]
        return [(action, level)] if isinstance(action, s.Program) else self._action(action, Level.IFF, _bare_in_program)

    def _action(self, action: s.Action, level: Level, bare: Callable[[str], str] = lambda _: names.WORD) -> list[Part]:
        if isinstance(action, s.Sequence | s.Choice | s.Power | s.Star):
            return [(action, Level.IFF)]
        if isinstance(action, s.Telling):
            return [self.group_operator(action.manner, action.group), self.sign(" "), (action.formula, level)]
        if not isinstance(action, s.Named):
            raise unknown_operator(action, "printing")
        if not action.name and isinstance(action.meaning, s.Telling):
            event = action.event or ""
            return ["(", *self._action(action.meaning, Level.IFF), ")/", self.name(event, bare(event))]
        return ["/".join(self.name(name, bare(name)) for name in (action.name, action.event) if name is not None)]

    def sign(self, ascii_sign: str) -> str:
        return self._signs.get(ascii_sign, ascii_sign)

    def name(self, name: str, bare: str) -> str:
        return names.quote(name, bare)

    def number(self, value: Fraction) -> str:
        return str(value)

    def power(self, times: int) -> str:
        return f"^{times}"

    def agent_operator(self, letter: str, agent: str) -> str:
        return f"{letter}_{agent}" if _fits_after_underscore(agent) else self.group_operator(letter, (agent,))

    def group_operator(self, letter: str, group: s.Group, times: int = 1) -> str:
        agents = "{" + ",".join(self.name(agent, names.WORD) for agent in group) + "}" if group else ""
        return letter + agents + (f"^{times}" if times != 1 else "")


class LatexPrinter(Printer):
    """Math mode that both LaTeX (with amsmath) and notebooks accept."""

    def name(self, name: str, bare: str) -> str:
        return write_name(name, needs_quotes=names.quote(name, bare) != name)

    def number(self, value: Fraction) -> str:
        return str(value) if value.denominator == 1 else rf"\tfrac{{{value.numerator}}}{{{value.denominator}}}"

    def power(self, times: int) -> str:
        return f"^{{{times}}}"

    def agent_operator(self, letter: str, agent: str) -> str:
        return f"{self.sign(letter)}_{{{self.name(agent, names.WORD)}}}"

    def group_operator(self, letter: str, group: s.Group, times: int = 1) -> str:
        members = ",".join(self.name(agent, names.WORD) for agent in group or ())
        if group and len(group) == 1 and not re.fullmatch("[a-z0-9]", members):
            members = rf"\{{{members}\}}"  # C_{G} and C_{12} would look like larger groups
        agents = f"_{{{members}}}" if group else ""
        return self.sign(letter) + agents + (f"^{{{times}}}" if times != 1 else "")


TEXT = Printer({"⟨": "<", "⟩": ">", "^*": "*"})
UNICODE = Printer({
    "true": "⊤", "false": "⊥", "~": "¬", "&": "∧", "|": "∨", "->": "→", "<->": "↔",
    "!=": "≠", "<=": "≤", ">=": "≥", "*": "×", "-": "−", "[]": "□", "<>": "◇", "^*": "*",
})  # fmt: skip
LATEX = LatexPrinter({
    "true": r"\top ", "false": r"\bot ", "~": r"\neg ", "&": r"\land", "|": r"\lor", "->": r"\to",
    "<->": r"\leftrightarrow", "!=": r"\neq", "<=": r"\leq", ">=": r"\geq", "*": r"\cdot", " ": r"\,",
    "⟨": r"\langle ", "⟩": r"\rangle", "!": "{!}", "?!": "{?!}", "given": r"\text{ given }",
    **{manner: rf"\mathrm{{{manner}}}" for manner in MANNERS},
    **{letter: rf"\mathit{{{letter}}}" for letter in (*OPERATORS, *WORDS) if len(letter) > 1},
    "U": r"\,U\,", "C*": "C^{*}", "[]": r"\Box", "<>": r"\Diamond", "^*": "^{*}", " | ": r" \mid ",
})  # fmt: skip
