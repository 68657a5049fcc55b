"""RF100 on undiscretized data, beside scikit-learn's forest and, if it is installed, oneDAL's."""

from functools import partial
from importlib import import_module
from importlib.util import find_spec
from statistics import geometric_mean

import numpy as np

import bayesbench
from scripts.benchmark.timing import best_in_turns, best_seconds, job

DATASETS = ["waveform-5000", "magic", "letter", "spambase"]
PEERS = {"scikit-learn": "sklearn", "oneDAL": "sklearnex"}


def ratios() -> list[list[str]]:
    peers = {
        name: partial(import_module(f"{package}.ensemble").RandomForestClassifier, n_jobs=1)
        for name, package in PEERS.items()
        if find_spec(package)
    }
    makers = [partial(bayesbench.make_learner, "RF100", nominal=False), *peers.values()]
    times = []
    for data in map(bayesbench.load_dataset, DATASETS):
        X, y = data.X.to_numpy(np.float64), data.class_codes
        times.append(best_in_turns(*(partial(best_seconds, job(make, X, y)) for make in makers)))
    ours, *theirs = np.transpose(times)
    rows = [["Forest", *DATASETS, "Times faster"], ["RF100", *map(_in_ms, ours), ""]]
    for name, seconds in zip(peers, theirs, strict=True):
        cells = [f"{_in_ms(s)} ({s / own:.1f}×)" for s, own in zip(seconds, ours, strict=True)]
        rows.append([name, *cells, f"**{geometric_mean(seconds / ours):.2f}**"])
    return rows


def _in_ms(seconds: float) -> str:
    return f"{1000 * seconds:,.0f} ms"
