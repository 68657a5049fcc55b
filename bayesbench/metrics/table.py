"""The metrics that a config can name, and what is known of each."""

from dataclasses import dataclass
from typing import Literal

from bayesbench.metrics.pooling import Pooling


@dataclass(frozen=True)
class Metric:
    title: str
    lower_is_better: bool
    pooling: Pooling = "folds"
    needs: Literal["labels", "probabilities", "model", "clock"] = "labels"
    is_logarithm: bool = False
    needs_every_class: bool = False  # a fold that lacks one distorts it
    is_costly: bool = False  # on large folds

    @property
    def is_extra(self) -> bool:
        """Whether a job stores it only when a study asks for it."""
        return self.is_costly or self.needs == "model"


METRICS = {
    "zero_one_loss": Metric("Zero-one loss", True, "counts"),
    "accuracy": Metric("Accuracy", False, "counts"),
    "balanced_accuracy": Metric("Balanced accuracy", False, needs_every_class=True),
    "macro_f1": Metric("Macro F1", False, needs_every_class=True),
    "rmse": Metric("RMSE", True, "root", "probabilities"),
    "log_loss": Metric("Log loss", True, "rows", "probabilities", is_logarithm=True),
    "cll": Metric("Conditional log-likelihood", False, needs="probabilities", is_logarithm=True),
    "auc": Metric("AUC", False, needs="probabilities", is_costly=True),
    "auc_declared_pairs": Metric(
        "AUC over declared pairs", False, needs="probabilities", is_costly=True
    ),
    "bias": Metric("Bias", True, "repeats"),
    "variance": Metric("Variance", True, "repeats"),
    "train_time": Metric("Training time (s)", True, needs="clock"),
    "test_time": Metric("Test time (s)", True, needs="clock"),
    "leaves": Metric("Leaves", True, needs="model"),
    "rule_length": Metric("Rule length", True, needs="model"),
    "node_limit_rate": Metric("Rows at the node limit", True, needs="model"),
    "avg_cmi": Metric("Average CMI", False, needs="model"),
    "diversity": Metric("Entropy diversity", False, needs="model"),
}
TIMES = ("train_time", "test_time")
DECOMPOSITION = ("bias", "variance")


def is_rate(name: str) -> bool:
    """Whether a metric is known to lie between 0 and 1, so that it can be shown in percent."""
    if (metric := METRICS.get(name)) is None:
        return False
    return metric.needs in ("labels", "probabilities") and not metric.is_logarithm
