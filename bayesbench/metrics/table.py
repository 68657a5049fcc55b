"""The metrics that a config can name, and how the values of single splits combine."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

# How splits combine: as a share of all test rows, a mean over them, a root of pooled squares, a
# plain mean, or not at all, because the value comes from the predicted labels of all repeats.
Pooling = Literal["counts", "rows", "root", "folds", "repeats"]
ALL_FOLDS = -1  # the fold of a pooled metric's value, which is that of a whole repeat


def pool(pooling: Pooling, values: Sequence[float], rows: Sequence[int]) -> tuple[float, float]:
    """Return the metric over all splits, and its standard deviation between them."""
    weighted = zip(values, rows, strict=True)
    if pooling == "counts":  # whole numbers, so that equal counts tie exactly
        value = sum(round(rate * n) for rate, n in weighted) / sum(rows)
    elif pooling == "rows":
        value = math.fsum(mean * n for mean, n in weighted) / sum(rows)
    elif pooling == "root":
        value = math.sqrt(math.fsum(root**2 * n for root, n in weighted) / sum(rows))
    else:
        value = math.fsum(values) / len(values)
    return value, float(np.std(values, ddof=1)) if len(values) > 1 else math.nan


@dataclass(frozen=True)
class Metric:
    title: str
    lower_is_better: bool
    pooling: Pooling = "folds"
    needs: Literal["labels", "probabilities", "model", "clock"] = "labels"
    is_rate: bool = True  # it lies between 0 and 1, if it is of labels or probabilities
    ranks_rows: bool = False  # it compares the probabilities of different rows
    needs_every_class: bool = False  # a fold that lacks one distorts it
    needs_positive: bool = False  # of two classes, it is that of the positive one
    needs_many_rows: bool = False  # small folds inflate it, so it is pooled by default
    is_optional: bool = False  # a stored job may lack it: it is costly

    @property
    def is_extra(self) -> bool:
        """Whether a job is sure to store it only when a study asks for it."""
        return self.is_optional or self.needs == "model"

    @property
    def is_of_predictions(self) -> bool:
        """Whether it is a function of any set of test rows, so that it can be pooled."""
        return self.needs in ("labels", "probabilities") and self.pooling != "repeats"


def _of_classes(title: str) -> Metric:
    return Metric(title, False, needs_every_class=True, needs_positive=True, is_optional=True)


METRICS = {
    "zero_one_loss": Metric("Zero-one loss", True, "counts"),
    "accuracy": Metric("Accuracy", False, "counts"),
    "balanced_accuracy": Metric("Balanced accuracy", False, needs_every_class=True),
    "macro_f1": Metric("Macro F1", False, needs_every_class=True),
    "recall": _of_classes("Recall"),
    "precision": _of_classes("Precision"),
    "f1": _of_classes("F1"),
    "g_mean": Metric("G-mean", False, needs_every_class=True, is_optional=True),
    "rmse": Metric("RMSE", True, "root", "probabilities"),
    "log_loss": Metric("Log loss", True, "rows", "probabilities", is_rate=False),
    "cll": Metric("Conditional log-likelihood", False, needs="probabilities", is_rate=False),
    "auc": Metric("AUC", False, needs="probabilities", is_optional=True, ranks_rows=True),
    "auc_declared_pairs": Metric(
        "AUC over declared pairs", False, needs="probabilities", is_optional=True, ranks_rows=True
    ),
    "mcc": Metric("MCC", False, is_rate=False, needs_every_class=True, is_optional=True),
    "kappa": Metric("Kappa", False, is_rate=False, needs_every_class=True, is_optional=True),
    "average_precision": Metric(
        "Average precision",
        False,
        needs="probabilities",
        ranks_rows=True,
        needs_every_class=True,
        needs_positive=True,
        is_optional=True,
    ),
    "brier": Metric("Brier score", True, "rows", "probabilities", is_rate=False, is_optional=True),
    "ece": Metric(
        "Expected calibration error",
        True,
        needs="probabilities",
        needs_many_rows=True,
        is_optional=True,
    ),
    "bias": Metric("Bias", True, "repeats"),
    "variance": Metric("Variance", True, "repeats"),
    "train_time": Metric("Training time (s)", True, needs="clock"),
    "test_time": Metric("Test time (s)", True, needs="clock"),
    "tune_time": Metric("Search time (s)", True, needs="clock"),
    "leaves": Metric("Leaves", True, needs="model"),
    "rule_length": Metric("Rule length", True, needs="model"),
    "node_limit_rate": Metric("Rows at the node limit", True, needs="model"),
    "avg_cmi": Metric("Average CMI", False, needs="model"),
    "diversity": Metric("Entropy diversity", False, needs="model"),
}
FIT_TIMES = ("train_time", "test_time")  # which every job has
TUNE_TIME = "tune_time"  # which only a tuned learner's has
TIMES = (*FIT_TIMES, TUNE_TIME)
OF_CLASSES = ("recall", "precision", "f1", "g_mean")  # made from the hits of each class
DECOMPOSITION = ("bias", "variance")
POOLED_PREFIX = "pooled_"  # tells a pooled metric from its plain form, in a study that has both


def is_rate(name: str) -> bool:
    """Whether a metric is known to lie between 0 and 1, so that it can be shown in percent."""
    if (metric := METRICS.get(name.removeprefix(POOLED_PREFIX))) is None:
        return False
    return metric.needs in ("labels", "probabilities") and metric.is_rate
