"""Imports the class or function that a Reference names."""

import importlib.util
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from bayesbench.errors import BayesbenchError, suggest
from bayesbench.usercode.reference import Reference


def resolve(reference: Reference) -> Any:
    is_file = reference.module.endswith(".py")
    found = _run_file(Path(reference.module)) if is_file else import_module(reference.module)
    for part in reference.attribute.split("."):
        if not hasattr(found, part):
            public = [name for name in dir(found) if not name.startswith("_")]
            home = Path(reference.module).name if is_file else reference.module
            raise BayesbenchError(f"{home} has no '{part}'. {suggest(part, public)}")
        found = getattr(found, part)
    return found


def _run_file(path: Path) -> ModuleType:
    name = f"_bayesbench_user_{path.stem}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # for the modules beside it
    # Cached bytecode misses an edit that keeps a file's size and falls in the same second.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), module.__dict__)
    finally:
        sys.dont_write_bytecode = before
    return module
