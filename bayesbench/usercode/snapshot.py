"""The code behind a reference, as it was when the study was planned.

Workers run these bytes and not the files, so an edit during a run cannot reach a stored score.
"""

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from bayesbench.learners.registry import SPECS
from bayesbench.support.paths import PACKAGE
from bayesbench.support.source import (
    Sources,
    code_digest,
    follow_imports,
    imports_of,
    own_sources,
    read_source,
)
from bayesbench.usercode.reference import Reference, home_of, is_installed

DOUBT = "doubt"  # in an identity: why it may miss a change
PYTHON = sys.implementation.cache_tag  # a pickled function holds bytecode, which no other can run


@dataclass(frozen=True, eq=False)
class Snapshot:
    identity: dict[str, str]  # for keys: digests of its code, and the versions of its packages
    sources: Sources  # the user's own files
    own: dict[str, str]  # the digest of each file of ours that it runs, by its place in the package
    versions: dict[str, str]  # of the installed packages that it imports
    found: Sources  # further files, which were seen to run when it was imported
    pickled: str = ""  # in base 64, if the config holds an object in place of a name
    run: str = ""  # what no other run has, to stamp the reads that cannot be seen

    def folder(self, reference: Reference) -> Path:
        """Return the folder from which the paths of the code's other files are recorded."""
        if reference.file:
            return reference.file.parent
        folders = [file.parent for file in self.sources]
        return Path(os.path.commonpath(folders)) if folders else Path.cwd()

    def mismatch(self) -> str:
        """Name a package that is not here as it was in the snapshot, or return ""."""
        if self.pickled and self.identity["python"] != PYTHON:
            return "Python"
        files = (PACKAGE / name for name in self.own)
        if _own_digests({file: read_source(file) for file in files if file.is_file()}) != self.own:
            return PACKAGE.name
        found = versions_of(self.versions)
        return next((top for top in self.versions if found.get(top) != self.versions[top]), "")

    def save(self, file: Path) -> None:
        texts = {
            field: {path.as_posix(): source.decode("latin-1") for path, source in files.items()}
            for field, files in (("sources", self.sources), ("found", self.found))
        }
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(vars(self) | texts))

    @classmethod
    def read(cls, file: Path) -> "Snapshot":
        fields = json.loads(file.read_text())
        for field in ("sources", "found"):
            fields[field] = {Path(path): t.encode("latin-1") for path, t in fields[field].items()}
        return cls(**fields)


def snapshot_file(folder: Path, name: str) -> Path:
    return folder / "code" / f"{name}.json"


def take_snapshot(reference: Reference) -> Snapshot:
    """Record the code behind a reference by following import statements, importing nothing."""
    if reference.is_ours:
        ours = own_sources(reference.target)
        needed = []
        for spec in SPECS.values():
            if spec.library and spec.target == f"{reference.module}:{reference.attribute}":
                spec.require_library()
                needed.append(spec.library)
        known = {"code": code_digest(ours)} | _libraries_behind(ours)
        return Snapshot(known, {}, _own_digests(ours), versions_of(needed), {})
    identity: dict[str, str] = {}
    sources: Sources = {}
    waiting = {reference.module.partition(".")[0]}
    if file := reference.file:
        sources, waiting = follow_imports([file], file.parent)
        identity["code"] = code_digest(sources)
        # An installed package wins over a file of the same name beside the user's.
        beside = {f.relative_to(file.parent).parts[0] for f in sources if file.parent in f.parents}
        waiting -= {name.removesuffix(".py") for name in beside} - versions_of(waiting).keys()
    while waiting:
        top = waiting.pop()
        if top in identity or not (home := _home_outside(top)):
            continue
        if version := versions_of([top]).get(top):
            identity[top] = version
        else:  # under development, so its version number says nothing
            files = sorted(home.rglob("*.py")) if home.is_dir() else [home]
            reached, imported = follow_imports(filter(Path.is_file, files), home.parent)
            identity[top] = code_digest(reached)
            sources |= reached
            waiting |= imported
    users = {path: source for path, source in sources.items() if PACKAGE not in path.parents}
    return Snapshot(
        dict(sorted((_libraries_behind(sources) | identity).items())),
        users,
        _own_digests(sources),
        versions_of(identity.keys() - {"code"}),
        {},
    )


def stamp(file: Path, source: bytes) -> str:
    """Return a digest of a file that no import statement led to, and of the packages it imports."""
    imported = sorted(
        {module.partition(".")[0] for level, module in imports_of(source) if not level}
    )
    ours = [module for _, module in imports_of(source) if module.partition(".")[0] == PACKAGE.name]
    parts = code_digest({file: source} | own_sources(*ours)), versions_of(imported)
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def versions_of(names: Iterable[str]) -> dict[str, str]:
    """Return the version of each top-level name that belongs to an installed package."""
    homes = ((top, _home_outside(top)) for top in names)
    found = ((top, _version(top)) for top, home in homes if home and is_installed(home))
    return {top: version for top, version in found if version}


def _libraries_behind(sources: Sources) -> dict[str, str]:
    """Return the versions of the libraries whose baselines are among these files."""
    return versions_of(
        spec.library
        for spec in SPECS.values()
        if spec.library
        and PACKAGE.parent / f"{spec.target.partition(':')[0].replace('.', '/')}.py" in sources
    )


def _home_outside(top: str) -> Path | None:
    """Return where an import lives, or None for the standard library, us, or an absent one."""
    return None if top in sys.stdlib_module_names or top == PACKAGE.name else home_of(top)


def _own_digests(sources: Sources) -> dict[str, str]:
    return {
        file.relative_to(PACKAGE).as_posix(): hashlib.sha256(source).hexdigest()
        for file, source in sources.items()
        if PACKAGE in file.parents
    }


def _version(top: str) -> str:
    try:
        return metadata.version("scikit-learn" if top == "sklearn" else top)
    except metadata.PackageNotFoundError:
        return " ".join(metadata.version(name) for name in _distributions().get(top, []))


@cache
def _distributions() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()
