"""The names of the refined learners."""

from collections.abc import Callable, Mapping
from math import comb
from typing import Any

from bayesbench.learners.spec import FLAG, LearnerSpec, Rule, choice, integer, number
from bayesbench.learners.specs import BAYESIAN

_STORED = {**BAYESIAN, "memory_mb": number(0)}
_ONE_OR_TWO = Rule("1 or 2", lambda value: integer(1).accepts(value) and value <= 2)


def _pairs_cost(
    train: int, test: int, attributes: int, classes: int, params: Mapping[str, Any]
) -> float:
    """Every row visits every pair of attributes, and a test row does so for each class."""
    return 1e-3 + attributes**2 * (1e-6 + 6e-10 * (train + test * classes))


def _skdb_cost(
    train: int, test: int, attributes: int, classes: int, params: Mapping[str, Any]
) -> float:
    """A pass over the rows for each attribute and number of parents."""
    passes = attributes * min(params.get("k", 5) + 1, attributes)
    return 1e-3 + passes * (1e-5 + (train + test) * (2e-8 + 2e-9 * classes))


def _sande_cost(
    train: int, test: int, attributes: int, classes: int, params: Mapping[str, Any]
) -> float:
    """Each parent set, and each evaluation of the loss, visits every child of every row."""
    passes = comb(attributes, min(params.get("n", 1), attributes)) + attributes
    return 2e-3 + passes * train * attributes * (6e-10 + 2.5e-9 * -(-classes // 4))


def _spec(
    name: str,
    summary: str,
    citation: str,
    params: Mapping[str, Rule],
    cost: Callable[..., float] = _pairs_cost,
    measures: tuple[str, ...] = (),
) -> LearnerSpec:
    target = f"bayesbench.learners.refined.{name.lower()}:{name}"
    return LearnerSpec(name, target, summary, citation, params, cost, measures)


SPECS = [
    _spec(
        "AODEsr",
        "AODE without the values that other values of the row imply",
        "Zheng and Webb (2006). Efficient lazy elimination for averaged one-dependence estimators. "
        "ICML.",
        {"critical_value": number(0), "min_count": number(0), **_STORED},
    ),
    _spec(
        "WAODE",
        "AODE with each parent weighted by its information about the class",
        "Jiang and Zhang (2006). Weightily averaged one-dependence estimators. PRICAI.",
        {"cutoff": number(0, 1), **_STORED},
    ),
    _spec(
        "HNB",
        "Each attribute has a hidden parent that mixes all the others",
        "Zhang, Jiang and Su (2005). Hidden naive Bayes. AAAI.",
        {"cutoff": number(0, 1), **BAYESIAN},
    ),
    _spec(
        "SKDB",
        "KDB with k and the attributes chosen by leave-one-out",
        "Martinez, Webb, Chen and Zaidi (2016). Scalable learning of Bayesian network classifiers. "
        "Journal of Machine Learning Research 17.",
        {
            "k": integer(0),
            "exact_leave_one_out": FLAG,
            "missing": choice("impute", "category"),
            **BAYESIAN,
        },
        _skdb_cost,
        ("avg_cmi", "diversity"),
    ),
    _spec(
        "SAnDE",
        "AnDE with the parents and the children chosen by leave-one-out",
        "Chen, Martinez, Webb and Wang (2017). Sample-based attribute selective AnDE for large "
        "data. IEEE Transactions on Knowledge and Data Engineering.",
        {"n": _ONE_OR_TWO, **_STORED},
        _sande_cost,
    ),
]
