"""Where users wait, in this checkout and in release 0.1.0. Each figure is from a fresh process."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from scripts.calibrate.diagnoses import DATASETS as SMALL

RELEASE = "b9dafa6"
ROOT = Path(__file__).parents[2]
_TURNS = 3
_FIT_ALL = """
import bayesbench
from bayesbench.learners.registry import SPECS

data = bayesbench.load_dataset("credit-a")
X, y = data.X[:600:2], data.y[:600:2]
for name in SPECS:
    bayesbench.make_learner(name).fit(X, y).predict_proba(X)
"""
_SMALL_JOBS = {
    "datasets": SMALL,
    "preprocess": {"discretize": {"method": "mdl"}},
    "learners": ["NB", "AODE"],
    "report": [],
}


@dataclass(frozen=True)
class Checkout:
    code: Path
    scratch: Path

    def first_run(self) -> float:
        return self._study(self.code / "configs" / "quickstart.yaml", 2, "cold")

    def compiling(self) -> float:
        before = _cpu_of_children()
        self._python("also cold", "-c", _FIT_ALL)
        return _cpu_of_children() - before

    def small_jobs(self, workers: int, repeats: int) -> float:
        config = self.scratch / "small.yaml"
        config.write_text(json.dumps(_SMALL_JOBS | {"protocol": {"repeats": repeats}}))
        return self._study(config, workers, "also cold")

    def _study(self, config: Path, workers: int, cache: str) -> float:
        out, start = tempfile.mkdtemp(dir=self.scratch), time.perf_counter()
        self._python(cache, "-m", "bayesbench", "run", config, "--out", out, "--jobs", str(workers))
        return time.perf_counter() - start

    def _python(self, cache: str, *words: str | Path) -> None:
        places = {"PYTHONPATH": str(self.code), "BAYESBENCH_CACHE_DIR": str(self.scratch / cache)}
        line = [sys.executable, "-P", *words]
        subprocess.run(line, env=os.environ | places, capture_output=True, check=True)


def beside_the_release() -> Iterator[list[str]]:
    yield ["Wait", "0.1.0", "Now", "Times faster"]
    with tempfile.TemporaryDirectory() as scratch:
        old, then, now = (Path(tempfile.mkdtemp(dir=scratch)) for _ in range(3))
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=old, check=True)
        both = Checkout(old, then), Checkout(ROOT, now)
        yield _row("The quickstart, with nothing compiled", *(each.first_run() for each in both))
        yield _row("Compiling all learners, in CPU time", *(each.compiling() for each in both))
        one, two = (_small_jobs(both, workers) for workers in (1, 2))
        yield _row("13,200 small jobs on one worker", *one)
        yield _row("The same on two workers", *two)
        yield ["Two workers' gain", *(f"{a / b:.2f}" for a, b in zip(one, two, strict=True)), ""]


def _small_jobs(checkouts: tuple[Checkout, ...], workers: int) -> list[float]:
    """31 repeats less one, which leaves out start-up. Each time is the best of some turns."""
    seconds = defaultdict(list)
    for _, repeats, checkout in product(range(_TURNS), (1, 31), checkouts):
        seconds[checkout, repeats].append(checkout.small_jobs(workers, repeats))
    return [min(seconds[each, 31]) - min(seconds[each, 1]) for each in checkouts]


def _row(wait: str, then: float, now: float) -> list[str]:
    return [wait, f"{then:.1f} s", f"{now:.1f} s", f"{then / now:.2f}"]


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
