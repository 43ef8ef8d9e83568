"""Registries that fill themselves, so that a new entry needs only its own module."""

import pkgutil
from importlib import import_module
from typing import Any


def gathered(package: str, name: str) -> list[Any]:
    """The items of each module's sequence of this name, in the order of the modules' names."""
    found = pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    return [item for module in found for item in getattr(import_module(module.name), name, ())]
