"""The rules of style that a program can check."""

import ast
import doctest
import inspect
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

from tests import surface

ROOT = Path(__file__).parent.parent
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path.read_text("utf-8")
    for package in ("formulas", "kripke", "games", "viz")
    for path in sorted((ROOT / package).rglob("*.py"))
}
NODES = {module: list(ast.walk(ast.parse(text))) for module, text in SOURCES.items()}
PUBLIC_IN_PYTHON = {"_asdict", "_replace", "_fields", "_exit"}


def private(name):
    return name.startswith("_") and not name.endswith("_") and name not in PUBLIC_IN_PYTHON


def test_no_module_reaches_into_the_underscore_names_of_another():
    """A subclass may use what it inherits, through `self`, `cls` or `super()`."""
    found = []
    for module, nodes in NODES.items():
        own = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        own |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        attributes = [node for node in nodes if isinstance(node, ast.Attribute) and private(node.attr)]
        inside = [node for node in attributes if ast.unparse(node.value) in ("self", "cls", "super()")]
        own |= {node.attr for node in inside}
        found += [f"{module}:{node.lineno} {node.attr}" for node in attributes if node.attr not in own]
        imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
        found += [f"{module} {each.name}" for node in imports for each in node.names if private(each.name)]
    assert found == [], "\n".join(found)


def test_a_condition_is_written_with_if():
    def is_condition(node):
        calls = isinstance(node, ast.Call) and ast.unparse(node.func) in ("bool", "isinstance", "any", "all")
        return calls or isinstance(node, ast.Compare | ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not)

    def is_text_or_list(node):
        return isinstance(node, ast.JoinedStr | ast.List) or isinstance(getattr(node, "value", None), str)

    found = [
        f"{module}:{node.lineno}"
        for module, nodes in NODES.items()
        for node in nodes
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and is_condition(node.right)
        if is_text_or_list(node.left) or not isinstance(node.right, ast.Compare)  # arrays are masked by comparisons
    ]
    assert found == [], "\n".join(found)


def test_the_games_have_no_import_cycle():
    """Imports inside functions count. Those for type checking do not."""
    needs = {}
    for module, nodes in NODES.items():
        guards = [node for node in nodes if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"]
        imports = {node for node in nodes if isinstance(node, ast.ImportFrom)} - {n for g in guards for n in g.body}
        names = [(f"{node.module}.{each.name}", node.module) for node in imports for each in node.names]
        if module.startswith("games"):
            needs[module] = {whole if whole in SOURCES else part for whole, part in names}
    assert len(list(TopologicalSorter(needs).static_order())) > len(needs)


def test_every_public_class_and_function_has_a_docstring():
    things = {name: type(example) for name, example in surface.returned().items()}
    for package in map(import_module, surface.PACKAGES):
        things |= {f"{package.__name__}.{name}": getattr(package, name) for name in package.__all__}
    missing = set()
    for name, thing in things.items():
        generated = inspect.isclass(thing) and (thing.__doc__ or "").startswith(f"{thing.__name__}(")
        if (inspect.isclass(thing) or inspect.isfunction(thing)) and (not thing.__doc__ or generated):
            missing.add(name)
        for member, value in inspect.getmembers(thing) if inspect.isclass(thing) else ():
            function = getattr(value, "fget", None) or getattr(value, "func", None) or value
            ours = inspect.isroutine(function) and (getattr(function, "__module__", None) or "") in SOURCES
            if ours and member[0] != "_" and not inspect.getdoc(value):
                missing.add(function.__qualname__)
    assert missing == set(), "\n".join(sorted(missing))


@pytest.mark.parametrize("module", [module for module, text in SOURCES.items() if ">>> " in text])
def test_the_examples_in_docstrings(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testmod(import_module(module), optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert tried and not failed
