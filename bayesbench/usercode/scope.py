"""One user file's own view of the import system.

Two files may each import a `helper` of their own, or add to `sys.path`. Each therefore gets its
modules and its path only while its code runs. A scope can also forget its modules, so that the
next import makes them anew.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from bayesbench.support.source import Sources, read_source
from bayesbench.usercode.reference import is_installed, is_users
from bayesbench.usercode.state import state_of

_entered: list["Scope"] = []


class Scope:
    """A context in which imports are served from `sources`, whose files need not exist."""

    def __init__(self, folder: Path | None, sources: Sources) -> None:
        self.ran: Sources = {}  # each of the user's files that has been executed
        self._folder, self._sources = folder, sources
        self._outer_path = list(sys.path)
        self._path = sys.path + ([str(folder)] if folder else [])
        self._modules: dict[str, ModuleType] = {}
        self._names = set(self._shadowed())  # of the modules that are this scope's alone
        self._states: dict[ModuleType, bytes | None] = {}  # as their import left them
        self._importing: list[ModuleType] = []

    def __enter__(self) -> "Scope":
        if _entered:
            _entered[-1]._leave()
        _entered.append(self)
        self._arrive()
        return self

    def __exit__(self, *_: object) -> None:
        _entered.pop()._leave()
        if _entered:
            _entered[-1]._arrive()

    def run_file(self, file: Path) -> ModuleType:
        name = f"_bayesbench_user_{file.stem}"
        self._names.add(name)
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(file)
        with self.importing(module):
            exec(self.compile(file), vars(module))
        return module

    @property
    def modules(self) -> list[ModuleType]:
        """The modules that this scope has imported for itself alone."""
        return list(self._states)

    @contextmanager
    def importing(self, module: ModuleType) -> Iterator[None]:
        """Note the module's state once the outermost import ends, which may still add to it."""
        is_outermost = not self._importing
        self._importing.append(module)
        try:
            yield
        finally:
            if is_outermost:
                own = (each for each in self._importing if each.__name__ in self._names)
                self._states |= {each: state_of(each) for each in own}
                self._importing = []

    def has_changed(self) -> bool:
        """Return whether a module's variables may differ from what its import left."""
        return any(not then or state_of(each) != then for each, then in self._states.items())

    def forget(self) -> None:
        """Drop the scope's own modules. It must be the scope that was entered last."""
        for name in self._names:
            sys.modules.pop(name, None)
        self._states.clear()

    def hide(self, names: Iterable[str]) -> None:
        """Import those modules anew, although the process has them. Call this before entering."""
        self._names.update(names)

    def compile(self, file: Path) -> CodeType:
        """Compile from source: cached bytecode misses an edit of equal size in the same second."""
        source = self._sources[file] if file in self._sources else read_source(file)
        self.ran[file] = source
        return compile(source, str(file), "exec", dont_inherit=True)

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        """Locate a module. Python asks this first, for every import within the scope."""
        specs = (f.find_spec(name, path) for f in sys.meta_path[1:] if hasattr(f, "find_spec"))
        usual = next(filter(None, specs), None)
        if usual and usual.origin and not is_users(usual.origin):
            return usual
        is_own = path is None or name.partition(".")[0] in self._names
        own = self._find_own(name, path) if is_own else None
        if own and (own.origin or not _outranks_a_folder(usual)):
            self._names.add(name)
            return own
        if usual and usual.origin:  # a package under development
            if is_own and not _is_compiled(usual):
                self._names.add(name)
            return self._spec(name, Path(usual.origin))
        if usual and is_own and not _outranks_a_folder(usual) and not _is_compiled(usual):
            self._names.add(name)
        return usual

    def _find_own(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        if path is None:
            added = [entry for entry in sys.path if entry not in self._outer_path]
            path = added + ([str(self._folder)] if self._folder else [])
        places = [Path(folder).resolve() / name.rpartition(".")[2] for folder in path]
        for place in places:
            for file in (place / "__init__.py", place.with_name(f"{place.name}.py")):
                if file in self._sources or file.is_file():
                    return self._spec(name, file)
        held = {folder for file in self._sources for folder in file.parents}
        if folders := [str(place) for place in places if place in held or place.is_dir()]:
            namespace = ModuleSpec(name, None, is_package=True)
            namespace.submodule_search_locations = folders
            return namespace
        return None

    def _spec(self, name: str, file: Path) -> ModuleSpec | None:
        return spec_from_file_location(name, file, loader=_Loader(name, file, self))

    def _shadowed(self) -> Iterator[str]:
        """Yield the imported modules that have the name of a file beside the user's."""
        beside = {
            file.relative_to(self._folder).parts[0].removesuffix(".py")
            for file in self._sources
            if self._folder and self._folder in file.parents
        }
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] in beside and is_users(getattr(module, "__file__", None)):
                yield name

    def _arrive(self) -> None:
        self._hidden = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        self._outside = list(sys.path), sys.dont_write_bytecode
        sys.modules.update(self._modules)
        sys.path[:], sys.dont_write_bytecode = self._path, True
        sys.meta_path.insert(0, self)

    def _leave(self) -> None:
        sys.meta_path.remove(self)
        self._path = list(sys.path)
        self._modules = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.path[:], sys.dont_write_bytecode = self._outside
        sys.modules.update(self._hidden)


class _Loader(SourceFileLoader):
    def __init__(self, name: str, file: Path, scope: Scope) -> None:
        super().__init__(name, str(file))
        self._scope = scope

    def get_code(self, fullname: str) -> CodeType:
        return self._scope.compile(Path(self.path))

    def exec_module(self, module: ModuleType) -> None:
        with self._scope.importing(module):
            super().exec_module(module)


def imported_from(sources: Sources) -> list[str]:
    """Return the names of this process's modules that come from those files, and can come again."""
    if not sources:
        return []
    files = {
        name: getattr(each, "__dict__", {}).get("__file__")
        for name, each in list(sys.modules.items())
    }
    own = [
        n for n, file in files.items() if is_users(file) and Path(str(file)).resolve() in sources
    ]
    tops = {name.partition(".")[0] for name in own} - {"__main__", "__mp_main__"}
    specs = {top: getattr(sys.modules.get(top), "__spec__", None) for top in tops}
    plain = {top for top, spec in specs.items() if spec and not _is_compiled(spec)}
    return [name for name in files if name.partition(".")[0] in plain]


@cache
def watch_executions() -> None:
    """Start noting the files that run. Only workers may, as an audit hook cannot be removed."""
    sys.addaudithook(_note_execution)


def _note_execution(event: str, arguments: tuple[Any, ...]) -> None:
    """Record a file that is run by `runpy` or by a loader of the user's."""
    if event == "exec" and _entered and is_users(name := getattr(arguments[0], "co_filename", "")):
        file = Path(name).resolve()
        if file not in _entered[-1].ran and file.is_file():
            _entered[-1].ran[file] = read_source(file)


def _outranks_a_folder(spec: ModuleSpec | None) -> bool:
    """Return whether it is a real module or an installed namespace, which beat a bare folder."""
    if spec is None:
        return False
    folders = spec.submodule_search_locations or []
    return bool(spec.origin) or any(is_installed(Path(folder)) for folder in folders)


def _is_compiled(spec: ModuleSpec) -> bool:
    """Return whether a package has extension modules, which a process cannot import twice."""
    files = (f for folder in spec.submodule_search_locations or [] for f in Path(folder).rglob("*"))
    return any(file.name.endswith(tuple(EXTENSION_SUFFIXES)) for file in files)
