"""A protocol whose splits come from an object with scikit-learn's `split(X, y)`.

Its rows are listed while the study is planned. Jobs are keyed by those rows, not by its code.
"""

import copy
import hashlib
import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from bayesbench._random import derive_seed
from bayesbench.document.section import Label, Value
from bayesbench.errors import BayesbenchError
from bayesbench.protocols.base import ONE_SPLIT, Protocol, Rows
from bayesbench.protocols.cross_validation import all_folds
from bayesbench.protocols.resampling import Resampling
from bayesbench.protocols.splits import SplitSettings, pack_listing
from bayesbench.usercode.loading import explained, load
from bayesbench.usercode.reference import locate

MAX_LISTED_ROWS = 500_000_000

# What is known of scikit-learn's splitters.
_FOLDS = {"KFold", "StratifiedKFold", "GroupKFold", "StratifiedGroupKFold"}
_SAMPLES = {"ShuffleSplit", "StratifiedShuffleSplit", "GroupShuffleSplit"}
_EXCHANGEABLE = _FOLDS | _SAMPLES | {"RepeatedKFold", "RepeatedStratifiedKFold", "LeaveOneGroupOut"}
_TEST_ONCE = _FOLDS | {"TimeSeriesSplit", "LeaveOneOut", "LeaveOneGroupOut", "PredefinedSplit"}


class OutsideProtocol(Protocol):
    kind: Annotated[str, Field(pattern=":")]
    params: dict[Label, Value] = {}

    @property
    def grows_by_repeats(self) -> bool:
        return False  # it may refuse repeats

    def describe(self) -> str:
        times = f"{self.repeats} repeats of " if self.repeats > 1 else ""
        settings = ", ".join(f"{key}={value}" for key, value in self.params.items())
        name = self.kind.rpartition(":")[2] + (f"({settings})" if settings else "")
        return f"{times}the splits of {name}"

    def why_not(self, test: str) -> str | None:
        module, _, name = self.kind.rpartition(":")
        known = name if module.startswith("sklearn.") else None
        is_single = known in _SAMPLES and self.params.get("n_splits") == 1
        if test == "5x2cv":
            is_5x2 = known in _FOLDS and (self.repeats, self.params.get("n_splits")) == (5, 2)
            return None if is_5x2 else super().why_not(test)
        if test == "mcnemar":
            if known in _TEST_ONCE or is_single:
                return None
            return (
                f"McNemar's test needs each row tested at most once in a repeat, which {name} "
                "does not promise. Use `holdout` or `cross_validation`."
            )
        if is_single and self.repeats == 1:
            return ONE_SPLIT
        if known in _EXCHANGEABLE:
            return None
        cure = "McNemar's test" if known in _TEST_ONCE else "`holdout` or `cross_validation`"
        return (
            "a t-test over splits takes them for like samples of the rows, each of many rows and "
            f"in no order, which {name} does not promise. Use {cure}, or a test over datasets."
        )

    def _resample(self, rows: Rows, seed: int, folder: Path) -> Resampling:
        reference = locate(self.kind, folder)
        parts: list[np.ndarray] = []
        of_repeats: list[list[np.ndarray]] = []
        n_listed = 0
        with load(reference) as factory, explained(reference, f"on {rows.name}"):
            for repeat in range(self.repeats):
                start = len(parts)
                for part in self._parts(factory, rows, derive_seed("split", seed, repeat)):
                    parts.append(part)
                    if (n_listed := n_listed + len(part)) > MAX_LISTED_ROWS:
                        raise BayesbenchError(
                            f"the splits of {rows.name} list over {MAX_LISTED_ROWS:,} rows, which "
                            "is the limit. Make fewer splits."
                        )
                of_repeats.append(parts[start:])
        folds = self._count_folds(of_repeats, rows)
        listing = pack_listing(parts)
        digest = hashlib.sha256(listing.data).hexdigest()[:32]
        n_train, n_test = (float(np.mean([*map(len, parts[side::2])])) for side in (0, 1))
        settings = SplitSettings("listed", seed, folds, listing=digest)
        splits, notes = all_folds(self.repeats, folds), _leaks(parts, len(rows))
        return Resampling(settings, splits, n_train, n_test, n_test / n_train, notes, listing)

    def _parts(self, factory: Any, rows: Rows, seed: int) -> Iterator[np.ndarray]:
        """The training rows, then the test rows, of each split of one repeat."""
        params, accepted = copy.deepcopy(self.params), inspect.signature(factory).parameters
        # scikit-learn refuses a seed where nothing is shuffled.
        shuffles = params.get("shuffle", getattr(accepted.get("shuffle"), "default", True))
        if "random_state" in accepted and params.get("random_state") is None and shuffles:
            params["random_state"] = seed
        splitter = factory(**params)
        if not hasattr(splitter, "split"):
            raise BayesbenchError(f"{self.kind} needs the method `split(X, y)`.")
        for train, test in splitter.split(rows.X.copy(), rows.y.copy()):
            yield from (self._positions(train, rows), self._positions(test, rows))

    def _positions(self, given: Any, rows: Rows) -> np.ndarray:
        part = np.asarray(given)
        if part.dtype == bool and part.shape == (len(rows),):
            part = np.flatnonzero(part)
        is_list = part.ndim == 1 and len(part) and part.dtype.kind in "iu"
        if not (is_list and part.min() >= 0 and part.max() < len(rows)):
            raise BayesbenchError(
                f"{self.kind} gave {np.array2string(part, threshold=6)} as rows of {rows.name}. "
                f"Each side of a split must list at least one position from 0 to {len(rows) - 1}."
            )
        return part.astype(np.int32)

    def _count_folds(self, of_repeats: list[list[np.ndarray]], rows: Rows) -> int:
        first, *others = of_repeats
        if not first or any(len(other) != len(first) for other in others):
            raise BayesbenchError(
                f"{self.kind} must split {rows.name} at least once, and as often in each repeat."
            )
        if others and all(all(map(np.array_equal, first, other)) for other in others):
            raise BayesbenchError(
                f"{self.kind} gives the same splits in every repeat, which would overstate their "
                "number in each test. Remove `repeats`, or let it shuffle by an unset "
                "`random_state`."
            )
        return len(first) // 2


def _leaks(parts: list[np.ndarray], n_rows: int) -> tuple[str, ...]:
    for train, test in zip(parts[::2], parts[1::2], strict=True):
        if np.bincount(train, minlength=n_rows)[test].any():
            return ("some test rows are training rows too, which flatters every score.",)
    return ()
