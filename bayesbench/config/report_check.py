"""Checks a report section against the study that it describes."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, Literal

from bayesbench.config.report import Bayesian, Item, RepeatItem, Robustness, learners_named
from bayesbench.errors import check_each, suggest
from bayesbench.metrics.table import DECOMPOSITION, is_rate
from bayesbench.protocols.base import Protocol
from bayesbench.support.documents import Origin, Place


def check_report(
    items: list[Item] | None,
    learners: Mapping[str, Mapping[str, Any]],
    grids: Mapping[str, str],
    metrics: list[str],
    protocol: Protocol | None,
    origin: Origin,
    predictions: bool = False,
    pooled: Collection[str] = (),
) -> None:
    """Refuse a report item that names what the study lacks, or needs what it does not give.

    `learners` has the parameters of each, and `grids` the name of its grid.
    `pooled` are the metrics that are taken over all the rows of a repeat. Scores that were
    computed elsewhere have no protocol, and their own scale.
    """
    check_report_names(items, "learner", dict.fromkeys([*learners, *grids.values()]), origin)
    check_report_names(items, "metric", metrics, origin)
    for index, item in enumerate(items or []):
        place = ("report", index)
        chosen = learners_named(item.shown_learners or grids, grids)
        for within, name in item.named("learner"):
            if within[0] == "learners":
                continue
            if name not in learners:
                raise origin.error(
                    (*place, *within),
                    f"'{name}' is the name of a grid, and one learner is needed here. Name one "
                    f"of its points, such as '{learners_named([name], grids)[0]}'.",
                )
            if name not in chosen:
                raise origin.error((*place, *within), f"add '{name}' to the item's `learners`.")
        if item.needs_sizes and not (protocol and protocol.has_sizes):
            raise origin.error(place, "this item needs `protocol: {kind: learning_curve}`.")
        if item.needs_predictions and not predictions:
            raise origin.error(place, "this item needs `predictions: true` in the study.")
        for within, message in item.problems(learners):
            raise origin.error((*place, *within), message)
        if isinstance(item, RepeatItem) and protocol and item.repeat >= protocol.repeats:
            message = f"repeats count from 0, so the study's last is {protocol.repeats - 1}."
            raise origin.error((*place, "repeat"), message)
    if protocol is None:
        return
    check_tests(items, protocol, origin)
    for index, item in enumerate(items or []):
        for metric in [name for _, name in item.named("metric")] or metrics[:1]:
            for within, message in _metric_problems(item, metric, {*DECOMPOSITION, *pooled}):
                raise origin.error(("report", index, *within), message)


def check_varied(items: list[Item] | None, keys: Collection[str], origin: Origin) -> None:
    """Refuse a robustness item unless the study varies its key. `keys` are those of `vary`."""
    for index, item in enumerate(items or []):
        if not isinstance(item, Robustness):
            continue
        if not keys:
            cure = "Run it with a key such as `vary: {preprocess.label_noise: [0, 0.1, 0.2]}`."
            raise origin.error(("report", index), f"this item needs `vary` in the study. {cure}")
        if item.key and item.key not in keys:
            message = f"the study does not vary '{item.key}'. {suggest(item.key, keys)}"
            raise origin.error(("report", index, "key"), message)


def check_tests(
    items: list[Item] | None,
    protocol: Protocol,
    origin: Origin,
    split_once: Collection[str] = (),
    grouped: Collection[str] = (),
) -> None:
    """Refuse a test that does not suit the splits, or a dataset with a test file or groups."""
    for index, item in enumerate(items or []):
        without = item.subset.without if item.subset else []
        for within, test in item.tests().items():
            names, why = (
                (grouped, has_groups) if test == "mcnemar" else (split_once, _has_test_file)
            )
            unfit = [n for n in names if n in (item.datasets or names) and n not in without]
            if reason := why(unfit[0]) if unfit else protocol.why_not(test):
                raise origin.error(("report", index, *within), reason)


def has_groups(dataset: str) -> str:
    return (
        f"McNemar's test needs independent rows, but {dataset} has groups. Use a test over folds, "
        "or leave the dataset out of this item."
    )


def _has_test_file(dataset: str) -> str:
    return (
        f"{dataset} has its own test file, so one split, but the test needs more. Use the item "
        "`mcnemar` or another rule, or leave the dataset out of this item."
    )


def no_fold_values(metric: str) -> str:
    return f"{metric} has no fold values to test."


def _metric_problems(
    item: Item, metric: str, without_folds: Collection[str]
) -> Iterator[tuple[Place, str]]:
    for within, test in item.tests().items():
        if test != "mcnemar" and metric in without_folds:
            yield within, f"{no_fold_values(metric)} Use another rule."
    if isinstance(item, Bayesian):
        if item.rope is None and not is_rate(metric):
            advice = "the largest difference that does not matter in practice"
            yield (), f"{metric} is no rate, so this item needs a `rope`: {advice}."
        if item.rope and item.rope >= 1 and is_rate(metric):
            yield ("rope",), f"{metric} is a fraction, so one percentage point is 0.01."


def check_report_names(
    items: list[Item] | None,
    what: Literal["dataset", "learner", "metric"],
    known: Collection[str],
    origin: Origin,
) -> None:
    named = [
        (name, ("report", index, *within))
        for index, item in enumerate(items or [])
        for within, name in item.named(what)
    ]
    check_each(lambda each: check_name(each[0], known, what, each[1], origin), named)


def check_name(name: str, known: Collection[str], what: str, place: Place, origin: Origin) -> None:
    if name not in known:
        if isinstance(place[-1], int) and (*origin.overlay, *place) not in origin.lines:
            place = place if place in origin.lines else place[:-1]  # one name in place of a list
        raise origin.error(place, f"the study has no {what} '{name}'. {suggest(name, known)}")
