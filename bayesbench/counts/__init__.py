"""Counts, smoothed tables, mutual information and spanning trees: a Bayesian learner's toolkit."""

from bayesbench.counts._counts import AttributeCounts, Counts, count, count_each
from bayesbench.counts._given import probability_table
from bayesbench.counts._products import log_factor, log_product, weight_gradient
from bayesbench.counts._structure import (
    Parents,
    conditional_mutual_information,
    kdb_parents,
    maximum_spanning_tree,
    mutual_information,
)
from bayesbench.counts._tables import (
    AttributeTables,
    ProbabilityTable,
    Smoothing,
    conditional,
    joint,
)
from bayesbench.counts._training import Rows

__all__ = [
    "AttributeCounts",
    "AttributeTables",
    "Counts",
    "Parents",
    "ProbabilityTable",
    "Rows",
    "Smoothing",
    "conditional",
    "conditional_mutual_information",
    "count",
    "count_each",
    "joint",
    "kdb_parents",
    "log_factor",
    "log_product",
    "maximum_spanning_tree",
    "mutual_information",
    "probability_table",
    "weight_gradient",
]
