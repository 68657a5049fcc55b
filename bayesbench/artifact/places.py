"""Finds the folders from which a study's paths lead. A manifest records none, but a store does."""

import os
import re
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bayesbench.artifact.recorded import FILE_TARGET, data_paths, texts_in
from bayesbench.errors import BayesbenchError
from bayesbench.storage.results import Results, with_variants
from bayesbench.storage.store import STORE, open_store
from bayesbench.support.documents import read_document
from bayesbench.usercode.reference import home_of

_LEVELS = 4  # of folders above the results, in which their config is looked for


class Places(NamedTuple):
    home: Path  # the config's folder
    working: Path  # where the study ran
    is_guess: bool = False  # neither the store nor the user named `home`


def places_of(study: Results, configs: Sequence[Path]) -> Places:
    """Return the places that the user names, or that are on record, or else the only that fit."""
    for file in configs:
        read_document(file)  # which refuses one that is not there
    name, paths = str(study.facts.config["name"]), _relative_paths(study)
    recorded = _recorded(study.folder)
    working = recorded.working if recorded and recorded.working.is_dir() else Path.cwd()
    named = [file.resolve().parent for file in configs if _is_config_of(file, name)]
    if recorded and (recorded.home in named or (not named and _has_any(recorded.home, paths))):
        return Places(recorded.home, working)
    if not paths:  # then any folder serves
        return Places([*named, Path.cwd()][0], working)
    if given := named or [file.resolve().parent for file in configs]:
        return Places(_only(given, study), working, is_guess=not named)
    return Places(_only(_nearby(study, name, paths), study), working, is_guess=True)


def store_folder(folder: Path) -> Path:
    """Return where the store is: a variant and a partial run share that of their study."""
    places = [folder, *folder.resolve().parents][:3]
    return next((place for place in places if (place / STORE).is_file()), folder)


def _recorded(folder: Path) -> Places | None:
    root = store_folder(folder).resolve()
    with open_store(root, to_write=False) as store:
        found = store.places(folder.resolve().relative_to(root).as_posix())
    return Places((root / found[0]).resolve(), (root / found[1]).resolve()) if found else None


def _only(homes: list[Path], study: Results) -> Path:
    first, *others = dict.fromkeys(homes)
    if others:
        raise BayesbenchError(
            f"{study.folder} may have run from {first} or from {others[0]}. Name its config, and "
            "no other of that name, with --config."
        )
    return first


def _nearby(study: Results, name: str, paths: set[Path]) -> list[Path]:
    """Return the folders around that have the study's files, at best with a config of its name."""
    folder, here = study.folder.resolve(), Path.cwd()
    shared = {Path(tempfile.gettempdir()).resolve(), *Path.home().parents}  # others write there
    above = [folder, *folder.parents][: _LEVELS + 1]
    near = [here, *(place for place in above if place not in shared and place != here)]
    files = {file for place in near for file in place.glob("*.y*ml")}
    # Folders beside results/ are the project's. Those beside the project are other projects.
    for place in set(near) & {here, *above[:3]}:
        files |= {*place.glob("*/*.y*ml"), *place.glob("*/*/*.y*ml")}
    homes = [
        file.parent.resolve()
        for file in sorted(files)
        if _has_any(file.parent, paths) and _is_config_of(file, name)
    ]
    # A dict has no file, and its paths are from where Python ran.
    homes = homes or [place for place in near if _has_any(place, paths)] or [here]
    return [place for place in above if place in homes][:1] or homes  # one that holds the results


def _has_any(place: Path, paths: set[Path]) -> bool:
    return any(os.path.isfile(place / path) for path in paths)  # noqa: PTH113, it never raises


def _is_config_of(file: Path, name: str) -> bool:
    with suppress(BayesbenchError):
        if isinstance(given := read_document(file)[0], dict):
            return f"{name}: ".startswith(f"{given.get('name') or file.stem}: ")
    return False


def _relative_paths(study: Results) -> set[Path]:
    paths = set()
    for config in (each.facts.config for each in with_variants(study)):
        paths |= {path for entry in config["datasets"] for path in data_paths(entry)}
        for text in texts_in(config):
            if target := FILE_TARGET.fullmatch(text):
                paths.add(target[1])
            elif (target := re.fullmatch(r"(\w+)[\w.]*:[\w.]+", text)) and not home_of(target[1]):
                paths |= {f"{target[1]}.py", f"{target[1]}/__init__.py"}
    return {Path(path) for path in paths if not Path(path).expanduser().is_absolute()}
