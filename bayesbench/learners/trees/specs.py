"""The names of the tree learners."""

from collections.abc import Mapping
from functools import partial
from math import log2
from typing import Any

from bayesbench.learners.spec import FLAG, NONE, LearnerSpec, Rule, choice, integer, number
from bayesbench.learners.specs import COMMON

_FOREST_PAPER = "Breiman (2001). Random forests. Machine Learning 45."

_SIZE = {"n_trees": integer(1)}
_SEED = {"random_state": NONE | integer(0)}
_FOREST = {"max_features": NONE | integer(1), **_SEED, **COMMON}
_C45: dict[str, Rule] = {
    "min_leaf": number(0, low_allowed=False),
    "collapse": FLAG,
    "prune": FLAG,
    "confidence": number(0, 0.5, low_allowed=False),
    "subtree_raising": FLAG,
    **COMMON,
}


def _forest_cost(
    n: int | None, train: int, test: int, attributes: int, classes: int, params: Mapping[str, Any]
) -> float:
    """`n` is the default number of trees, or None to follow `one_per`."""
    n = n or (classes if params.get("one_per") == "class" else attributes)
    drawn = min(params.get("max_features") or log2(attributes + 1) + 1, attributes)
    per_tree = 3e-5 + 2.5e-8 * train * drawn + 5e-8 * test
    return 5e-4 + params.get("n_trees", n) * per_tree


def _c45_cost(
    n: int, train: int, test: int, attributes: int, classes: int, params: Mapping[str, Any]
) -> float:
    return 5e-4 + params.get("n_trees", n) * (
        6e-5 + 1.5e-8 * train * (attributes + 10) + 3e-8 * test
    )


def _forest(name: str, n: int | None, summary: str, /, **params: Rule) -> LearnerSpec:
    return LearnerSpec(
        name=name,
        target=f"bayesbench.learners.trees.forest:{name}",
        summary=summary,
        citation=_FOREST_PAPER,
        params={**params, **_FOREST},
        cost=partial(_forest_cost, n),
        measures=("leaves",),
    )


SPECS = [
    _forest("RF10", 10, "A random forest of 10 trees"),
    _forest("RF100", 100, "A random forest of 100 trees"),
    _forest(
        "RFn",
        None,
        "A random forest with as many trees as attributes",
        one_per=choice("attribute", "class"),
    ),
    _forest("RandomForest", 100, "Averages random trees with a branch per nominal value", **_SIZE),
    LearnerSpec(
        name="C4.5",
        target="bayesbench.learners.trees.c45:C45",
        summary="A decision tree, grown by gain ratio and pruned; release 8, like Weka's J48",
        citation="Quinlan (1993). C4.5: Programs for Machine Learning. Morgan Kaufmann.",
        params=_C45,
        cost=partial(_c45_cost, 1),
        measures=("leaves",),
    ),
    LearnerSpec(
        name="Bagging",
        target="bayesbench.learners.trees.bagging:Bagging",
        summary="Averages C4.5 trees grown on bootstrap samples",
        citation="Breiman (1996). Bagging predictors. Machine Learning 24.",
        params={**_SIZE, **_SEED, **_C45},
        cost=partial(_c45_cost, 20),
        measures=("leaves",),
    ),
    LearnerSpec(
        name="Boosting",
        target="bayesbench.learners.trees.boosting:Boosting",
        summary="AdaBoost.M1 over C4.5 trees, by reweighting",
        citation=(
            "Freund and Schapire (1996). Experiments with a new boosting algorithm. "
            "Proceedings of the Thirteenth International Conference on Machine Learning."
        ),
        params={**_SIZE, **_C45},
        cost=partial(_c45_cost, 20),
        measures=("leaves",),
    ),
]
