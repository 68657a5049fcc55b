"""Identifies the version of the code that a config names, without importing it."""

import sys
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from pathlib import Path

from bayesbench._paths import PACKAGE
from bayesbench._source import code_digest, follow_imports, own_digest
from bayesbench.usercode.reference import Reference, home_of


def worker_digest() -> str:
    """The digest of the code that every job runs."""
    return own_digest("bayesbench.jobs.worker")


def identify(reference: Reference) -> dict[str, str]:
    """Digests of the local code that the reference runs, and versions of the packages."""
    if reference.module.partition(".")[0] == PACKAGE.name and not reference.module.endswith(".py"):
        return {"code": own_digest(reference.module)}
    identity: dict[str, str] = {}
    waiting = {reference.module.partition(".")[0]}
    if reference.module.endswith(".py"):
        file = Path(reference.module)
        sources, waiting = follow_imports([file], file.parent)
        identity["code"] = code_digest(sources)
    while waiting:
        top = waiting.pop()
        if top in identity or top in sys.stdlib_module_names or top == PACKAGE.name:
            continue
        if not (home := home_of(top)):
            continue  # an optional import
        if {"site-packages", "dist-packages"} & set(home.parts) and (version := _version(top)):
            identity[top] = version
        else:  # under development, so its version number says nothing
            files = sorted(home.rglob("*.py")) if home.is_dir() else [home]
            sources, imported = follow_imports(files, home.parent)
            identity[top] = code_digest(sources)
            waiting |= imported
    return identity


def _version(top: str) -> str:
    try:
        return metadata.version("scikit-learn" if top == "sklearn" else top)
    except metadata.PackageNotFoundError:
        return " ".join(metadata.version(name) for name in _distributions().get(top, []))


@cache
def _distributions() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()
