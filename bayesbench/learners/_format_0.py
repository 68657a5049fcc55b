"""Converts the learners that release 0.1.0 pickled. `Learner._upgrade` calls this."""

from typing import Any

from bayesbench.counts import AttributeTables, ProbabilityTable
from bayesbench.counts._naive import value_offsets
from bayesbench.learners.lazy.lbr import LBR
from bayesbench.learners.refined.hnb import HNB


def upgrade(model: object, state: dict[str, Any]) -> dict[str, Any]:
    if isinstance(model, LBR) and "_sample" in state:
        state["_training"] = state.pop("_sample")
    if isinstance(model, HNB) and "_log_prior" in state:
        _upgrade_hnb(state)
    return state


def _upgrade_hnb(state: dict[str, Any]) -> None:
    """Its naive factors had a row for each attribute of no values, and a last one for missing."""
    n_values, log_prior = state["schema_"].n_values, state.pop("_log_prior")
    shape = (*n_values.tolist(), len(log_prior))
    factors = state["_naive"][:-1][n_values[state.pop("_owners")] > 0]
    state["_prior"] = ProbabilityTable((), shape, log_prior[None])
    state["_naive"] = AttributeTables(shape, value_offsets(n_values), factors)
    del state["_offsets"]
