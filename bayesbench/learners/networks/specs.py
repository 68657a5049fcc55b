"""The names of the network family."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from bayesbench.learners.spec import FLAG, LearnerSpec, Rule, choice, integer, number
from bayesbench.learners.specs import BAYESIAN

_TAN_PAPER = (
    "Friedman, Geiger and Goldszmidt (1997). Bayesian network classifiers. Machine Learning 29."
)
_ATAN_PAPER = (
    "Jiang, Cai, Wang and Zhang (2012). Improving tree augmented naive Bayes for class "
    "probability estimation. Knowledge-Based Systems 26."
)
_KDB_PAPER = (
    "Sahami (1996). Learning limited dependence Bayesian classifiers. Proceedings of KDD-96."
)
_KDF_PAPER = "Duan and Wang (2017). K-dependence Bayesian classifier ensemble. Entropy 19."

_TREE = {"back_off": FLAG, "missing": choice("impute", "category"), **BAYESIAN}
_TAN = {"shrinkage": number(0), **_TREE, "missing": choice("impute", "category", "skip")}
_KDB = {"k": integer(0), **_TREE}
_KDF = {**_KDB, "parent_rule": choice("any", "ancestors", "ancestors_literal")}


def _cost(
    tables: int, train: int, test: int, attributes: int, classes: int, params: Mapping[str, Any]
) -> float:
    """Count the pairs, then fill and read `tables` per attribute. Over one means an ensemble."""
    k = min(params.get("k", 2), attributes)
    members = attributes if tables > 1 else 1
    pairs = train * attributes * (5e-9 + 5e-11 * attributes)
    per_row = 2e-9 if k < 4 else 1e-8 * k  # with many parents the tables are sparse
    lookups = tables * attributes * (train + test * (1 + classes / 4)) * per_row
    return 4e-4 + pairs + lookups + members * test * classes * (6e-9 + 1e-10 * attributes)


def _spec(
    name: str, summary: str, citation: str, params: Mapping[str, Rule], tables: int = 1
) -> LearnerSpec:
    return LearnerSpec(
        name=name,
        target=f"bayesbench.learners.networks.{name.lower()}:{name}",
        summary=summary,
        citation=citation,
        params=params,
        cost=partial(_cost, tables),
        measures=("avg_cmi", "diversity"),
    )


SPECS = [
    _spec("TAN", "Naive Bayes with a tree of arcs between the attributes", _TAN_PAPER, _TAN),
    _spec("ATAN", "Averages a TAN for each choice of root", _ATAN_PAPER, _TREE, tables=2),
    _spec("KDB", "Each attribute has up to k others as parents", _KDB_PAPER, _KDB),
    _spec("KDBS", "KDB with the attributes in KDF's order", _KDF_PAPER, _KDF),
    _spec("KDF", "Averages a k-dependence network for each root", _KDF_PAPER, _KDF, tables=8),
]
