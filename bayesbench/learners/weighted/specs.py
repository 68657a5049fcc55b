"""The names of the weighted naive Bayes family."""

from collections.abc import Callable, Mapping
from typing import Any

from bayesbench.learners.spec import FLAG, NONE, LearnerSpec, Rule, choice, integer, number
from bayesbench.learners.specs import BAYESIAN

_WU = (
    "Wu, Pan, Zhu, Cai, Zhang and Zhang (2015). Self-adaptive attribute weighting for naive Bayes "
    "classification. Expert Systems with Applications 42."
)

_SEED = NONE | integer(0)
_TREES = {
    "n_trees": integer(1),
    "sample_fraction": number(0, 1, low_allowed=False),
    "random_state": _SEED,
}

# The seconds spent choosing weights, from (rows, attributes, classes, params).
_Cost = Callable[[int, int, int, Mapping[str, Any]], float]


def _lists_weights(value: Any) -> bool:
    if hasattr(value, "keys"):
        value = list(dict(value).values())
    elif hasattr(value, "tolist"):
        value = value.tolist()
    return isinstance(value, list | tuple) and all(map(number(0).accepts, value))


def _search_cost(rows: int, attributes: int, classes: int, params: Mapping[str, Any]) -> float:
    scored = rows * (params.get("holdout", 0.2) or 1)
    tried = params.get("population", 50) * (1 + params.get("generations", 50) / 4)
    per_class = attributes + {"auc": 80, "cll": 25}.get(params.get("affinity", ""), 5)
    return 2e-3 + 6e-11 * tried * scored * classes * per_class


def _selection_cost(rows: int, attributes: int, classes: int, params: Mapping[str, Any]) -> float:
    if params.get("selection") == "cfs":
        return _COSTS["cfs"](rows, attributes, classes, params)
    if params.get("selection") == "forward":
        return 5e-4 + 3e-10 * rows * attributes**2 * (classes + 4)
    return 5e-4 + params.get("n_trees", 5) * (1e-4 + 4e-9 * rows * (attributes + 10))


# For each of WeightedNB's methods.
_COSTS: dict[str, _Cost] = {
    "gain_ratio": lambda n, a, k, params: 0.0,
    "mutual_information": lambda n, a, k, params: 0.0,
    "cfs": lambda n, a, k, params: 2e-4 + 5e-10 * n * a * a,
    "relieff": lambda n, a, k, params: 2e-4 + 1e-9 * n * n + 2e-7 * n * k,
    "tree": lambda n, a, k, params: params.get("n_trees", 10) * (2e-4 + 1e-8 * n * (a + 10)),
    "selective": _selection_cost,
    "random": lambda n, a, k, params: 1e-4,
    "immune": _search_cost,
    "cll": lambda n, a, k, params: 3e-3 + 2e-8 * n * a * (k + 4),
}


def _spec(
    target: str, method: str | None, summary: str, citation: str, /, **rules: Rule
) -> LearnerSpec:
    def cost(
        train: int, test: int, attributes: int, classes: int, params: Mapping[str, Any]
    ) -> float:
        seconds = 2e-4 + 1e-9 * attributes * (2 * train + test * (3 + classes / 4))
        chosen = method or params.get("weights")
        is_given = not isinstance(params.get("weights", ""), str)
        if not is_given and chosen in _COSTS:
            seconds += _COSTS[chosen](train, attributes, classes, params)
        return seconds

    return LearnerSpec(
        name=target.partition(":")[2],
        target=f"bayesbench.learners.weighted.{target}",
        summary=summary,
        citation=citation,
        params={**rules, **BAYESIAN},
        cost=cost,
    )


SPECS = [
    _spec(
        "weighted_nb:WeightedNB",
        None,
        "Naive Bayes with attribute weights that are given, or chosen by a named method",
        _WU,
        weights=NONE
        | choice(*_COSTS)
        | Rule("numbers of at least 0, in a list or by column name", _lists_weights),
        random_state=_SEED,
    ),
    _spec(
        "sbc:SBC",
        "selective",
        "Naive Bayes on the attributes that trees, forward selection or correlations choose",
        "Langley and Sage (1994). Induction of selective Bayesian classifiers. "
        "Proceedings of the Tenth Conference on Uncertainty in Artificial Intelligence.",
        selection=choice("trees", "forward", "cfs"),
        max_depth=integer(1),
        prune=FLAG,
        **_TREES,
    ),
    _spec(
        "cfswnb:CFSWNB",
        "cfs",
        "Naive Bayes weighted by the order of correlation-based feature selection",
        "Hall (2000). Correlation-based feature selection for discrete and numeric class machine "
        "learning. Proceedings of the Seventeenth International Conference on Machine Learning.",
    ),
    _spec(
        "gain:GRWNB",
        "gain_ratio",
        "Naive Bayes weighted by gain ratio",
        "Zhang and Sheng (2004). Learning weighted naive Bayes with accurate ranking. "
        "Proceedings of the Fourth IEEE International Conference on Data Mining.",
    ),
    _spec(
        "gain:MIWNB",
        "mutual_information",
        "Naive Bayes weighted by mutual information with the class",
        _WU,
    ),
    _spec(
        "refwnb:ReFWNB",
        "relieff",
        "Naive Bayes weighted by ReliefF",
        "Robnik-Šikonja and Kononenko (2003). Theoretical and empirical analysis of ReliefF and "
        "RReliefF. Machine Learning 53.",
        n_neighbors=integer(1),
        ties=choice("first", "share"),
    ),
    _spec(
        "treewnb:TreeWNB",
        "tree",
        "Naive Bayes weighted by the depth of each attribute in bagged trees",
        "Hall (2007). A decision tree-based attribute weighting filter for naive Bayes. "
        "Knowledge-Based Systems 20.",
        **_TREES,
    ),
    _spec("rmwnb:RMWNB", "random", "Naive Bayes with random weights", _WU, random_state=_SEED),
    _spec(
        "aiswnb:AISWNB",
        "immune",
        "Naive Bayes with weights evolved by an artificial immune system",
        _WU,
        affinity=choice("accuracy", "auc", "cll"),
        population=integer(1),
        generations=integer(0),
        clone_factor=number(0, 1),
        step=choice("adaptive") | number(0, low_allowed=False),
        holdout=Rule(
            "a number of at least 0 and below 1", lambda v: number(0).accepts(v) and v < 1
        ),
        threshold=NONE | number(0),
        random_state=_SEED,
    ),
    _spec(
        "wanbia:WANBIA",
        "cll",
        "Naive Bayes with the weights that minimise the log loss or the squared error",
        "Zaidi, Cerquides, Carman and Webb (2013). Alleviating naive Bayes attribute independence "
        "assumption by attribute weighting. Journal of Machine Learning Research 14.",
        objective=choice("cll", "mse"),
        weights=choice("each", "single") | number(0, 1),
    ),
]
