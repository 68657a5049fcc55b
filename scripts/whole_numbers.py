"""`python -m scripts.whole_numbers`: what each rule for reading whole numbers costs in accuracy.

A column of whole numbers may hold codes or measurements. Each dataset of the catalog is given to
the learners as an array, with the type of some columns left to a rule: first of its nominal
columns, as ordinal codes, and then of its numeric columns of whole numbers. The cost is the
accuracy lost against the declared types. Half of the datasets choose the rule, and half test it.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

import bayesbench
from bayesbench.data.catalog import catalog
from bayesbench.data.dataset import Dataset
from scripts.markdown import show

LEARNERS = ("NB", "KDB")
FORMS = ("codes", "measurements")
# The rule was chosen on these. Every other dataset tests it.
CHOOSING = """
    abalone anneal audiology balance-scale breast-w chess colic connect-4 credit-a
    cylinder-bands diabetes ecoli haberman heart-h hepatitis house-votes-84 hypothyroid-3163
    iris labor led7 liver-disorders lymph mushroom new-thyroid optdigits pendigits postoperative
    promoters segment sick sklearn-breast-cancer sklearn-iris solar-flare soybean splice tae
    tic-tac-toe volcanoes vowel wdbc zoo
""".split()  # noqa: SIM905
HALVES = ("choosing", "testing")
ROWS, FOLDS = 2000, 5
# These take longer to read than all the rest take to measure.
TOO_LARGE = {"census-income", "covertype", "poker-hand", "waveform"}

Rule = Callable[[np.ndarray], bool]  # whether these distinct whole numbers, sorted, are codes


def few(values: np.ndarray, most: int) -> bool:
    return len(values) <= most


def few_or_counted(values: np.ndarray, most: int) -> bool:
    return len(values) <= most or (values[0] == 0 and values[-1] == len(values) - 1)


RULES: dict[str, Rule] = {
    "Never": lambda values: False,
    **{f"At most {most} values": partial(few, most=most) for most in (3, 5, 10, 20)},
    "At most 10 values, or 0, 1, 2, ... with no gap": partial(few_or_counted, most=10),
    "Always": lambda values: True,
}


def as_array(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Return a sample of the rows as floats, with the codes of OrdinalEncoder, and its classes."""
    rows = np.random.default_rng(0).permutation(len(data))[:ROWS]
    columns = []
    for _, column in data.X.iloc[rows].items():
        if column.dtype == "category":
            column = pd.Series(pd.factorize(column.astype(object), sort=True)[0]).replace(
                -1, np.nan
            )
        columns.append(column.to_numpy(float))
    return np.column_stack(columns), data.y.cat.codes.to_numpy()[rows]


def costs(data: Dataset) -> Iterator[tuple[str, str, float]]:
    """Yield (form, rule, points of accuracy lost), for each form that the dataset has."""
    X, y = as_array(data)
    folds = list(KFold(FOLDS).split(X))
    declared = (data.X.dtypes == "category").to_numpy()
    is_whole = ~(X % 1 > 0).any(axis=0)

    @cache
    def accuracy(fold: int, nominal: tuple[bool, ...]) -> float:
        train, test = folds[fold]
        models = (bayesbench.make_learner(name, nominal=nominal) for name in LEARNERS)
        return np.mean(
            [(m.fit(X[train], y[train]).predict(X[test]) == y[test]).mean() for m in models]
        )

    seen = [[np.unique(c[~np.isnan(c)]) for c in X[train].T] for train, _ in folds]
    for form, is_open in zip(FORMS, (declared, is_whole & ~declared), strict=True):
        for name, rule in RULES.items() if is_open.any() else ():
            lost = []
            for fold, columns in enumerate(seen):
                nominal = np.where(is_open, [rule(values) for values in columns], declared)
                right, guess = tuple(declared.tolist()), tuple(nominal.tolist())
                lost.append(accuracy(fold, right) - accuracy(fold, guess))
            yield form, name, 100 * float(np.mean(lost))


def main() -> None:
    names = sorted(n for n, each in catalog().items() if each.base() is each and n not in TOO_LARGE)
    found = pd.DataFrame(
        [
            (HALVES[name not in CHOOSING], name, *cost)
            for name in names
            for cost in costs(bayesbench.load_dataset(name))
        ],
        columns=["half", "dataset", "form", "rule", "lost"],
    )
    groups = found.groupby(["rule", "half", "form"]).lost
    means, sizes = groups.mean(), groups.size()["Never"]
    cells = [(half, form) for half in HALVES for form in FORMS]
    rows = [["Codes if", *(f"{form}, {half} ({sizes[half, form]})" for half, form in cells)]]
    rows += [[rule, *(f"{means[rule][cell]:.2f}" for cell in cells)] for rule in RULES]
    show("Points of accuracy lost on the mean dataset", rows)
    best = min(RULES, key=lambda rule: means[rule]["choosing"].max())
    print(f"The rule whose worse form loses least on the choosing half: {best}. Its worst losses:")
    print(found[found.rule == best].nlargest(5, "lost").round(2).to_string(index=False))


if __name__ == "__main__":
    main()
