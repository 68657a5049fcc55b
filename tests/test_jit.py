"""The kernel cache, seen from fresh processes that use a small copy of the package."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from bayesbench.support.paths import PACKAGE

INNER = """
from bayesbench.support.kernels import kernel

@kernel(inline=True)
def step():
    return 1
"""
OUTER = """
from bayesbench.support.kernels import kernel
from bayesbench.inner import step

@kernel
def advance(x):
    return x + step()

@kernel
def divide(x, y):
    return x / y
"""
SCRIPT = """
import json, sys
from bayesbench.outer import advance
values = [advance(json.loads(word)) for word in sys.argv[1:]]
hits = sum(advance.stats.cache_hits.values()) if hasattr(advance, "stats") else None
print(json.dumps([values, hits]))
"""


@pytest.fixture
def site(tmp_path):
    package = tmp_path / "bayesbench"
    (package / "support").mkdir(parents=True)
    for name in ("__init__.py", "kernels.py", "paths.py", "source.py"):
        shutil.copy(PACKAGE / "support" / name, package / "support")
    for name, text in (("__init__", ""), ("inner", INNER), ("outer", OUTER)):
        (package / f"{name}.py").write_text(text)
    return tmp_path


def start(site, *arguments, script=SCRIPT, **variables):
    env = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    env |= {"BAYESBENCH_CACHE_DIR": str(site / "cache"), "PYTHONPATH": str(site), **variables}
    command = [sys.executable, "-B", "-c", script, *arguments]
    return subprocess.Popen(command, cwd=site, env=env, stdout=subprocess.PIPE, text=True)


def finish(process):
    output = process.communicate()[0]
    assert process.returncode == 0
    return tuple(json.loads(output))


def test_a_kernel_is_reused_until_a_file_that_it_imports_changes(site):
    before = set((site / "bayesbench").rglob("*"))
    assert finish(start(site, "1")) == ([2], 0)
    assert finish(start(site, "1")) == ([2], 1)
    (site / "bayesbench" / "inner.py").write_text(INNER.replace("return 1", "return 5"))
    assert finish(start(site, "1")) == ([6], 0)
    assert set((site / "bayesbench").rglob("*")) == before


def test_a_damaged_file_is_compiled_again(site):
    finish(start(site, "1"))
    (file,) = (site / "cache" / "kernels").iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    assert finish(start(site, "1")) == ([2], 0)


def test_an_unwritable_cache_is_done_without(site):
    (site / "cache").write_text("a file, where the folder should be")
    assert finish(start(site, "1")) == ([2], 0)
    assert not list(site.rglob("__pycache__"))


def test_simultaneous_workers_keep_their_signatures_apart(site):
    workers = [start(site, argument) for argument in ("1", "0.5", "1")]
    assert [finish(worker)[0] for worker in workers] == [[2], [1.5], [2]]
    assert finish(start(site, "1", "0.5")) == ([2, 1.5], 2)


def test_of_simultaneous_workers_only_one_compiles(site):
    workers = [start(site, "1") for _ in range(3)]
    assert sorted(finish(worker)[1] for worker in workers) == [0, 1, 1]


def test_a_helper_compiles_once_whatever_constants_it_is_given(site):
    caller = "\n@kernel\ndef both(n):\n    return divide(1, 2) + divide(3, n) + divide(n, n)\n"
    (site / "bayesbench" / "outer.py").write_text(OUTER + caller)
    script = "import bayesbench.outer as o; print([o.both(4)])"
    assert finish(start(site, script=script)) == (2.25,)
    assert len(list((site / "cache" / "kernels").glob("*divide*"))) == 1


def test_compiling_is_announced_but_loading_is_not(site):
    script = (
        "import bayesbench.outer as o, bayesbench.support.kernels as jit, gc; calls = [];"
        "jit.on_compiling.append(lambda: calls.append(1)); o.advance(1);"
        "print([len(calls), int(gc.isenabled())])"
    )
    assert [finish(start(site, script=script)) for _ in range(2)] == [(1, 1), (0, 1)]


def test_compilation_can_be_switched_off(site):
    assert finish(start(site, "1", NUMBA_DISABLE_JIT="1")) == ([2], None)
    assert not (site / "cache").exists()


def test_division_follows_numpy(site):
    script = "import json, bayesbench.outer as o; print(json.dumps([o.divide(1.0, 0.0)]))"
    assert finish(start(site, script=script)) == (float("inf"),)
