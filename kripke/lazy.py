"""What a small check does not need loads on first use."""

from collections.abc import Callable, Collection, Sequence
from importlib import import_module


def on_first_use(package: str, names: Collection[str], modules: Sequence[str]) -> Callable[[str], object]:
    """A `__getattr__` for a package, which finds these names in the first of its modules that has them."""

    def find(name: str) -> object:
        if name in names and name in modules:
            return import_module(f"{package}.{name}")
        for module in modules if name in names else ():
            if hasattr(loaded := import_module(f"{package}.{module}"), name):
                return getattr(loaded, name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
