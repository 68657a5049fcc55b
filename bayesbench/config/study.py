"""The whole config: its top-level schema, the checks across sections, and its variants."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, SerializeAsAny

from bayesbench.config.datasets import DatasetEntry
from bayesbench.config.learners import ConfiguredLearner, LearnerEntry, expand_learners
from bayesbench.config.metrics import MetricEntry, choose_metrics
from bayesbench.config.page import Page
from bayesbench.config.preprocess import Preprocess, check_steps
from bayesbench.config.report import ReportItem, Robustness, ScoreTable
from bayesbench.config.report_check import check_report, check_varied
from bayesbench.config.vary import Point, VariedOrigin, Vary, place_of, points_of, with_value
from bayesbench.errors import BayesbenchError, suggest
from bayesbench.preprocess.preparation import takes_bins
from bayesbench.protocols.base import Protocol
from bayesbench.protocols.table import DEFAULT_KIND, read_protocol
from bayesbench.support.documents import Origin, Place, read_document
from bayesbench.support.sections import Label, Name, OneOrMore, Section, validate

_OWN_FOLDERS = {"tables", "figures", "partial", "logs"}
_NOT_INHERITED = ("name", "description", "out", "variants", "vary", "report")


class Study(Section):
    name: Name = "study"
    description: Label | None = None
    extends: Label | None = None
    out: Label | None = None  # relative to the config
    seed: int = 1
    datasets: Annotated[OneOrMore[DatasetEntry], Field(min_length=1)]
    preprocess: Preprocess | None = None
    protocol: Annotated[SerializeAsAny[Protocol], BeforeValidator(read_protocol)] = Field(
        default_factory=lambda: read_protocol(DEFAULT_KIND)
    )
    learners: Annotated[OneOrMore[LearnerEntry], Field(min_length=1)]
    metrics: Annotated[OneOrMore[MetricEntry], Field(min_length=1)] | None = None
    tune_budget: Annotated[int, Field(ge=1, le=10_000)] | None = None  # trials of each learner
    predictions: bool = False  # keep each test row's
    reuse: OneOrMore[Label] = []
    variants: dict[Name, dict[str, Any]] = {}
    vary: Vary = {}
    report: list[ReportItem] | None = None
    # Tests over datasets then count every version and copy of one dataset, as a paper may have.
    count_versions_apart: bool = False
    page: Page | None = None


@dataclass(frozen=True)
class Config:
    """A valid study, with its grids expanded and its variants resolved."""

    study: Study
    origin: Origin
    learners: list[ConfiguredLearner]
    metrics: list[MetricEntry]
    variants: dict[str, "Config"] = field(default_factory=dict)


def load_config(source: str | PathLike[str] | Mapping[str, Any]) -> Config:
    if isinstance(source, Mapping):
        given, origin = dict(source), Origin()
    else:
        given, origin = read_document(Path(source))
        if isinstance(given, dict) and "citation" in given and "learners" not in given:
            cure = f"Run `bayesbench replicate {origin.folder}`."
            raise BayesbenchError(f"{source} describes a paper, not a study. {cure}")
        if isinstance(given, dict) and given.get("name") is None:
            given["name"] = Path(source).stem
    return config_from(given, origin)


def config_from(given: Any, origin: Origin) -> Config:
    given = _with_inherited(given, origin, ())
    config = _resolve(given, origin)
    shared = {key: value for key, value in given.items() if key not in ("variants", "vary")}
    points = list(points_of(config.study.vary))
    check_varied(config.study.report, config.study.vary, origin)
    for name, changes in config.study.variants.items():
        place = ("variants", name)
        taken = _OWN_FOLDERS | {other.casefold() for other in config.variants}
        taken |= {point.variant.casefold() for point in points}
        if not re.fullmatch(r"\w[\w-]*", name) or name.casefold() in taken:
            raise origin.error(
                place,
                "a variant's name is its folder's. Use letters, digits, - and _, and none of: "
                f"{', '.join(sorted(taken))}.",
            )
        for key in sorted(changes.keys() & {"variants", "vary"}):
            raise origin.error((*place, key), "variants do not nest. List them side by side.")
        merged = _overlay(shared | {"name": f"{config.study.name}: {name}"}, changes)
        config.variants[name] = _resolve(merged, replace(origin, overlay=place))
        if "report" in changes:  # one that it inherits only goes without that item
            check_varied(config.variants[name].study.report, {}, config.variants[name].origin)
    for point in points:
        # As typed, since the key's own schema decides whether `010` is a number or a label.
        typed = list(given["vary"][point.key])[point.position]
        value = None if point.value is None else typed
        config.variants[point.variant] = _varied(config, shared, point, value)
    return config


def _varied(config: Config, given: dict[str, Any], point: Point, value: Any) -> Config:
    """Return the variant for one value of `vary`. Its own report is only a table of its scores."""
    study, blamed = config.study, ("vary", point.key, point.position)
    origin = VariedOrigin(**vars(config.origin), blamed=blamed)
    place = place_of(point.key, study, config.origin)
    given = with_value(given, study, place, value, _overlay)
    given["name"] = f"{study.name[:120]}: {point.variant}"[:200]
    varied = _resolve(given, origin, checks_report=False)
    if [each.name for each in varied.learners] != [each.name for each in config.learners]:
        raise origin.error((), "this renames learners. Vary a key of `params`, and not a `grid`.")
    drawn = [item for item in study.report or [] if isinstance(item, Robustness)]
    first, has = varied.metrics[0].name, {metric.name for metric in varied.metrics}
    metrics = dict.fromkeys(item.metric or first for item in drawn) or [first]
    varied.study.report = [ScoreTable(kind="table", metric=m) for m in metrics if m in has]
    return varied


def _with_inherited(given: Any, origin: Origin, heirs: tuple[str, ...]) -> Any:
    if not isinstance(given, dict) or given.get("extends") is None:
        return given
    name = str(given["extends"])
    # From another folder, the inherited paths would point to the wrong place.
    if Path(name).name != name or not (origin.folder / name).is_file():
        near = sorted(file.name for file in origin.folder.glob("*.y*ml"))
        raise origin.error(("extends",), f"name a config in the same folder. {suggest(name, near)}")
    if name in heirs:
        raise origin.error(("extends",), f"{name} would extend itself. Remove the key.")
    base, base_origin = read_document(origin.folder / name)
    base = _with_inherited(base, base_origin, (*heirs, name))
    origin.notes.extend(base_origin.notes)
    validate(Study, base, base_origin)  # so that its mistakes name its own lines
    inherited = {key: value for key, value in base.items() if key not in _NOT_INHERITED}
    return _overlay(inherited, given) | {"extends": None}


def _overlay(base: Any, changes: Any) -> Any:
    """Return `base` with the changes: mappings merge key by key, and all else is replaced."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    if "kind" in changes and changes["kind"] != base.get("kind", DEFAULT_KIND):
        return changes
    if (method := changes.get("method")) and method != base.get("method"):
        stale = ("params",) if takes_bins(str(method)) else ("params", "bins")
        base = {key: value for key, value in base.items() if key not in stale}
    if changes.get("train_size"):
        base = base | {"folds": None}
    return base | {key: _overlay(base.get(key), value) for key, value in changes.items()}


def _defaults_to_forward(study: Study, protocol: Any) -> bool:
    """Return whether at most `folds` is stated, and every dataset to split is in time order."""
    to_split = [entry for entry in study.datasets if not entry.test]
    is_open = isinstance(protocol, dict) and protocol.keys() <= {"folds"}
    return is_open and bool(to_split) and all(entry.is_in_time_order for entry in to_split)


def _resolve(given: Any, origin: Origin, checks_report: bool = True) -> Config:
    study = validate(Study, given, origin)
    if _defaults_to_forward(study, keys := given.get("protocol") or {}):
        study.protocol = read_protocol(keys | {"kind": "forward"})
    learners = expand_learners(study.learners, origin)
    reported = [
        (("report", index, *within), name)
        for index, item in enumerate(study.report or [])
        for within, name in item.named("metric")
    ]
    metrics = choose_metrics(study.metrics, reported, study.protocol, origin)
    layers: dict[Place, Preprocess | None] = {(): study.preprocess}
    layers |= {("datasets", i): entry.preprocess for i, entry in enumerate(study.datasets)}
    layers |= {("learners", i): entry.preprocess for i, entry in enumerate(study.learners)}
    check_steps(layers, origin)
    names = [metric.name for metric in metrics]
    params = {learner.name: learner.params for learner in learners}
    grids = {learner.name: learner.family for learner in learners}
    pooled = [metric.name for metric in metrics if metric.pooled]
    items = study.report if checks_report else None
    check_report(items, params, grids, names, study.protocol, origin, study.predictions, pooled)
    return Config(study, origin, learners, metrics)
