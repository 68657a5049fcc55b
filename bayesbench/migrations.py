"""Converts what older releases stored into today's form. No other module knows those forms.

A pickle carries a format: none from release 0.1.0, which counts as 0, and 1 from release 0.2.0.
The package imports this module at once, so the converters import what they need when they run.
"""

import sys
from collections.abc import Callable, Iterable
from copy import copy
from functools import partial
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from bayesbench.errors import BayesbenchError

PICKLE_FORMAT = 2
State = dict[str, Any]

# The classes that old pickles name, and where each is now.
MOVED = {
    "bayesbench.learners.averaged.cells:Layout": "bayesbench.counts._ande.layout:Layout",
    "bayesbench.learners.averaged.counts:Counts": "bayesbench.counts._ande.batch:CountBatch",
    "bayesbench.learners.averaged.frequencies:Frequencies": (
        "bayesbench.counts._ande.frequencies:Frequencies"
    ),
    "bayesbench.learners.lazy.sample:Sample": "bayesbench.learners.lazy.rows:LeaveOneOutRows",
    "bayesbench.learners.refined.pairs:Pairs": "bayesbench.counts._pairs:Pairs",
    # These two are gone. Their attributes are read by `_network_tables`.
    "bayesbench.learners.networks.committee:Committee": "argparse:Namespace",
    "bayesbench.learners.networks.sparse:SparseFamily": "argparse:Namespace",
}


def register_moved_modules() -> None:
    """Put the modules of `MOVED` where `pickle` finds them, without importing their classes."""
    for name in {old.partition(":")[0] for old in MOVED}:
        sys.modules[name] = module = ModuleType(name)
        vars(module)["__getattr__"] = partial(_moved_class, name)


def _moved_class(module: str, name: str) -> Any:
    if f"{module}:{name}" not in MOVED:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    return resolve_name(MOVED[f"{module}:{name}"])


def upgrade_manifest(manifest: Any) -> None:
    """Give a `Manifest` that was just read what its release did not record."""
    if manifest.worker is None:  # release 0.1.0 took a direction from the name, and did not say so
        entries = manifest.config.get("metrics") or []
        own = [e for e in entries if ":" in e["metric"] and e.get("lower_is_better") is None]
        for metric in manifest.metrics:
            if metric.direction_assumed is None and any(e.get("name") == metric.name for e in own):
                metric.direction_assumed = True
    if names := renamed_datasets(manifest.datasets):
        for dataset in manifest.datasets:
            dataset.name = names.get(dataset.name, dataset.name)
        for failure in manifest.failures:
            failure.dataset = names.get(failure.dataset, failure.dataset)
        manifest.result_keys = {names.get(n, n): row for n, row in manifest.result_keys.items()}
        manifest.predictions = {names.get(n, n): at for n, at in manifest.predictions.items()}


def renamed_datasets(datasets: Iterable[Any]) -> dict[str, str]:
    """Return each altered copy's name, by the plain one that releases up to 0.2.0 stored."""
    from bayesbench.data.catalog import is_altered, marked, unmarked

    return {unmarked(d.name): marked(d.name) for d in datasets if is_altered(d.notes)}


class Versioned:
    """Marks a model's pickle with its format, and converts an older one when it is loaded.

    It comes before `BaseEstimator` among the model's bases.
    """

    def __getstate__(self) -> State:
        state: Any = super().__getstate__()
        return {**state, "_format": PICKLE_FORMAT}

    def __setstate__(self, state: State) -> None:
        state = dict(state)
        found = state.pop("_format", 0)
        if found > PICKLE_FORMAT:
            raise BayesbenchError(
                f"This {type(self).__name__} was saved by a newer bayesbench, in format {found}. "
                f"This one reads up to {PICKLE_FORMAT}. Upgrade bayesbench, or fit it again."
            )
        if found < PICKLE_FORMAT:
            ours = [cls for cls in type(self).__mro__ if cls.__module__.startswith("bayesbench.")]
            _upgrade_model([cls.__name__ for cls in ours], state, found)
        super().__setstate__(state)  # type: ignore[misc]


def _upgrade_model(classes: list[str], state: State, found: int) -> None:
    """Convert in place the state of a model that has these classes. It may be unfitted."""
    if "_encoder" in state:  # formats 0 and 1 read integers as positions among text labels
        state["_encoder"].__dict__.update(guessed=frozenset(), ids=(), matches_integers=False)
    for name in classes:
        for attribute, value in _ADDED.get(name, {}).items():
            state.setdefault(attribute, copy(value))
        if found == 0 and name in _FROM_FORMAT_0:
            sign_of_fit, convert = _FROM_FORMAT_0[name]
            if sign_of_fit in state:
                convert(state)


def _naive(state: State) -> None:
    import numpy as np

    from bayesbench.counts import AttributeCounts, AttributeTables, ProbabilityTable

    offsets, prior = state.pop("_offsets"), state["_prior"]
    shape = (*np.diff(offsets).tolist(), len(prior))
    state["_counts"] = AttributeCounts(shape, offsets, state["_counts"], state.pop("_class_counts"))
    state["_prior"] = ProbabilityTable((), shape, np.log(prior)[None], prior)
    state["_likelihoods"] = AttributeTables(shape, offsets, state.pop("_factors"))


def _weighted(state: State) -> None:
    """Divide the stored logs by their weights. Those of weight 0 are lost, and never count."""
    import numpy as np

    from bayesbench.counts import AttributeTables, ProbabilityTable

    offsets, log_prior, logs = map(state.pop, ("_offsets", "_log_prior", "_logs"))
    shape = (*np.diff(offsets).tolist(), len(log_prior))
    weights = state["weights_"].repeat(shape[:-1])[:, None]
    state["_prior"] = ProbabilityTable((), shape, log_prior[None])
    likelihoods = np.exp(logs / np.where(weights > 0, weights, 1))
    state["_likelihoods"] = AttributeTables(shape, offsets, likelihoods)


def _hidden(state: State) -> None:
    """Drop HNB's naive factors for attributes of no values, and its last row, for missing."""
    from bayesbench.counts import AttributeTables, ProbabilityTable
    from bayesbench.counts._naive import value_offsets

    n_values, log_prior = state["schema_"].n_values, state.pop("_log_prior")
    shape = (*n_values.tolist(), len(log_prior))
    factors = state["_naive"][:-1][n_values[state.pop("_owners")] > 0]
    state["_prior"] = ProbabilityTable((), shape, log_prior[None])
    state["_naive"] = AttributeTables(shape, value_offsets(n_values), factors)
    del state["_offsets"]


def _network(state: State) -> None:
    _structures(state)
    [state["_tables"]] = _network_tables(state)


def _ensemble(state: State) -> None:
    _structures(state)
    state["_members"] = _network_tables(state)


def _lazy_rules(state: State) -> None:
    state["_training"] = state.pop("_sample")


def _structures(state: State) -> None:
    from bayesbench.counts._structure import as_parents

    orders, parents, weights = map(state.pop, ("_orders", "_parents", "_arc_weights"))
    state["_structures"] = list(map(as_parents, orders, parents))
    state["_arc_weights"] = {
        (child, its_parents): tuple(weights[member, child, : len(its_parents)].tolist())
        for member, structure in enumerate(state["_structures"])
        for child, its_parents in enumerate(structure)
    }


def _network_tables(state: State) -> list[list[Any]]:
    """Return each network's tables. SKDB gave one value to the columns that it had not chosen."""
    import numpy as np

    from bayesbench.counts import ProbabilityTable
    from bayesbench.counts._search import NONE
    from bayesbench.counts._sparse import Seen
    from bayesbench.counts._tables import OnDemand

    def unpadded(family: np.ndarray) -> tuple[int, ...]:
        return tuple(family[family != NONE].tolist())

    old = state.pop("_committee")
    state.pop("_kept", None)
    n_values = np.maximum(state["schema_"].n_values, state["_fills"].astype(np.int64) + 1)
    shape = (*n_values.tolist(), len(old._log_prior))

    logs: dict[tuple[int, ...], np.ndarray | OnDemand] = {}
    for family, start, stop in zip(old._dense, old._starts, old._starts[1:], strict=False):
        logs[unpadded(family)] = old._table[start:stop]
    for sparse in old._sparse:
        seen = Seen(sparse._keys, sparse._classes, sparse._counts)
        logs[unpadded(sparse._family)] = OnDemand(seen, old._terms, old._back_off)
    tables = {family: ProbabilityTable(family, shape, its) for family, its in logs.items()}
    prior = ProbabilityTable((), shape, old._log_prior[None])
    varies = old._n_values[old._families[:, -1]] > 1  # the factor of a constant is 1
    return [
        [prior, *(tables[unpadded(family)] for family in old._families[used & varies])]
        for used in old._used.T
    ]


# By class name, the attributes that an old pickle may lack, with the values that it behaved by.
_ADDED: dict[str, State] = {
    "LazyTree": {"tests": "not_equal"},
    "RFn": {"one_per": "attribute"},
    "TAN": {"shrinkage": 0.0, "_arrays": {}},
    "WANBIA": {"objective": "cll", "weights": "each"},
}
# Format 0 kept bare arrays where learners now keep the toolkit's tables. By class name: an
# attribute that only a fitted model of that format has, and the converter, which removes it.
_FROM_FORMAT_0: dict[str, tuple[str, Callable[[State], None]]] = {
    "HNB": ("_log_prior", _hidden),
    "LBR": ("_sample", _lazy_rules),
    "NB": ("_factors", _naive),
    "NetworkEnsemble": ("_committee", _ensemble),
    "NetworkLearner": ("_committee", _network),
    "WANBIA": ("_logs", _weighted),
    "Weighted": ("_logs", _weighted),
}
