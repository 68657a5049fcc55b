"""Imports the class or function that a Reference names."""

import os
import pickle
import sys
import traceback
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from bayesbench.errors import BayesbenchError, suggest
from bayesbench.support.source import Sources
from bayesbench.usercode.reference import Reference
from bayesbench.usercode.scope import Scope, imported_from
from bayesbench.usercode.snapshot import take_snapshot


class Module:
    """The file or module of a reference. Its code may run only within `with module.scope`."""

    def __init__(self, reference: Reference, sources: Sources, pickled: str = "") -> None:
        self._reference, file = reference, reference.file
        self._sources, self._pickled = sources, b64decode(pickled)
        self._scope = Scope(file and file.parent, sources) if sources else None

    @property
    def scope(self) -> Any:
        return self._scope or nullcontext()

    @property
    def ran(self) -> Sources:
        return self._scope.ran if self._scope else {}

    @property
    def is_imported(self) -> bool:
        """Whether the module is imported already, so that `find` would run no code."""
        return "_module" in vars(self)

    def keep_apart(self) -> None:
        """Leave alone the user's modules that this process has, and import them anew."""
        if self._scope:
            self._scope.hide(imported_from(self._sources))

    def refresh(self) -> None:
        """Make the user's modules import again if their variables have changed since."""
        if self._scope and self._scope.has_changed():
            self._scope.forget()
            vars(self).pop("_module", None)

    def find(self, attribute: str) -> Any:
        """Return the class or the function. One that was given as an object is a new copy."""
        if self._pickled:
            return pickle.loads(self._pickled)
        found = self._module
        for part in attribute.split("."):
            if not hasattr(found, part):
                public = [name for name in dir(found) if not name.startswith("_")]
                home = Path(self._reference.module).name
                raise BayesbenchError(f"{home} has no '{part}'. {suggest(part, public)}")
            found = getattr(found, part)
        return found

    @cached_property
    def _module(self) -> ModuleType:
        if self._scope and (file := self._reference.file):
            return self._scope.run_file(file)
        return import_module(self._reference.module)


@contextmanager
def load(reference: Reference, module: Module | None = None) -> Iterator[Any]:
    """Yield the class or function, for use within this block and in this process."""
    module = module or Module(reference, take_snapshot(reference).sources)
    # Standard output is for results.
    with module.scope, redirect_stdout(sys.stderr), _same_environment():
        with explained(reference, "on import"):
            found = module.find(reference.attribute)
        yield found


@contextmanager
def _same_environment() -> Iterator[None]:
    """Restore the environment variables afterwards, or the workers would inherit the code's."""
    before = dict(os.environ)
    try:
        yield
    finally:
        for name in os.environ.keys() - before.keys():
            del os.environ[name]
        os.environ.update(before.items() - os.environ.items())


@contextmanager
def explained(reference: Reference, when: str) -> Iterator[None]:
    """Turn an error in outside code into one that names its file and line."""
    try:
        yield
    except BayesbenchError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame.lineno for frame in frames if frame.filename == reference.module]
        where = f"{reference.module}, line {own[-1]}," if own else reference.module
        raise BayesbenchError(f"{where} fails {when}: {type(error).__name__}: {error}") from None
