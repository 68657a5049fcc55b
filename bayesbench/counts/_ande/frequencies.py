"""What an averaged learner knows of its training rows: stored counts, and the means to more."""

from collections.abc import Iterator

import numpy as np

from bayesbench.counts._ande.batch import CountBatch
from bayesbench.counts._ande.counting import count_batches
from bayesbench.counts._ande.layout import Layout, plan_layout
from bayesbench.counts._training import Rows


class Frequencies:
    """The counts for sets of `n` parents, as far as they are stored.

    The rest, and those for any other number of parents, are counted when they are asked for.
    """

    def __init__(
        self, rows: tuple[np.ndarray, np.ndarray, np.ndarray], layout: Layout, n: int
    ) -> None:
        self.rows, self.layout, self.n = rows, layout, n
        self.total_weight = float(rows[2].sum())
        self._stored: list[CountBatch] = []
        self._complete = False

    def batches(self, n: int) -> Iterator[CountBatch]:
        """The counts of every set of `n` parents, in an order that the budget does not affect."""
        stored = self._stored if n == self.n else []
        yield from stored
        if not (n == self.n and self._complete):
            skip = sum(len(counts.parent_sets) for counts in stored)
            yield from count_batches(*self.rows, self.layout, n, skip)

    def store(self, budget: float) -> None:
        """Count, and keep the counts until they fill `budget` bytes."""
        for counts in count_batches(*self.rows, self.layout, self.n):
            budget -= counts.nbytes
            if budget < 0:
                return
            self._stored.append(counts)
        self._complete = True


def count_parent_sets(rows: Rows, n: int, memory_mb: float) -> Frequencies:
    """F(y, x_s) and F(y, x_s, x_i), for every set s of `n` attributes and every other attribute i.

    `memory_mb` bounds what is stored, and never changes a count. The result holds on to the rows.
    """
    layout = plan_layout(rows._codes, rows._n_values, rows.n_classes)
    frequencies = Frequencies((rows._codes, rows._y, rows._weights), layout, n)
    if memory_mb > 0:
        frequencies.store(memory_mb * 1e6)
    return frequencies
