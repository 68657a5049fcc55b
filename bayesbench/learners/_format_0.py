"""Converts the learners that release 0.1.0 pickled. `Learner._upgrade` calls this.

That release kept bare arrays where today's learners keep the toolkit's tables.
"""

from typing import Any

import numpy as np

from bayesbench.counts import AttributeCounts, AttributeTables, ProbabilityTable
from bayesbench.counts._naive import value_offsets
from bayesbench.counts._search import NONE
from bayesbench.counts._sparse import Seen
from bayesbench.counts._structure import as_parents
from bayesbench.counts._tables import OnDemand
from bayesbench.learners.lazy.lbr import LBR
from bayesbench.learners.naive.nb import NB
from bayesbench.learners.networks.base import NetworkLearner
from bayesbench.learners.networks.ensemble import NetworkEnsemble
from bayesbench.learners.refined.hnb import HNB
from bayesbench.learners.trees.forest import RFn
from bayesbench.learners.weighted.base import Weighted
from bayesbench.learners.weighted.wanbia import WANBIA

State = dict[str, Any]


def upgrade(model: object, state: State) -> State:
    """Convert `state` in place, and return it. The model may be unfitted."""
    if isinstance(model, NB) and "_factors" in state:
        _naive(state)
    elif isinstance(model, Weighted | WANBIA) and "_logs" in state:
        _weighted(state)
    elif isinstance(model, NetworkLearner) and "_committee" in state:
        _structures(state)
        members = _members(state)
        is_ensemble = isinstance(model, NetworkEnsemble)
        state.update({"_members": members} if is_ensemble else {"_tables": members[0]})
    elif isinstance(model, LBR) and "_sample" in state:
        state["_training"] = state.pop("_sample")
    elif isinstance(model, HNB) and "_log_prior" in state:
        _hidden(state)
    elif isinstance(model, RFn):
        state["one_per"] = "attribute"
    return state


def _naive(state: State) -> None:
    offsets, prior = state.pop("_offsets"), state["_prior"]
    shape = (*np.diff(offsets).tolist(), len(prior))
    state["_counts"] = AttributeCounts(shape, offsets, state["_counts"], state.pop("_class_counts"))
    state["_prior"] = ProbabilityTable((), shape, np.log(prior)[None], prior)
    state["_likelihoods"] = AttributeTables(shape, offsets, state.pop("_factors"))


def _weighted(state: State) -> None:
    """The logs were kept times their weights. Those of weight 0 are lost, and never count."""
    offsets, log_prior, logs = map(state.pop, ("_offsets", "_log_prior", "_logs"))
    shape = (*np.diff(offsets).tolist(), len(log_prior))
    weights = state["weights_"].repeat(shape[:-1])[:, None]
    state["_prior"] = ProbabilityTable((), shape, log_prior[None])
    likelihoods = np.exp(logs / np.where(weights > 0, weights, 1))
    state["_likelihoods"] = AttributeTables(shape, offsets, likelihoods)


def _hidden(state: State) -> None:
    """Its naive factors had a row for each attribute of no values, and a last one for missing."""
    n_values, log_prior = state["schema_"].n_values, state.pop("_log_prior")
    shape = (*n_values.tolist(), len(log_prior))
    factors = state["_naive"][:-1][n_values[state.pop("_owners")] > 0]
    state["_prior"] = ProbabilityTable((), shape, log_prior[None])
    state["_naive"] = AttributeTables(shape, value_offsets(n_values), factors)
    del state["_offsets"]


def _structures(state: State) -> None:
    orders, parents, weights = map(state.pop, ("_orders", "_parents", "_arc_weights"))
    state["_structures"] = list(map(as_parents, orders, parents))
    state["_arc_weights"] = {
        (child, its_parents): tuple(weights[member, child, : len(its_parents)].tolist())
        for member, structure in enumerate(state["_structures"])
        for child, its_parents in enumerate(structure)
    }


def _members(state: State) -> list[list[ProbabilityTable]]:
    """Each network's tables. SKDB gave one value to the columns that it had not chosen."""
    old = state.pop("_committee")
    state.pop("_kept", None)
    n_values = np.maximum(state["schema_"].n_values, state["_fills"].astype(np.int64) + 1)
    shape = (*n_values.tolist(), len(old._log_prior))

    logs: dict[tuple[int, ...], np.ndarray | OnDemand] = {}
    for family, start, stop in zip(old._dense, old._starts, old._starts[1:], strict=False):
        logs[_unpadded(family)] = old._table[start:stop]
    for sparse in old._sparse:
        seen = Seen(sparse._keys, sparse._classes, sparse._counts)
        logs[_unpadded(sparse._family)] = OnDemand(seen, old._terms, old._back_off)
    tables = {family: ProbabilityTable(family, shape, its) for family, its in logs.items()}
    prior = ProbabilityTable((), shape, old._log_prior[None])
    varies = old._n_values[old._families[:, -1]] > 1  # the factor of a constant is 1
    return [
        [prior, *(tables[_unpadded(family)] for family in old._families[used & varies])]
        for used in old._used.T
    ]


def _unpadded(family: np.ndarray) -> tuple[int, ...]:
    return tuple(family[family != NONE].tolist())
