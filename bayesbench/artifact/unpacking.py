"""Copies an artifact into a fresh folder, holding each file to its digest and adding own data."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from bayesbench.artifact.archive import INDEX, Index, manifest_digest
from bayesbench.errors import BayesbenchError, Unavailable
from bayesbench.storage.folder import has_digest


def edited_files(index: Index, root: Path) -> Iterator[str]:
    """Yield a sentence for each file that is not as it was packed."""
    if index.digest != index.own_digest():
        yield f"{INDEX} has been edited"
    for name, digest in index.files.items():
        if (root / name).is_file():
            if not (has_digest(root / name, digest) or _is_only_reported(index, root, name)):
                yield f"{name} has been edited"
        elif name not in index.datasets and name not in index.inputs:
            yield f"{name} is missing"


def _is_only_reported(index: Index, root: Path, name: str) -> bool:
    """Return whether it is a manifest that has changed only by the making of its report."""
    file = root / name
    has_report = name in index.manifests and file.with_name("report.html").is_file()
    return has_report and manifest_digest(file.read_bytes()) == index.manifests[name]


def copy_listed(index: Index, root: Path, data: Sequence[Path], fresh: Path) -> None:
    """Copy only what the index lists, so that no stray file takes part in the rerun."""
    for place in (place for place in data if not place.exists()):
        raise BayesbenchError(f"--data: there is no {place}. Name a file or a folder.")
    own = index.datasets | index.inputs
    offered = [file for place in data for file in (place, *sorted(place.rglob("*")))]
    faults = []
    for name in index.files | own:
        source = _own_file(name, own[name], root, offered) if name in own else root / name
        if name in own and not source.is_file():
            faults.append(f"{name} is missing.")
        elif name in index.inputs and not has_digest(source, own[name]):
            # A dataset is left to its fingerprint, which another way of saving it does not change.
            faults.append(f"{name} is not the file that the study's code read.")
        elif source.is_file():
            (fresh / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, fresh / name)
    if faults:
        raise Unavailable(
            "the artifact needs its authors' own data.\n  " + "\n  ".join(faults) + "\nAsk them "
            "for the files, and name the folder that holds them with --data. They can also pack "
            "again with --with-data."
        )


def _own_file(name: str, digest: str, root: Path, offered: list[Path]) -> Path:
    """Return the very file if it is at hand, or else one of its name, or else its place."""
    alike = [root / name, *(file for file in offered if file.name == PurePosixPath(name).name)]
    alike = list(filter(Path.is_file, alike))
    return next((file for file in alike if has_digest(file, digest)), [*alike, root / name][0])
