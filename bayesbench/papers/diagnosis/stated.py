"""Reads the study that a paper states into the choices of the search."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bayesbench.config.preprocess import preparation_of
from bayesbench.config.study import Config
from bayesbench.data.load import default_name
from bayesbench.papers.diagnosis.choices import DEFAULTS, HOLDOUT
from bayesbench.papers.diagnosis.columns import Entry
from bayesbench.preprocess.preparation import NO_CUTS

_KEPT = ("scale", "encode")  # steps that each column may do otherwise
_SEARCHED = {"discretize": "method", "missing": "method", "resample": "method", "select": "k"}


@dataclass(frozen=True)
class Stated:
    choices: dict[str, Any]  # of the whole table
    kept: dict[str, Any]
    repeats: int
    datasets: dict[str, Entry]
    learners: dict[str, Entry]
    variants: dict[str, dict[str, Any] | None]  # None if it changes more than the choices
    folder: Path


def stated_in(config: Config, left_to_table: Collection[str] = ()) -> Stated:
    """Return what a config states. Its "datasets" or "learners" may be mere stand-ins."""
    datasets, learners = {}, {}
    for entry in () if "datasets" in left_to_table else config.study.datasets:
        if name := entry.name or entry.dataset or (entry.path and default_name(entry)):
            datasets[name] = entry.model_dump(exclude_defaults=True)
    for each in () if "learners" in left_to_table else config.learners:
        keys = each.entry.model_dump(exclude_defaults=True, exclude={"grid", "skip", "params"})
        learners[each.name] = keys | ({"params": each.params} if each.params else {})
    return Stated(
        _choices(config),
        _kept(config),
        config.study.protocol.repeats,
        datasets,
        learners,
        {
            name: DEFAULTS | _choices(variant) if _rest(variant) == _rest(config) else None
            for name, variant in config.variants.items()
        },
        config.origin.folder,
    )


def _kept(config: Config) -> dict[str, Any]:
    steps = config.study.preprocess.stated() if config.study.preprocess else {}
    return {name: steps[name] for name in _KEPT if name in steps}


def _rest(config: Config) -> tuple[object, ...]:
    """Return what a config states beside the choices of the whole table."""
    learners = [
        (each.entry.learner, each.entry.preprocess, {**each.params, "smoothing": None})
        for each in config.learners
    ]
    return _kept(config), config.study.datasets, learners


def _choices(config: Config) -> dict[str, Any]:
    smoothing = (each.params["smoothing"] for each in config.learners if "smoothing" in each.params)
    return _splits(config) | _steps(config) | {"smoothing": next(smoothing, "m")}


def _splits(config: Config) -> dict[str, Any]:
    keys = dict(config.study.protocol)
    stratified = {"stratified": keys.get("stratified", True)}
    if keys.get("kind") == HOLDOUT:
        return {"kind": HOLDOUT, "test_size": keys["test_size"]} | stratified
    if keys.get("folds") and keys.get("kind") != "forward" and not keys.get("train_size"):
        return {"folds": keys["folds"], "shuffle": keys.get("shuffle", True)} | stratified
    raise config.origin.error(
        ("protocol",), "diagnose searches cross-validations and holdouts. State one of those."
    )


def _steps(config: Config) -> dict[str, Any]:
    preparation = preparation_of(config.study.preprocess)
    steps = [step for step in preparation.effective().steps if step.name not in _KEPT]
    rows = {step.fit_on for step in steps if step.learns}
    if preparation.cut.is_users or len(rows) > 1 or {step.name for step in steps} - {*_SEARCHED}:
        raise config.origin.error(
            ("preprocess",),
            "diagnose searches `missing`, `scale`, `encode`, `resample`, `select` and our own "
            "discretizers, with one `fit_on`. State only those.",
        )
    choices = {step.name: getattr(step, _SEARCHED[step.name]) for step in steps}
    if (method := choices.pop("discretize", NO_CUTS)) != NO_CUTS:
        choices |= {"discretizer": method, "bins": preparation.cut.bins}
    return choices | {"fit_on": next(iter(rows), "train")}
