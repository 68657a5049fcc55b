"""Splits that train on the past and test on what follows."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np

from bayesbench.errors import BayesbenchError
from bayesbench.protocols.base import Rows, Unrepeated
from bayesbench.protocols.resampling import Resampling, listed
from bayesbench.support.sections import Count


class Forward(Unrepeated):
    kind: Literal["forward"]
    folds: Count = 5

    yields_to_own_splits: ClassVar[bool] = True
    no_repeats = "splits forward in time are the same in every repeat. Remove `repeats`."

    @property
    def splits_per_repeat(self) -> int:
        return self.folds

    def describe(self) -> str:
        splits = f"{self.folds:,} splits" if self.folds > 1 else "one split"
        return f"{splits} forward in time"

    def describe_grouped(self) -> str:
        return f"{self.describe()} with no group on both sides"

    def why_not(self, test: str) -> str | None:
        if test == "mcnemar":
            return None
        return (
            "a test over splits takes them for like samples of the rows, but splits forward in "
            "time train on more and more of them. Use McNemar's test, or a test over datasets."
        )

    def _resample(self, rows: Rows, seed: int, folder: Path) -> Resampling:
        if self.repeats > 1:  # from --repeats
            raise BayesbenchError(self.no_repeats)
        if rows.moments is None:
            raise BayesbenchError(
                f"splits forward in time need the time of each row. Set `order_by` for {rows.name}."
            )
        if (n_moments := len(np.unique(rows.moments))) <= self.folds:
            cure = f"Set `protocol: {{kind: forward, folds: {n_moments - 1}}}`"
            raise BayesbenchError(
                f"the rows of {rows.name} have {n_moments:,} of the {self.folds + 1:,} different "
                f"times that {self.describe()} would need. "
                f"{cure if n_moments > 1 else 'Check `order_by`'}."
            )
        pairs = list(forward_folds(rows.moments, rows.groups, self.folds))
        if not all(len(train) for train, _ in pairs):
            raise BayesbenchError(
                f"a split of {rows.name} has nothing to train on, since every earlier row is of a "
                "group that it tests. Remove `groups` to predict the future of known groups, or "
                "`order_by` to predict new groups."
            )
        return listed([pairs], rows.name, seed, "the protocol", "")


def forward_folds(
    moments: np.ndarray, groups: np.ndarray | None, folds: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the splits that TimeSeriesSplit makes of the distinct moments, as rows.

    The earlier rows of a group that is tested do not train.
    """
    distinct, ranks = np.unique(moments, return_inverse=True)
    width = len(distinct) // (folds + 1)
    for start in range(len(distinct) - folds * width, len(distinct), width):
        trains, tests = ranks < start, (ranks >= start) & (ranks < start + width)
        if groups is not None:
            trains &= ~np.isin(groups, groups[tests])
        yield np.flatnonzero(trains), np.flatnonzero(tests)
