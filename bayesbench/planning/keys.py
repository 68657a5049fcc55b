"""Makes the keys of jobs and results. The shipped results hold the latter, so their form stays.

A parameter that is set to its default changes no key.
"""

import ast
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from bayesbench.config.learners import ConfiguredLearner
from bayesbench.learners.registry import SPECS
from bayesbench.planning.code import StudyCode, digest
from bayesbench.planning.steps import key_of_steps
from bayesbench.support.source import own_sources
from bayesbench.usercode.reference import Reference
from bayesbench.workers.job import Task


class Keys(NamedTuple):
    job: str  # of all that affects a score
    result: str  # the same without the version of our code or scikit-learn's, for reuse


def keys_of(task: Task, learner: ConfiguredLearner, code: StudyCode, metrics: list[str]) -> Keys:
    """Return the keys. `metrics` are the stored names of those that depend on the dataset."""
    name, identity = learner.entry.learner, code.identity(task.learner)
    is_built_in = name in SPECS
    if not is_built_in:  # however the config spells its path
        name = f"{'' if task.learner.file else task.learner.module}:{task.learner.attribute}"
    what = [name, list(_sorted(task.params).items()), task.input, _tuning(task, code)]
    preparation = key_of_steps(task.preparation, code)
    if task.discretizer:
        preparation["method"] = [task.discretizer.attribute, code.identity(task.discretizer)]
    definition: list[Any] = [task.data, task.settings.key(), preparation, what]
    job = digest([code.worker_digest, identity, definition])
    if not (is_built_in or name.startswith("sklearn.")):
        definition.append(identity)
    return Keys(job, digest(definition + sorted(metrics))[:16])


def _tuning(task: Task, code: StudyCode) -> list[Any] | None:
    if not (tuning := task.tuning):
        return None
    scoring = tuning.scoring
    key: list[Any] = [tuning.candidates, tuning.folds, scoring.name]
    if function := scoring.function:
        key[2] = [function.attribute, code.identity(function), scoring.takes]
        key += [tuning.lower_is_better, tuning.pooling]
    # A share of the rows is the same whether or not its folds are pooled.
    if tuning.pooling != "counts":
        key += [scoring.positive, tuning.is_pooled, scoring.is_distorted_by_absent_class]
    return key


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value, key=str)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value


def without_defaults(params: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """Drop the params that equal their default in type too: 1 may be a count, and 1.0 a share."""
    return {
        name: value
        for name, value in params.items()
        if not (name in defaults and repr(value) == repr(defaults[name]))
    }


def defaults_of(factory: Callable[..., Any]) -> dict[str, Any]:
    try:
        parameters = inspect.signature(factory).parameters.values()
    except (TypeError, ValueError):
        return {}
    return {each.name: each.default for each in parameters if each.default is not each.empty}


def own_params(params: dict[str, Any], learner: Reference) -> dict[str, Any]:
    """Drop the default params of a learner of ours, taking 1 as 1.0 for a float default."""
    defaults = own_defaults(learner.target) if params else {}
    alike = {
        name: float(value) if type(defaults.get(name)) is float and type(value) is int else value
        for name, value in params.items()
    }
    return {name: params[name] for name in without_defaults(alike, defaults)}


@cache
def own_defaults(target: str) -> dict[str, Any]:
    """Read a learner's defaults from its source, since an import would load numba."""
    classes = {
        node.name: node
        for file, source in own_sources(target).items()
        if "learners" in file.parts[-3:]
        for node in ast.parse(source).body
        if isinstance(node, ast.ClassDef)
    }
    node: ast.ClassDef | None = classes[target.rpartition(".")[2]]
    while node:
        for member in node.body:
            if isinstance(member, ast.FunctionDef) and member.name == "__init__":
                return _literal_defaults(member.args)
        node = classes.get(ast.unparse(node.bases[-1]))  # the mixins come first
    return {}


def _literal_defaults(arguments: ast.arguments) -> dict[str, Any]:
    positional = zip(arguments.args[::-1], arguments.defaults[::-1], strict=False)
    defaults = {}
    for argument, value in (
        *positional,
        *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
    ):
        if value:
            with suppress(ValueError):
                defaults[argument.arg] = ast.literal_eval(value)
    return defaults
