"""Splits that keep each group of rows on one side, made by scikit-learn's splitters."""

import warnings
from collections.abc import Iterable

import numpy as np

from bayesbench.support.seeds import derive_seed, frozen_stream

Pairs = Iterable[tuple[np.ndarray, np.ndarray]]  # the training and the test rows of each split


def by_first_row(values: np.ndarray) -> np.ndarray:
    """Number the distinct values as they appear, so that their names play no part."""
    _, first_rows, codes = np.unique(values, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first_rows))[codes].astype(np.int32)


def group_folds(groups: np.ndarray, folds: int, seed: int, repeat: int) -> Pairs:
    from sklearn.model_selection import GroupKFold

    splitter = GroupKFold(folds, shuffle=True, random_state=derive_seed("split", seed, repeat))
    return splitter.split(groups, groups=groups)


def stratified_group_folds(
    groups: np.ndarray, y: np.ndarray, folds: int, seed: int, repeat: int
) -> Pairs:
    from sklearn.model_selection import StratifiedGroupKFold

    # The groups are shuffled here, since scikit-learn's `shuffle` can upset the strata.
    shuffled = frozen_stream("split", seed, repeat).permutation(groups.max() + 1)[groups]
    with warnings.catch_warnings(action="ignore"):  # of rare classes, which get a note
        return list(StratifiedGroupKFold(folds).split(y, by_first_row(y), shuffled))


def group_holdout(groups: np.ndarray, n_tested: int, seed: int, repeat: int) -> Pairs:
    from sklearn.model_selection import GroupShuffleSplit

    state = derive_seed("split", seed, repeat)
    return GroupShuffleSplit(1, test_size=n_tested, random_state=state).split(groups, groups=groups)
