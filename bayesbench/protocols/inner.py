"""The folds on which `tune` chooses, within the training rows of one split."""

import numpy as np

from bayesbench.protocols.base import Rows
from bayesbench.protocols.forward import forward_folds
from bayesbench.protocols.groups import group_folds
from bayesbench.protocols.splits import SplitSettings, pack_listing


def inner_folds(
    dataset: Rows, rows: np.ndarray, folds: int, seed: int
) -> tuple[SplitSettings, np.ndarray | None]:
    """Return the settings and any listing that split `rows`, keeping groups and time order."""
    groups = None if dataset.groups is None else dataset.groups[rows]
    if dataset.moments is not None:
        moments = dataset.moments[rows]
        if (folds := min(folds, len(np.unique(moments)) - 1)) < 1:
            raise ValueError("`tune` needs two times among the training rows, and there is one")
        pairs = [pair for pair in forward_folds(moments, groups, folds) if len(pair[0])]
        if not pairs:
            raise ValueError("`tune` needs a group that ends before another, and there is none")
    elif groups is not None:
        if (folds := min(folds, len(np.unique(groups)))) < 2:
            raise ValueError("`tune` needs two groups among the training rows, and there is one")
        pairs = list(group_folds(groups, folds, seed, 0))
    else:
        return SplitSettings("folds", seed, min(folds, len(rows)), True), None
    parts = [part for pair in pairs for part in pair]
    return SplitSettings("listed", seed, len(pairs)), pack_listing(parts)
