"""An entry of `metrics`, and the choice of a study's metrics."""

from typing import Any, Literal, Self

from pydantic import PrivateAttr, model_validator

from bayesbench.config.objects import MetricTarget
from bayesbench.errors import suggest
from bayesbench.metrics import directions
from bayesbench.metrics.table import (
    DECOMPOSITION,
    FIT_TIMES,
    METRICS,
    OF_CLASSES,
    POOLED_PREFIX,
    Metric,
)
from bayesbench.protocols.base import Protocol
from bayesbench.support.documents import Origin, Place
from bayesbench.support.sections import Name, Section, config_error
from bayesbench.support.text import bare
from bayesbench.usercode.given import ObjectTarget

POOLED_RANKS = (
    "{name} would rank rows that different models scored, each without a row of that row's class, "
    "which biases it downwards. Use stratified cross-validation, or set `pooled: true` on the "
    "metric to have it all the same."
)

# Our names of metrics that papers and scikit-learn know by others.
_WELL_KNOWN = {
    "error": "zero_one_loss",
    "errorrate": "zero_one_loss",
    "rocauc": "auc",
    "auroc": "auc",
    "sensitivity": "recall",
    "crossentropy": "log_loss",
    "neglogloss": "log_loss",
    "matthewscorrcoef": "mcc",
    "cohenkappa": "kappa",
}


class MetricEntry(Section):
    """A built-in metric's name, or a user's `file.py:function`."""

    metric: MetricTarget
    name: Name = ""
    lower_is_better: bool | None = None
    pooling: Literal["rows", "root", "folds"] | None = None
    pooled: bool = False  # over all of a repeat's test rows, not fold by fold
    takes: Literal["labels", "probabilities", "positive_probability"] | None = None
    _is_pooled_by_protocol: bool = PrivateAttr(default=False)

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        return {"metric": shorthand}

    @property
    def is_built_in(self) -> bool:
        return ":" not in self.metric

    @property
    def is_pooled_by_protocol(self) -> bool:
        """Return whether the protocol pools it although the config does not ask for that."""
        return self._is_pooled_by_protocol

    @property
    def described(self) -> Metric:
        if self.is_built_in:
            return METRICS[self.metric]
        return Metric(self.name, bool(self._direction), self.pooling or "folds")

    @property
    def _direction(self) -> bool | None:
        """Return whether lower is better: as given, or as its name and its function's agree."""
        if self.lower_is_better is not None:
            return self.lower_is_better
        names = (self.name, self.metric.rpartition(":")[2])
        known = {directions.lower_is_better(name) for name in names} - {None}
        return known.pop() if len(known) == 1 else None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.is_built_in:
            self.name = self.name or self.metric.rpartition(":")[2]
            # Those names have several readings, so a study may give one to its own.
            if self.name in METRICS and self.name not in OF_CLASSES:
                raise config_error(
                    f"'{self.name}' is a built-in metric. "
                    f"Write {{metric: '{self.metric}', name: my_{self.name}}}."
                )
        elif self.metric not in METRICS:
            cure = suggest(_WELL_KNOWN.get(bare(self.metric), self.metric), METRICS)
            raise config_error(f"unknown metric '{self.metric}'. {cure}")
        elif (
            self.name not in ("", self.metric)
            or self.lower_is_better is not None
            or self.takes
            or self.pooling not in (None, "folds" if self.described.pooling == "folds" else None)
        ):
            raise config_error(
                "a built-in metric keeps its name, direction and pooling. Give its name alone."
            )
        else:
            self.name = self.metric
        is_mean = self.described.pooling == "folds" and not self.pooling
        if is_mean and not self.pooled and "pooled" in self.model_fields_set:
            self.pooling = "folds"  # which, unlike a default, the manifest records
        if self.pooled and not self.described.is_of_predictions:
            raise config_error(f"{self.name} is no score of a set of test rows. Remove `pooled`.")
        if self.pooled and self.pooling:
            raise config_error("a pooled metric has no folds to combine. Remove `pooling`.")
        if not self.is_built_in and self._direction is None:
            entry = f"{{metric: '{self.metric}', lower_is_better: false}}"
            if isinstance(self.metric, ObjectTarget):
                entry = '{"metric": ..., "lower_is_better": False}'
            raise config_error(
                f"it is not known whether a higher or a lower '{self.name}' is better. Set "
                f"`lower_is_better` on the metric: if higher is better, write {entry}."
            )
        return self


def choose_metrics(
    given: list[MetricEntry] | None,
    reported: list[tuple[Place, str]],
    protocol: Protocol,
    origin: Origin,
) -> list[MetricEntry]:
    """Return the metrics asked for, then those that the report names, then the times."""
    decomposes = protocol.decomposes
    defaults = ["zero_one_loss", "rmse"] + (list(DECOMPOSITION) if decomposes else [])
    entries = given or [MetricEntry(metric=name) for name in defaults]
    entries = _with_distinct_names([_as_scored(entry, protocol) for entry in entries])
    asked = {entry.name for entry in entries}
    placed: list[tuple[Place, MetricEntry]] = [(("metrics", i), e) for i, e in enumerate(entries)]
    for place, name in reported:
        if name in METRICS and name not in asked:
            placed.append((place, _as_scored(MetricEntry(metric=name), protocol)))
    placed += [((), MetricEntry(metric=name)) for name in FIT_TIMES]
    chosen: dict[str, MetricEntry] = {}
    for place, entry in placed:
        if entry.is_pooled_by_protocol and entry.described.ranks_rows:
            raise origin.error(place, POOLED_RANKS.format(name=entry.name))
        if entry.name in DECOMPOSITION and not decomposes:
            raise origin.error(place, f"{entry.name} needs `protocol: {{kind: bias_variance}}`.")
        if chosen.setdefault(entry.name, entry) != entry:
            raise origin.error(place, f"two metrics are called '{entry.name}'. Set a `name`.")
    return list(chosen.values())


def tuning_metric(
    name: str | None, given: list[MetricEntry] | None, chosen: list[MetricEntry]
) -> MetricEntry | None:
    """Return the metric that `tune_on` names, or else the study's first score of predictions.

    Return None if it names no such score.
    """
    if name is None:
        # Not those that only the report names, since a report must not change a score.
        listed = {entry.metric for entry in given or []}
        asked = (e for e in chosen if e.metric in listed and e.described.is_of_predictions)
        return next(asked, MetricEntry(metric="zero_one_loss"))
    entry = next((entry for entry in chosen if entry.name == name), None)
    if entry is None and name in METRICS:
        entry = MetricEntry(metric=name)
        entry.pooled = entry.described.needs_many_rows
    return entry if entry and entry.described.is_of_predictions else None


def _as_scored(entry: MetricEntry, protocol: Protocol) -> MetricEntry:
    if protocol.pools_every_metric and entry.described.is_of_predictions:
        scored = entry.model_copy(update={"pooled": True, "pooling": None})
        scored._is_pooled_by_protocol = entry.described.ranks_rows or not entry.is_built_in
        scored._is_pooled_by_protocol &= not entry.pooled
        return scored
    if entry.described.needs_many_rows and not entry.pooling:
        return entry.model_copy(update={"pooled": True})
    return entry


def _with_distinct_names(entries: list[MetricEntry]) -> list[MetricEntry]:
    plain = {entry.name for entry in entries if not entry.pooled}
    return [
        entry.model_copy(update={"name": POOLED_PREFIX + entry.name})
        if entry.pooled and entry.name in plain
        else entry
        for entry in entries
    ]
