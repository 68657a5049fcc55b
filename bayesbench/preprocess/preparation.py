"""What is done to a dataset before a learner sees it."""

import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesbench.preprocess.cuts import METHODS, Column, Method

NO_CUTS = "none"


@dataclass(frozen=True)
class Preparation:
    """For one dataset and one learner, with every default filled in."""

    missing: str = "keep"
    method: str = NO_CUTS  # or a name in METHODS, or a user's file.py:function
    bins: int = 10
    fit_on: str = "train"
    params: str = "{}"  # of a user's function, as JSON, so that this can be hashed

    @property
    def is_users(self) -> bool:
        return ":" in self.method

    def key(self) -> dict[str, Any]:
        """Stored keys hash this, so a new field may enter only when it is set."""
        key: dict[str, Any] = {"missing": self.missing, "method": self.method}
        key |= {"bins": self.bins, "fit_on": self.fit_on}
        return key | ({"params": params} if (params := json.loads(self.params)) else {})

    def effective(self, has_numeric: bool, has_missing: bool) -> "Preparation":
        """Without the settings that do nothing to a dataset, so that variants share its jobs."""
        steps = self if has_missing else replace(self, missing="keep")
        if not has_numeric:
            steps = replace(steps, method=NO_CUTS, params=Preparation.params)
        if not takes_bins(steps.method):
            steps = replace(steps, bins=Preparation.bins)
        if steps.method == NO_CUTS and steps.missing != "impute":
            steps = replace(steps, fit_on="train")
        return steps


def takes_bins(method: str) -> bool:
    """A user's function may, for all that is known without importing it."""
    return METHODS[method].takes_bins if method in METHODS else method != NO_CUTS


def describe_method(method: str, bins: int) -> str:
    if method in METHODS:
        return METHODS[method].wording.format(bins=bins)
    return "numeric columns left to each learner" if method == NO_CUTS else f"cuts by {method}"


def users_method(function: Callable[..., Any], params: str) -> Method:
    """`function(values)` gives the cuts. It gets `y` and `bins` too if it names them."""
    arguments = inspect.signature(function).parameters

    def cut(column: Column, bins: int) -> np.ndarray:
        if not len(column.values):
            return np.empty(0)
        offered = {"y": column.y.copy(), "bins": bins}
        keywords = {name: offered[name] for name in offered if name in arguments} | json.loads(
            params
        )
        cuts = np.asarray(function(column.values.copy(), **keywords), dtype=np.float64)
        if cuts.ndim > 1 or not np.isfinite(cuts).all():
            shown = np.array2string(cuts, threshold=6)
            raise ValueError(f"the discretizer gave {shown}, but cuts are a list of finite numbers")
        return np.unique(cuts)

    return Method(cut)
