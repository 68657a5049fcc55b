"""Run, report and replicate classifier comparisons."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bayesbench.migrations import register_moved_modules

if TYPE_CHECKING:
    from bayesbench import counts, learners
    from bayesbench.api import compare, load_dataset, open_results, run
    from bayesbench.errors import BayesbenchError
    from bayesbench.learners import make_learner
    from bayesbench.preprocess.discretizer import Discretizer

__version__ = "0.2.0"
__all__ = [
    "BayesbenchError",
    "Discretizer",
    "compare",
    "counts",
    "learners",
    "load_dataset",
    "make_learner",
    "open_results",
    "run",
]

# Imported on first use, so that `bayesbench --help` waits for no heavy library.
_HOMES = {
    "BayesbenchError": "bayesbench.errors",
    "Discretizer": "bayesbench.preprocess.discretizer",
    "compare": "bayesbench.api",
    "load_dataset": "bayesbench.api",
    "make_learner": "bayesbench.learners",
    "open_results": "bayesbench.api",
    "run": "bayesbench.api",
}

register_moved_modules()


def __getattr__(name: str) -> Any:
    if name in ("counts", "learners"):
        return import_module(f"bayesbench.{name}")
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'bayesbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
