"""Leaves out the parameters that a config sets to their defaults, so that they change no key."""

import ast
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from bayesbench.support.source import own_sources
from bayesbench.usercode.reference import Reference


def without_defaults(params: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """Types must agree too: scikit-learn takes 1 as a count, and 1.0 as a share."""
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
    """For a learner of ours, to which 1 and 1.0 are alike wherever the default is a float."""
    defaults = own_defaults(learner.target) if params else {}
    alike = {
        name: float(value) if type(defaults.get(name)) is float and type(value) is int else value
        for name, value in params.items()
    }
    return {name: params[name] for name in without_defaults(alike, defaults)}


@cache
def own_defaults(target: str) -> dict[str, Any]:
    """Read from the source, since importing a learner would load scikit-learn and numba."""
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
