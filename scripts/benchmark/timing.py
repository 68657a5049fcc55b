"""The input that every learner gets, and how one is timed."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from bayesbench.data.dataset import Dataset
from bayesbench.preprocess.binning import apply_cuts, fit_cuts

Arrays = tuple[np.ndarray, np.ndarray]
TURN = 0.15  # seconds of repeats
_ROUNDS = 12
_PATIENCE = 6.0  # seconds, after which slow rivals get no further round


def in_three_bins(data: Dataset) -> Arrays:
    table = apply_cuts(data.table, fit_cuts(data.table, None, 0, "equal_width", 3))
    return table.codes.astype(np.uint8), data.class_codes.astype(np.uint8)


def job(make: Callable[[], Any], X: np.ndarray, y: np.ndarray) -> Callable[[], Any]:
    """Fits on the even rows, and gives the probabilities of the odd ones."""
    train, classes, test = X[::2].copy(), y[::2].copy(), X[1::2].copy()
    return lambda: make().fit(train, classes).predict_proba(test)


def best_seconds(work: Callable[[], Any]) -> float:
    """One turn: the best of at least two runs, since the first may compile."""
    times: list[float] = []
    while len(times) < 2 or sum(times[1:]) < TURN:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def best_in_turns(*rivals: Callable[[], float]) -> list[float]:
    """Each rival's best. They take turns, since a machine's speed drifts from minute to minute."""
    rounds: list[list[float]] = []
    while len(rounds) < _ROUNDS and sum(map(sum, rounds)) < _PATIENCE:
        rounds.append([rival() for rival in rivals])
    return [min(times) for times in zip(*rounds, strict=True)]
