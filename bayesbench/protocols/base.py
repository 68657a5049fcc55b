"""What every protocol can say and do."""

import typing
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from pydantic import field_validator

from bayesbench.errors import BayesbenchError
from bayesbench.protocols.resampling import Resampling, all_folds
from bayesbench.protocols.splits import TEST, TRAIN, SplitSettings, splitter_for
from bayesbench.support.sections import Count, Section, config_error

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
    def class_codes(self) -> np.ndarray: ...
    @property
    def own_splits(self) -> np.ndarray | None: ...
    @property
    def groups(self) -> np.ndarray | None: ...
    @property
    def moments(self) -> np.ndarray | None: ...


class Protocol(Section):
    """The `protocol` section of a config. Its fields are the keys."""

    kind: str
    repeats: Count = 1

    decomposes: ClassVar[bool] = False  # it keeps predicted labels, for bias and variance
    has_sizes: ClassVar[bool] = False  # its results are by training size
    pools_every_metric: ClassVar[bool] = False  # its folds are too small to be scored alone
    yields_to_own_splits: ClassVar[bool] = False  # a dataset that has some is run under those

    @property
    def splits_per_repeat(self) -> int:
        """The number of splits in one repeat, as far as that is known without the data."""
        return 1

    @property
    def grows_by_repeats(self) -> bool:
        """Whether more repeats show what chance does to a run. If not, it takes more seeds."""
        return True

    def describe(self) -> str:
        """Return the protocol in words, for a caption."""
        raise NotImplementedError

    def describe_grouped(self) -> str:
        """Return the protocol in words, for a dataset with `groups`."""
        return f"{self.describe()} with groups kept whole"

    def describe_on(self, grouped: list[bool]) -> str:
        """Return the protocol in words, for datasets of which `grouped` marks those with groups."""
        if not any(grouped):
            return self.describe()
        whole = self.describe_grouped()
        return whole if all(grouped) else f"{self.describe()} (where there are groups, {whole})"

    def why_not(self, test: str) -> str | None:
        """Say why the splits do not suit a test on one dataset, and the cure; or return None.

        `test` is "t", "corrected_t" (the correlated Bayesian t-test too), "5x2cv" or "mcnemar".
        """
        if test == "5x2cv":
            return (
                f"the 5x2cv test needs exactly 5 repeats of 2 folds, not {self.describe()}. "
                "Set `protocol: {repeats: 5, folds: 2}`."
            )
        return None

    def is_part_of(self, other: "Protocol") -> bool:
        """Return whether its results follow from those of `other`, on equal split settings."""
        return self.model_dump() == other.model_dump()

    def resample(self, rows: Rows, seed: int, folder: Path) -> Resampling:
        """Return the checked splits of one dataset. `folder` is that of the config."""
        if len(rows) > 1 and np.ptp(rows.class_codes) == 0:
            only = rows.classes[rows.class_codes[0]]
            raise BayesbenchError(
                f"every row of {rows.name} has the class '{only}', so no "
                "learner can be wrong. Check its `target`, or leave the dataset out."
            )
        if rows.own_splits is None:
            made = self._resample(rows, seed, folder)
        elif self.yields_to_own_splits:
            made = _own_splits(rows.own_splits, seed)
        else:
            raise BayesbenchError(
                f"{rows.name} has its own splits, which do not suit {self.kind}. Remove its "
                "`test`, or name the data of an OpenML task as {openml: ID}."
            )
        _check_order(rows, made)
        _check_groups(rows, made)
        return made

    def _resample(self, rows: Rows, seed: int, folder: Path) -> Resampling:
        raise NotImplementedError


class Unrepeated(Protocol):
    """A protocol whose splits leave nothing to chance, so that it takes no repeats."""

    no_repeats: ClassVar[str]  # the refusal of some

    @field_validator("repeats")
    @classmethod
    def _once(cls, given: int) -> int:
        if given > 1:
            raise config_error(cls.no_repeats)
        return given

    @property
    def grows_by_repeats(self) -> bool:
        return False


def too_few(rows: Rows, need: str) -> BayesbenchError:
    return BayesbenchError(
        f"{rows.name} has {len(rows):,} rows, too few for {need}. "
        "Lower that, or leave the dataset out."
    )


def count_groups(rows: Rows, least: int, need: str) -> int:
    assert rows.groups is not None
    if (n_groups := int(rows.groups.max()) + 1) < least:
        raise BayesbenchError(
            f"{rows.name} has {n_groups:,} group{'s' * (n_groups > 1)}, too few for {need}. "
            f"Check `groups`{', or lower `folds`' * (n_groups > 1)}."
        )
    return n_groups


def refuse_groups(rows: Rows, protocol: str) -> None:
    if rows.groups is not None:
        raise BayesbenchError(
            f"{protocol} draws single rows, which would part the groups of {rows.name}. Use "
            "`cross_validation` or `holdout`, or remove `groups`."
        )


def _own_splits(roles: np.ndarray, seed: int) -> Resampling:
    """Return the splits that come with a dataset, from its `test` or its OpenML task."""
    repeats, folds, _ = roles.shape
    splits = all_folds(repeats, folds)
    n_train, n_test = (int(np.count_nonzero(roles == r)) / len(splits) for r in (TRAIN, TEST))
    note = f"the task's own {repeats} × {folds} splits are used, not the study's protocol."
    if len(splits) == 1:
        note = (
            f"its own split, of {n_train:,.0f} training and {n_test:,.0f} test rows, is used once, "
            "whatever the protocol's folds and repeats."
        )
    settings = SplitSettings("given", seed, folds, test_size=int(n_test))
    return Resampling(settings, splits, n_train, n_test, n_test / n_train, (note,), roles)


def _check_groups(rows: Rows, made: Resampling) -> None:
    groups = rows.groups
    if groups is None or made.settings.kind == "one_out":  # its folds are the groups
        return
    splitter = splitter_for(made.settings, rows.class_codes, made.given)
    for split in made.splits:
        tested = groups[splitter.test_rows(split)]
        if n_parted := len(np.intersect1d(groups[splitter.training_rows(split)], tested)):
            cure = "Use `cross_validation`, or a splitter that heeds groups, such as GroupKFold"
            if rows.moments is not None:
                cure = "Use `protocol: forward`, which heeds both groups and time"
            if rows.own_splits is not None:
                cure = "The split is its own: move those rows, or remove `groups`"
            raise BayesbenchError(
                f"a split of {rows.name} has {n_parted:,} of its groups among both the training "
                f"and the test rows. {cure}."
            )


def _check_order(rows: Rows, made: Resampling) -> None:
    """Refuse a split unless all its training rows are earlier than all its test rows."""
    if (moments := rows.moments) is None:
        return
    splitter = splitter_for(made.settings, rows.class_codes, made.given)
    for split in made.splits:
        last = moments[splitter.training_rows(split)].max()
        if last >= (first := moments[splitter.test_rows(split)].min()):
            when = "later than" if last > first else "of the same time as"
            cure = "Use `protocol: forward`, in a study whose datasets all have `order_by`"
            if rows.own_splits is not None:
                cure = "The split is its own: move those rows"
            raise BayesbenchError(
                f"{rows.name} has `order_by`, but a split trains on rows {when} some that it "
                f"tests. {cure}, or remove `order_by` if time does not matter."
            )
