"""Kills a study at random moments, and checks that it still ends with the unbroken result.

Run it as `make soak`, or `python scripts/soak.py [KILLS]`.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from bayesbench.storage.results import open_results

STUDY = {
    "datasets": ["sklearn-iris", "tic-tac-toe", {"generator": "led", "rows": 3000}],
    "protocol": {"kind": "bias_variance"},
    "learners": ["NB", "AODE", "A2DE"],
    "report": [{"kind": "table"}, {"kind": "win_draw_loss"}],
}
_STEP = 20  # repeats added whenever a run ends before its kill, so that there is always work


def start(folder: Path, out: str, repeats: int) -> psutil.Popen:
    line = [sys.executable, "-m", "bayesbench", "run", "study.yaml", "--out", out, "--jobs", "1"]
    quiet = subprocess.DEVNULL
    return psutil.Popen([*line, "--repeats", str(repeats)], cwd=folder, stdout=quiet, stderr=quiet)


def finish(folder: Path, out: str, repeats: int) -> float:
    started = time.monotonic()
    if status := start(folder, out, repeats).wait():
        sys.exit(f"The run in {out} ended with status {status}.")
    return time.monotonic() - started


def kill(process: psutil.Popen, moment: float, with_workers: bool) -> bool:
    """Whether it was still running."""
    with suppress(psutil.TimeoutExpired):
        if status := process.wait(moment):
            sys.exit(f"A resumed run ended with status {status}.")
        return False
    with suppress(psutil.NoSuchProcess):
        for member in (process, *(process.children(recursive=True) if with_workers else ())):
            member.kill()
    process.wait()
    return True


def main(kills: int) -> None:
    chance, repeats = random.Random(1), _STEP
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "study.yaml").write_text(json.dumps(STUDY))
        finish(folder, "warm-up", 2)
        span = finish(folder, "unbroken", repeats)
        ends: Counter[bool] = Counter()
        while ends[True] < kills:
            moment, with_workers = chance.uniform(0.15, 1) * span, chance.random() < 0.5
            was_killed = kill(start(folder, "broken", repeats), moment, with_workers)
            ends[was_killed] += 1
            repeats += _STEP * (not was_killed or ends[True] % 3 == 0)
        tables = []
        for out in ("unbroken", "broken"):
            finish(folder, out, repeats)
            results = open_results(folder / out)
            tables.append(
                [t[~t.metric.str.endswith("time")] for t in (results.summary, results.folds)]
            )
    if not all(unbroken.equals(broken) for unbroken, broken in zip(*tables, strict=True)):
        sys.exit("The result differs from the unbroken run's.")
    print(f"After {kills} kills, all {len(tables[0][1]):,} fold scores equal the unbroken run's.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50)
