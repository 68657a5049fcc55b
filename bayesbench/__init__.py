"""Run, report and replicate classifier comparisons."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bayesbench.migrations import register_moved_modules

if TYPE_CHECKING:
    from bayesbench import counts, learners
    from bayesbench.api import (
        challenge,
        compare,
        diagnose,
        load_dataset,
        open_results,
        pack,
        rebuild_report,
        replicate,
        run,
        verify,
    )
    from bayesbench.errors import BayesbenchError
    from bayesbench.learners import make_learner
    from bayesbench.preprocess.discretizer import Discretizer

__version__ = "0.3.0"
__all__ = [
    "BayesbenchError",
    "Discretizer",
    "challenge",
    "compare",
    "counts",
    "diagnose",
    "learners",
    "load_dataset",
    "make_learner",
    "open_results",
    "pack",
    "rebuild_report",
    "replicate",
    "run",
    "verify",
]

# Imported on first use, so that `bayesbench --help` waits for no heavy library.
_HOMES = {
    "BayesbenchError": "bayesbench.errors",
    "Discretizer": "bayesbench.preprocess.discretizer",
    "make_learner": "bayesbench.learners",
}

register_moved_modules()


def __getattr__(name: str) -> Any:
    if name in ("counts", "learners"):
        return import_module(f"bayesbench.{name}")
    if name in __all__:
        return getattr(import_module(_HOMES.get(name, "bayesbench.api")), name)
    raise AttributeError(f"module 'bayesbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
