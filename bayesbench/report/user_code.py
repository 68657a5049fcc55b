"""Finds, checks and calls the functions that users name as report items."""

import inspect
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bayesbench.config.report import Item
from bayesbench.config.study import Config
from bayesbench.errors import BayesbenchError, check_each, suggest
from bayesbench.support.documents import Origin
from bayesbench.usercode.loading import Module
from bayesbench.usercode.reference import Reference, locate
from bayesbench.usercode.snapshot import take_snapshot

# What a function gets, beside the scores, by naming an argument so.
OFFERED = ("folds", "summary", "datasets", "metric", "lower_is_better")


@dataclass(frozen=True)
class UserCode:
    """The function of one item. Only a config that the user has named leads to one."""

    target: str
    params: dict[str, Any]
    origin: Origin
    index: int  # in the report section

    @cached_property
    def reference(self) -> Reference:
        try:
            return locate(self.target, self.origin.folder)
        except BayesbenchError as error:
            raise self.error(str(error), "kind") from None

    @cached_property
    def _module(self) -> Module:
        return Module(self.reference, take_snapshot(self.reference).sources)

    @cached_property
    def function(self) -> Callable[..., Any]:
        with self.running("fails on import"):
            found = self._module.find(self.reference.attribute)
        if not callable(found) or inspect.isclass(found):
            raise self.error(f"{self.target} is not a function. Name one.", "kind")
        return found

    def wanted(self) -> list[str]:
        """Return the names in OFFERED that the function takes. Refuse one that cannot be called."""
        signature = inspect.signature(self.function)
        arguments = list(signature.parameters.values())
        names = [argument.name for argument in arguments[1:]]
        own = [name for name in names if name not in OFFERED]
        takes_any = any(argument.kind is argument.VAR_KEYWORD for argument in arguments)

        def check(key: str) -> None:
            if key in OFFERED:
                raise self.error(f"bayesbench passes '{key}' itself. Rename it.", "params", key)
            if key not in own and not takes_any:
                message = f"{self.target} has no parameter '{key}'. {suggest(key, own)}"
                raise self.error(message, "params", key)

        check_each(check, self.params)
        wanted = [name for name in names if name in OFFERED]
        try:
            signature.bind(None, **dict.fromkeys(wanted), **self.params)
        except TypeError as error:
            raise self.error(
                f"{self.definition} cannot be called: {error}. It gets the scores first, then the "
                f"item's `params` and any of these that it names: {', '.join(OFFERED)}."
            ) from None
        return wanted

    @property
    def definition(self) -> str:
        code = getattr(inspect.unwrap(self.function), "__code__", None)
        if code is None:
            return self.target
        return f"{self.reference.attribute} ({code.co_filename}, line {code.co_firstlineno})"

    def error(self, message: str, *place: str) -> BayesbenchError:
        return self.origin.error(("report", self.index, *place), message)

    @contextmanager
    def running(self, what: str) -> Iterator[None]:
        """Run a block with the file's own imports, and name the user's line in any error."""
        scope = self._module.scope
        try:
            with scope, redirect_stdout(sys.stderr):
                yield
        except BayesbenchError as error:
            raise self.error(str(error), "kind") from None
        except (Exception, SystemExit) as error:
            module = self.reference.module
            where = module
            for frame, line in traceback.walk_tb(error.__traceback__):
                file = frame.f_code.co_filename
                is_beside = Path(module).is_absolute() and Path(file).parent == Path(module).parent
                if is_beside or frame.f_globals.get("__name__") == module:
                    where = f"{file}, line {line},"
            raise self.error(f"{where} {what}: {type(error).__name__}: {error}") from None


def user_code(items: list[Item] | None, origin: Origin) -> dict[int, UserCode]:
    """Return the function of each user's item, by the item's position."""
    return {
        index: UserCode(*call, origin, index)
        for index, item in enumerate(items or [])
        if (call := item.call)
    }


def check_user_items(config: Config) -> None:
    """Import each function and try its arguments, so that an error shows before any job."""
    for each in (config, *config.variants.values()):
        for code in user_code(each.study.report, each.origin).values():
            code.wanted()
