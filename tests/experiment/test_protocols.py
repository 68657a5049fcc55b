"""Whole studies against the same sums done by hand."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import bayesbench
from bayesbench.errors import BayesbenchError
from bayesbench.preprocess.preparation import Cut, Impute, MarkMissing, Preparation
from bayesbench.protocols.splits import Split, SplitSettings, splitter_for
from bayesbench.workers.fold import FoldMaker
from bayesbench.workers.offers import present
from tests.studies import SMALL, run, scores, write


@pytest.mark.parametrize("fit_on", ["train", "all"])
def test_a_study_equals_a_plain_loop(tmp_path, fit_on):
    binning = {"method": "equal_width", "bins": 4}
    config = SMALL | {"datasets": ["sklearn-wine"], "learners": ["NB"]}
    config |= {"preprocess": {"discretize": binning | {"fit_on": fit_on}}}
    results = run(config | {"protocol": {"folds": 3, "repeats": 2}}, tmp_path)

    data = bayesbench.load_dataset("sklearn-wine")
    splitter = splitter_for(SplitSettings("folds", 1, 3, True), data.y.cat.codes.to_numpy())
    wrong, squares = [], []
    for split in (Split(repeat, fold) for repeat in range(2) for fold in range(3)):
        train, test = splitter.training_rows(split), splitter.test_rows(split)
        fitted_on = data.X if fit_on == "all" else data.X.iloc[train]
        X = bayesbench.Discretizer(**binning).fit(fitted_on).transform(data.X)
        model = bayesbench.learners.NB().fit(X.iloc[train], data.y[train])
        wrong.append(model.predict(X.iloc[test]) != data.y[test])
        squares.append((model.predict_proba(X.iloc[test]) - pd.get_dummies(data.y[test])) ** 2)
    summary = results.summary.set_index("metric")
    assert summary.value["zero_one_loss"] == np.concatenate(wrong).mean()
    assert summary.sd["zero_one_loss"] == pytest.approx(np.std([w.mean() for w in wrong], ddof=1))
    assert summary.value["rmse"] == pytest.approx(np.concatenate(squares).mean() ** 0.5)
    assert list(results.summary) == ["dataset", "learner", "metric", "value", "sd"]
    assert list(results.folds) == ["dataset", "learner", "repeat", "fold", "metric", "value"]


@pytest.mark.parametrize("form", [{}, {"folds": 7}, {"train_size": 40}])
def test_bias_and_variance_add_up_to_the_loss(tmp_path, form):
    found = scores(
        run(SMALL | {"protocol": {"kind": "bias_variance", "repeats": 4} | form}, tmp_path)
    )
    for cell in (("sklearn-iris", "NB"), ("tic-tac-toe", "AODE")):
        bias, variance, loss = (found[*cell, m] for m in ("bias", "variance", "zero_one_loss"))
        assert bias > 0 and variance > 0
        assert bias + variance == pytest.approx(loss, abs=1e-12)


def test_a_learning_curve_leaves_out_sizes_that_do_not_fit(tmp_path, capsys):
    protocol = {"kind": "learning_curve", "sizes": [10, 400], "test_size": 100, "repeats": 5}
    summary = run(SMALL | {"protocol": protocol}, tmp_path).summary
    loss = summary.query("metric == 'zero_one_loss' and learner == 'AODE'")
    assert loss[["dataset", "size"]].values.tolist() == [
        ["sklearn-iris", 10],
        ["tic-tac-toe", 10],
        ["tic-tac-toe", 400],
    ]
    assert loss.value.iloc[2] < loss.value.iloc[1]
    assert "sizes above 10" in capsys.readouterr().err


def test_a_protocol_that_needs_more_rows_is_refused(tmp_path):
    with pytest.raises(BayesbenchError, match="sklearn-iris has 150 rows, too few for 200 folds"):
        run(SMALL | {"protocol": {"folds": 200}}, tmp_path)


def test_a_learners_preprocessing_overrides_a_datasets_which_overrides_the_studys(tmp_path):
    def bins(count):
        return {"preprocess": {"discretize": {"bins": count}}}

    config = SMALL | {
        "preprocess": {"discretize": {"method": "equal_width", "bins": 2}},
        "datasets": ["sklearn-iris", {"name": "sklearn-wine"} | bins(3)],
        "learners": ["NB", {"learner": "AODE", "skip": "sklearn-iris"} | bins(4)],
    }
    used = {
        (j.task.learner.attribute, j.task.preparation.cut.bins) for j in run(config, tmp_path).jobs
    }
    assert used == {("NB", 2), ("NB", 3), ("AODE", 4)}


@pytest.fixture
def gappy(tmp_path):
    rows = ["1,a,p", "?,?,q", "3,b,p", "8,b,q", "?,b,p", "4,?,q", "20,a,p", "0,a,q"]
    return bayesbench.load_dataset(write(tmp_path / "a.csv", "\n".join(["x,c,class", *rows])))


@pytest.mark.parametrize("fit_on", ["train", "all"])
def test_imputation_sees_only_the_rows_that_it_may(gappy, fit_on):
    settings = SplitSettings("folds", 1, 2)
    for split in (Split(0, 0), Split(0, 1)):
        fold = FoldMaker(gappy, settings, Preparation((Impute(fit_on=fit_on),))).fold(split)
        splitter = splitter_for(settings, gappy.class_codes)
        seen = gappy.X if fit_on == "all" else gappy.X.iloc[splitter.training_rows(split)]
        expected = gappy.X.fillna({"x": seen.x.mean(), "c": seen.c.mode()[0]})
        expected = expected.iloc[splitter.test_rows(split)].reset_index(drop=True)
        pd.testing.assert_frame_equal(fold.test.to_frame(), expected)


def test_missing_becomes_a_category_of_its_own(gappy):
    steps = Preparation((Cut("equal_width", 2, fit_on="all"), MarkMissing()))
    fold = FoldMaker(gappy, SplitSettings("folds", 1, 2), steps).fold(Split(0))
    codes = np.vstack([fold.train.codes, fold.test.codes])
    assert [np.bincount(column).tolist() for column in codes.T] == [[5, 1, 2], [3, 3, 2]]


def test_the_forms_that_outside_learners_get(gappy):
    train, test = gappy.table.take(np.arange(4)), gappy.table.take(np.array([4, 5]))
    y = gappy.class_codes[:4]
    assert present("one_hot", train, y, 2, test)[1].tolist() == [[4, 0, 1], [4, 0, 0]]
    assert present("codes", train, y, 2, test)[1].tolist() == [[2, 1], [0, 2]]
    assert present("frame", train, y, 2, test)[1].c.dtype == "category"


def test_outside_learners_get_the_metrics_that_they_can_have(tmp_path, capsys):
    dummy = "sklearn.dummy:DummyClassifier"
    learners = [
        {"learner": "sklearn.linear_model:RidgeClassifier", "grid": {"alpha": [1e-3, 1e6]}},
        {
            "name": "No",
            "learner": dummy,
            "params": {"strategy": "constant", "constant": "negative"},
        },
        {"name": "Ours", "learner": "bayesbench.learners:NB", "input": "frame"},
        "NB",
    ]
    found = scores(run(SMALL | {"datasets": ["tic-tac-toe"], "learners": learners}, tmp_path))
    found = {key[1:]: value for key, value in found.items()}
    assert found["RidgeClassifier(alpha=0.001)", "zero_one_loss"] < 0.05
    assert found["RidgeClassifier(alpha=1000000.0)", "zero_one_loss"] == 332 / 958
    assert ("RidgeClassifier(alpha=0.001)", "rmse") not in found
    assert "has no predict_proba, so no rmse" in capsys.readouterr().err
    assert found["No", "zero_one_loss"] == 626 / 958
    assert found["Ours", "rmse"] == found["NB", "rmse"]


@pytest.mark.parametrize(
    ("learner", "words"),
    [
        ({"learner": "sklearn.svm:SCV"}, "Did you mean 'SVC'?"),
        ({"learner": "sklearn.svm:SVC", "params": {"kernal": "rbf"}}, "Did you mean 'kernel'?"),
        ({"learner": "sklearn.svm:SVC", "params": {"C": -1}}, "params.C: "),
        ({"learner": "sklearn.svm:SVR"}, "not a classifier"),
        ({"learner": "no_such_module:A"}, "is not installed"),
        ({"learner": "absent.py:A"}, "there is no file"),
        ({"learner": "NB", "skip": ["sklearn-irs"]}, "Did you mean 'sklearn-iris'?"),
    ],
)
def test_a_faulty_learner_is_refused_before_any_work(tmp_path, learner, words):
    with pytest.raises(BayesbenchError) as caught:
        run(SMALL | {"learners": ["AODE", learner]}, tmp_path)
    assert words in str(caught.value)
    assert not (tmp_path / "summary.csv").exists()


def test_a_users_metrics(tmp_path):
    write(tmp_path / "m.py", "def brier_loss(y, proba):\n    import numpy as np\n"
          "    return ((proba - np.eye(2)[(y == 'positive') * 1]) ** 2).mean()\n")  # fmt: skip
    kappa = {"metric": f"sklearn.metrics:{cohen_kappa_score.__name__}", "name": "my_kappa"}
    metrics = [
        "rmse",
        f"{tmp_path}/m.py:brier_loss",
        kappa,
    ]
    results = run(SMALL | {"datasets": ["tic-tac-toe"], "metrics": metrics}, tmp_path)
    folds = results.folds.pivot(index=["learner", "fold"], columns="metric", values="value")
    np.testing.assert_allclose(folds.brier_loss, folds.rmse**2)
    assert folds.my_kappa.between(0.1, 0.6).all()
    assert [m["lower_is_better"] for m in results.manifest["metrics"][1:3]] == [True, False]
