"""An entry of `metrics`."""

from typing import Any, Literal, Self

from pydantic import model_validator

from bayesbench.config.objects import MetricTarget
from bayesbench.document.section import Name, Section, config_error
from bayesbench.errors import suggest
from bayesbench.metrics import directions
from bayesbench.metrics.table import METRICS, Metric
from bayesbench.usercode.given import Given

# Release 0.1.0 had no such metrics, so configs give these names to their own.
_FREE_NAMES = ("mcc", "kappa", "average_precision", "brier", "ece")


class MetricEntry(Section):
    """A built-in metric's name, or a user's `file.py:function`."""

    metric: MetricTarget
    name: Name = ""
    lower_is_better: bool | None = None
    pooling: Literal["rows", "root", "folds"] | None = None
    pooled: bool = False  # over all of a repeat's test rows, not fold by fold

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        return {"metric": shorthand}

    @property
    def is_built_in(self) -> bool:
        return ":" not in self.metric

    @property
    def described(self) -> Metric:
        if self.is_built_in:
            return METRICS[self.metric]
        return Metric(self.name, bool(self._direction), self.pooling or "folds")

    @property
    def _direction(self) -> bool | None:
        """Whether lower is better: as given, or by its name and its function's, if they agree."""
        if self.lower_is_better is not None:
            return self.lower_is_better
        names = (self.name, self.metric.rpartition(":")[2])
        known = {directions.lower_is_better(name) for name in names} - {None}
        return known.pop() if len(known) == 1 else None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.is_built_in:
            self.name = self.name or self.metric.rpartition(":")[2]
            if self.name in METRICS and self.name not in _FREE_NAMES:
                raise config_error(
                    f"'{self.name}' is a built-in metric. "
                    f"Write {{metric: '{self.metric}', name: my_{self.name}}}."
                )
        elif self.metric not in METRICS:
            raise config_error(f"unknown metric '{self.metric}'. {suggest(self.metric, METRICS)}")
        elif self.name not in ("", self.metric) or self.lower_is_better is not None or self.pooling:
            raise config_error(
                "a built-in metric keeps its name, direction and pooling. Give its name alone."
            )
        else:
            self.name = self.metric
        if self.pooled and not self.described.is_of_predictions:
            raise config_error(f"{self.name} is no score of a set of test rows. Remove `pooled`.")
        if self.pooled and self.pooling:
            raise config_error("a pooled metric has no folds to combine. Remove `pooling`.")
        if not self.is_built_in and self._direction is None:
            entry = f"{{metric: '{self.metric}', lower_is_better: false}}"
            if isinstance(self.metric, Given):
                entry = '{"metric": ..., "lower_is_better": False}'
            raise config_error(
                f"it is not known whether a higher or a lower '{self.name}' is better. Set "
                f"`lower_is_better` on the metric: if higher is better, write {entry}."
            )
        return self
