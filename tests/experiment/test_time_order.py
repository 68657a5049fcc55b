"""With `order_by`, nothing trains on a row that is as late as one it tests."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import TimeSeriesSplit

from bayesbench import BayesbenchError, load_dataset
from bayesbench.config.study import load_config
from bayesbench.preprocess.preparation import Preparation
from bayesbench.protocols.splits import Split, splitter_for
from bayesbench.protocols.table import read_protocol
from bayesbench.workers.fold import FoldMaker
from tests.studies import run, scores

pytestmark = pytest.mark.filterwarnings("ignore:.*sorted by")

_random = np.random.RandomState(0)
FRAME = pd.DataFrame({"t": _random.randint(30, size=200), "class": _random.randint(2, size=200)})
NEAREST = {"learner": "sklearn.neighbors:KNeighborsClassifier", "params": {"n_neighbors": 1}}


def splits(protocol, data):
    made = read_protocol(protocol).resample(data, 1, Path())
    splitter = splitter_for(made.settings, data.class_codes, made.given)
    return [(list(splitter.training_rows(s)), list(splitter.test_rows(s))) for s in made.splits]


def test_the_default_protocol_cannot_learn_classes_that_change_by_chance(tmp_path):
    classes = np.repeat(np.random.RandomState(1).randint(2, size=200), 5)
    frame = pd.DataFrame({"day": np.arange(1000) // 5, "class": classes})
    study = {"datasets": [{"data": frame, "order_by": "day"}], "learners": [NEAREST]}
    errors = [v for k, v in scores(run(study, tmp_path)).items() if k[2] == "zero_one_loss"]
    assert errors == [pytest.approx(0.5, abs=0.12)]  # three standard errors
    assert "5 splits forward in time" in (tmp_path / "section.tex").read_text()


def test_forward_is_the_default_only_where_every_split_dataset_has_an_order():
    def protocol(*datasets, **keys):
        return load_config({"datasets": [*datasets], "learners": ["NB"]} | keys).study.protocol

    ordered = {"data": FRAME, "order_by": "t"}
    assert protocol(load_dataset(**ordered)).kind == "forward"
    assert protocol(ordered, protocol={"folds": 3}).describe() == "3 splits forward in time"
    assert protocol(ordered, "iris").kind == "cross_validation"
    with pytest.raises(BayesbenchError, match="forward in time train on more and more"):
        protocol(ordered, report=[{"kind": "win_draw_loss", "draw": "corrected_t_test:0.05"}])


def test_forward_equals_time_series_split_where_no_time_repeats():
    data = load_dataset(data=FRAME.assign(t=np.arange(200)), order_by="t")
    expected = [(list(a), list(b)) for a, b in TimeSeriesSplit(6).split(FRAME)]
    assert splits({"kind": "forward", "folds": 6}, data) == expected


@pytest.mark.parametrize("protocol", [{"kind": "forward", "folds": 2}, TimeSeriesSplit(2)])
def test_the_rows_of_one_date_stay_on_one_side(protocol):
    days = np.repeat(pd.date_range("2024-03-01", periods=3), [5, 5, 2])
    data = load_dataset(data=FRAME[:12].assign(day=days), order_by="day", drop="day")
    assert splits(protocol, data) == [([*range(5)], [*range(5, 10)]), ([*range(10)], [10, 11])]


@pytest.mark.parametrize(
    "protocol",
    [
        "cross_validation",
        "holdout",
        "leave_one_out",
        "bias_variance",
        {"kind": "learning_curve", "sizes": 20},
        "sklearn.model_selection:KFold",
    ],
)
def test_a_protocol_that_trains_on_later_rows_is_refused(protocol):
    with pytest.raises(BayesbenchError, match=r"rows later than.*`protocol: forward`"):
        splits(protocol, load_dataset(data=FRAME, order_by="t"))


def test_a_test_set_must_follow_its_training_rows():
    early, late = FRAME[FRAME.t < 20], FRAME[FRAME.t >= 20]
    assert len(splits({}, load_dataset(data=early, test=late, order_by="t"))) == 1
    with pytest.raises(BayesbenchError, match=r"rows later than.*The split is its own"):
        splits({}, load_dataset(data=late, test=early, order_by="t"))


@pytest.mark.parametrize("groups", [{}, {"groups": "who"}])
def test_inner_folds_keep_the_order_and_the_groups(groups):
    frame = FRAME.assign(who=FRAME.t // 2).assign(copy=lambda f: f.who)
    data = load_dataset(data=frame, order_by="t", **groups)
    made = read_protocol("forward").resample(data, 1, Path())
    outer = FoldMaker(data, made.settings, Preparation(), made.given)
    inner = outer.within(Split(0, 4), 3, 1)
    assert inner.n_folds == 3
    for fold in [maker.fold(Split(0, n)) for maker in (outer, inner) for n in range(3)]:
        train, test = fold.train.to_frame(), fold.test.to_frame()
        assert train.t.max() < test.t.min()
        assert not groups or not set(train["copy"]) & set(test["copy"])


@pytest.mark.parametrize("dates", [False, True])
@pytest.mark.parametrize("drop", [[], ["t"]])
def test_times_a_nanosecond_apart_are_sorted(tmp_path, dates, drop):
    times = pd.Series(1_700_000_000_000_000_000 + np.array([1, 0, 0, -1]))
    frame = pd.DataFrame({"t": pd.to_datetime(times) if dates else times, "i": [4, 2, 3, 1]})
    frame["class"] = list("abab")
    frame.to_csv(tmp_path / "d.csv", index=False)
    header = "@relation r\n@attribute t real\n@attribute i real\n@attribute class {a,b}\n@data\n"
    (tmp_path / "d.arff").write_text(header + frame.to_csv(index=False, header=False))
    sources = [{"data": frame}, tmp_path / "d.csv", *[tmp_path / "d.arff"] * (not dates)]
    for source in sources:
        data = load_dataset(source, order_by="t", drop=drop)
        assert (data.X.i.tolist(), data.moments.tolist()) == ([1, 2, 3, 4], [0, 1, 1, 2])
