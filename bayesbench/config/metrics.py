"""The metrics that a config can name, and what is known of each."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import model_validator

from bayesbench.document.section import Label, Name, Section, config_error
from bayesbench.errors import suggest


@dataclass(frozen=True)
class Metric:
    title: str
    lower_is_better: bool
    # How folds are combined: by their rows, as a root of pooled squares, as a plain mean, or not
    # at all, because the value comes from the predicted labels of all repeats.
    pooling: Literal["rows", "root", "folds", "repeats"] = "folds"
    needs: Literal["labels", "probabilities", "model", "clock"] = "labels"
    is_logarithm: bool = False


METRICS = {
    "zero_one_loss": Metric("Zero-one loss", True, "rows"),
    "accuracy": Metric("Accuracy", False, "rows"),
    "balanced_accuracy": Metric("Balanced accuracy", False),
    "macro_f1": Metric("Macro F1", False),
    "rmse": Metric("RMSE", True, "root", "probabilities"),
    "log_loss": Metric("Log loss", True, "rows", "probabilities", is_logarithm=True),
    "cll": Metric("Conditional log-likelihood", False, needs="probabilities", is_logarithm=True),
    "auc": Metric("AUC", False, needs="probabilities"),
    "auc_declared_pairs": Metric("AUC over declared pairs", False, needs="probabilities"),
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


class MetricEntry(Section):
    """A built-in metric's name, or a user's `file.py:function`."""

    metric: Label
    name: Name = ""
    lower_is_better: bool | None = None

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        return {"metric": shorthand}

    @property
    def is_built_in(self) -> bool:
        return ":" not in self.metric

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.is_built_in:
            self.name = self.name or self.metric.rpartition(":")[2]
            if self.name in METRICS:
                raise config_error(
                    f"'{self.name}' is a built-in metric. "
                    f"Write {{metric: '{self.metric}', name: my_{self.name}}}."
                )
        elif self.metric not in METRICS:
            raise config_error(f"unknown metric '{self.metric}'. {suggest(self.metric, METRICS)}")
        elif self.name not in ("", self.metric) or self.lower_is_better is not None:
            raise config_error(
                "a built-in metric keeps its name and direction. Give its name alone."
            )
        else:
            self.name = self.metric
        return self
