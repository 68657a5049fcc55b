"""A protocol whose splits come from an object with scikit-learn's `split(X, y)`.

Its rows are listed while the study is planned. Jobs are keyed by those rows, not by its code.
"""

import copy
import inspect
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, WrapValidator

from bayesbench.errors import BayesbenchError
from bayesbench.protocols.base import ONE_SPLIT, Protocol, Rows
from bayesbench.protocols.groups import Pairs
from bayesbench.protocols.resampling import Resampling, check_listed_rows, listed
from bayesbench.support.sections import Label, Value, config_error
from bayesbench.support.seeds import derive_seed
from bayesbench.usercode.given import ObjectTarget, target_of
from bayesbench.usercode.loading import explained, load
from bayesbench.usercode.reference import Reference, locate

# What is known of scikit-learn's splitters.
_FOLDS = {"KFold", "StratifiedKFold", "GroupKFold", "StratifiedGroupKFold"}
_SAMPLES = {"ShuffleSplit", "StratifiedShuffleSplit", "GroupShuffleSplit"}
_EXCHANGEABLE = _FOLDS | _SAMPLES | {"RepeatedKFold", "RepeatedStratifiedKFold", "LeaveOneGroupOut"}
_TEST_ONCE = _FOLDS | {"TimeSeriesSplit", "LeaveOneOut", "LeaveOneGroupOut", "PredefinedSplit"}


def splitter_keys(keys: dict[str, Any]) -> dict[str, Any]:
    """Return the keys of a protocol whose `kind` is a splitter or its class, with text for that.

    One of scikit-learn's is spelt out as a config would name it, so that its tests are known.
    """
    splitter = keys["kind"]
    if inspect.isclass(splitter):
        return keys | {"kind": target_of(splitter)}
    cls = type(splitter)
    if keys.get("params"):
        raise config_error(f"this {cls.__name__} is built already. Give its class.", "params")
    if cls.__module__.startswith("sklearn.model_selection."):
        held = vars(splitter) | getattr(splitter, "cvargs", {})  # repeated splitters use cvargs
        declared = inspect.signature(cls).parameters
        params = {name: held.get(name, ...) for name in declared}
        if all(value is None or type(value) in (bool, int, float) for value in params.values()):
            changed = {k: v for k, v in params.items() if v != declared[k].default}
            return keys | {"kind": f"sklearn.model_selection:{cls.__name__}", "params": changed}
    return keys | {"kind": ObjectTarget.of(splitter, cls.__name__)}


def _keep_object(value: Any, as_text: Callable[[Any], str]) -> str:
    return value if isinstance(value, ObjectTarget) else as_text(value)


class OutsideProtocol(Protocol):
    kind: Annotated[str, Field(pattern=":"), WrapValidator(_keep_object)]
    params: dict[Label, Value] = {}
    allow_overlap: bool | None = None  # of a split's training and test rows

    @property
    def grows_by_repeats(self) -> bool:
        return False  # it may refuse repeats

    def describe(self) -> str:
        times = f"{self.repeats} repeats of " if self.repeats > 1 else ""
        settings = ", ".join(f"{key}={value}" for key, value in self.params.items())
        name = self.kind.rpartition(":")[2] + (f"({settings})" if settings else "")
        return f"{times}the splits of {name}" + " (test rows may also train)" * bool(
            self.allow_overlap
        )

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
        with ExitStack() as stack:
            if isinstance(self.kind, ObjectTarget):
                factory = self.kind.factory
                reference = Reference(type(factory).__name__, "")
            else:
                reference = locate(self.kind, folder)
                factory = stack.enter_context(load(reference))
            stack.enter_context(explained(reference, f"on {rows.name}"))
            seeds = (derive_seed("split", seed, repeat) for repeat in range(self.repeats))
            repeats = (self._checked_pairs(self._built(factory, each), rows) for each in seeds)
            cure = "let it shuffle by an unset `random_state`"
            made = listed(repeats, rows.name, seed, self.kind, cure)
        if (moments := self._shared_moments(rows)) is not None:
            note = f"TimeSeriesSplit splits and counts its {moments.max() + 1:,} times, not rows."
            return replace(made, notes=(note,))
        return made

    def _built(self, factory: Any, seed: int) -> Any:
        """Return a new splitter, which has the seed unless it has one of its own."""
        if hasattr(factory, "split") and not inspect.isclass(factory):
            splitter = copy.deepcopy(factory)
            if getattr(splitter, "random_state", seed) is None:
                splitter.random_state = seed
            return splitter
        params, accepted = copy.deepcopy(self.params), inspect.signature(factory).parameters
        # scikit-learn refuses a seed where nothing is shuffled.
        shuffles = params.get("shuffle", getattr(accepted.get("shuffle"), "default", True))
        if "random_state" in accepted and params.get("random_state") is None and shuffles:
            params["random_state"] = seed
        splitter = factory(**params)
        if not hasattr(splitter, "split"):
            raise BayesbenchError(f"{self.kind} needs the method `split(X, y)`.")
        return splitter

    def _checked_pairs(self, splitter: Any, rows: Rows) -> Pairs:
        """Yield the splits of one repeat. If there would be too many rows, refuse at once."""
        n_splits = self.repeats * _promised_splits(splitter, rows)
        for number, pair in enumerate(self._pairs(splitter, rows)):
            train, test = (self._positions(part, rows) for part in pair)
            if number == 0:
                check_listed_rows(n_splits * (len(train) + len(test)), rows.name)
            if not self.allow_overlap and np.isin(test, train, kind="table").any():
                raise BayesbenchError(
                    f"{self.kind} tests rows of {rows.name} that it also trains on, which flatters "
                    "every score. Keep them apart, or set the protocol's `allow_overlap: true`."
                )
            yield train, test

    def _pairs(self, splitter: Any, rows: Rows) -> Pairs:
        if (moments := self._shared_moments(rows)) is not None:
            pairs = splitter.split(np.unique(moments))
            return ((np.isin(moments, train), np.isin(moments, test)) for train, test in pairs)
        keywords = {}
        if rows.groups is None and self.kind.startswith("sklearn.") and "Group" in self.kind:
            raise BayesbenchError(f"{self.kind} needs groups. Set `groups` for {rows.name}.")
        if rows.groups is not None and "groups" in inspect.signature(splitter.split).parameters:
            keywords["groups"] = rows.groups.copy()
        with warnings.catch_warnings():  # a split that parts a group is refused, with the cure
            warnings.filterwarnings("ignore", "The groups parameter is ignored")
            return splitter.split(rows.X.copy(), rows.y.copy(), **keywords)

    def _shared_moments(self, rows: Rows) -> np.ndarray | None:
        """Return each row's moment, if TimeSeriesSplit would part rows that share one."""
        in_time = self.kind.startswith("sklearn.") and self.kind.endswith(":TimeSeriesSplit")
        if in_time and rows.moments is not None and rows.moments.max() + 1 < len(rows):
            return rows.moments
        return None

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


def _promised_splits(splitter: Any, rows: Rows) -> int:
    """Return what the splitter's `get_n_splits` says, or 0 if it does not say."""
    with suppress(Exception), warnings.catch_warnings(action="ignore"):  # `split` names any fault
        return int(splitter.get_n_splits(rows.X.copy(), rows.y.copy(), copy.copy(rows.groups)))
    return 0
