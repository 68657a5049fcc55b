"""The names of the averaged learners."""

from collections.abc import Mapping
from functools import partial
from math import comb
from typing import Any

from bayesbench.learners.spec import LearnerSpec, integer, number
from bayesbench.learners.specs import BAYESIAN

_AODE_PAPER = (
    "Webb, Boughton and Wang (2005). Not so naive Bayes: aggregating one-dependence estimators. "
    "Machine Learning 58."
)
_ANDE_PAPER = (
    "Webb, Boughton, Zheng, Ting and Salem (2012). Learning by extrapolation from marginal to "
    "full-multivariate probability distributions: decreasingly naive Bayesian classification. "
    "Machine Learning 86."
)
_PARAMS = {**BAYESIAN, "min_count": number(0), "memory_mb": number(0)}


def _cost(
    n: int, train: int, test: int, attributes: int, classes: int, params: Mapping[str, Any]
) -> float:
    """Each parent set visits every row, and builds a table per group; three values are assumed."""
    n = min(params.get("n", n), attributes)
    blocks = -(-classes // 4)
    rows = (train + test * blocks) * (2e-9 + 1.5e-10 * attributes)
    tables = min(3 ** min(n, 20), train) * blocks * attributes * 1.2e-8
    return 5e-4 + min(comb(attributes, n), 10**15) * (rows + tables)


def _mixture_cost(
    train: int, test: int, attributes: int, classes: int, params: Mapping[str, Any]
) -> float:
    """Two passes over the training rows, and then about fifteen steps of Newton's method."""
    search = 2e-3 + 1.5e-9 * train * attributes**2 + 3e-9 * attributes**3
    return _cost(1, train, test + 2 * train, attributes, classes, params) + search


def _spec(
    name: str, n: int, summary: str, citation: str, /, module: str = "ande", **params: Any
) -> LearnerSpec:
    return LearnerSpec(
        name=name,
        target=f"bayesbench.learners.averaged.{module}:{name}",
        summary=summary,
        citation=citation,
        params={**params, **_PARAMS},
        cost=partial(_cost, n),
    )


SPECS = [
    _spec("AODE", 1, "Averages over every choice of one parent for all attributes", _AODE_PAPER),
    _spec("A2DE", 2, "Averages over every pair of parents for all attributes", _ANDE_PAPER),
    _spec("A3DE", 3, "Averages over every triple of parents for all attributes", _ANDE_PAPER),
    _spec("AnDE", 1, "Averages over every set of n parents; 0 is NB", _ANDE_PAPER, n=integer(0)),
    _spec("PA2DE", 2, "A2DE with a mean of posteriors, not of joints", _ANDE_PAPER, "pa2de"),
    _spec("FA2DE", 2, "A2DE with a vote of its models: Feating of NB", _ANDE_PAPER, "fa2de"),
    LearnerSpec(
        name="MAPLMG",
        target="bayesbench.learners.averaged.maplmg:MAPLMG",
        summary="AODE with a weight for each parent, fitted by leave-one-out",
        citation=(
            "Cerquides and Lopez de Mantaras (2005). Robust Bayesian linear classifier ensembles. "
            "ECML."
        ),
        params={"concentration": number(1, low_allowed=False), **_PARAMS},
        cost=_mixture_cost,
    ),
]
