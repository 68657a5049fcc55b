import inspect
import json

import pytest

from bayesbench.config.study import load_config
from bayesbench.errors import BayesbenchError
from bayesbench.learners import make_learner
from bayesbench.learners.registry import SPECS
from bayesbench.papers.diagnosis.choices import Space
from bayesbench.papers.diagnosis.columns import AS_THE_TABLE, CHOICES, GRIDS, Column
from bayesbench.papers.diagnosis.moves import first_moves, moves, price
from bayesbench.support.seeds import frozen_stream
from tests.diagnosis.tables import subject

TABLE = "data,NB,DT,kNN\niris,0.9,0.9,0.9\nwine,0.9,0.8,0.7"
OURS = [name for name in CHOICES if SPECS[name].library in ("", "sklearn")]


def study(space, move):
    return space.study(space.changed(space.start, move), ["iris"], space.columns, 2)


@pytest.mark.parametrize("learner", OURS)
def test_the_first_value_of_a_choice_is_the_learners_default(learner):
    defaults = inspect.signature(type(make_learner(learner))).parameters
    usual = {name: each.default for name, each in defaults.items()}
    usual |= {"scale": SPECS[learner].matrix.scale} if SPECS[learner].matrix else {"encode": "none"}
    usual |= {"smoothing": AS_THE_TABLE}
    assert all(usual[name] == values[0] for name, values in CHOICES[learner].items())


def test_every_candidate_on_a_random_walk_is_a_valid_study():
    titles = dict.fromkeys([*OURS, *(n for n in GRIDS if not SPECS[n].library)])
    space = Space({name: Column((name,)) for name in titles}, ["accuracy"])
    stream, candidate = frozen_stream("walk"), space.start
    for _ in range(40):
        steps = [*moves(space, candidate), *({c: True} for c in candidate if c.endswith("tune"))]
        for number in stream.choice(len(steps), 6):
            candidate = space.changed(candidate, steps[number])
        assert len(load_config(space.study(candidate, ["iris"], titles, 2)).learners) == len(titles)


def test_a_column_gets_the_tables_bins_only_if_it_needs_or_chooses_them(tmp_path):
    space = subject(tmp_path, TABLE).space
    found = study(space, {"fit_on": "all", "kNN: discretize": True})
    assert found["preprocess"]["discretize"] == {"method": "mdl", "fit_on": "all"}
    assert [each.get("preprocess") for each in found["learners"]] == [
        None,
        {"discretize": "none"},
        None,
    ]
    assert "discretize" not in study(space, {"NB: learner": "GaussianNB"})["preprocess"]


def test_a_stated_scaling_is_where_a_column_starts_and_can_be_undone(tmp_path):
    space = subject(tmp_path, TABLE, config="preprocess: {scale: minmax}").space
    assert space.start["kNN: scale"] == "minmax" and price(space, space.start) == 0
    unscaled = study(space, {"kNN: scale": "none"})["learners"][2]
    assert unscaled["params"] == {"scale": "none"}
    assert unscaled["preprocess"]["scale"] == "none"
    assert space.contradictions(space.changed(space.start, {"kNN: k": 1})) == []
    assert space.contradictions(space.changed(space.start, {"kNN: scale": "none"})) == [
        "kNN: scale"
    ]


def test_what_is_stated_runs_as_stated_and_sound_defaults_take_none_of_it(tmp_path):
    learners = [{"learner": "SVM", "params": {"kernel": "linear", "scale": "none"}}]
    learners += [{"learner": "Logistic", "params": {"scale": "none"}}]
    steps = {"encode": "codes", "resample": {"method": "over", "fit_on": "all"}}
    config = json.dumps({"learners": learners, "preprocess": steps})
    space = subject(tmp_path, "data,SVM,LR\niris,0.9,0.9\nwine,0.9,0.8", config=config).space
    assert [each["params"] for each in study(space, {})["learners"]] == [
        e["params"] for e in learners
    ]
    sound = space.study(space.sound(space.start, space.start), ["iris"], space.columns, 2)
    assert not any(each["params"] for each in sound["learners"])
    assert sound["preprocess"] == {
        "missing": "keep",
        "resample": {"method": "over", "fit_on": "train"},
    }


def test_a_variant_that_changes_more_than_the_protocol_is_not_scored(tmp_path):
    config = "variants: {five: {protocol: {folds: 5}}, scaled: {preprocess: {scale: minmax}}}"
    found = subject(tmp_path, TABLE, config=config)
    assert {name: each["folds"] for name, each in found.variants.items()} == {"five": 5}
    assert "The variant scaled changes more than the protocol" in " ".join(found.notes)


@pytest.mark.parametrize(
    ("config", "choices"),
    [
        ("protocol: {shuffle: false, folds: 5}", {"shuffle": False, "folds": 5}),
        ("protocol: {kind: holdout, test_size: 0.4}", {"kind": "holdout", "test_size": 0.4}),
        (
            "preprocess: {missing: drop, discretize: mdl}",
            {"missing": "drop", "DT: discretize": True},
        ),
        (
            "preprocess: {resample: {method: over, fit_on: all}}",
            {"resample": "over", "fit_on": "all"},
        ),
        ("preprocess: {select: 7}", {"select": 7, "fit_on": "train", "DT: discretize": False}),
    ],
)
def test_the_search_starts_from_what_is_stated(tmp_path, config, choices):
    assert choices.items() <= subject(tmp_path, TABLE, config=config).space.start.items()


def test_the_first_round_holds_each_new_choice(tmp_path):
    space = subject(tmp_path, TABLE).space
    tried = {item for move in first_moves(space, space.start) for item in move.items()}
    wanted = {"shuffle": False, "missing": "drop", "kind": "holdout", "resample": "smote"}
    wanted |= {"select": 10, "kNN: scale": "none", "kNN: encode": "codes", "DT: learner": "CART"}
    assert wanted.items() <= tried


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"mapped": {"BN": "NB"}}, "the table has no name 'BN'"),
        ({"mapped": {"NB": "AOED"}}, "Did you mean 'AODE'"),
        ({"config": "preprocess: {label_noise: 0.1}"}, "line 1: preprocess: diagnose"),
        ({"metric": "speed"}, "cannot compute 'speed'"),
        ({"config": "protocol: {kind: learning_curve, sizes: 9}"}, "line 1: protocol: diagnose"),
    ],
)
def test_what_cannot_be_diagnosed_is_refused(tmp_path, keys, words):
    with pytest.raises(BayesbenchError, match=words):
        subject(tmp_path, "data,NB,TAN\niris,0.9,0.9\nwine,0.9,0.8", **keys)
