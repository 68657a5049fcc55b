"""Wall times of whole studies, through the real runner."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from bayesbench.experiment.runner import Runner
from bayesbench.experiment.workflow import PlannedStudy
from bayesbench.planning.selection import Selection
from bayesbench.workers.executor import Events, Finished, Limits, RunOptions
from bayesbench.workers.job import Job
from bayesbench.workers.pool import Pool

LETTER: dict[str, Any] = {
    "datasets": ["letter"],
    "preprocess": {"discretize": {"method": "equal_width", "bins": 3, "fit_on": "all"}},
    "protocol": {"kind": "bias_variance", "repeats": 50, "folds": 2},
    "learners": ["AODE"],
}
LONG = LETTER | {"datasets": ["letter", "waveform-5000"], "learners": ["AODE", "A2DE", "RF100"]}


class Stopwatch(Pool):
    """The wall time of the jobs. It starts when the first has ended, to leave out start-up."""

    seconds = 0.0

    def run(self, batches: list[list[Job]], data_folder: Path) -> Events:
        ends = []
        for events in super().run(batches, data_folder):
            ends += [time.perf_counter() for event in events if isinstance(event, Finished)]
            yield events
        self.seconds = (ends[-1] - ends[0]) * len(ends) / (len(ends) - 1)


def _seconds(config: dict[str, Any] | Path, workers: int, folder: Path) -> float:
    watch = Stopwatch(workers, Limits(), folder / "scratch")
    with Runner(RunOptions(workers), quiet=True, executor=watch) as runner:
        PlannedStudy(config, folder, Selection(), runner).run()
    return watch.seconds


def whole_job(weka: float) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        ours = _seconds(LETTER | {"report": []}, 1, Path(folder))
    cells = ["AODE, 50 × 2-fold on letter", f"{ours:.2f} s", f"{weka:.1f} s", f"{weka / ours:.1f}"]
    return [["Study", "Ours", "Weka", "Times faster"], cells]


def workers_and_rerun() -> list[list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (config := folder / "long.yaml").write_text(json.dumps(LONG))
        one, two = (_seconds(config, workers, folder / str(workers)) for workers in (1, 2))
        line = [sys.executable, "-m", "bayesbench", "run", str(config), "--out", str(folder / "2")]
        start = time.perf_counter()
        subprocess.run(line, capture_output=True, check=True)
        rerun = time.perf_counter() - start
    cells = [f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}", f"{rerun:.1f} s"]
    return [["One worker", "Two workers", "Times faster", "A rerun with nothing to do"], cells]
