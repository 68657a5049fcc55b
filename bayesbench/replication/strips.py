"""A claim as a picture: our seeds' spread, with the printed value marked on it."""

from dataclasses import dataclass

import numpy as np

from bayesbench.replication.rulings import Ruling

WIDTH, HEIGHT = 240, 22  # pixels, of the plot itself
_BINS = 25


@dataclass(frozen=True)
class Strip:
    """Positions are in pixels. The page's template draws it."""

    bars: list[tuple[float, float, float]]  # left, width, height
    band: tuple[float, float]  # the left and the width of the expected range
    null: float | None
    printed: float | None
    labels: list[tuple[float, str]]
    is_missed: bool
    description: str


def strip_of(ruling: Ruling) -> Strip | None:
    if (expectation := ruling.expectation) is None:
        return None
    runs, (low, high) = expectation.simulated, expectation.range
    is_count = expectation.decimals == 0
    marks = [mark for mark in (expectation.null, ruling.printed_value) if mark is not None]
    first, last = min(low, runs.min(), *marks), max(high, runs.max(), *marks)
    pad = 0.08 * (last - first) + (0.5 if is_count else 1e-9)

    def x(value: float) -> float:
        return round(WIDTH * (value - first + pad) / (last - first + 2 * pad), 1)

    if is_count:
        edges = np.arange(runs.min() - 0.5, runs.max() + 1)
    else:
        edges = np.linspace(low - pad / 10, high + pad / 10, _BINS)
    counts = np.histogram(runs, edges)[0]
    bars = [
        (x(left), round(max(x(right) - x(left) - 0.5, 0.5), 1), round(HEIGHT * n / counts.max(), 1))
        for left, right, n in zip(edges, edges[1:], counts, strict=False)
        if n
    ]
    labels: list[tuple[float, str]] = []
    for value in (*marks[::-1], *([] if ruling.printed_value is not None else [(low + high) / 2])):
        if all(abs(x(value) - other) > 36 for other, _ in labels):
            labels.append((x(value), f"{round(value, expectation.decimals):zg}"))
    printed = "" if ruling.printed_value is None else f"; printed {ruling.printed_value:g}"
    return Strip(
        bars,
        (x(low - is_count / 2), round(x(high + is_count / 2) - x(low - is_count / 2), 1)),
        None if expectation.null is None else x(expectation.null),
        None if ruling.printed_value is None else x(ruling.printed_value),
        labels,
        ruling.reproduced is False,
        f"{expectation.label}: expected {expectation.text()}{printed}",
    )
