import numpy as np
import pandas as pd
import pytest

import bayesbench
from bayesbench.errors import BayesbenchError
from bayesbench.protocols.splits import SplitSettings, assign_folds
from bayesbench.support.seeds import derive_seed
from tests.studies import SMALL, run, write

CANDIDATES = [0.1, 30, 3000]


def test_each_choice_equals_a_plain_inner_cross_validation(tmp_path):
    tuned = {"name": "Tuned", "learner": "NB", "tune": {"m": CANDIDATES}, "tune_on": "log_loss"}
    learners = [tuned | {"tune_folds": 4}, {"learner": "NB", "grid": {"m": CANDIDATES}}]
    config = SMALL | {"datasets": ["sklearn-wine"], "learners": learners, "metrics": ["rmse"]}
    results = run(config | {"preprocess": {"discretize": "mdl"}}, tmp_path)
    choices = pd.read_csv(tmp_path / "choices.csv")
    assert choices.parameter.tolist() == ["m"] * 3

    data = bayesbench.load_dataset("sklearn-wine")
    outer = assign_folds(SplitSettings("folds", 1, 3, True), 0, data.class_codes)
    by_fold = results.folds.query("metric == 'rmse'").set_index(["learner", "fold"]).value
    for fold, chosen in enumerate(choices.value):
        X, y, codes = data.X[outer != fold], data.y[outer != fold], data.class_codes[outer != fold]
        inner = assign_folds(
            SplitSettings("folds", derive_seed("learner", 1, 0, fold), 4, True), 0, codes
        )
        losses = np.zeros(len(CANDIDATES))
        for position, m in enumerate(CANDIDATES):
            for part in range(4):
                model = bayesbench.make_learner("NB", m=m).fit(X[inner != part], y[inner != part])
                truth = np.asarray(y[inner == part])[:, None] == model.classes_
                losses[position] -= np.log(model.predict_proba(X[inner == part])[truth]).sum()
        assert chosen == CANDIDATES[losses.argmin()]
        assert by_fold["Tuned", fold] == by_fold[f"NB(m={chosen:g})", fold]


def test_tuning_never_sees_a_test_row(tmp_path):
    write(tmp_path / "rows.csv", "row,class\n" + "".join(f"{i}.5,{i % 2}\n" for i in range(30)))
    source = f"""
        class Spy:
            def __init__(self, k):
                pass

            def fit(self, X, y):
                self.seen = set(X[:, 0])
                return self

            def predict(self, X):
                with open({str(tmp_path / "seen")!r}, "a") as log:
                    print(len(self.seen | set(X[:, 0])), file=log)
                return [0] * len(X)
    """
    learner = {"learner": f"{write(tmp_path / 'spy.py', source)}:Spy", "tune": {"k": [7, 8]}}
    run(SMALL | {"datasets": [tmp_path / "rows.csv"], "learners": [learner]}, tmp_path / "out")
    seen = (tmp_path / "seen").read_text().split()
    assert seen.count("20") == 3 * 2 * 5 and set(seen) == {"20", "30"}
    assert set(pd.read_csv(tmp_path / "out/choices.csv").value) == {7}  # the first, on a tie


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"learner": "KDB", "tune": {"kk": [1]}}, "Did you mean 'k'"),
        ({"learner": "KDB", "tune": {"k": [1]}, "params": {"k": 2}}, "in `params` too"),
        ({"learner": "KDB", "tune_folds": 3}, "needs `tune`"),
        ({"learner": "sklearn.svm:SVC", "tune": {"C": [1, -1]}}, r"tune\.C"),
    ],
)
def test_faulty_tuning_is_refused(tmp_path, entry, words):
    with pytest.raises(BayesbenchError, match=words):
        run(SMALL | {"learners": [entry]}, tmp_path)
