"""Turns a table of scores that was computed elsewhere into Results."""

import re
from pathlib import Path

import pandas as pd

from bayesbench.data.scores import numbers, read_texts, without_unit
from bayesbench.errors import BayesbenchError, suggest
from bayesbench.metrics.table import METRICS
from bayesbench.storage.manifest import (
    FORMAT_VERSION,
    DatasetFacts,
    LearnerFacts,
    Manifest,
    MetricFacts,
)
from bayesbench.storage.results import Results

_COLUMNS = {
    "dataset": "datasets?|data|datasetname|domain|task|problem",
    "learner": "learners?|classifier(name)?|algorithm|model|method|estimator",
    "metric": "metric|measure",
    "value": "value|score|result",
    "repeat": "repeat|repetition|run|seed",
    "fold": "fold|split",
    "size": "size",
}
_NO_METRICS = {"table", "sd", "std", "se", "mark", "v1"}
_TOTALS = r"(?i)(mean|average|avg\.?|median)( rank)?"
_HIGHER = r"(?i)acc|auc|f1|f_?score|precision|recall|kappa|mcc|r2"
_LOWER = r"(?i)loss|err|cost|time|rmse|mse|mae|brier|rank|bias|variance"
UNNAMED = "score"


def read_scores(
    path: Path, wanted: str | None, lower_is_better: bool | None
) -> tuple[Results, list[str]]:
    """The scores, and what the user should know of how they were read."""
    notes: list[str] = []
    table = _long_form(read_texts(path), path, wanted, notes)
    if (totals := table["dataset"].str.fullmatch(_TOTALS)).any():
        notes.append(f"'{table['dataset'][totals].iloc[0]}' is taken for a summary, and left out.")
        table = table[~totals]
    if "size" in table:
        notes.append("Of each dataset's learning curve, the largest size is compared.")
        size = numbers(table, "size", path)
        table = table[size == size.groupby(table["dataset"].to_numpy()).transform("max")]
    has_folds = "repeat" in table or "fold" in table
    table = _without_copies(table.reindex(columns=list(_COLUMNS)[:-1], fill_value="0"), path)
    if table["value"].isna().all():
        raise BayesbenchError(f"{path}: there are no scores. Add some.")

    metrics = []
    for name in table["metric"].unique():
        lower = _direction(name) if lower_is_better is None else lower_is_better
        if lower is None:
            notes.append(f"A lower {name} counts as better. If it is not, pass --higher-is-better.")
        elif lower_is_better is None and without_unit(name)[0] not in METRICS:
            taken, other = ("lower", "higher") if lower else ("higher", "lower")
            notes.append(
                f"A {taken} {name} counts as better. If it is not, pass --{other}-is-better."
            )
        title = METRICS[name].title if name in METRICS else name
        metrics.append(MetricFacts(name=name, title=title, lower_is_better=lower is not False))
    for key in ("repeat", "fold"):
        table[key] = pd.factorize(table[key])[0]
    results = Results(path.parent, _manifest(table, metrics))
    folds = table.dropna(subset="value")
    vars(results).update(summary=_summary(folds, notes), folds=folds if has_folds else folds[:0])
    return results, notes


def _manifest(table: pd.DataFrame, metrics: list[MetricFacts]) -> Manifest:
    """Scores tell nothing of the data but the share of test rows, by their number of folds."""
    n_folds = table.groupby("dataset", sort=False)["fold"].nunique()
    datasets = [
        DatasetFacts(
            name=name,
            group=name,
            rows=0,
            attributes=0,
            numeric=0,
            classes=0,
            missing=False,
            fingerprint="",
            train_rows=0,
            test_rows=0,
            test_train_ratio=1 / (k - 1) if k > 1 else float("nan"),
        )
        for name, k in n_folds.items()
    ]
    return Manifest(
        format_version=FORMAT_VERSION,
        config={"protocol": {"repeats": table["repeat"].nunique()}},
        preprocess={},
        datasets=datasets,
        learners=[LearnerFacts(name=n, group=n, learner=n) for n in table["learner"].unique()],
        metrics=metrics,
        failures=[],
    )


def _long_form(
    table: pd.DataFrame, path: Path, wanted: str | None, notes: list[str]
) -> pd.DataFrame:
    """With the columns dataset, learner, metric and value, indexed by line."""
    roles: dict[str, str] = {}
    for column in table:
        bare = re.sub(r"[\W_]", "", column.casefold())
        role = next((r for r, names in _COLUMNS.items() if re.fullmatch(names, bare)), None)
        if role and role not in roles.values():
            roles[column] = role
    first = next(column for column in table if table[column].any())
    holds_scores = table[first].str.fullmatch(r"|-?\d*[.,]\d+").all()
    if "dataset" not in roles.values() and first not in roles and not holds_scores:
        roles[first] = "dataset"
    if "dataset" not in roles.values():
        raise BayesbenchError(f"{path}: no column is called 'dataset'. Name one so.")
    rest = [c for c in table if c not in roles and c.casefold() not in _NO_METRICS]
    table = table.rename(columns=roles)
    keys = [role for role in roles.values() if role != "value"]
    for key in {"dataset", "learner", "metric"}.intersection(keys):
        if (blank := table[key] == "").any():
            raise BayesbenchError(f"{path}, line {table.index[blank][0]}: name the {key}.")
    if "learner" in keys and "value" in table:
        table = table[keys].assign(value=numbers(table, "value", path))
    else:  # a column per learner or, if the learners have a column, per metric
        spread = "metric" if "learner" in keys else "learner"
        for column in [c for c in rest if not table[c].str.contains(r"\d").any()]:
            notes.append(f"The column '{column}' holds no number, and is left out.")
            rest.remove(column)
        rest = [wanted] if spread == "metric" and wanted in rest else rest
        if not rest:
            raise BayesbenchError(
                f"{path}: give the columns dataset, learner and value, or a column per learner."
            )
        parts = (table[keys].assign(**{spread: c}, value=numbers(table, c, path)) for c in rest)
        table = pd.concat(parts)
    if "metric" not in table:
        table["metric"] = wanted or UNNAMED
    if wanted:
        known = list(table["metric"].unique())
        chosen = [wanted] if wanted in known else [m for m in known if without_unit(m)[0] == wanted]
        if not chosen:
            raise BayesbenchError(f"--metric: {path} has no '{wanted}'. {suggest(wanted, known)}")
        table = table[table["metric"].isin(chosen)]
    return table


def _without_copies(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    table = table.drop_duplicates()
    keys = ["dataset", "learner", "metric", "repeat", "fold"]
    if (again := table.duplicated(keys)).any():
        row = table[again].iloc[0]
        raise BayesbenchError(
            f"{path}, line {row.name}: a second {row['metric']} for {row['learner']} on "
            f"{row['dataset']}. Keep one, or tell them apart in a column 'repeat' or 'fold'."
        )
    return table.copy()


def _direction(metric: str) -> bool | None:
    if (name := without_unit(metric)[0]) in METRICS:
        return METRICS[name].lower_is_better
    is_lower, is_higher = (bool(re.search(words, metric)) for words in (_LOWER, _HIGHER))
    return None if is_lower == is_higher else is_lower


def _summary(folds: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A learner that lacks some of a dataset's folds has no score there."""
    splits = folds.drop_duplicates(["dataset", "metric", "repeat", "fold"])
    expected = splits.groupby(["dataset", "metric"]).size()
    scores = folds.groupby(["dataset", "learner", "metric"], sort=False)["value"]
    summary = scores.agg(value="mean", sd="std", n="size").reset_index()
    is_whole = summary["n"] == summary.join(expected.rename("all"), on=["dataset", "metric"])["all"]
    if lacking := int((~is_whole).sum()):
        notes.append(f"Left out, for lack of some folds: {lacking} of {len(summary)} scores.")
    return summary[is_whole]
