"""Digests of source code, found without importing it.

Stored jobs and compiled kernels are keyed by these, so that an edit to any file that they
depend on is never answered from a cache.
"""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from bayesbench.support.paths import PACKAGE

Sources = dict[Path, bytes]

# These files of ours name, check or locate things, or read old files. None can change a result
# unless it changes the rest of its key, as a search space does through its trials.
_INERT = {"specs", "spec", "spaces", "registry", "errors", "migrations", "paths", "source"}
# These packages import their public names on first use, so no import statement leads on from them.
_LAZY = (PACKAGE.name, f"{PACKAGE.name}.learners")


def own_sources(*modules: str) -> Sources:
    """Return the source of some modules of this package, and of all ours that they import."""
    return follow_imports([file for module in modules for file in _own_files(module)])[0]


def own_digest(*modules: str) -> str:
    """Return the digest of `own_sources`, to the byte."""
    return _combined({f: hashlib.sha256(s).hexdigest() for f, s in own_sources(*modules).items()})


def code_digest(sources: Mapping[Path, bytes]) -> str:
    """Return a digest that comments, docstrings and layout do not change."""
    return _combined({file: _syntax_digest(source) for file, source in sources.items()})


def follow_imports(starts: Iterable[Path], root: Path | None = None) -> tuple[Sources, set[str]]:
    """Follow imports through this package and through the files under `root`.

    Returns the files reached, and the top-level names of the imports that lead outside this
    package, whether or not `root` has them.
    """
    sources: Sources = {}
    outside: set[str] = set()
    waiting = list(starts)
    while waiting:
        file = waiting.pop()
        is_ours = PACKAGE in file.parents
        if file in sources or (is_ours and file.stem in _INERT):
            continue
        sources[file] = read_source(file)
        for level, module in imports_of(sources[file]):
            top = module.partition(".")[0]
            if level:
                waiting += _files_of(module, file.parents[level - 1])
            elif top == PACKAGE.name:
                waiting += _own_files(module)
            elif not is_ours:
                outside.add(top)
                waiting += _files_of(module, root) if root else []
    return sources, outside


def read_source(file: Path) -> bytes:
    return file.read_bytes().replace(b"\r\n", b"\n")


@lru_cache(maxsize=1024)
def imports_of(source: bytes) -> tuple[tuple[int, str], ...]:
    """Return (relative level, dotted name) of everything that the source may import."""
    try:
        waiting: list[ast.AST] = [ast.parse(source)]
    except (SyntaxError, ValueError):
        return ()  # importing the file reports this better
    found = []
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Import):
            found += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            found += [(node.level, prefix + alias.name) for alias in node.names]
        elif not isinstance(node, ast.expr):
            waiting.extend(ast.iter_child_nodes(node))
    return tuple(found)


def _own_files(dotted: str) -> list[Path]:
    """Return the files that define what a dotted name of ours stands for."""
    *_, deepest = _files_of(dotted, PACKAGE.parent)
    if deepest.stem != "__init__":
        return [deepest]
    package = ".".join(deepest.parent.relative_to(PACKAGE.parent).parts)
    if package not in _LAZY:
        return [deepest]
    name = dotted.removeprefix(package).lstrip(".")
    exported = _exported_classes(PACKAGE)
    return exported.get(name) or [file for files in exported.values() for file in files]


@cache
def _exported_classes(package: Path) -> dict[str, list[Path]]:
    """Return the files of the toolkit, and of each class that a lazy package may export."""
    homes = {"counts": list(package.glob("counts/__init__.py"))}
    for pattern in ("learners/**/*.py", "preprocess/*.py", "data/table.py", "errors.py"):
        for file in package.glob(pattern):
            for name in re.findall(rb"(?m)^class (\w+)", file.read_bytes()):
                homes.setdefault(name.decode(), []).append(file)
    return homes


def _files_of(module: str, base: Path) -> Iterator[Path]:
    """Yield the files that run when `module` is imported from the folder `base`."""
    for part in module.split("."):
        base = base / part
        for file in (base / "__init__.py", base.parent / f"{part}.py"):
            if file.is_file():
                yield file


def _combined(digests: Mapping[Path, str]) -> str:
    named = sorted((file.name, digest) for file, digest in digests.items())
    return hashlib.sha256(repr(named).encode()).hexdigest()


@lru_cache(maxsize=1024)
def _syntax_digest(source: bytes) -> str:
    if b"__doc__" in source:  # its docstrings may be more than prose
        return hashlib.sha256(source).hexdigest()
    try:
        return hashlib.sha256(ascii(_syntax(ast.parse(source))).encode()).hexdigest()
    except (SyntaxError, ValueError, RecursionError):
        return hashlib.sha256(source).hexdigest()


def _syntax(node: Any) -> Any:
    """Return a tree as lists, without the empty fields that a newer Python adds."""
    if isinstance(node, list):
        return [_syntax(each) for each in node if not _is_docstring(each)]
    if not isinstance(node, ast.AST):
        return node
    fields = ((name, getattr(node, name, None)) for name in node._fields)
    return [type(node).__name__, *((n, _syntax(v)) for n, v in fields if v not in (None, []))]


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
