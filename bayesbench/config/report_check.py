"""Checks a report section against the study that it describes."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, Literal

from bayesbench.config.draw import DrawRule
from bayesbench.config.report import Item, learners_named
from bayesbench.document.reader import Origin, Place
from bayesbench.errors import suggest
from bayesbench.metrics.table import DECOMPOSITION
from bayesbench.protocols.base import Protocol


def check_report(
    items: list[Item] | None,
    learners: Mapping[str, Mapping[str, Any]],
    grids: Mapping[str, str],
    metrics: list[str],
    protocol: Protocol,
    origin: Origin,
    predictions: bool = False,
) -> None:
    """`learners` has the parameters of each, and `grids` the name of its grid."""
    check_report_names(items, "learner", dict.fromkeys([*learners, *grids.values()]), origin)
    check_report_names(items, "metric", metrics, origin)
    for index, item in enumerate(items or []):
        place = ("report", index)
        chosen = learners_named(item.learners or grids, grids)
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
        if item.needs_sizes and not protocol.has_sizes:
            raise origin.error(place, "this item needs `protocol: {kind: learning_curve}`.")
        if item.needs_predictions and not predictions:
            raise origin.error(place, "this item needs `predictions: true` in the study.")
        for within, message in item.problems(learners):
            raise origin.error((*place, *within), message)
        shown = [name for _, name in item.named("metric")] or metrics[:1]
        for within in _tests_on_folds(item):
            for metric in set(DECOMPOSITION).intersection(shown):
                message = f"{metric} has no fold values to test. Use another rule."
                raise origin.error((*place, *within), message)


def check_report_names(
    items: list[Item] | None,
    what: Literal["dataset", "learner", "metric"],
    known: Collection[str],
    origin: Origin,
) -> None:
    for index, item in enumerate(items or []):
        for within, name in item.named(what):
            check_name(name, known, what, ("report", index, *within), origin)


def check_name(name: str, known: Collection[str], what: str, place: Place, origin: Origin) -> None:
    if name not in known:
        if isinstance(place[-1], int) and (*origin.overlay, *place) not in origin.lines:
            place = place if place in origin.lines else place[:-1]  # one name in place of a list
        raise origin.error(place, f"the study has no {what} '{name}'. {suggest(name, known)}")


def _tests_on_folds(item: Item) -> Iterator[Place]:
    return (place for place, rule in item.draw_rules().items() if DrawRule.parse(rule).needs_folds)
