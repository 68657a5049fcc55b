"""A user's own protocol and discretizer, and the call that scores plans."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, cross_val_predict

import bayesbench
from bayesbench.errors import BayesbenchError
from bayesbench.experiment.runner import Runner
from bayesbench.experiment.workflow import PlannedStudy
from bayesbench.planning.selection import Selection
from tests.studies import SMALL, InProcess, run, scores, write

BOOTSTRAP = """
    import numpy as np

    class Bootstrap:
        def __init__(self, samples=2, random_state=None):
            self.samples, self.rng = samples, np.random.default_rng(random_state)

        def split(self, X, y):
            for _ in range(self.samples):
                train = self.rng.integers(len(y), size=len(y))
                yield train, np.setdiff1d(np.arange(len(y)), train)
"""
WIDTH = """
    import numpy as np

    def width(values, bins):
        return values.min() + (values.max() - values.min()) / bins * np.arange(1, bins)
"""
IRIS = SMALL | {"datasets": ["sklearn-iris"], "learners": ["NB"]}


def splitter(tmp_path, body):
    write(tmp_path / "p.py", f"class P:\n    def split(self, X, y):\n        {body}\n")
    return IRIS | {"protocol": {"kind": f"{tmp_path}/p.py:P"}}


def test_an_outside_splitter_gives_what_scikit_learn_gives(tmp_path):
    protocol = {"kind": "sklearn.model_selection:KFold", "params": {"n_splits": 4}}
    found = scores(run(IRIS | {"protocol": protocol}, tmp_path))
    data = bayesbench.load_dataset("sklearn-iris")
    predicted = cross_val_predict(bayesbench.learners.NB(), data.X, data.y, cv=KFold(4))
    assert found["sklearn-iris", "NB", "zero_one_loss"] == np.mean(predicted != data.y)


def test_a_users_protocol_is_seeded_by_repeat_and_keyed_by_its_rows(tmp_path):
    file = write(tmp_path / "p.py", BOOTSTRAP)
    config = IRIS | {"protocol": {"kind": f"{file}:Bootstrap", "repeats": 3}}
    first = run(config, tmp_path)
    assert first.folds.query("metric == 'rmse'").value.nunique() == 6
    assert first.facts.datasets[0].train_rows == 150
    write(file, BOOTSTRAP.replace("rng", "stream").replace("default_stream", "default_rng"))
    assert not run(config, tmp_path).jobs
    write(file, BOOTSTRAP.replace("size=len(y)", "size=100"))
    assert len(run(config, tmp_path).jobs) == 6


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("yield [0, 1], [150]", "position from 0 to 149"),
        ("yield [0, 1], []", "at least one position"),
        ("return []", "at least once"),
        ("return 1 / 0", r"p\.py, line 3, fails on sklearn-iris: ZeroDivisionError"),
    ],
)
def test_faulty_splits_are_refused(tmp_path, body, words):
    with pytest.raises(BayesbenchError, match=words):
        run(splitter(tmp_path, body), tmp_path)


def test_equal_repeats_and_tested_training_rows_are_refused(tmp_path):
    config = splitter(tmp_path, "yield range(150), range(50)")
    with pytest.raises(BayesbenchError, match=r"also trains on.*`allow_overlap: true`"):
        run(config, tmp_path)
    config["protocol"]["allow_overlap"] = True
    run(config, tmp_path)
    assert "test rows may also train" in (tmp_path / "section.tex").read_text()
    with pytest.raises(BayesbenchError, match="same splits in every repeat"):
        run(config, tmp_path, repeats=2)


def test_a_users_discretizer_scores_as_the_built_in_one_that_it_copies(tmp_path):
    def config(method):
        return IRIS | {"preprocess": {"discretize": {"method": method, "bins": 4}}}

    file = write(tmp_path / "d.py", WIDTH)
    own = scores(run(config(f"{file}:width"), tmp_path))
    assert own == scores(run(config("equal_width"), tmp_path))
    write(file, WIDTH.replace("arange(1, bins)", "arange(2, bins)"))
    assert scores(run(config(f"{file}:width"), tmp_path)) != own


def test_a_faulty_discretizer_is_named(tmp_path):
    file = write(tmp_path / "d.py", "def cuts(values, at=float('nan')): return [at]")
    method = {"method": f"{file}:cuts"}
    [failure] = run(IRIS | {"preprocess": {"discretize": method}}, tmp_path).failures
    assert "cuts are a list of finite numbers" in failure["reason"]
    with pytest.raises(BayesbenchError, match=r"preprocess\.discretize: cuts cannot take.*'ta'"):
        run(IRIS | {"preprocess": {"discretize": method | {"params": {"ta": 1}}}}, tmp_path)
    config = IRIS | {"preprocess": {"discretize": method | {"params": {"at": 3}}}}
    assert not run(config, tmp_path).failures


def test_a_users_metric_can_be_pooled_by_rows(tmp_path):
    file = write(tmp_path / "m.py", "def hits(y, predicted): return (y == predicted).mean()")
    metrics = ["accuracy", {"metric": f"{file}:hits", "pooling": "rows", "lower_is_better": False}]
    found = scores(run(IRIS | {"protocol": {"folds": 7}, "metrics": metrics}, tmp_path))
    accuracy, hits = found.values()
    assert hits == pytest.approx(accuracy, abs=1e-12)


def test_plans_are_scored_without_a_report(tmp_path):
    config = SMALL | {"variants": {"other": {"seed": 2}}}
    with Runner(executor=InProcess()) as runner, runner.storing_in(tmp_path):
        main, other = runner.score(PlannedStudy(config, tmp_path, Selection(), runner).plans)
    assert {file.name for file in tmp_path.iterdir()} <= {"store.sqlite", "store.sqlite.lock"}
    results = run(config, tmp_path)
    assert not results.jobs
    pd.testing.assert_frame_equal(main.summary, results.summary, check_dtype=False)
    pd.testing.assert_frame_equal(other.folds, results.variants["other"].folds, check_dtype=False)


def test_one_config_takes_a_users_discretizer_protocol_and_report_item(tmp_path):
    write(tmp_path / "cuts.py", WIDTH)
    write(tmp_path / "splits.py", BOOTSTRAP)
    write(tmp_path / "tables.py", "def worst(scores): return scores.max()")
    study = """
        datasets: [sklearn-iris, sklearn-wine]
        learners: [NB, AODE]
        preprocess: {discretize: {method: "cuts.py:width", bins: 4}}
        protocol: {kind: "splits.py:Bootstrap", params: {samples: 3}}
        report: [{kind: "tables.py:worst", name: worst}]
    """
    results = run(write(tmp_path / "study.yaml", study), tmp_path / "out")
    losses = results.summary.query("metric == 'zero_one_loss'").groupby("learner").value.max()
    shown = pd.read_csv(tmp_path / "out/tables/worst.csv", index_col=0).squeeze()
    assert shown.to_dict() == pytest.approx(losses.to_dict())
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "the splits of Bootstrap(samples=3)" in page and "cuts by cuts.py:width" in page
