"""A class is what the user's file calls it, and metrics are combined rightly over folds."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as theirs
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC

import bayesbench
from bayesbench.errors import BayesbenchError
from bayesbench.workers.classes import class_settings, class_values, restated
from tests.studies import run, scores, write

LR = "sklearn.linear_model:LogisticRegression"
LABELS = {  # the first is the rarest
    "text": ["disease", "healthy"],
    "bits": [0, 1],
    "ones": [1, 2],
    "signs": [1, -1],
    "gaps": [10, 2],
    "flags": [True, False],
    "three": [7, 30, 100],
    "words": ["b", "c", "a"],
}
POSITIVE = {"text": "disease", "bits": 1, "ones": 1, "signs": 1, "gaps": 10, "flags": True}
OUTSIDERS = '''
    import numpy as np
    from sklearn.linear_model import LogisticRegression

    class Strict:
        """It refuses other classes than 0 to K - 1, as XGBoost does."""

        def __init__(self, class_weight=None, depth=1):
            self.inner = LogisticRegression(class_weight=class_weight)

        def fit(self, X, y):
            self.classes_ = np.unique(np.asarray(y))
            if self.classes_.tolist() != list(range(len(self.classes_))):
                raise ValueError("Invalid classes inferred from unique values of `y`")
            self.inner.fit(X, y)

        def predict_proba(self, X):
            return self.inner.predict_proba(X)

    class Unsummed(Strict):
        def predict_proba(self, X):
            return 2 * super().predict_proba(X)
'''


def rows(labels, seed, n=90):
    rng = np.random.default_rng(seed)
    codes = rng.permutation(np.resize([0, 1, len(labels) - 1, 1, len(labels) - 1], n))
    X = rng.normal(size=(n, 2)).round(3) + np.column_stack([codes, codes == 1])
    return pd.DataFrame(X, columns=["a", "b"]).assign(y=np.array(labels)[codes])


def saved(folder, name, frame):
    frame.to_csv(folder / f"{name}.csv", index=False)
    return {"path": str(folder / f"{name}.csv")}


def blank(folder):
    """Return 200 rows that tell nothing of their class, of which 5 are rare."""
    return saved(folder, "blank", pd.DataFrame({"a": "x", "y": ["yes"] * 5 + ["no"] * 195}))


def test_any_labels_score_as_in_scikit_learns_own_loop(tmp_path):
    frames = {name: rows(labels, seed) for seed, (name, labels) in enumerate(LABELS.items())}
    strict = f"{write(tmp_path / 'outsiders.py', OUTSIDERS)}:Strict"
    learners = []
    for name, labels in LABELS.items():
        weights, others = {labels[0]: 4.0}, [each for each in LABELS if each != name]
        params = {"params": {"class_weight": weights}}
        forms = {
            "named": {"learner": LR} | params,
            "frame": {"learner": LR, "input": "frame"} | params,
            "inner": {"learner": make_pipeline(LogisticRegression(class_weight=weights))},
            "strict": {"learner": strict} | params,
            "strict frame": {"learner": strict, "input": "frame"} | params,
        }
        learners += [e | {"name": f"{name} {f}", "skip": others} for f, e in forms.items()]
    of_any = {
        "macro": partial(theirs.f1_score, average="macro"),
        "matthews_corrcoef": theirs.matthews_corrcoef,
    }
    of_two = [theirs.f1_score, theirs.average_precision_score, theirs.roc_auc_score]
    of_two += [theirs.brier_score_loss]
    metrics = [{"name": n, "metric": f, "lower_is_better": False} for n, f in of_any.items()]
    metrics += [{"name": "my_log_loss", "metric": theirs.log_loss}, "average_precision"]
    config = {
        "datasets": [saved(tmp_path, name, frame) for name, frame in frames.items()],
        "protocol": {"folds": 2},
        "learners": learners,
        "metrics": metrics + of_two,
        "predictions": True,
        "report": [{"kind": "table", "metric": "f1_score"}],
    }
    results = run(config, tmp_path / "out")
    assert {each["dataset"] for each in results.failures} == {"three", "words"}  # in `of_two`
    found = results.folds.set_index(["learner", "fold", "metric"]).value.sort_index()
    for name, frame in frames.items():
        X, y = frame[["a", "b"]].to_numpy(), frame.y.to_numpy()
        kept = results.predictions(name)
        assert kept.learner.nunique() == 5 and kept.truth.tolist() == y[kept.row].tolist()
        for (learner, fold), part in kept.groupby(["learner", "fold"]):
            test = part.row.to_numpy()
            model = LogisticRegression(class_weight={LABELS[name][0]: 4.0})
            model.fit(np.delete(X, test, 0), np.delete(y, test))
            truth, said, proba = y[test], model.predict(X[test]), model.predict_proba(X[test])
            assert part.predicted.tolist() == said.tolist()
            expected = {key: function(truth, said) for key, function in of_any.items()}
            expected["my_log_loss"] = theirs.log_loss(truth, proba)
            if name in POSITIVE:
                told = {"pos_label": POSITIVE[name]}
                own = proba[:, model.classes_.tolist().index(POSITIVE[name])]
                area = theirs.average_precision_score(truth, own, **told)
                expected |= {
                    "f1_score": theirs.f1_score(truth, said, **told),
                    "average_precision": area,
                    "average_precision_score": area,
                    "roc_auc_score": theirs.roc_auc_score(truth, proba[:, 1]),
                    "brier_score_loss": theirs.brier_score_loss(truth, own, **told),
                }
            assert found[learner, fold][list(expected)].to_dict() == pytest.approx(expected)
    caption = next((tmp_path / "out/tables").glob("*.md")).read_text(encoding="utf-8")
    assert "The positive class is “disease” in text; “1” in bits, ones and signs" in caption


def test_only_a_parameters_name_says_that_it_holds_a_class():
    settings = {"max_depth": 1, "n_class": 2, "constant": 1, "feature_weights": {1: 2}}
    named = {"a__strategy": "constant", "a__constant": 1, "pos_label": 2, "class_weight": {1: 9}}
    found = class_settings(settings | named)
    assert restated(found, ("1", "2"), {0: 0, 1: 1}) == {
        "a__constant": 0,
        "pos_label": 1,
        "class_weight": {0: 9},
    }
    with pytest.raises(ValueError, match="class_weight names the class 0"):
        restated({"class_weight": {0: 1, 1: 9}}, ("1", "2"), {0: 1, 1: 2})
    for texts in [("010", "2"), ("1", "1.0"), ("true", "1"), ("0.5", "1")]:
        assert tuple(class_values(texts)) == texts


def test_a_metric_gets_labels_or_asks_for_positions(tmp_path):
    def by_position(y, predicted, classes):
        return np.mean(predicted == classes.index("10"))

    def by_index(y, proba):
        return proba[np.arange(len(y)), y].mean()

    def mean_of_positive(y, p):
        return p.mean()

    data = {"name": "d", "X": [[i / 2] for i in range(16)], "y": [1, 10, 10, 10] * 4}
    metrics = [
        {"name": "recall", "metric": partial(theirs.recall_score, pos_label=10)},
        theirs.recall_score,
        theirs.mean_absolute_error,
        {"metric": by_position, "lower_is_better": False},
        {"metric": by_index, "lower_is_better": False},
        {"metric": mean_of_positive, "lower_is_better": False, "takes": "positive_probability"},
    ]
    config = {"datasets": [data], "protocol": {"folds": 2}, "metrics": metrics, "report": []}
    always_1 = DummyClassifier(strategy="constant", constant=1)
    config["learners"] = [{"name": "Prior", "learner": DummyClassifier()}]
    config["learners"] += [{"name": "One", "learner": always_1}]
    found = run(config, tmp_path).summary.set_index(["learner", "metric"]).value
    assert found["Prior"][:6].tolist() == [1, 0, 2.25, 1, 0.625, 0.25]
    assert found["One"][:3].tolist() == [0, 1, 6.75]
    del metrics[-1]["takes"]
    with pytest.raises(BayesbenchError, match="does not say what it takes"):
        run(config, tmp_path)


def test_a_change_of_the_positive_class_leaves_no_stale_score(tmp_path):
    data = saved(tmp_path, "d", pd.DataFrame({"a": "x", "y": ["ill", "well", "well", "well"] * 4}))
    config = {"protocol": {"folds": 2}, "learners": ["NB"], "report": []}
    config["metrics"] = ["average_precision"]
    other = config | {"datasets": [data | {"positive": "well"}], "reuse": [str(tmp_path / "a")]}
    key = "d", "NB", "average_precision"
    assert scores(run(config | {"datasets": [data]}, tmp_path / "a"))[key] == 0.25
    results = run(other, tmp_path / "a")
    assert scores(results)[key] == 0.75 and results.facts.datasets[0].positive == "well"


def test_a_rare_class_does_not_distort_a_metric(tmp_path):
    def n_errors(y, predicted):
        return np.sum(y != predicted)

    perfect = pd.DataFrame({"a": ["p"] * 5 + ["q"] * 195, "y": ["yes"] * 5 + ["no"] * 195})
    common = pd.DataFrame({"a": "x", "y": ["yes"] * 20 + ["no"] * 180})
    datasets = [blank(tmp_path), saved(tmp_path, "perfect", perfect), saved(tmp_path, "c", common)]
    metrics = ["mcc", "balanced_accuracy", "macro_f1", "auc", theirs.f1_score]
    metrics += [{"metric": n_errors, "lower_is_better": True}, {"metric": "kappa", "pooled": False}]
    config = {"datasets": datasets, "learners": ["NB"], "metrics": metrics}
    results = run(config | {"report": [{"kind": "table"}]}, tmp_path / "out")
    found = results.summary.set_index(["dataset", "metric"]).value
    assert found["perfect"][:5].tolist() == [1] * 5
    assert found["blank"][:6].tolist() == pytest.approx([0, 0.5, 195 / 395, 0.5, 0, 0.5])
    pooled = results.folds.query("fold == -1")
    assert set(pooled.dataset) == {"blank", "perfect"}
    assert set(pooled.metric) == {"mcc", "balanced_accuracy", "macro_f1", "f1_score"}
    assert "On blank and perfect, some test folds" in (tmp_path / "out/section.tex").read_text()
    tested = {"report": [{"kind": "win_draw_loss", "draw": "t_test:0.05"}]}
    with pytest.raises(BayesbenchError, match="on blank, some test folds lack a class"):
        run(config | tested, tmp_path / "out")


def my_area(y, y_score):
    return theirs.roc_auc_score(y, y_score[:, 1])


@pytest.mark.parametrize(
    ("metric", "kind", "words"),
    [
        ("auc", "leave_one_out", "biases it downwards"),
        (theirs.roc_auc_score, "leave_one_out", "biases it downwards"),
        ({"metric": my_area, "lower_is_better": False}, "leave_one_out", "biases it downwards"),
        ("average_precision", "cross_validation", "Use fewer folds"),
        (theirs.average_precision_score, "cross_validation", "Use fewer folds"),
    ],
)
def test_a_metric_that_ranks_rows_is_never_pooled_unasked(tmp_path, metric, kind, words):
    config = {"datasets": [blank(tmp_path)], "learners": ["NB"], "metrics": [metric]}
    with pytest.raises(BayesbenchError, match=words):
        run(config | {"protocol": {"kind": kind}}, tmp_path / "out")


def test_a_learner_without_valid_probabilities_keeps_the_metrics_that_need_none(tmp_path):
    frame, file = rows(["ill", "well"], 0), write(tmp_path / "outsiders.py", OUTSIDERS)
    config = {"datasets": [saved(tmp_path, "d", frame)], "protocol": {"folds": 2}, "report": []}
    config |= {"learners": [LinearSVC(random_state=0), f"{file}:Strict", f"{file}:Unsummed"]}
    config |= {"predictions": True, "metrics": ["accuracy", "rmse", "auc"]}
    run(config, tmp_path / "out")
    config["metrics"] += ["average_precision", theirs.roc_auc_score]  # from the kept predictions
    results = run(config, tmp_path / "out")
    found = results.summary.query("~metric.str.endswith('time')")
    found = found.set_index(["learner", "metric"]).value
    assert found["Unsummed"].to_dict() == {"accuracy": found["Strict", "accuracy"]}
    assert [each["learner"] for each in results.failures] == ["Unsummed"]
    X, is_ill, areas = frame[["a", "b"]].to_numpy(), (frame.y == "ill").to_numpy(), []
    for _, part in results.predictions("d", learner="LinearSVC").groupby("fold"):
        test = part.row.to_numpy()
        model = LinearSVC(random_state=0).fit(np.delete(X, test, 0), np.delete(is_ill, test))
        given = is_ill[test], model.decision_function(X[test])
        areas.append([*[theirs.roc_auc_score(*given)] * 2, theirs.average_precision_score(*given)])
    names = ["auc", "roc_auc_score", "average_precision"]
    assert found["LinearSVC"][names].tolist() == pytest.approx(np.mean(areas, axis=0))
    assert "rmse" not in found["LinearSVC"]


def test_a_pipeline_that_ends_in_our_learner_scores_as_that_learner(tmp_path):
    rng = np.random.default_rng(0)
    mixed = rows(["ill", "well"], 0).assign(n=rng.integers(0, 9, 90))
    mixed.insert(0, "c", rng.choice(["u", "v", "w", None], 90))
    datasets = ["tic-tac-toe", saved(tmp_path, "mixed", mixed) | {"target": "y"}]
    learners = ["KDB"]
    for name, steps in {
        "Alone": [],
        "Same": [FunctionTransformer()],
        "Scaled": [StandardScaler()],
    }.items():
        pipeline = make_pipeline(*steps, bayesbench.make_learner("KDB"))
        learners.append({"name": name, "learner": pipeline})
    config = {"datasets": datasets, "protocol": {"folds": 3}, "learners": learners, "report": []}
    results = run(config, tmp_path / "out")
    assert not results.failures  # a step that needs numbers gets them
    found = results.summary.query("~metric.str.endswith('time')").groupby("learner").value
    for name in ("Alone", "Same"):
        assert found.get_group(name).tolist() == pytest.approx(found.get_group("KDB").tolist())


def test_tuning_follows_the_first_metric_and_pools_as_the_study_does(tmp_path):
    def missed(y, predicted):
        return np.mean(predicted[y == "yes"] != "yes")

    entry = {"learner": "sklearn.dummy:DummyClassifier", "params": {"strategy": "constant"}}
    entry |= {"tune": {"constant": ["no", "yes"]}}
    learners = [entry | {"name": "First"}, entry | {"name": "Told", "tune_on": "accuracy"}]
    # On the mean over inner folds, of which some lack "yes", "no" would win.
    tied = {"name": "Tied", "tune_on": "balanced_accuracy", "tune": {"constant": ["yes", "no"]}}
    config = {"datasets": [blank(tmp_path)], "protocol": {"folds": 2}, "report": []}
    config |= {"learners": [*learners, entry | tied]}
    run(config | {"metrics": ["test_time", {"metric": missed, "lower_is_better": True}]}, tmp_path)
    choices = pd.read_csv(tmp_path / "choices.csv").groupby("learner").value.agg(set)
    assert choices.to_dict() == {"First": {"yes"}, "Told": {"no"}, "Tied": {"yes"}}
    text = " ".join((tmp_path / "section.tex").read_text().split())
    assert r"constant in \{no, yes\}) is tuned for missed by 5-fold cross-validation" in text
