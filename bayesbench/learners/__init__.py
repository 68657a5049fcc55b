"""The learners, as scikit-learn classifiers, and their bases. Each is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bayesbench.errors import BayesbenchError, all_of, suggest
from bayesbench.learners.registry import SPECS

if TYPE_CHECKING:
    from bayesbench.data.table import Table as Table
    from bayesbench.learners.base import Learner as Learner
    from bayesbench.learners.base import NominalLearner as NominalLearner
    from bayesbench.learners.bayesian import BayesianClassifier as BayesianClassifier
    from bayesbench.learners.explanation import Explained as Explained
    from bayesbench.learners.networks.base import NetworkClassifier as NetworkClassifier

_HOMES = {
    "BayesianClassifier": "bayesbench.learners.bayesian",
    "Explained": "bayesbench.learners.explanation",
    "Learner": "bayesbench.learners.base",
    "NetworkClassifier": "bayesbench.learners.networks.base",
    "NominalLearner": "bayesbench.learners.base",
    "Table": "bayesbench.data.table",
}
_HOMES |= {spec.target.partition(":")[2]: spec.target.partition(":")[0] for spec in SPECS.values()}
__all__ = ["make_learner"]
__all__ += list(_HOMES)


def make_learner(name: str, /, **params: Any) -> Any:
    """Build a learner from the name that a config would use.

    Parameters
    ----------
    name : str
        One of the names that `bayesbench learners` lists.
    **params
        The learner's parameters.

    Examples
    --------
    >>> make_learner("NB", smoothing="laplace")
    NB(smoothing='laplace')
    """
    if name not in SPECS:
        raise BayesbenchError(f"There is no learner '{name}'. {suggest(name, SPECS)}")
    if faults := [fault for each in params.items() if (fault := SPECS[name].fault(*each))]:
        raise all_of(faults)
    return __getattr__(SPECS[name].target.partition(":")[2])(**params)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}. {suggest(name, __all__)}")


def __dir__() -> list[str]:
    return list(__all__)
