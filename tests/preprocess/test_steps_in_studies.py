"""Outside steps, and steps that change the rows, from a config to its results."""

from contextlib import nullcontext
from functools import partial

import pytest
from imblearn.over_sampling import SMOTENC
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import TomekLinks
from numpy.testing import assert_array_equal
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import FunctionTransformer, StandardScaler, TargetEncoder

import bayesbench
from bayesbench.config.study import load_config
from bayesbench.errors import BayesbenchError
from bayesbench.planning.planner import make_plans
from bayesbench.planning.selection import Selection
from bayesbench.protocols.splits import splitter_for
from bayesbench.support.seeds import derive_seed
from bayesbench.workers.fold import FoldMaker
from tests.preprocess.test_steps_against_libraries import SETTINGS, SPLIT, matrix, noise, steps_of

KNN = "sklearn.neighbors:KNeighborsClassifier"
OWN = """
class Clip:
    def __init__(self, at): self.at = at
    def fit(self, X, y): self.top = X.max(axis=0) * self.at
    def transform(self, X): return X.clip(max=self.top)
"""


def folds_with(data, factory, **keys):
    """Return a fold without the step, and with it."""
    steps = steps_of(steps=[{"step": "any:Step"} | keys])
    maker = FoldMaker(data, SETTINGS, steps, functions={"step 1": partial(nullcontext, factory)})
    return FoldMaker(data, SETTINGS, steps_of()).fold(SPLIT), maker.fold(SPLIT)


def plan_of(**keys):
    config = load_config({"datasets": ["sklearn-iris"], "learners": ["NB"]} | keys)
    return make_plans(config, Selection(), None)[0]


@pytest.mark.filterwarnings("ignore:`TargetEncoder.shuffle`")
def test_a_transformers_training_rows_come_from_fit_transform():
    make = partial(TargetEncoder, target_type="continuous")
    plain, fold = folds_with(noise("nn"), make, input="codes")
    encoder = make(random_state=derive_seed("step", "step 1", 1, 0, 1))
    assert_array_equal(
        fold.train.numbers, encoder.fit_transform(matrix(plain.train), plain.y_train)
    )
    assert_array_equal(fold.test.numbers, encoder.transform(matrix(plain.test)))


@pytest.mark.parametrize(
    ("factory", "keys"), [(TomekLinks, {}), (partial(SMOTENC, "auto"), {"input": "frame"})]
)
def test_a_sampler_leaves_the_test_rows_and_the_nominal_columns(factory, keys):
    plain, fold = folds_with(noise("xnx"), factory, **keys)
    assert len(fold.y_train) == len(fold.train) != len(plain.train)
    assert fold.train.schema == fold.test.schema == plain.train.schema
    assert_array_equal(matrix(fold.test), matrix(plain.test))
    assert fold.train.codes.min() == 0


def test_a_transformer_may_not_drop_rows():
    with pytest.raises(ValueError, match="96 rows were due"):
        folds_with(noise("xx"), partial(FunctionTransformer, lambda X: X[1:]))


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([{"step": PCA, "params": {"size": 2}}], "PCA cannot be built"),
        ([KNN], "needs the methods"),
        ([{"step": TomekLinks(), "fit_on": "all"}], "cannot run before the split"),
        ([PCA, {"step": PCA, "fit_on": "all"}], "List it first"),
        (["nowhere.py:Clip"], "there is no file"),
        ([3], "no step"),
    ],
)
def test_a_faulty_step_is_refused_in_planning(steps, message):
    with pytest.raises(BayesbenchError, match=message):
        plan_of(preprocess={"steps": steps})


@pytest.mark.parametrize(
    ("shared", "own"),
    [
        ({"missing": "drop"}, {"missing": "impute"}),
        ({"missing_rate": 0.1}, {"missing_rate": 0}),
        ({"resample": "over"}, {"resample": {"fit_on": "all"}}),
    ],
)
def test_a_learner_cannot_alter_what_was_done_to_the_dataset(shared, own):
    with pytest.raises(BayesbenchError, match="other test rows"):
        plan_of(preprocess=shared, learners=[{"learner": "NB", "preprocess": own}])


def test_a_steps_code_and_params_are_in_the_key_and_its_path_is_not(tmp_path):
    def key(folder, source=OWN, at=0.5):
        (tmp_path / folder).mkdir()
        (file := tmp_path / folder / "mine.py").write_text(source)
        steps = [{"step": f"{file}:Clip", "params": {"at": at}}]
        return plan_of(preprocess={"steps": steps}).results[0].task.key

    assert key("a") == (same := key("b"))
    assert len({same, key("c", OWN.replace("max=", "min=")), key("d", at=0.6)}) == 3


def test_a_study_equals_a_plain_loop(tmp_path):
    data = noise("xxx", sizes=(90, 40), gaps=0.05)
    data.X.assign(y=data.y).to_csv(file := tmp_path / "gappy.csv", index=False, na_rep="?")
    (tmp_path / "mine.py").write_text(OWN)
    steps = [{"step": f"{tmp_path}/mine.py:Clip", "params": {"at": 0.5}}, PCA(2), TomekLinks]
    leak = {"resample": {"method": "over", "fit_on": "all"}}
    config = {
        "datasets": [
            {"path": str(file), "name": "real"},
            {"path": str(file), "name": "leaky", "preprocess": leak},
        ],
        "preprocess": {"missing": "drop", "scale": "standard", "steps": steps},
        "protocol": {"folds": 3},
        "learners": [KNN],
        "metrics": ["zero_one_loss"],
        "report": [],
        "predictions": True,
    }
    results = bayesbench.run(config, out=tmp_path / "out", jobs=1)
    summary = results.summary.query("metric == 'zero_one_loss'")
    scores = summary.set_index("dataset")["value"]
    complete = data.X.assign(y=data.y).dropna()
    rows = [len(complete), 2 * complete["y"].value_counts().max()]
    assert [each.rows for each in results.facts.datasets] == rows
    real, leaky = results.predictions("real"), results.predictions("leaky")
    assert sorted(real["row"]) == list(complete.index)
    assert list(real["truth"]) == list(data.y[real["row"]])
    assert sorted(leaky["row"]) == [*complete.index, *range(130, 130 + rows[1] - rows[0])]
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "fitted on all rows: training and test rows balanced by random oversampling" in page
    for planned in plan_of(**config).datasets:
        X, y, wrong = planned.dataset.table.numbers, planned.dataset.class_codes, 0
        splitter = splitter_for(planned.resampling.settings, y)
        for split in planned.resampling.splits:
            train, test = splitter.training_rows(split), splitter.test_rows(split)
            scaled = StandardScaler().fit(X[train]).transform(X)
            clipped = scaled.clip(max=scaled[train].max(axis=0) * 0.5)
            model = make_pipeline(PCA(2), TomekLinks(), KNeighborsClassifier())
            wrong += (model.fit(clipped[train], y[train]).predict(clipped[test]) != y[test]).sum()
        score = scores[planned.dataset.name]
        assert score == pytest.approx(wrong / len(y))
