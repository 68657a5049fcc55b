"""The splits that a protocol makes of one dataset."""

from dataclasses import dataclass

import numpy as np

from bayesbench.protocols.splits import Split, SplitSettings


@dataclass(frozen=True, eq=False)
class Resampling:
    settings: SplitSettings
    splits: list[Split]
    # The mean rows of a split; of the largest size, for a learning curve.
    n_train: float
    n_test: float
    test_train_ratio: float  # for the corrected t-test
    notes: tuple[str, ...] = ()
    given: np.ndarray | None = None  # the rows, where the settings alone do not decide them

    def sizes(self, split: Split) -> tuple[int, int]:
        """About how many rows train, and how many test."""
        return split.size or round(self.n_train), int(self.n_test)
