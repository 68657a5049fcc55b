"""The form in which counts are stored."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np


class CountBatch(NamedTuple):
    """The counts of a batch of parent sets. Modes are left out: they are what the totals leave."""

    parent_sets: np.ndarray  # (sets, n) attributes
    set_weights: np.ndarray  # per set, the weight of the rows that have all its parents
    set_starts: np.ndarray  # set s has the groups set_starts[s]:set_starts[s + 1]
    parent_values: np.ndarray  # (groups, n) codes
    group_starts: np.ndarray  # group g has the entries group_starts[g]:group_starts[g + 1]
    offsets: np.ndarray  # per entry, its offset in the group's child table
    word_starts: np.ndarray  # group g has words[word_starts[g]:word_starts[g + 1]]
    words: np.ndarray  # per entry, a count for each lane, not all 0; packed small if the group is

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)


def only_parents(batches: Iterable[CountBatch], allowed: np.ndarray) -> Iterator[CountBatch]:
    """The counts of the sets whose parents are all `allowed`, as views."""
    for counts in batches:
        wanted = allowed[counts.parent_sets].all(axis=1)
        edges = np.flatnonzero(np.diff(wanted, prepend=False, append=False))
        for start, stop in edges.reshape(-1, 2):
            yield counts._replace(
                parent_sets=counts.parent_sets[start:stop],
                set_weights=counts.set_weights[start:stop],
                set_starts=counts.set_starts[start : stop + 1],
            )
