"""What the name of a column, a row or a metric says."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from bayesbench.data.scores import without_unit
from bayesbench.metrics.directions import lower_is_better, words
from bayesbench.metrics.table import METRICS
from bayesbench.support.text import bare


@dataclass(frozen=True)
class Producer:
    """One program's column names, as patterns over lower-case letters and digits alone."""

    signature: tuple[str, ...]  # it wrote a table that has all these columns
    roles: dict[str, str]
    main_metric: str = ".*"  # the others are compared only on request
    higher_is_better: str = ""  # names that say so only in its tables


PRODUCERS = {
    "Weka's Experimenter": Producer(
        ("keydataset", "keyscheme"),
        {
            "dataset": "keydataset",
            "learner": "keyscheme",
            "options": "keyschemeoptions",
            "repeat": "keyrun",
            "fold": "keyfold",
            "bookkeeping": "datetime|summary|keyschemeversionid|numberof.*instances",
        },
        main_metric="percentcorrect",
    ),
    "mlr3": Producer(
        ("taskid", "learnerid"),
        {
            "dataset": "taskid",
            "learner": "learnerid",
            "fold": "iteration",
            "fact": "resamplingid|iters|task|learner|resampling",
            "bookkeeping": "nr|uhash|warnings|errors|resampleresult|prediction(test)?",
        },
    ),
    "scikit-learn": Producer(
        ("(mean)?fittime", "(mean)?scoretime"),
        {"learner": "params", "fact": "param.+", "bookkeeping": "ranktest.+"},
        main_metric="(mean)?test.+",
        higher_is_better="(mean)?(test|train)score",
    ),
    "the AutoML benchmark": Producer(
        ("task", "framework", "constraint"),
        {
            "fact": "constraint|type|mode|version|params|appversion",
            "bookkeeping": "id|utc|info|modelscount",
        },
    ),
    "anyone": Producer(
        (),
        {
            "dataset": "(data(sets?|base)?|domain|task|problem|instance|featureset)(name|id)?",
            "learner": "(learners?|classifiers?|algorithms?|models?|methods?|estimator|framework"
            "|clf|algo|approach|scheme)(name|id)?",
            "metric": "(metric|measure)(name)?",
            "value": "(metric)?value|score|result|testscoremean",
            "repeat": "(repeat|repetition|rep|run|trial|execution)(id)?",
            "seed": "(random)?seed|randomstate",
            "fold": "folds?|split|resample",
            "size": "n|(sample|train(ing)?(set)?)?size"
            "|(n|no|num|number)?(of)?(rows|instances|inst|examples|samples|cases)",
            "fact": "table|mark|section|ir|(minority|majority|outliers?|imbalance)(perc.*|ratio)"
            "|minority|(n|no|num|number)?(of)?(attributes|attrs?|atts?|features|class(es)?"
            "|variables|vars|dim(ension)?s?)",
            "bookkeeping": "|v1|unnamed0|id|index|no|nr|date|timestamp",
        },
    ),
}

_TIME = "(run|cpu|wall|train|test|fit)?times?|seconds|secs?|duration|ms|minutes"
# Words that tell a metric from a learner or a dataset. They say nothing of its direction.
_METRIC = (
    f"(log|zeroone|hamming)?loss(es)?|(test|train)?err(ors?)?(rate)?|costs?|{_TIME}|r?mse|mae|mape"
    "|rmsle|brier|ranks?|bias|variance|ce|mmce|nll|ece|incorrect|misclassification|false|fpr|fnr"
    "|(bal|b|test|train|val)?acc(uracy|uracies)?|(roc|pr|m)?auc|auroc|auprc|roc|(macro|micro)?f1"
    "(score)?|f|fscore|fmeasure|fbeta|precision|recall|kappa|mcc|r2|correct|(log)?likelihood|cll"
    "|sensitivity|specificity|explained"
)
_MEAN = "means?|averages?|avg|ave"
_QUALIFIER = f"{_MEAN}|train|training|test|testing|val|cv|fit|predict|total"
_FILLER = f"{_QUALIFIER}|score|rate|percent|pct|log|neg|balanced|macro|micro|zero|one|classif|s"
_DEVIATION = "sd|std|stdev|stddev|dev|deviation|se|sem|stderr"
_SUMMARY = f"{_MEAN}|median|geomean|total|sum|overall|ranks?|ranking|wins?|draws?|ties?|losses|best"
_SUMMARY += f"|wdl|wtl|sig|wilcoxon|friedman|{_DEVIATION}"
_IN_SUMMARY = (
    f"{_SUMMARY}|{_METRIC}|{_FILLER}|performance|geometric|standard|of|all|no|number|[wdtl]"
)
_FACT = (
    "diff(erence)?|delta|[δ∆]|gain|gap|improv.*|reduction|ratio|speedup|vs|p|pvalue|size|noise"
    "|missing|param(eter)?s?|g?flops|epochs?|iter(ation)?s?|year|memory|sparsity|nodes|rules"
)
_ASIDE = "train(ing)?|val(id(ation)?)?|dev|min|max|best|worst"
_RESAMPLE = r"(?i)(?<![a-z])(?:split|fold|cv|run|resample|seed)[ _-]?(\d+)(?![^\W_])"
_SAME = {"acc": "accuracy", "err": "error", "errorrate": "error"}
_SHARE = "(bal|b)?acc(uracy)?|(roc|pr)?auc|auroc|f1|precision|recall|sensitivity|specificity"
# Well-known names, which show whether a table's learners are in its rows or its columns.
_LEARNER = (
    r"nb|bayes|sv[mc]|k?nn|neighbou?rs|forest|rf|trees?|.*boost(ing)?|bagging|logistic|lr|mlp|xgb"
    "|lgbm|lightgbm|[lq]da|tan|aode|j48|cart|ours|proposed|lstm|resnet|gat|baseline|regression|gp"
    r"|\w*(cnn|gcn|gnn|bert|berta|former)|gpt\d*|vit|vgg\d*|kmeans|lasso|ridge"
)
_DATASET = (
    r"iris|wine|glass|sonar|vot(e|ing)|zoo|adult|breast|heart|diabetes|pima|ionosphere|vehicle|yeast"
    r"|ecoli|credit|mushroom|hepatitis|soybean|[a-z]?mnist|cifar\d*|imagenet|cora|citeseer"
    r"|pubmed|svhn|abalone|australian|german|letter|segment|spambase|splice|waveform|covertype"
    r"|boston|housing|concrete|higgs|enron|reuters|imdb|yelp|sst\d?|[smq]nli|mutag|proteins|nci\d+"
)
CLEAR_LEAN = 0.3
UNNAMED = "score"  # the metric of a table that names none


def _has(pattern: str, name: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in words(name))


def _only(pattern: str, name: str) -> bool:
    return all(re.fullmatch(pattern, word) for word in words(name))


def producer_of(columns: Iterable[str]) -> Producer:
    names = [bare(column) for column in columns]
    return next(
        producer
        for producer in PRODUCERS.values()
        if all(any(re.fullmatch(sign, name) for name in names) for sign in producer.signature)
    )


def role_by_name(column: str, producer: Producer) -> str | None:
    patterns = (*producer.roles.items(), *PRODUCERS["anyone"].roles.items())
    found = (role for role, names in patterns if re.fullmatch(names, bare(column)))
    return next(found, "fact" if column.startswith("#") else None)


def mentions_metric(name: str) -> bool:
    """Return whether a name is likelier to be a metric's than a dataset's or a parameter's."""
    return _has(_METRIC, name) or lower_is_better(name) is not None


def is_metric(name: str) -> bool:
    """Return whether a name holds a metric and no more, and so no learner."""
    return name in METRICS or (_has(_METRIC, name) and _only(f"{_METRIC}|{_FILLER}", name))


def is_quality(name: str) -> bool:
    """Return whether a name is a known metric's, and no time's."""
    return is_metric(name) and lower_is_better(name) is not None and not is_time(name)


def is_time(name: str) -> bool:
    return _has(_TIME, name) and is_metric(name)


def is_summary(name: str) -> bool:
    if re.fullmatch("w[dt]l|wl[dt]?|pvalues?", bare(name)):
        return True
    return _has(_SUMMARY, name) and _only(_IN_SUMMARY, name)


def mentions_summary(name: str) -> bool:
    return _has(f"{_MEAN}|median|ranks?|wins?|total|overall", name)


def mentions_fact(name: str) -> bool:
    """Return whether a name has a word that is likelier in a note on scores than in a learner."""
    return _has(f"{_FACT}|{_SUMMARY}|{_TIME}", name) or bool(re.search("[#%]", name))


def is_figure(name: str) -> bool:
    """Return whether a title may name a statistic of scores or a part of the data."""
    more = f"{_FILLER}|{_ASIDE}|low(er)?|high|upper|ci.*|q\\d+|count|\\d+"
    return mentions_fact(name) or mentions_metric(name) or _has(more, name) or is_resample(name)


def is_no_dataset(name: str) -> bool:
    """Return whether a name is that of a summary, a metric or a fact about learners."""
    is_fact = _has(_FACT, name) and _only(f"{_FACT}|{_FILLER}|[kmg]b?|rel(ative)?", name)
    return is_fact or mentions_summary(name) or is_quality(name) or is_time(name)


def restatements(titles: list[str]) -> list[str]:
    """Return the titles such as `NB train` or `NB max` that stand beside `NB test` or `NB`."""
    stems = [[w for w in words(t) if not re.fullmatch(f"{_ASIDE}|test|{_MEAN}", w)] for t in titles]
    pairs = zip(titles, stems, strict=True)
    return [title for title, own in pairs if own and stems.count(own) > 1 and _has(_ASIDE, title)]


def is_learner(name: str) -> bool:
    """Return whether a name is just a well-known learner's, or is that of a trivial one."""
    return bool(re.fullmatch(_LEARNER, bare(name)) or re.search("dummy|zeror|constant", bare(name)))


def is_curve(name: str) -> bool:
    return bool(re.fullmatch("(train.*)?size", bare(name)))


def is_share(metric: str) -> bool:
    """Return whether a metric lies between 0 and 1, or 0 and 100, and is best at the top."""
    return _has(_SHARE, metric) and is_metric(metric) and lower_is_better(metric) is False


def lean(names: Iterable[str]) -> float:
    """Return the share of names that are well-known learners, less that of well-known datasets."""
    signs = [(is_learner(name) or _has(_LEARNER, name)) - _has(_DATASET, name) for name in names]
    return sum(signs) / len(signs)


def matching(wanted: str | None, known: list[str]) -> list[str]:
    """Return the metrics that a name asks for: itself, or else its other spellings."""
    plain = {name: stem(without_unit(name)[0]) for name in [*known, wanted] if name}
    plain = {name: re.sub("^test|(?<!^test)(?<=.)score$", "", own) for name, own in plain.items()}
    same = {name: _SAME.get(short, short) for name, short in plain.items()}
    spellings = [name for name in known if name and wanted and same[name] == same[wanted]]
    return [wanted] if wanted in known else spellings


def metric_in(heading: str) -> str:
    """Return the metric that a heading names, if it names just one."""
    phrases = map(str.strip, re.split(r"[,:()]| (?:-+|on|of|for) ", heading))
    found = {phrase for phrase in phrases if lower_is_better(phrase) is not None}
    return found.pop() if len(found) == 1 else ""


def is_deviation(name: str) -> bool:
    return _has(_DEVIATION, name) or name.startswith(("±", "+/-"))


def stem(name: str) -> str:
    """Return the part of a name that the columns of a mean and of its deviation share."""
    name = re.sub(r" \(\d+\)$", "", name)
    return "".join(w for w in words(name) if not re.fullmatch(f"{_MEAN}|{_DEVIATION}|standard", w))


def name_and_metric(title: str) -> tuple[str, str]:
    """Split a title such as `NB_acc`, `AUC (NB)` or `NB AUC (new)`. The metric may be empty."""
    splits = [(title[: gap.start()], title[gap.end() :]) for gap in re.finditer("[ _]", title)]
    for name, metric in splits + [pair[::-1] for pair in reversed(splits)]:
        if name and is_metric(metric):
            return name.strip("()"), metric
    for word in (word for word in re.finditer("[ _]([^ _]+)", title) if is_quality(word[1])):
        return title[: word.start()] + title[word.end() :], word[1]
    return title, ""


def resample_of(title: str) -> tuple[str, str] | None:
    """Return the number and the rest of a title like `fold 3` or `split0_test_score`, or None."""
    found = re.search(_RESAMPLE, title)
    return (found[1], title.replace(found[0], "").strip(" _-")) if found else None


def is_resample(title: str) -> bool:
    found = resample_of(title)
    return bool(found and (not found[1] or is_metric(found[1]) or _only(_FILLER, found[1])))
