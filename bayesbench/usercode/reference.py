"""Finds the code that a config names, without importing it."""

import os
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from bayesbench.errors import BayesbenchError
from bayesbench.support.paths import PACKAGE

OBJECT = "<object>"  # stands for the module of what a config holds as an object


class Reference(NamedTuple):
    """A class or a function, in an importable module or in a user's file."""

    module: str  # a dotted name, or the absolute path of a .py file
    attribute: str
    snapshot: str = ""  # the name of its code's snapshot, once a plan has taken one

    @property
    def file(self) -> Path | None:
        return Path(self.module) if self.module.endswith(".py") else None

    @property
    def is_ours(self) -> bool:
        return not self.file and self.module.partition(".")[0] == PACKAGE.name

    @property
    def target(self) -> str:
        return f"{self.module}.{self.attribute}"


def locate(target: str, folder: Path) -> Reference:
    """Read `module:name` or `file.py:name`, with files relative to `folder`."""
    module, _, attribute = (part.strip() for part in target.rpartition(":"))
    if not module or not attribute:
        raise BayesbenchError(f"write '{target}' as module:Name or file.py:Name.")
    if module == OBJECT:
        raise BayesbenchError(
            f"{attribute} was given as a Python object. Give it again, or name its file."
        )
    if module.endswith(".py"):
        path = Path(os.path.normpath(folder.resolve() / Path(module).expanduser()))
        if not path.is_file():
            raise BayesbenchError(f"there is no file {path}. Paths are relative to the config.")
        return Reference(str(path.resolve()), attribute)
    if home_of(module.partition(".")[0]):
        return Reference(module, attribute)
    if (folder / f"{module}.py").is_file():
        return locate(f"{module}.py:{attribute}", folder)
    raise BayesbenchError(
        f"the module '{module}' is not installed. Install it, or write file.py:{attribute}."
    )


def is_installed(path: Path) -> bool:
    """Return whether a path belongs to Python, to a package that pip has installed, or to us."""
    if {"site-packages", "dist-packages"} & set(path.parts):
        return True
    return PACKAGE in path.parents or Path(sysconfig.get_path("stdlib")) in path.parents


@cache
def is_users(file: str | None) -> bool:
    """Return whether it is a source file that belongs to no installed package."""
    return bool(file and file.endswith(".py") and not is_installed(Path(file)))


def home_of(top: str) -> Path | None:
    """Return the folder of a package or the file of a module, or None if it is not found."""
    try:
        spec = find_spec(top)
    except (ImportError, ValueError):
        return None
    if spec is None:
        return None
    return Path(next(iter(spec.submodule_search_locations or []), spec.origin or top))
