"""A protocol whose splits come from an object with scikit-learn's `split(X, y)`.

Its rows are listed while the study is planned. Jobs are keyed by those rows, not by its code.
"""

import copy
import inspect
import warnings
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from bayesbench._random import derive_seed
from bayesbench.document.section import Label, Value
from bayesbench.errors import BayesbenchError
from bayesbench.protocols.base import ONE_SPLIT, Protocol, Rows
from bayesbench.protocols.groups import Pairs
from bayesbench.protocols.listing import listed
from bayesbench.protocols.resampling import Resampling
from bayesbench.usercode.loading import explained, load
from bayesbench.usercode.reference import locate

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
        with load(reference) as factory, explained(reference, f"on {rows.name}"):
            seeds = (derive_seed("split", seed, repeat) for repeat in range(self.repeats))
            repeats = (self._pairs(factory, rows, each) for each in seeds)
            cure = "let it shuffle by an unset `random_state`"
            return listed(repeats, rows.name, seed, self.kind, cure)

    def _pairs(self, factory: Any, rows: Rows, seed: int) -> Pairs:
        """The splits of one repeat."""
        params, accepted = copy.deepcopy(self.params), inspect.signature(factory).parameters
        # scikit-learn refuses a seed where nothing is shuffled.
        shuffles = params.get("shuffle", getattr(accepted.get("shuffle"), "default", True))
        if "random_state" in accepted and params.get("random_state") is None and shuffles:
            params["random_state"] = seed
        splitter = factory(**params)
        if not hasattr(splitter, "split"):
            raise BayesbenchError(f"{self.kind} needs the method `split(X, y)`.")
        keywords = {}
        if rows._groups is None and self.kind.startswith("sklearn.") and "Group" in self.kind:
            raise BayesbenchError(f"{self.kind} needs groups. Set `groups` for {rows.name}.")
        if rows._groups is not None and "groups" in inspect.signature(splitter.split).parameters:
            keywords["groups"] = rows._groups.copy()
        with warnings.catch_warnings():  # a split that parts a group is refused, with the cure
            warnings.filterwarnings("ignore", "The groups parameter is ignored")
            pairs = splitter.split(rows.X.copy(), rows.y.copy(), **keywords)
        for train, test in pairs:
            yield self._positions(train, rows), self._positions(test, rows)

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
        return part
