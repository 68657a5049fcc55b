"""Gives a study's files their places in the artifact, and rewrites the paths that lead to them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from bayesbench.artifact.archive import MODULES, Files
from bayesbench.artifact.as_run import Used
from bayesbench.artifact.recorded import FILE_TARGET, data_paths, texts_in, with_texts
from bayesbench.data.catalog import catalog
from bayesbench.data.listed import data_file
from bayesbench.data.load import Request
from bayesbench.errors import BayesbenchError
from bayesbench.support.source import imports_of
from bayesbench.usercode.reference import home_of

_OUTSIDE = "outside"  # has a numbered folder for each place beyond the config's


class Layout:
    """A study's folder in the artifact. It stands for the config's folder and the working one."""

    def __init__(self, home: Path, configs: list[dict[str, Any]]) -> None:
        self.code: Files = {}
        self.datasets: Files = {}
        self.inputs: Files = {}  # the other files that the code read
        self._home = home
        self._texts = {text for config in configs for text in texts_in(config)}
        self._outside: dict[Path, str] = {}
        self._code_places: dict[Path, str] = {}
        self._moved: dict[str, str] = {}  # by a path as the config writes it
        for entry in (entry for config in configs for entry in config["datasets"]):
            self._moved |= {path: self._place(self._full(path)) for path in data_paths(entry)}

    def add_dataset(self, request: Request) -> bool:
        """Add the files of a dataset, and return whether it is the user's own."""
        entry = request.entry.model_dump(mode="json", exclude_defaults=True)
        files = [self._full(path) for path in data_paths(entry)]
        files += filter(None, [_own_named_file(entry)])
        for file in (each for named in files for each in _with_companions(named)):
            self._put(self.datasets, self._place(file), file.read_bytes())
        return bool(files)

    def add_code(self, used: Used) -> None:
        """Add a file or module with all that it uses, each where the others expect it."""
        beside = {name: path for name, path in used.read.items() if not _is_from_elsewhere(name)}
        files, main = [*used.sources, *beside.values()], used.reference.file
        places = {}
        for module in _imported_by_name(used):
            root = module.parent
            for file in files:
                is_apart = not (main and file.is_relative_to(main.parent))
                if file.is_relative_to(root if is_apart else module):
                    places[file] = f"{MODULES}/{file.relative_to(root).as_posix()}"
        if others := [file for file in files if file not in places]:
            root = Path(os.path.commonpath([file.parent for file in others]))
            if not main or root in Path.home().parents:
                far = max(others, key=lambda file: os.path.relpath(file, used.folder).count(".."))
                raise BayesbenchError(
                    f"{used.reference.attribute} uses {far}, which is too far from its code to "
                    f"move with it. Put it in {used.folder}, and run the study again."
                )
            places |= {file: self._place(file, root) for file in others}
        for file, source in used.sources.items():
            self._put(self.code, places[file], source)
        for name, path in used.read.items():
            place = places[path] if name in beside else self._place_of_input(name, path, used)
            self._put(self.inputs, place, path.read_bytes())
        if main:
            self._code_places[main] = places[main]

    def add_config(self, place: str, content: bytes) -> None:
        self._put(self.code, place, content)

    def rewritten(self, manifest: dict[str, Any]) -> dict[str, Any]:
        """Return a manifest whose paths lead from the study's folder in the artifact."""
        manifest = with_texts(manifest, self._relocated)
        for entry in manifest["config"]["datasets"]:
            if file := _own_named_file(entry):
                name = entry.pop("dataset")
                entry |= {"name": entry.get("name", name), "path": self._place(file)}
        return manifest

    def _relocated(self, text: str) -> str:
        if text in self._moved:
            return _unless_same(text, self._moved[text])
        if text in self._texts and (target := FILE_TARGET.fullmatch(text)):
            file = self._full(target[1]).resolve()
            place = self._code_places.get(file) or self._place(file)
            return f"{_unless_same(target[1], place)}:{target[2]}"
        module, colon, name = text.partition(":")  # `mine:X` may stand for `mine.py:X`
        if colon and (beside := self._code_places.get(self._home / f"{module}.py")):
            return text if home_of(module) else f"{beside}:{name}"
        return text

    def _full(self, path: str) -> Path:
        return Path(os.path.normpath(self._home / Path(path).expanduser()))

    def _place(self, file: Path, root: Path | None = None) -> str:
        """Return the place of a file that moves with all that is under `root`."""
        root = root or file.parent
        if root.is_relative_to(self._home):
            return file.relative_to(self._home).as_posix()
        folder = self._outside.setdefault(root, f"{_OUTSIDE}/{len(self._outside) + 1}")
        return f"{folder}/{file.relative_to(root).as_posix()}"

    def _place_of_input(self, name: str, path: Path, used: Used) -> str:
        """Place a file that was read from the working folder, or by a path that the config gave."""
        spelt = Path(os.path.normpath(Path(name).expanduser()))
        if not spelt.anchor and ".." not in spelt.parts:
            return spelt.as_posix()
        for text in sorted(text for text in self._texts if re.search(r"[/\\]", text)):
            given = Path(os.path.normpath(os.path.expanduser(text)))  # noqa: PTH111, it never raises
            if given.name and spelt.is_relative_to(given):
                rest = spelt.relative_to(given)
                named = path.parents[len(rest.parts) - 1] if rest.parts else path
                place = self._place(named)
                self._moved[text] = place + "/" * text.endswith("/")
                return PurePosixPath(place, rest.as_posix()).as_posix()
        raise BayesbenchError(
            f"{used.reference.attribute} reads {name}, a path that another machine lacks. Let the "
            "code find the file from its own `__file__`, or give it the path in `params`, and run "
            "the study again."
        )

    def _put(self, files: Files, place: str, content: bytes) -> None:
        for other in (self.code, self.datasets, self.inputs):
            if other.get(place, content) != content:
                raise BayesbenchError(
                    f"two files of the study would both be {place} in the artifact. Rename one, "
                    "and run the study again."
                )
        files[place] = content


def _unless_same(path: str, place: str) -> str:
    """Return the place, or the path as it was written if that leads there, as ./mine.py does."""
    return path if PurePosixPath(path) == PurePosixPath(place) else place


def _is_from_elsewhere(name: str) -> bool:
    """Return whether a recorded name leads from anywhere but the folder of the code."""
    return name.startswith(("./", "~/")) or Path(name).is_absolute()


def _imported_by_name(used: Used) -> Iterator[Path]:
    """Yield the user's modules and packages that the code finds on Python's path, not beside it."""
    main = used.reference.file
    for home in map(home_of, sorted(imported_by(used))):
        is_users = home and any(file.is_relative_to(home) for file in used.sources)
        if home and is_users and not (main and home.parent == main.parent):
            yield home


def imported_by(used: Used) -> set[str]:
    """Return the top-level names that the code imports, with its own if it is a module."""
    imports = (each for source in used.sources.values() for each in imports_of(source))
    modules = [module for level, module in imports if not level]
    modules += [] if used.reference.file else [used.reference.module]
    return {module.partition(".")[0] for module in modules}


def _own_named_file(entry: dict[str, Any]) -> Path | None:
    """Return the file of a dataset that is named as if the catalog had it."""
    name = entry.get("dataset")
    file = data_file(name) if name and name not in catalog() else None
    return file and file.parent.resolve() / file.name


def _with_companions(file: Path) -> list[Path]:
    """Return a file with the other half of its pair, if it is in the format of C4.5."""
    parts = re.fullmatch(r"(?i)(.+)\.(names|data|test)(\.\w+)?", file.name)
    if not parts:
        return [file]
    other = rf"(?i){re.escape(parts[1])}\.{'data' if parts[2].lower() == 'names' else 'names'}"
    near = sorted(file.parent.iterdir())
    return [file, *(f for f in near if re.fullmatch(rf"{other}(\.(gz|bz2|xz|zip|z))?", f.name))]
