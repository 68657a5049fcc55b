"""A hint offers only what could be meant, and one error names every unknown key and name."""

import pkgutil

import pytest

import bayesbench
from bayesbench.config.learners import _WELL_KNOWN
from bayesbench.config.study import load_config
from bayesbench.data.catalog import catalog
from bayesbench.errors import BayesbenchError, check_known, likely_meant, suggest
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import METRICS
from tests.config.hint_cases import CASES
from tests.studies import write


def test_slips_get_their_hint():
    missed = [
        typed
        for choices, slips, _ in CASES.values()
        for typed, meant in (slip.split(">") for slip in slips.split())
        if likely_meant(typed, choices) != [meant]
    ]
    assert missed == ["output"]  # a rule that led it to `out` would lead `outlier` there too


def test_unrelated_names_get_none():
    hinted = [
        typed
        for choices, _, unrelated in CASES.values()
        for typed in unrelated.split()
        if likely_meant(typed, choices)
    ]
    assert hinted == ["GBM", "micro_f1", "format"]  # LightGBM, macro_f1 and date_format


@pytest.mark.parametrize("names", [SPECS, METRICS])
def test_any_two_swapped_letters_lead_back_to_the_name(names):
    for name in names:
        for i in range(len(name) - 1):
            typed = name[:i] + name[i + 1] + name[i] + name[i + 2 :]
            assert typed in names or name in likely_meant(typed, names), typed


def test_all_that_could_be_meant_is_offered_and_no_list_is_cut():
    both = "Did you mean 'breast-w' or 'breast-cancer'?"
    assert suggest("breast", ["breast-w", "iris", "breast-cancer"]) == both
    assert suggest("mnist", catalog()) == f"Choose from: {', '.join(catalog())}."
    assert suggest("gene", [f"gene_{n}" for n in range(7129)]).startswith("None of the 7,129")


def test_a_list_of_choices_is_given_once():
    with pytest.raises(BayesbenchError) as caught:
        check_known(["SVM", "NB", "AOED", "kNN"], ["NB", "AODE"], "no learner")
    assert str(caught.value).splitlines() == [
        "no learner 'SVM'. Choose from: NB, AODE.",
        "no learner 'AOED'. Did you mean 'AODE'?",
        "no learner 'kNN'. Its choices are listed above.",
    ]


def test_a_well_known_learner_leads_to_one_that_exists():
    for route in _WELL_KNOWN:
        if route.startswith("sklearn"):
            assert hasattr(pkgutil.resolve_name(route), "fit")
        else:
            assert route in SPECS or route.startswith("catboost:")


HEAD = "datasets: [sklearn-iris]\nlearners: [NB]\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "datasets:\n- dataset: iris\n  label_noise: 0.1\n  taget: x\nlearnrs: [NB]\nfolds: 5\n"
            "protocol:\n  repeets: 2\n  folds: 1",
            {3: "under `preprocess`", 4: "'target'?", 5: "'learners'?", 6: "under `protocol`"}
            | {8: "'repeats'?", 9: "greater than"},
        ),
        (
            "datasets: [iris]\nlearners:\n- CatBoost\n- J48\n- learner: KDB\n  params:\n"
            "    kk: 1\n    smothing: m\nmetrics: [roc_auc]",
            {3: "'catboost:CatBoostClassifier'?", 4: "'C4.5'?", 7: "'k'?", 8: "'smoothing'?"}
            | {9: "'auc'?"},
        ),
        ("learners: [NB]\ndatasets:\n- irs\n- mnist", {3: "'iris'?", 4: "zoo-with-id."}),
        (HEAD + "report:\n- kind: table\n  learners:\n  - A\n  - B", {6: "'A'", 7: "'B'"}),
        (HEAD + "reuse:\n- kfd\n- feild", {4: "'kdf'?", 5: "'field'?"}),
        (HEAD.replace("[NB]", "\n- learner: NB\n  skip:\n  - a\n  - b"), {5: "'a'", 6: "'b'"}),
        (
            HEAD.replace("[NB]", "\n- learner: sklearn.svm:SVC\n  params:\n    c: 1\n    gama: 1"),
            {5: "'C'?", 6: "'gamma'?"},
        ),
    ],
)
def test_every_mistake_is_reported_with_its_line(tmp_path, text, expected):
    with pytest.raises(BayesbenchError) as caught:
        bayesbench.run(write(tmp_path / "study.yaml", text), out=tmp_path / "out", offline=True)
    for message, (line, words) in zip(
        str(caught.value).splitlines(), expected.items(), strict=True
    ):
        assert f"study.yaml, line {line}:" in message and words in message


def test_a_key_that_is_no_text_is_unknown_too():
    with pytest.raises(BayesbenchError, match=r"config: protocol\.3: unknown key"):
        load_config({"datasets": "iris", "learners": "NB", "protocol": {3: 4}})


@pytest.mark.parametrize("key", ["drop", "nominal"])
@pytest.mark.parametrize(
    ("file", "head"),
    [("d.csv", "a,y\n"), ("d.arff", "@relation d\n@attribute a real\n@attribute y {p,q}\n@data\n")],
)
def test_every_unknown_column_is_named(tmp_path, key, file, head):
    path = write(tmp_path / file, f"{head}1,p\n2,q\n")
    with pytest.raises(BayesbenchError, match=r"no column 'one'.*\n.*no column 'two'"):
        bayesbench.load_dataset({"path": str(path), key: ["one", "two"]})
