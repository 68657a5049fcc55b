"""The contract that every row of the table of steps keeps, and how steps combine."""

import pickle
from dataclasses import dataclass, fields, replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import bayesbench
from bayesbench.config.preprocess import Preprocess, preparation_of
from bayesbench.config.study import load_config
from bayesbench.data.table import Table
from bayesbench.errors import BayesbenchError
from bayesbench.preprocess.column_steps import Cut, Impute, Select
from bayesbench.preprocess.cuts import METHODS
from bayesbench.preprocess.missing import columns_with_missing
from bayesbench.preprocess.preparation import STEPS, Preparation
from bayesbench.preprocess.row_steps import FlipClasses, RemoveValues
from bayesbench.preprocess.step import Context, Step
from bayesbench.preprocess.whole import changed
from bayesbench.protocols.splits import Split, SplitSettings, splitter_for
from bayesbench.report.wording import own_leaks, preprocess_text
from bayesbench.workers.fold import FoldMaker

# A step that lists no methods needs examples here.
EXAMPLES = {Cut: [Cut(method) for method in METHODS], Select: [Select(1)]}
EXAMPLES |= {FlipClasses: [FlipClasses(0.2)], RemoveValues: [RemoveValues(0.2)]}
ALL = [s for kind in STEPS for s in [kind(method=m) for m in kind.methods] or EXAMPLES[kind]]
every_step = pytest.mark.parametrize("step", ALL, ids=repr)
SETTINGS, SPLIT = SplitSettings("folds", 1, 3), Split(0, 1)
STUDY = {"datasets": ["sklearn-iris"], "learners": ["NB"]}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    random, y = np.random.default_rng(0), np.arange(90) % 2
    frame = pd.DataFrame({"x": random.normal(3 * y), "z": random.normal(50, 9, 90)})
    frame["c"] = random.choice(["a", "b", "c"], 90)
    frame = frame.mask(random.random(frame.shape) < 0.2).assign(y=np.array(["p", "q"])[y])
    file = tmp_path_factory.mktemp("steps") / "gappy.csv"
    frame.to_csv(file, index=False, na_rep="?")
    return bayesbench.load_dataset(file, target="y", header=True)


def fold_of(data, *steps, split=SPLIT, settings=SETTINGS):
    data, _ = changed(data, Preparation(steps).of_dataset, settings.seed)
    return FoldMaker(data, settings, Preparation(steps).of_jobs()).fold(split)


def assert_same_training(one, other):
    assert_frame_equal(one.train.to_frame(), other.train.to_frame(), check_exact=True)
    assert one.y_train.tolist() == other.y_train.tolist()


def steps_of(*layers):
    return preparation_of(*(Preprocess(**layer) for layer in layers))


@every_step
def test_a_step_does_not_write_to_its_input(data, step):
    table, y = data.table.take(np.arange(90)), data.class_codes.copy()
    context = Context(2, 1, columns_with_missing(table), {})
    arrays = table.codes, table.numbers, y, context.has_missing
    before = pickle.dumps(arrays)
    fitted = step.fit(table, y, context)
    step.transform_train(fitted, table, y)
    assert len(step.transform_test(fitted, table)) == 90
    assert pickle.dumps(arrays) == before


@pytest.mark.parametrize("step", [s for s in ALL if not s.changes_test_rows], ids=repr)
def test_a_test_row_affects_no_other_row(data, step):
    rows = splitter_for(SETTINGS, data.class_codes).test_rows(SPLIT)[1:]
    codes, numbers, y = data.table.codes.copy(), data.table.numbers.copy(), data.class_codes.copy()
    codes[rows], numbers[rows], y[rows] = 2, numbers[rows] * 9 - 99, 1 - y[rows]
    other = replace(data, table=Table(data.table.schema, codes, numbers), class_codes=y)
    one, two = fold_of(data, step), fold_of(other, step)
    assert_same_training(one, two)
    assert_frame_equal(one.test.to_frame()[:1], two.test.to_frame()[:1], check_exact=True)
    # The same change does show where the step sees all rows. The two that it cannot
    # move have their leaks tested in test_steps_against_libraries.py.
    if step.learns and not isinstance(step, FlipClasses | Select):
        leaky = replace(step, fit_on="all")
        assert (
            not fold_of(data, leaky).train.to_frame().equals(fold_of(other, leaky).train.to_frame())
        )


@every_step
def test_a_step_is_deterministic(data, step):
    one, two = fold_of(data, step), fold_of(data, step)
    assert_same_training(one, two)
    assert_frame_equal(one.test.to_frame(), two.test.to_frame(), check_exact=True)


def test_keys_differ_with_every_parameter():
    steps = {*ALL, *(replace(step, fit_on="all") for step in ALL if step.learns)}
    for step in ALL:
        for name in (each.name for each in fields(step)):
            if type(value := getattr(step, name)) in (int, float):
                steps.add(replace(step, **{name: value * 2}))
    steps.add(Cut("mdl", params='{"a": 1}'))
    keys = {str(Preparation(each).key()) for each in [(), *((step,) for step in steps)]}
    assert len(keys) == len(steps) + 1


@every_step
@pytest.mark.parametrize("fit_on", ["train", "all"])
def test_a_step_goes_from_a_config_to_its_wording(step, fit_on):
    rows = {"fit_on": fit_on} if step.learns else {}
    step, first = replace(step, **rows), fields(step)[1].name
    preparation = steps_of({step.name: {first: getattr(step, first)} | rows})
    assert step in preparation.steps
    words = preprocess_text(preparation.key())
    assert step.wording() and step.wording() in words
    assert ("fitted on all rows" in words) == (step.learns and fit_on == "all")


def test_imputing_follows_the_cuts_unless_it_has_its_own_rows():
    study = {"missing": "impute", "discretize": {"method": "mdl", "fit_on": "all"}}
    key = {"missing": "impute", "method": "mdl", "bins": 10, "fit_on": "all"}
    assert list(steps_of(study).key().items()) == list(key.items())
    assert steps_of(study).effective(has_numeric=False).key() == key | {"method": "none"}
    apart = steps_of(study, {"missing": {"fit_on": "train"}})
    assert (apart.fitted_on("all"), apart.fitted_on("train")) == ((apart.cut,), (Impute(),))
    assert preprocess_text(apart.key()) == (
        "MDL discretization, fitted on all rows, and then missing values imputed, fitted on the "
        "training rows"
    )


def test_a_learners_own_leak_is_stated():
    learners = [{"preprocess": {"discretize": {"fit_on": "all"}}}, {}]
    config = {"preprocess": {"discretize": "mdl"}, "datasets": [{}], "learners": learners}
    [sentence] = own_leaks(SimpleNamespace(config=config))
    assert sentence.endswith("fitted on all rows: MDL discretization.")


@dataclass(frozen=True)
class Repeat(Step):
    """Adds ten training rows, drawn at random."""

    name = "repeat"

    def fit(self, table, y, context):
        return np.r_[: len(y), np.random.default_rng(context.seed).integers(len(y), size=10)]

    def transform_train(self, fitted, table, y):
        return table.take(fitted), y[fitted]

    def transform_test(self, fitted, table):
        return table


def test_a_worker_adds_rows_only_within_the_split(data):
    inside = fold_of(data, Repeat())
    assert (len(inside.train), len(inside.y_train), len(inside.test)) == (70, 70, 30)
    inner = FoldMaker(data, SETTINGS, Preparation((Repeat(),))).within(SPLIT, 3, 1).fold(SPLIT)
    assert (len(inner.train), len(inner.test)) == (50, 20)
    with pytest.raises(ValueError, match="only planning"):
        fold_of(data, Repeat(fit_on="all"))


def test_a_steps_seed_follows_from_the_study_and_the_split(data, monkeypatch):
    seeds = []
    monkeypatch.setattr(Repeat, "fit", lambda _, t, y, c: seeds.append(c.seed) or np.arange(9))
    for seed, split in [(1, SPLIT), (1, SPLIT), (2, SPLIT), (1, Split(0, 0)), (1, Split(1, 1))]:
        fold_of(data, Repeat(), split=split, settings=SplitSettings("folds", seed, 3))
    assert seeds[0] == seeds[1] and len(set(seeds)) == 4


@pytest.mark.parametrize(
    "steps",
    [
        {"missing": "drop"},
        {"missing_rate": 0.1},
        {"label_noise": 0.1},
        {"resample": {"method": "over", "fit_on": "all"}},
    ],
)
def test_only_a_study_or_a_dataset_may_change_the_test(steps):
    own = {"preprocess": steps}
    load_config(STUDY | own)
    with pytest.raises(BayesbenchError, match="all learners must share"):
        load_config(STUDY | {"learners": [{"learner": "NB"} | own]})


def test_a_step_without_a_method_is_refused():
    with pytest.raises(BayesbenchError, match="add a `method`: keep, drop, impute, category"):
        load_config(STUDY | {"preprocess": {"missing": {"fit_on": "all"}}})


@pytest.mark.parametrize("fit_on", ["train", "all"])
@pytest.mark.parametrize(
    ("method", "scaler"), [("standard", StandardScaler), ("minmax", MinMaxScaler)]
)
def test_scaling_equals_scikit_learns(data, method, scaler, fit_on):
    plain = fold_of(data)
    fold = fold_of(data, *steps_of({"scale": {"method": method, "fit_on": fit_on}}).steps)
    fitted = scaler().fit((data.table if fit_on == "all" else plain.train).numbers)
    for ours, given in ((fold.train, plain.train), (fold.test, plain.test)):
        np.testing.assert_array_equal(ours.numbers, fitted.transform(given.numbers))
        np.testing.assert_array_equal(ours.codes, given.codes)


def test_scaling_keeps_infinities_and_a_column_that_training_lacks(data):
    [step] = steps_of({"scale": "minmax"}).effective().steps
    rows = data.table.take(np.arange(3))
    train = replace(rows, numbers=np.array([[2, np.nan], [4, np.nan], [np.inf, np.nan]]))
    test = replace(rows, numbers=np.array([[3, 7], [-np.inf, np.nan], [np.nan, 1]]))
    scaled = step.transform_test(step.fit(train, None, None), test).numbers
    np.testing.assert_array_equal(scaled, [[0.5, 7], [-np.inf, np.nan], [np.nan, 1]])
    assert not steps_of({"scale": "minmax"}, {"scale": "none"}).effective().steps
