"""Compares the modules that this process has imported with what a worker's import would give."""

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout, suppress
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any

from bayesbench.errors import BayesbenchError
from bayesbench.support.source import Sources
from bayesbench.usercode.fingerprint import Fingerprint
from bayesbench.usercode.scope import Scope, imported_from
from bayesbench.usercode.state import members_of


def check_as_on_disk(modules: Iterable[str], sources: Sources) -> None:
    """Refuse a value of the user's modules that was changed in memory, which no worker sees."""
    if not (held := imported_from(sources)):
        return
    modules = sorted(modules)
    on_disk = _imported_afresh(modules, held, sources)
    here = _digests(sys.modules[name] for name in held if f"{name}.__name__" in on_disk)
    if differing := [name for name in on_disk if here.get(name, on_disk[name]) != on_disk[name]]:
        # A value that no two imports share, such as the time, is no setting.
        again = _imported_afresh(modules, held, sources)
        for name in (name for name in differing if again.get(name) == on_disk[name]):
            raise BayesbenchError(
                f"`{name}` is not what its file gives, and the workers import the file. Pass the "
                "value in `params`, or write it in the file. If the file is right, reload the "
                "module or restart Python."
            )


def _imported_afresh(modules: list[str], held: list[str], sources: Sources) -> dict[str, str]:
    scope = Scope(None, sources)
    scope.hide(held)
    with scope, redirect_stdout(sys.stderr):
        for name in modules:
            with suppress(Exception, SystemExit):  # reported when the study imports it
                import_module(name)
        return _digests(scope.modules)


def _digests(modules: Iterable[ModuleType]) -> dict[str, str]:
    """Return the digest of each variable and class attribute that can be read, by its full name."""
    found = {}

    def add(name: str, value: Any, home: str) -> None:
        is_defined_here = isinstance(value, type | FunctionType) and (
            (value.__module__, f"{home}.{value.__qualname__}") == (home, name)
        )
        if is_defined_here and isinstance(value, type):
            for member, each in members_of(value).items():
                add(f"{name}.{member}", each, home)
        elif is_defined_here:
            value = value, value.__defaults__, value.__kwdefaults__
        found[name] = Fingerprint(value).digest

    for module in modules:
        for name, value in members_of(module).items():
            if name == "__name__" or not name.startswith("__"):
                add(f"{module.__name__}.{name}", value, module.__name__)
    return found
