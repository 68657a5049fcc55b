"""The names of the lazy and selective learners."""

from bayesbench.learners.spec import LearnerSpec, choice, integer, number
from bayesbench.learners.specs import BAYESIAN, NOMINAL

_PAZZANI = "Pazzani (1996). Constructive induction of Cartesian product attributes. ISIS."

SPECS = [
    LearnerSpec(
        name="LBR",
        target="bayesbench.learners.lazy.lbr:LBR",
        summary="Lazy Bayesian rules: naive Bayes on the rows that match a rule built per test row",
        citation="Zheng and Webb (2000). Lazy learning of Bayesian rules. Machine Learning 41.",
        params={"significance": number(0, 0.5, low_allowed=False), **BAYESIAN},
        cost=lambda train, test, attributes, classes, params: (
            1e-3 + 1e-9 * train * attributes**2 * (2 + classes / 4) * test**0.3
        ),
        measures=("rule_length",),
    ),
    LearnerSpec(
        name="BT",
        target="bayesbench.learners.lazy.bt:BT",
        summary="A decision tree with naive Bayes at its leaves (NBTree, by leave-one-out)",
        citation=(
            "Kohavi (1996). Scaling up the accuracy of naive-Bayes classifiers: a decision-tree "
            "hybrid. KDD."
        ),
        params={"min_split": number(0), "min_reduction": number(0, 1), **BAYESIAN},
        cost=lambda train, test, attributes, classes, params: (
            1e-3 + 2e-9 * train * attributes**2 * (2 + classes / 2)
        ),
        measures=("leaves",),
    ),
    LearnerSpec(
        name="BSE",
        target="bayesbench.learners.lazy.bse:BSE",
        summary="Naive Bayes after deleting attributes while its leave-one-out errors fall",
        citation=_PAZZANI,
        params=BAYESIAN,
        cost=lambda train, test, attributes, classes, params: (
            1e-3 + 5e-10 * train * attributes**2 * (2 + classes / 4)
        ),
    ),
    LearnerSpec(
        name="BSEJ",
        target="bayesbench.learners.lazy.bse:BSEJ",
        summary="Naive Bayes after deleting or joining attributes while its errors fall",
        citation=_PAZZANI,
        params=BAYESIAN,
        cost=lambda train, test, attributes, classes, params: (
            2e-3 + 1e-8 * train * attributes**2 * (1 + classes / 4)
        ),
    ),
    LearnerSpec(
        name="LazyTree",
        target="bayesbench.learners.lazy.lazy_tree:LazyTree",
        summary="A lazy decision tree: the best path of tests for each test row",
        citation="Friedman, Kohavi and Yun (1996). Lazy decision trees. AAAI.",
        params={
            "tests": choice("equal", "not_equal"),
            "near_best": number(0, 1),
            "max_nodes": integer(1),
            **NOMINAL,
        },
        cost=lambda train, test, attributes, classes, params: (
            1e-3
            + (1e-8 if params.get("tests") == "not_equal" else 1e-9) * train * test * attributes
        ),
        measures=("node_limit_rate",),
    ),
]
