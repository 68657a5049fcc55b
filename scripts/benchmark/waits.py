"""Where users wait, in this checkout and in release 0.1.0. Each figure is from a fresh process."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from scripts.calibrate.diagnoses import DATASETS as SMALL

RELEASE = "b9dafa6"
ROOT = Path(__file__).parents[2]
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

    def small_jobs(self, workers: int) -> float:
        """Eleven repeats less one, which leaves out start-up. The first run compiles."""
        seconds = []
        for repeats in (1, 1, 11):
            config = self.scratch / "small.yaml"
            config.write_text(json.dumps(_SMALL_JOBS | {"protocol": {"repeats": repeats}}))
            seconds.append(self._study(config, workers, "cold"))
        return seconds[2] - seconds[1]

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
        one, two = ([each.small_jobs(workers) for each in both] for workers in (1, 2))
        yield _row("4,400 small jobs on one worker", *one)
        yield _row("The same on two workers", *two)
        yield ["Two workers' gain", *(f"{a / b:.2f}" for a, b in zip(one, two, strict=True)), ""]


def _row(wait: str, then: float, now: float) -> list[str]:
    return [wait, f"{then:.1f} s", f"{now:.1f} s", f"{then / now:.2f}"]


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
