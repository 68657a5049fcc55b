"""Where users wait, in this checkout and in release 0.2.0. Each figure is from a fresh process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bayesbench.metrics.table import FIT_TIMES
from bayesbench.workers.sharing import TIMED_SPLITS
from scripts.calibrate.diagnoses import DATASETS as SMALL

RELEASE = "f9a4c14"
ROOT = Path(__file__).parents[2]
_TURNS = 2
Study = dict[str, Any]

_SMALL_JOBS: Study = {
    "datasets": SMALL,
    "preprocess": {"discretize": {"method": "mdl"}},
    "protocol": {"folds": 10},
    "learners": ["NB", "AODE"],
}
_IN_THREE_BINS: Study = {
    "preprocess": {"discretize": {"method": "equal_width", "bins": 3, "fit_on": "all"}},
    "protocol": {"folds": 2},
}
_SHRUNK_TAN = _IN_THREE_BINS | {
    "datasets": ["covertype"],
    "learners": [{"learner": "TAN", "params": {"shrinkage": 5, "missing": "skip"}}],
}
_TWO_PARENTS = _IN_THREE_BINS | {
    "datasets": ["letter", "waveform-5000", "optdigits"],
    "learners": ["A2DE", "PA2DE", "FA2DE"],
}


@dataclass(frozen=True)
class Checkout:
    code: Path
    scratch: Path  # with a cache of its own, which starts empty

    def quickstart(self) -> float:
        return self._run(self.code / "configs" / "quickstart.yaml", 2)[0]

    def seconds(self, study: Study, repeats: int) -> float:
        return self._run(self._config(study, repeats), 1)[0]

    def in_the_learner(self, study: Study) -> float:
        summary = pd.read_csv(self._run(self._config(study, 2), 1)[1] / "summary.csv")
        return float(summary.loc[summary["metric"].isin(FIT_TIMES), "value"].sum())

    def _config(self, study: Study, repeats: int) -> Path:
        file, protocol = self.scratch / "study.yaml", study["protocol"] | {"repeats": repeats}
        file.write_text(json.dumps(study | {"protocol": protocol, "report": []}))
        return file

    def _run(self, config: Path, workers: int) -> tuple[float, Path]:
        """Return the wall time of a study, and its results folder."""
        out, start = tempfile.mkdtemp(dir=self.scratch), time.perf_counter()
        places = {"PYTHONPATH": str(self.code), "BAYESBENCH_CACHE_DIR": str(self.scratch / "cache")}
        line = [sys.executable, "-P", "-m", "bayesbench", "run", str(config), "--out", out]
        line += ["--jobs", str(workers)]
        subprocess.run(line, env=os.environ | places, capture_output=True, check=True)
        return time.perf_counter() - start, Path(out)


def beside_the_release() -> Iterator[list[str]]:
    yield ["Wait", "0.2.0", "Now", "Times faster"]
    with tempfile.TemporaryDirectory() as scratch:
        old, then, now = (Path(tempfile.mkdtemp(dir=scratch)) for _ in range(3))
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=old, check=True)
        both = Checkout(old, then), Checkout(ROOT, now)
        for each in both:  # as an installed package has it
            subprocess.run(
                [sys.executable, "-m", "compileall", "-q", each.code / "bayesbench"], check=True
            )
        yield _row("The quickstart, with nothing compiled", *(each.quickstart() for each in both))
        yield _row("13,200 small jobs on one worker", *_further_repeats(both, _SMALL_JOBS, 1, 30))
        shrunk = (each.in_the_learner(_SHRUNK_TAN) for each in both)
        yield _row("TAN with `shrinkage` on half of covertype", *shrunk)
        shared = _further_repeats(both, _TWO_PARENTS, -(-TIMED_SPLITS // 2), 10)
        yield _row("Ten more repeats of A2DE, PA2DE and FA2DE", *shared)


def _further_repeats(
    checkouts: tuple[Checkout, ...], study: Study, few: int, further: int
) -> list[float]:
    """Return each checkout's time for further repeats, which leaves out start-up and compiling."""
    short = _best_of_turns(checkouts, lambda each: each.seconds(study, few))
    long = _best_of_turns(checkouts, lambda each: each.seconds(study, few + further))
    return [more - less for less, more in zip(short, long, strict=True)]


def _best_of_turns(
    checkouts: tuple[Checkout, ...], timer: Callable[[Checkout], float]
) -> list[float]:
    turns = [[timer(each) for each in checkouts] for _ in range(_TURNS)]
    return [min(times) for times in zip(*turns, strict=True)]


def _row(wait: str, then: float, now: float) -> list[str]:
    return [wait, f"{then:.2f} s", f"{now:.2f} s", f"{then / now:.2f}"]
