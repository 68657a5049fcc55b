"""How time and peak memory grow with freshly generated rows, with attributes and with ids."""

import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import bayesbench
from bayesbench.data.table import Schema, Table
from scripts.benchmark.peers import PEERS
from scripts.benchmark.timing import best_in_turns, best_seconds, in_three_bins, job

ROWS = 5000
WITH_IDS = ["NB", "AODE", "KDB", "C4.5", "RF10", "E-CIDIM", "BT", "LBR"]


def peak_megabytes(work: Callable[[], Any]) -> float:
    """numpy and numba both allocate through Python, so this sees their arrays."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def growth() -> list[list[str]]:
    shapes = [{"rows": ROWS}, {"rows": 10 * ROWS}, {"rows": ROWS, "irrelevant": 21}]
    tables = [
        in_three_bins(bayesbench.load_dataset({"generator": "waveform", **s})) for s in shapes
    ]
    changes = ["Ten times the rows", "Twice the attributes"]
    rows = [["Learner", "Time", *changes, "Memory", *changes]]
    for learner in PEERS:
        jobs = [
            job(partial(bayesbench.make_learner, learner, nominal=True), *table) for table in tables
        ]
        seconds = best_in_turns(*(partial(best_seconds, each) for each in jobs))
        peaks = [*map(peak_megabytes, jobs)]
        rows.append([learner, f"{1000 * seconds[0]:,.1f} ms"])
        rows[-1] += [f"{each / seconds[0]:.1f}×" for each in seconds[1:]] + [f"{peaks[0]:.1f} MB"]
        rows[-1] += [f"{each / peaks[0]:.1f}×" for each in peaks[1:]]
    return rows


def job_with_ids(learner: str, n_rows: int) -> Callable[[], Any]:
    """On two id columns, and a third that hints at the class, encoded as in a study."""
    rng = np.random.default_rng(0)
    columns = [np.arange(n_rows), rng.permutation(n_rows), rng.integers(3, size=n_rows)]
    schema = Schema(("id", "key", "kind"), (range(n_rows), range(n_rows), range(3)))
    table = Table.from_columns(schema, columns, n_rows)
    y = np.where(rng.random(n_rows) < 0.3, columns[2], rng.integers(3, size=n_rows))[::2]
    train, test = (table.take(np.arange(first, n_rows, 2)) for first in (0, 1))
    model = bayesbench.make_learner(learner)
    if "random_state" in model.get_params():
        model.set_params(random_state=0)
    return lambda: model.fit(train, y).predict_proba(test)


def growth_with_ids() -> list[list[str]]:
    rows = [["Learner", "Time", "Ten times the rows", "Memory", "Ten times the rows"]]
    for learner in WITH_IDS:
        jobs = [job_with_ids(learner, n_rows) for n_rows in (ROWS, 10 * ROWS)]
        short, long = best_in_turns(*(partial(best_seconds, each) for each in jobs))
        small, large = map(peak_megabytes, jobs)
        rows.append([learner, f"{1000 * short:,.1f} ms", f"{long / short:.1f}×"])
        rows[-1] += [f"{small:.1f} MB", f"{large / small:.1f}×"]
    return rows
