"""The forms of the rows and the classes that a learner is offered, in order of preference."""

import inspect
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesbench.data.table import MISSING, Table, typed_frame
from bayesbench.learners.baselines.matrix import one_hot
from bayesbench.preprocess.binning import apply_cuts, fit_cuts
from bayesbench.preprocess.missing import columns_with_missing, fit_means
from bayesbench.workers.classes import class_settings, class_values, mentions_a_label, restated
from bayesbench.workers.fold import Fold
from bayesbench.workers.job import Task

_WRAPPERS = ("sklearn.model_selection.", "sklearn.calibration")  # which hand X on as it is


class Offer(NamedTuple):
    X_train: Any
    X_test: Any
    y: Any
    places: dict[Any, int]  # of each class, as `y` calls it, in the declared order
    settings: Mapping[str, Any] = {}  # to change, such as those that name classes
    keywords: Mapping[str, Any] = {}  # of `fit`


def offers(model: Any, task: Task, fold: Fold, is_ours: bool) -> Iterator[Offer]:
    """Yield the form that suits a learner best, then those to try if it refuses that."""
    if task.input is None and _takes_tables(model):
        yield as_tables(fold if is_ours else fold.copy())._replace(
            settings=_scaled_once(model, task)
        )
        return
    if task.input is None and _takes_tables(_last_step(model)):
        if _steps(model) == [_last_step(model)]:
            yield as_tables(fold.copy())
            return
        # Earlier steps may need numbers, and then get them below.
        yield next(_arrays(model, task, fold, "frame"))
    yield from _arrays(model, task, fold, task.input or "one_hot")


def _scaled_once(model: Any, task: Task) -> dict[str, str]:
    """Return the setting that keeps a baseline's default scaling from undoing the study's."""
    is_default = hasattr(model, "_own_scale") and model.get_params().get("scale", "") is None
    is_scaled = any(step.name == "scale" for step in task.preparation.steps)
    return {"scale": "none"} if is_default and is_scaled else {}


def _takes_tables(model: Any) -> bool:
    return bool(getattr(model, "_takes_tables", False))


def _steps(model: Any) -> list[Any]:
    """Return the steps of a scikit-learn Pipeline that do anything, or else the model alone."""
    if type(model).__module__ != "sklearn.pipeline":
        return [model]
    inner = (step for _, step in model.steps if step is not None and step != "passthrough")
    return [each for step in inner for each in _steps(step)]


def _last_step(model: Any) -> Any:
    last = _steps(model)[-1]
    is_wrapper = type(last).__module__.startswith(_WRAPPERS)
    return _last_step(getattr(last, "estimator", None)) if is_wrapper else last


def as_tables(fold: Fold) -> Offer:
    y = pd.Categorical.from_codes(fold.y_train, dtype=_dtype(fold.classes), validate=False)
    return Offer(fold.train, fold.test, y, {label: i for i, label in enumerate(fold.classes)})


@cache
def _dtype(classes: tuple[str, ...]) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(classes, dtype=object))  # Arrow's text is slow to read


def _arrays(model: Any, task: Task, fold: Fold, form: str) -> Iterator[Offer]:
    """Yield the rows with the file's labels, or with the classes 0 to K - 1, or with each in turn.

    Code that takes a class for an index may go wrong in silence on other numbers, so only a
    learner that is known to take labels, or that shows it wants them, is offered those.
    """
    classes, values = fold.classes, class_values(fold.classes)
    settings = task.params | (model.get_params(deep=True) if _has_params(model) else {})
    of_classes = class_settings(settings)
    takes_labels = all(_takes_any_labels(part) for part in [model, *settings.values()])
    # A label that stands in any other parameter cannot be restated.
    needs_text = mentions_a_label(
        [v for k, v in task.params.items() if k not in of_classes], classes
    )
    if wants_text := mentions_a_label(list(task.params.values()), classes):
        values = np.array(classes)
    # Labels in another order than the declared one would break ties another way.
    are_rising = values.dtype.kind != "U" and bool(np.all(values[:-1] < values[1:]))
    seen = np.unique(fold.y_train).tolist()

    def offer(y: Any, called: dict[int, Any]) -> Offer:
        rows = present(form, fold.train, fold.y_train, len(classes), fold.test)
        keywords = {}
        if rows.n_values is not None and "n_values" in inspect.signature(model.fit).parameters:
            keywords["n_values"] = rows.n_values
        places = {label: i for i, label in called.items()}
        changed = restated(of_classes, classes, {i: called[i] for i in seen})
        return Offer(rows.train, rows.test, y, places, changed, keywords)

    if form == "frame" or wants_text or (takes_labels and (of_classes or are_rising)):
        y: Any = values[fold.y_train]
        if form == "frame":
            y = pd.Series(pd.Categorical.from_codes(fold.y_train, values.tolist()))
        yield offer(y, dict(enumerate(values.tolist())))
        if takes_labels or needs_text:
            return
    # scikit-learn reads a list of a value per class in the labels' sorted order.
    order = sorted(seen, key=values.__getitem__) if of_classes else seen
    codes = np.zeros(len(classes), dtype=np.intp)
    codes[order] = np.arange(len(order))
    y = codes[fold.y_train]
    yield offer(pd.Series(y) if form == "frame" else y, {i: code for code, i in enumerate(order)})


def _has_params(model: Any) -> bool:
    return hasattr(model, "get_params") and hasattr(model, "set_params")


def _takes_any_labels(part: Any) -> bool:
    """Return whether it is scikit-learn's learner, or ours, or no learner at all."""
    if not hasattr(part, "fit") or not (hasattr(part, "predict") or hasattr(part, "predict_proba")):
        return True
    return str(getattr(part.fit, "__module__", "")).startswith(("sklearn.", "bayesbench."))


class Presented(NamedTuple):
    train: Any
    test: Any
    n_values: np.ndarray | None = None  # of each column of codes


def present(form: str, train: Table, y: np.ndarray, n_classes: int, test: Table) -> Presented:
    """Return both tables as `one_hot`, `codes` or `frame`. Only `train` is fitted on."""
    if form == "frame":
        return Presented(typed_frame(train), typed_frame(test))
    if form == "one_hot":
        means = fit_means(train)
        return Presented(_one_hot(train, means), _one_hot(test, means))
    if len(train.schema.numeric):
        cuts = fit_cuts(train, y, n_classes, "mdl", 10)
        train, test = apply_cuts(train, cuts), apply_cuts(test, cuts)
    # Not -1 for missing: as an index, that would silently mean the last value.
    extra = train.schema.n_values
    coded = [np.where(part.codes == MISSING, extra, part.codes) for part in (train, test)]
    # Like the declared labels, this tells nothing of the test rows' classes.
    n_values = extra + (columns_with_missing(train) | columns_with_missing(test))
    return Presented(coded[0], coded[1], n_values)


def _one_hot(table: Table, means: np.ndarray) -> np.ndarray:
    """Encode as indicators. A missing label sets none, and a missing number becomes the mean."""
    numbers = np.where(np.isnan(table.numbers), means, table.numbers)
    return one_hot(Table(table.schema, table.codes, numbers))
