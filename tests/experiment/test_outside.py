"""Outside learners and metrics: what they get, and what is said when they warn or fail."""

import numpy as np
import pytest

from bayesbench.errors import BayesbenchError
from tests.studies import SMALL, run, scores, write
from tests.studies import bayesbench as command

NOUGHTS = SMALL | {"datasets": ["tic-tac-toe"], "learners": ["NB"]}
TEXTBOOK = """
    import numpy as np

    class Sized:
        def fit(self, X, y, n_values):
            self.classes_, self.starts = np.unique(y), np.cumsum(n_values) - n_values
            counts = np.ones((sum(n_values), len(self.classes_)))
            np.add.at(counts, (X + self.starts, y[:, None]), 1)
            self.table = counts / (np.bincount(y) + np.repeat(n_values, n_values)[:, None])
            self.prior = np.bincount(y) + 1
            return self

        def predict_proba(self, X):
            p = self.table[X + self.starts].prod(axis=1) * self.prior
            return p / p.sum(axis=1, keepdims=True)

    class Unsized(Sized):
        def fit(self, X, y):
            return super().fit(X, y, X.max(axis=0) + 1)
"""


@pytest.mark.parametrize("body", ["1 / 0", "[1, 2]", "exit()", "1 / (len(y) % 2)"])
def test_a_metric_that_fails_is_named_and_the_others_are_kept(tmp_path, body):
    file = write(tmp_path / "m.py", f"def mine(y, predicted): return {body}")
    mine = {"metric": f"{file}:mine", "lower_is_better": True}
    config = NOUGHTS | {"metrics": ["zero_one_loss", mine]}
    results = run(config, tmp_path)
    assert list(scores(results)) == [("tic-tac-toe", "NB", "zero_one_loss")]
    assert results.failures[0]["reason"].startswith("the metric mine failed: ")
    assert len(run(config, tmp_path).jobs) == results.failures[0]["failed"]


def test_a_warning_of_every_fold_is_one_note(tmp_path, capsys, recwarn):
    learner = {"learner": "sklearn.linear_model:LogisticRegression", "params": {"max_iter": 1}}
    [note] = run(NOUGHTS | {"learners": [learner | {"name": "LR"}]}, tmp_path).facts.notes
    assert note.startswith("LR warned on tic-tac-toe (3 folds): ConvergenceWarning: lbfgs")
    assert capsys.readouterr().err.count("ConvergenceWarning") == 1
    assert not [each for each in recwarn if each.category.__name__ == "ConvergenceWarning"]


@pytest.mark.parametrize("error", [r'ValueError("bad \udc80 [/bold]")', "Mute()"])
def test_an_error_that_cannot_be_printed_fails_only_its_learner(tmp_path, error):
    source = f"""
        class Mute(Exception):
            __str__ = None

        class Bad:
            predict = None

            def fit(self, X, y):
                raise {error}
    """
    learners = [f"{write(tmp_path / 'bad.py', source)}:Bad", "NB"]
    results = run(NOUGHTS | {"learners": learners}, tmp_path)
    assert set(results.summary.learner) == {"NB"} and results.failures[0]["learner"] == "Bad"


def test_a_learner_of_codes_is_told_each_columns_number_of_values(tmp_path):
    rows = "a,b,class\n" + "x,u,p\ny,v,q\nx,v,p\n" * 4 + "z,u,q\n"
    mine = {"learner": f"{write(tmp_path / 'c.py', TEXTBOOK)}:Sized", "input": "codes"}
    config = SMALL | {"datasets": [write(tmp_path / "d.csv", rows)]}
    config["learners"] = [mine, {"learner": "NB", "params": {"smoothing": "laplace"}}]
    found = scores(run(config, tmp_path / "out"))
    assert found["d", "Sized", "rmse"] == pytest.approx(found["d", "NB", "rmse"])


def test_the_trial_catches_a_learner_that_sizes_its_table_by_the_training_rows(tmp_path):
    file = write(tmp_path / "c.py", TEXTBOOK)
    flags = "--paper", "field", "--input", "codes", "--datasets", "tic-tac-toe", "--dry-run"
    done = command("challenge", f"{file}:Unsized", *flags, "--out", tmp_path / "out")
    assert done.exit_code == 2 and "IndexError" in done.stderr and "n_values" in done.stderr


def test_a_pipeline_comes_from_a_function(tmp_path):
    with pytest.raises(BayesbenchError, match="name a function that returns one"):
        run(NOUGHTS | {"learners": ["sklearn.pipeline:Pipeline"]}, tmp_path)
    source = """
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        from sklearn.tree import DecisionTreeClassifier

        def make(depth=None):
            return make_pipeline(StandardScaler(), DecisionTreeClassifier(max_depth=depth))
    """
    entry = {"learner": f"{write(tmp_path / 'p.py', source)}:make", "grid": {"depth": [1, 9]}}
    summary = run(NOUGHTS | {"learners": [entry]}, tmp_path).summary
    assert np.diff(summary.query("metric == 'zero_one_loss'").value) < -0.1
