"""A digest of all that a pickle of an object would take to a worker.

The pickle's own bytes will not do: they hold file names, line numbers and a random id for each
class, so they differ whenever a cell is run again.
"""

import dis
import hashlib
import re
import sys
from collections.abc import Iterator
from itertools import pairwise
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import cloudpickle

from bayesbench.usercode.given import is_importable
from bayesbench.usercode.inputs import UNSEEN_NAMES
from bayesbench.usercode.pickling import LAZY_MEMBERS, REDUCERS, annotations_of
from bayesbench.usercode.reference import Reference

_ATOMS = (type(None), type(...), type(NotImplemented), bool, int, float, complex, str)
_HEAP_TYPE = 1 << 9  # the flag of every class that Python code makes
_OF_CODE = (
    *("co_code", "co_consts", "co_names", "co_varnames", "co_freevars", "co_cellvars"),
    *("co_argcount", "co_posonlyargcount", "co_kwonlyargcount", "co_flags", "co_exceptiontable"),
)
# Python's own records in a class, some of which appear only once it has been used.
_BOOKKEEPING = {"__dict__", "__weakref__", "__slotnames__", "__firstlineno__", "_abc_impl"}
# Names by which code reaches what no pickle holds: files, the environment, or code made of text.
_BUILT_IN_REACH = {"eval", "exec", "globals", "input", "__import__"}
_REACH = re.compile(
    r"(read|load)(_\w+)?|open|urlopen|loadtxt|loadmat|genfromtxt|fromfile|memmap|listdir|r?glob"
    r"|environ|getenv|import_module|run_path|check_output|connect|from_pretrained"
    rf"|scan_\w+|ParquetFile|File|memory_map|{UNSEEN_NAMES.pattern}"
)


class Fingerprint:
    """An object's digest. Code that a worker would import is listed in `imports` instead."""

    def __init__(self, thing: Any) -> None:
        self.imports: set[Reference] = set()
        self.doubt = ""  # why the digest may miss a change
        self.last_global = ""  # that was being read, if reading failed
        self._hash = hashlib.sha256()
        self._seen: dict[int, tuple[int, Any]] = {}  # keeps each alive, so that no id comes twice
        try:
            self._add(thing)
        except Exception as error:
            self.doubt = f"a part of it cannot be read ({type(error).__name__})"
        self.digest = self._hash.hexdigest()

    def _write(self, *parts: Any) -> None:
        self._hash.update(ascii(parts).encode())

    def _add(self, thing: Any) -> None:
        kind = type(thing)
        if kind in _ATOMS:
            self._write(thing)
        elif kind is bytes:
            self._write("bytes", hashlib.sha256(thing).hexdigest())
        elif kind is tuple:
            self._add_all("tuple", thing)
        elif kind is frozenset:
            self._add_all("frozenset", sorted(thing, key=repr))
        elif kind is CodeType:
            self._add_all("code", _parts_of_code(thing))
        elif id(thing) in self._seen:
            self._write("again", self._seen[id(thing)][0])
        else:
            self._seen[id(thing)] = len(self._seen), thing
            self._add_new(thing)

    def _add_all(self, label: str, parts: Any) -> None:
        self._write(label, len(parts))
        for part in parts:
            self._add(part)

    def _add_new(self, thing: Any) -> None:
        kind = type(thing)
        if kind is list:
            self._add_all("list", thing)
        elif kind is set:
            self._add_all("set", sorted(thing, key=repr))
        elif kind is dict:
            self._add_all("dict", list(thing.items()))
        elif isinstance(thing, ModuleType):
            self._import(thing.__name__)
            if sys.modules.get(thing.__name__) is not thing or _is_sent_whole(thing.__name__):
                self.doubt = f"it uses the module '{thing.__name__}', which is not imported by name"
        elif isinstance(thing, type | FunctionType) and _is_imported(thing):
            self._import(thing.__module__, thing.__qualname__)
        elif isinstance(thing, type):
            self._add_class(thing)
        elif kind is FunctionType:
            self._add_function(thing)
        elif kind is TypeVar:  # whose pickle holds a random id, as that of a compiled function does
            self._add_all("type variable", [thing.__name__, thing.__bound__, thing.__constraints__])
        elif kind.__module__.startswith("numba.") and hasattr(thing, "_reduce_states"):
            self._add_all("compiled", [kind, thing._reduce_states() | {"uuid": None}])
        else:
            self._add_instance(thing)

    def _add_class(self, cls: type) -> None:
        left_out = _BOOKKEEPING | LAZY_MEMBERS | {"__annotations__"}
        members = {name: each for name, each in vars(cls).items() if name not in left_out}
        members["__annotations__"] = annotations_of(cls)
        for slot in members.get("__slots__", ()):
            members.pop(slot, None)
        self._add_all("class", [cls.__qualname__, type(cls), cls.__bases__, members])

    def _add_function(self, function: FunctionType) -> None:
        signature = function.__defaults__, function.__kwdefaults__, annotations_of(function)
        self._add_all("function", [function.__qualname__, *signature, function.__dict__])
        self._add(function.__code__)
        for cell in function.__closure__ or ():
            self._add_all("cell", [] if cell == CellType() else [cell.cell_contents])
        for step in instructions_of(function.__code__):
            name = step.argval
            if step.opname == "IMPORT_NAME":
                self._import(name)
            elif step.opname.endswith(("_GLOBAL", "_NAME")) and name in function.__globals__:
                outer, self.last_global = self.last_global, name
                self._add_all("global", [name, function.__globals__[name]])
                self.last_global = outer
            elif (step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and name in _BUILT_IN_REACH) or (
                step.opcode in dis.hasname and _REACH.fullmatch(name)
            ):
                self._reaches_out(name)

    def _add_instance(self, thing: Any) -> None:
        reducer = REDUCERS.get(type(thing))
        reduced = reducer(thing) if reducer else thing.__reduce_ex__(4)
        if not isinstance(reduced, str):
            self._add_all("instance", [list(p) if isinstance(p, Iterator) else p for p in reduced])
        elif is_importable(thing, reduced):
            self._import(thing.__module__, reduced)
        else:  # such as a ufunc, which need not know its module
            self._import(type(thing).__module__, type(thing).__qualname__)
            self._write(reduced)

    def _import(self, module: str, name: str = "") -> None:
        self._write("import", module, name)
        self.imports.add(Reference(module, name))
        if _REACH.fullmatch(name):
            self._reaches_out(name)

    def _reaches_out(self, name: str) -> None:
        self.doubt = self.doubt or f"it uses `{name}`, and what that reads may have changed"


def _is_imported(thing: Any) -> bool:
    if isinstance(thing, type) and not thing.__flags__ & _HEAP_TYPE:
        return True  # written in C, although some cannot be found under their names
    return is_importable(thing) and not _is_sent_whole(thing.__module__)


def _is_sent_whole(module: str) -> bool:
    registered = cloudpickle.list_registry_pickle_by_value()
    return any(f"{module}.".startswith(f"{name}.") for name in registered)


def _parts_of_code(code: CodeType) -> list[Any]:
    parts = {field: getattr(code, field) for field in _OF_CODE}
    if "__firstlineno__" in code.co_names:
        # From Python 3.13 on, the body of a class loads its line number and stores it there.
        steps = list(dis.get_instructions(code))
        numbers = {
            load.offset
            for load, store in pairwise(steps)
            if (store.opname, store.argval) == ("STORE_NAME", "__firstlineno__")
        }
        parts["co_code"] = [(s.opname, s.argval) for s in steps if s.offset not in numbers]
        del parts["co_consts"]  # those that it uses are among the arguments
    return list(parts.values())


def instructions_of(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of some code, and of the code that is defined within it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions_of(constant)
