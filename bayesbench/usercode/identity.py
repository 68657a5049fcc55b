"""Finds the code that a config names, and identifies its version, without importing it."""

import os
import sys
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from bayesbench._paths import PACKAGE
from bayesbench._source import lazy_homes, own_digest, walk_imports
from bayesbench.errors import BayesbenchError
from bayesbench.jobs.job import Reference


def locate(target: str, folder: Path) -> Reference:
    """Read `module:name` or `file.py:name`, with files relative to `folder`."""
    module, _, attribute = (part.strip() for part in target.rpartition(":"))
    if not module or not attribute:
        raise BayesbenchError(f"write '{target}' as module:Name or file.py:Name.")
    if module.endswith(".py"):
        path = Path(os.path.normpath(folder.resolve() / Path(module).expanduser()))
        if not path.is_file():
            raise BayesbenchError(f"there is no file {path}. Paths are relative to the config.")
        return Reference(str(path.resolve()), attribute)
    if _home(module.partition(".")[0]):
        return Reference(module, attribute)
    if (folder / f"{module}.py").is_file():
        return locate(f"{module}.py:{attribute}", folder)
    raise BayesbenchError(
        f"the module '{module}' is not installed. Install it, or write file.py:{attribute}."
    )


def harness() -> str:
    """The digest of the code that every job runs."""
    return own_digest("bayesbench.jobs.worker")


def identify(reference: Reference) -> dict[str, str]:
    """Digests of the local code that the reference runs, and versions of the packages."""
    if reference.module.partition(".")[0] == PACKAGE.name and not reference.module.endswith(".py"):
        return {"code": own_digest(reference.module, *lazy_homes(reference.module))}
    identity: dict[str, str] = {}
    waiting = {reference.module.partition(".")[0]}
    if reference.module.endswith(".py"):
        file = Path(reference.module)
        identity["code"], waiting = walk_imports([file], file.parent)
    while waiting:
        top = waiting.pop()
        if top in identity or top in sys.stdlib_module_names or top == PACKAGE.name:
            continue
        if not (home := _home(top)):
            continue  # an optional import
        if {"site-packages", "dist-packages"} & set(home.parts) and (version := _version(top)):
            identity[top] = version
        else:  # under development, so its version number says nothing
            files = sorted(home.rglob("*.py")) if home.is_dir() else [home]
            identity[top], imported = walk_imports(files, home.parent)
            waiting |= imported
    return identity


def _home(top: str) -> Path | None:
    """The folder of a package, or the file of a module."""
    try:
        spec = find_spec(top)
    except (ImportError, ValueError):
        return None
    if spec is None:
        return None
    return Path(next(iter(spec.submodule_search_locations or []), spec.origin or top))


def _version(top: str) -> str:
    try:
        return metadata.version("scikit-learn" if top == "sklearn" else top)
    except metadata.PackageNotFoundError:
        return " ".join(metadata.version(name) for name in _distributions().get(top, []))


@cache
def _distributions() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()
