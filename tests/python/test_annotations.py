"""A notebook's annotated code has a steady key and reaches the workers, on every Python.

From 3.14 on an annotation is evaluated late, and may name what is not defined.
"""

import subprocess
import sys
from base64 import b64decode

import pytest

from bayesbench.usercode.objects import snapshot_of

# Earlier versions need the quotes.
ABSENT, NODE = (name if sys.version_info >= (3, 14) else repr(name) for name in ("Absent", "Node"))
CELL = f"""
import abc, dataclasses, functools, typing

LIMIT = 10

class Field:
    size: typing.Annotated[int, LIMIT] = 1

class Abstract(abc.ABC):
    size: complex = 2

    def same(self, other: bytes) -> {ABSENT}:
        return self

@dataclasses.dataclass
class Node:
    size: float = 3
    next: typing.Optional[{NODE}] = None
    other: {ABSENT} = None

@dataclasses.dataclass(slots=True, frozen=True)
class Slotted:
    size: int = 4

class Pair(typing.NamedTuple):
    size: int = 5
    other: {ABSENT} = None

def passing(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        return function(*arguments)
    return wrapper

@passing
def countdown(n: int, *, step: {ABSENT} = 1) -> list[{ABSENT}]:
    return n and countdown(n - step) + 1

def local():
    class Local:
        size: int = 7
    return Local()

def Mine():
    sizes = [each.size for each in (Field(), Abstract().same(b""), Node(), Slotted(), Pair())]
    limit = typing.get_type_hints(Field, include_extras=True)["size"].__metadata__[0]
    return [*sizes, countdown(6), local().size, limit]
"""


def cell(text=CELL):
    names = {"__name__": "__main__"}
    exec(compile(text, "<cell>", "exec"), names)
    return names


def identity(names):
    found = snapshot_of(names["Mine"], "Mine").identity
    assert "doubt" not in found
    return found


@pytest.mark.parametrize("lines", [2, 300])
def test_a_key_outlasts_a_move_and_other_names_of_the_notebook(lines):
    moved = "import threading\nlock = threading.Lock()" + "\n" * lines + CELL
    assert identity(cell(moved)) == identity(cell())


def test_a_key_outlasts_the_reading_of_annotations():
    names = cell()
    names["Mine"]()
    assert names["Abstract"].__annotations__ == {"size": complex}
    assert identity(names) == identity(names) == identity(cell())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("LIMIT = 10", "LIMIT = 11"),
        ("complex", "int"),
        ("bytes", "str"),
        ("float", "int"),
        ("list[", "set["),
        ("= 7", "= 8"),
    ],
)
def test_an_edit_changes_the_key(old, new):
    assert CELL.count(old) == 1
    assert identity(cell(CELL.replace(old, new))) != identity(cell())


def test_it_runs_in_another_process_with_its_annotations():
    pickled = b64decode(snapshot_of(cell()["Mine"], "Mine").pickled)
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer)())"
    printed = subprocess.check_output([sys.executable, "-c", script], input=pickled)
    assert printed.strip() == b"[1, 2, 3, 4, 5, 6, 7, 10]"


def test_an_alias_is_sent_and_keyed_by_its_value():
    text = ("type " * (sys.version_info >= (3, 12))) + "Size = list[int]\ndef Mine(a: Size): pass"
    edited = text.replace("int", "str")
    assert identity(cell(text)) == identity(cell(f"\n{text}")) != identity(cell(edited))
