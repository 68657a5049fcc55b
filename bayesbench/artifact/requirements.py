"""Pins the installed packages that a study needs, and makes wheels of those that no index has."""

import hashlib
import tomllib
from base64 import urlsafe_b64encode
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bayesbench import __version__
from bayesbench.artifact.archive import Files, zipped
from bayesbench.support.paths import PACKAGE, shipped

WHEELS = "wheels"
_PURE = "Wheel-Version: 1.0\nGenerator: bayesbench\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_OF_THE_INSTALL = {"RECORD", "INSTALLER", "REQUESTED", "direct_url.json", "METADATA"}


class Needs(NamedTuple):
    versions: dict[str, str]  # by distribution, ours aside
    wheels: Files  # ours first
    text: str  # of requirements.txt


@cache
def installed_version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def needs_of(imported: Iterable[str]) -> Needs:
    """Return all that bayesbench and these installed top-level modules need, as it is installed."""
    own, providers = _own_requirements(), metadata.packages_distributions()
    wanted = list(own)
    for top in imported:
        names = providers.get(top, [top])
        wanted += [top] if top in names else names
    found = _with_dependencies(wanted)
    wheels, pins = dict([_own_wheel(own)]), []
    for name, distribution in found.items():
        if _is_from_no_index(distribution):
            wheels.update([_wheel_of(distribution)])
        else:  # an index has no local versions, such as 2.1+cpu
            pins.append(f"{name}=={distribution.version.partition('+')[0]}")
    text = "".join(f"{line}\n" for line in (*(f"./{path}" for path in wheels), *pins))
    return Needs({name: each.version for name, each in found.items()}, wheels, text)


def _own_requirements() -> list[str]:
    """Return our dependencies. The metadata of an editable install may be older than the clone."""
    if (file := PACKAGE.parent / "pyproject.toml").is_file():
        project = tomllib.loads(file.read_text("utf-8")).get("project", {})
        if project.get("name") == PACKAGE.name:
            return project["dependencies"]
    return list(_applying(metadata.requires(PACKAGE.name), ""))


def _applying(lines: list[str] | None, extra: str) -> Iterator[str]:
    """Yield the requirements that hold here, without their markers and their URLs."""
    for requirement in map(Requirement, lines or []):
        if not requirement.marker or requirement.marker.evaluate({"extra": extra}):
            requirement.marker = requirement.url = None
            yield str(requirement)


def _with_dependencies(lines: list[str]) -> dict[str, metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    waiting, seen = list(lines), set()
    while waiting:
        requirement = Requirement(waiting.pop())
        name = canonicalize_name(requirement.name)
        if name != PACKAGE.name and installed_version(name):
            found[name] = metadata.distribution(name)
            for extra in ("", *requirement.extras):
                if (name, extra) not in seen:
                    seen.add((name, extra))
                    waiting += _applying(found[name].requires, extra)
    return dict(sorted(found.items()))


def _is_from_no_index(distribution: metadata.Distribution) -> bool:
    """Return whether it came from a file or a URL, so that an index may have another of its name.

    conda's packages name the folder of their build, but are the index's.
    """
    installer = (distribution.read_text("INSTALLER") or "").strip()
    return bool(distribution.read_text("direct_url.json")) and installer != "conda"


def _own_wheel(requirements: list[str]) -> tuple[str, bytes]:
    """Return the package as it runs here, without the papers' results, which no rerun may use."""
    files = {n: c for n, c in _files_under(PACKAGE, PACKAGE.name) if "/_shipped/" not in n}
    for folder in ("configs", "datasets"):
        files.update(_files_under(shipped(folder), f"{PACKAGE.name}/_shipped/{folder}"))
    about = {
        "WHEEL": _PURE,
        "entry_points.txt": "[console_scripts]\nbayesbench = bayesbench.cli:main\n",
        "licenses/LICENSE": _own_licence(),
    }
    encoded = {name: text.encode() for name, text in about.items()}
    return _wheel(PACKAGE.name, __version__, requirements, files, encoded)


def _own_licence() -> str:
    if shipped("datasets").parent == PACKAGE.parent:  # a clone
        return (PACKAGE.parent / "LICENSE").read_text("utf-8")
    return metadata.distribution(PACKAGE.name).read_text("licenses/LICENSE") or ""


def _files_under(folder: Path, place: str) -> Iterator[tuple[str, bytes]]:
    for file in sorted(filter(Path.is_file, folder.rglob("*"))):
        path = file.relative_to(folder)
        if not any(part.startswith((".", "__pycache__")) for part in path.parts):
            yield f"{place}/{path.as_posix()}", file.read_bytes()


def _wheel_of(distribution: metadata.Distribution) -> tuple[str, bytes]:
    """Return an installed package as a wheel. An editable one's source goes with the study."""
    files, about = {}, {}
    is_editable = '"editable": true' in (distribution.read_text("direct_url.json") or "")
    for path in distribution.files or []:
        if path.parts[0].endswith(".dist-info"):
            if path.name not in _OF_THE_INSTALL:
                about["/".join(path.parts[1:])] = path.read_binary()
        elif not is_editable and path.parts[0] != ".." and path.suffix != ".pyc":
            files[path.as_posix()] = path.read_binary()
    requirements = list(_applying(distribution.requires, ""))
    return _wheel(distribution.name, distribution.version, requirements, files, about)


def _wheel(
    name: str, version: str, requirements: list[str], files: Files, about: Files
) -> tuple[str, bytes]:
    """Return a wheel's path and content. `about` has the files of its .dist-info folder."""
    stem = f"{canonicalize_name(name).replace('-', '_')}-{version}"
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    lines += [f"Requires-Dist: {line}" for line in requirements]
    about = about | {"METADATA": "".join(f"{line}\n" for line in lines).encode()}
    files = files | {f"{stem}.dist-info/{path}": content for path, content in about.items()}
    record = "".join(f'"{path}",{_hash(each)},{len(each)}\n' for path, each in files.items())
    files[f"{stem}.dist-info/RECORD"] = f"{record}{stem}.dist-info/RECORD,,\n".encode()
    tag = about["WHEEL"].decode().rpartition("Tag:")[2].split()[0]
    return f"{WHEELS}/{stem}-{tag}.whl", zipped(files)


def _hash(content: bytes) -> str:
    return f"sha256={urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip('=')}"
