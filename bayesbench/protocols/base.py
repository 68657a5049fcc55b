"""What every protocol can say and do."""

import typing
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from bayesbench.document.section import Count, Section
from bayesbench.errors import BayesbenchError
from bayesbench.protocols.resampling import Resampling

ONE_SPLIT = (
    "a t-test needs the spread over several splits, and there is only one. Set `repeats`, or use "
    "McNemar's test."
)


class Rows(typing.Protocol):
    """What a protocol reads of a dataset."""

    def __len__(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def classes(self) -> tuple[str, ...]: ...
    @property
    def X(self) -> Any: ...
    @property
    def y(self) -> Any: ...
    @property
    def _y(self) -> np.ndarray: ...
    @property
    def _splits(self) -> np.ndarray | None: ...


class Protocol(Section):
    """The `protocol` section of a config. Its fields are the keys."""

    kind: str
    repeats: Count = 1

    decomposes: ClassVar[bool] = False  # it keeps predicted labels, for bias and variance
    has_sizes: ClassVar[bool] = False  # its results are by training size
    pools_every_metric: ClassVar[bool] = False  # its folds are too small to be scored alone

    @property
    def splits_per_repeat(self) -> int:
        """As far as that is known without the data."""
        return 1

    @property
    def grows_by_repeats(self) -> bool:
        """Whether more repeats show what chance does to a run. If not, it takes more seeds."""
        return True

    def describe(self) -> str:
        """In the words of a caption."""
        raise NotImplementedError

    def why_not(self, test: str) -> str | None:
        """Why its splits break the assumptions of a test on one dataset, and the cure; or None.

        `test` is "t", "corrected_t" (the correlated Bayesian t-test too), "5x2cv" or "mcnemar".
        """
        if test == "5x2cv":
            return (
                f"the 5x2cv test needs exactly 5 repeats of 2 folds, not {self.describe()}. "
                "Set `protocol: {repeats: 5, folds: 2}`."
            )
        return None

    def is_part_of(self, other: "Protocol") -> bool:
        """Whether its results follow from those of `other`, on equal split settings."""
        return self.model_dump() == other.model_dump()

    def resample(self, rows: Rows, seed: int, folder: Path) -> Resampling:
        """`folder` is that of the config."""
        if rows._splits is not None:
            raise BayesbenchError(
                f"{rows.name} is an OpenML task, whose own splits do not suit {self.kind}. "
                "Name its data as {openml: ID}."
            )
        return self._resample(rows, seed, folder)

    def _resample(self, rows: Rows, seed: int, folder: Path) -> Resampling:
        raise NotImplementedError


def too_few(rows: Rows, need: str) -> BayesbenchError:
    return BayesbenchError(
        f"{rows.name} has {len(rows):,} rows, too few for {need}. "
        "Lower that, or leave the dataset out."
    )
