"""The ratio of test rows to training rows, which a corrected test over a dataset's splits needs.

The number of splits does not give it: 100 splits may be ten repeats of ten folds, or holdouts.
"""

import math
import re
from numbers import Integral, Real
from typing import NamedTuple

import pandas as pd

from bayesbench.comparison.roles import Roles
from bayesbench.errors import BayesbenchError
from bayesbench.support.text import bare

_WEKA_COUNTS = ["numberoftestinginstances", "numberoftraininginstances"]
_MLR3_PARTITIONS = ({"cv"}, {"custom_cv"}, {"loo"})  # each row is tested once
_MOST_FOLDS = 20  # more are likelier to be several cross-validations, numbered through


class Ratio(NamedTuple):
    value: float
    source: str  # the columns or the flag that gave it


def stated_ratios(scores: pd.DataFrame, roles: Roles) -> dict[str, Ratio]:
    """Return the ratio of each dataset for which the table settles it."""
    found = {str(name): _stated(own, roles) for name, own in scores.groupby("dataset")}
    return {name: ratio for name, ratio in found.items() if ratio}


def _stated(scores: pd.DataFrame, roles: Roles) -> Ratio | None:
    rows, columns = roles.rows.loc[scores.index.unique()], {bare(c): c for c in roles.rows}
    if all(name in columns for name in _WEKA_COUNTS):
        counts = rows[[columns[name] for name in _WEKA_COUNTS]]
        test, train = counts.apply(pd.to_numeric, errors="coerce").mean()
        if test > 0 and train > 0:
            return Ratio(test / train, " and ".join(counts))
    if "fold" not in scores or roles.columns("curve"):
        return None
    folds = scores.groupby("repeat" if "repeat" in scores else "dataset")["fold"].nunique()
    if (k := int(folds.max())) < 2:
        return None
    if column := columns.get("resamplingid"):
        return Ratio(1 / (k - 1), column) if set(rows[column]) in _MLR3_PARTITIONS else None
    # Folds that are numbered within repeats. A `split` may be a holdout, and a lone `run` anything.
    repeat, fold = roles.columns("repeat", "seed"), roles.columns("fold")
    has_repeats = len(folds) > 1 or any(re.match("rep|keyrun", bare(name)) for name in repeat)
    if has_repeats and fold and "fold" in bare(fold[0]) and k <= _MOST_FOLDS:
        return Ratio(1 / (k - 1), " and ".join(repeat + fold))
    return None


def given_ratio(folds: int | None, test_share: float | None) -> Ratio | None:
    """Return the ratio that `--folds` or `--test-share` stands for."""
    if folds is not None and test_share is not None:
        raise BayesbenchError("give --folds or --test-share, not both.")
    if folds is not None:
        if not (isinstance(folds, Integral) and folds > 1):
            raise BayesbenchError(f"--folds must be a whole number of 2 or more, not {folds!r}.")
        return Ratio(1 / (folds - 1), "--folds")
    if test_share is not None:
        if not (isinstance(test_share, Real) and 0 < test_share < 1):
            raise BayesbenchError(
                f"--test-share must lie between 0 and 1, as 0.25 does, not {test_share!r}."
            )
        return Ratio(test_share / (1 - test_share), "--test-share")
    return None


def ratios_taken(
    scores: pd.DataFrame, stated: dict[str, Ratio], folds: int | None, test_share: float | None
) -> dict[str, Ratio]:
    """Return the ratios of the datasets that have several splits in `scores`.

    A flag fills in those that the table does not state. If it states all, the flag replaces them.
    """
    splits = scores.drop_duplicates(["dataset", "repeat", "fold"])["dataset"].value_counts()
    names = [name for name in scores["dataset"].unique() if splits[name] > 1]
    ratios = {name: stated[name] for name in names if name in stated}
    if not (given := given_ratio(folds, test_share)):
        return ratios
    if not names:
        raise BayesbenchError(
            f"{given.source} has no use here, since the learners share no repeats or folds."
        )
    for name in [name for name in names if name not in stated] or names:
        if folds and splits[name] % folds:
            raise BayesbenchError(
                f"--folds: {name} has {splits[name]} splits, which are no whole repeats of {folds} "
                "folds. Correct the number or, if some are missing, give --test-share."
            )
        ratios[name] = given
    return ratios


def ratio_notes(ratios: dict[str, Ratio], n_datasets: int) -> list[str]:
    """Return a sentence for each ratio that was taken."""
    datasets: dict[str, list[str]] = {}
    for name, (value, source) in ratios.items():
        parts = round(1 / value)
        shown = f"1/{parts}" if parts > 1 and math.isclose(value * parts, 1) else f"{value:.3g}"
        datasets.setdefault(f"{shown}, by {source}", []).append(name)
    return [
        f"The ratio of test to training rows is {taken}"
        + ("." if len(names) == n_datasets else f", for {', '.join(names)}.")
        for taken, names in datasets.items()
    ]
