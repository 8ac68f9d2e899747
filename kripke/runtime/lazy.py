"""What a small check does not need loads on first use."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module


def on_first_use(package: str, names_by_module: Mapping[str, str]) -> Callable[[str], object]:
    """A `__getattr__` for a package. Each module lists its names, and a module that lists none is itself the name."""
    homes = {name: module for module, names in names_by_module.items() for name in names.split() or [module]}

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(f"{package}.{homes[name]}")
        found = getattr(module, name) if names_by_module[homes[name]] else module
        setattr(sys.modules[package], name, found)
        return found

    return find
