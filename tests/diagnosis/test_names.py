import pytest
import yaml

from bayesbench import load_dataset
from bayesbench.data.catalog import catalog
from bayesbench.errors import BayesbenchError
from bayesbench.papers.diagnosis.columns import column_of
from bayesbench.papers.diagnosis.names import meanings_of
from bayesbench.papers.diagnosis.readings import readings_of
from bayesbench.support.paths import shipped
from bayesbench.support.text import bare
from tests.diagnosis.tables import datasets_of, subject


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("Pima Indians Diabetes", "diabetes"),
        ("Breast Cancer (Wisconsin)", "breast-w"),
        ("breast_cancer", "breast-cancer"),
        ("Iris Classification", "iris"),
        ("anneal.ORIG", "anneal-orig"),
        ("Chess krvk", "krkopt"),
        ("Breast cancer (WI)", "breast-w"),
        ("heart hungarian", "heart-h"),
        ("statlog_german-credit", "credit-g"),
        ("Magic04", "magic"),
        ("Letter*", "letter"),
        ("adult (sample)", "adult"),
        ("ecoli (8 cl.)", "ecoli"),
        ("Glass (3 classes)", "glass-3"),
        ("Cleveland (2 cl.)", "heart-c"),
        ("splice (2 cl.)", None),
        ("vehicle(4)", "vehicle"),
        ("vehicle(2)", None),
        ("Chess openings", None),
        ("Thyroid dataset", None),
    ],
)
def test_a_datasets_name(theirs, ours):
    assert meanings_of(theirs).usual == ours


def test_a_slip_is_only_a_candidate():
    assert meanings_of("Ionoshpere")[:2] == (("ionosphere",), None)
    assert not any(
        meanings_of(name).candidates
        for name in ("glass2", "twonorm-n", "monks4", "mammography", "Image")
    )


@pytest.mark.parametrize(
    ("title", "learners", "fixed"),
    [
        ("Acc. NB", ("NB", "GaussianNB"), {}),
        ("Naïve Bayes", ("NB", "GaussianNB"), {}),
        ("GaussNB", ("GaussianNB",), {}),
        ("DT", ("C4.5", "CART"), {}),
        ("DecisionTreeClassifier", ("C4.5", "CART"), {}),
        ("trees.J48", ("C4.5",), {}),
        ("weka.classifiers.bayes.AODE", ("AODE",), {}),
        ("NB-Tree", ("BT",), {}),
        ("1-NN", ("kNN",), {"k": 1}),
        ("kNN (k=3)", ("kNN",), {"k": 3}),
        ("Breiman RF", ("RandomForest",), {}),
        ("RF500", ("RandomForest",), {"n_trees": 500}),
        ("LR", ("Logistic",), {}),
        ("SVM (RBF)", ("SVM",), {"kernel": "rbf"}),
        ("Linear SVM", ("LinearSVM",), {}),
        ("AdaBoost", ("Boosting", "AdaBoost"), {}),
    ],
)
def test_a_columns_title(title, learners, fixed):
    assert (column_of(title).learners, column_of(title).fixed) == (learners, fixed)


@pytest.mark.parametrize("title", ["NB*", "C4.5+m", "TAN boosted", "Online Bagging", "NN", "Test"])
def test_a_title_that_may_be_another_learner_is_no_match(title):
    assert column_of(title) is None


def test_a_stated_learner_comes_first_and_keeps_its_rivals():
    stated = {"Tree": {"learner": "CART"}, "Near": {"learner": "kNN", "params": {"k": 3}}}
    assert column_of("DT", stated).learners == ("CART", "C4.5")
    assert column_of("3-NN", stated).stated == stated["Near"]
    assert column_of("1-NN", stated).stated is None


def test_a_baseline_whose_library_is_absent_is_not_checked(tmp_path, monkeypatch):
    monkeypatch.setattr("bayesbench.learners.spec.find_spec", lambda name: name != "xgboost")
    found = subject(tmp_path, "data,NB,XGB\nIris,94,95\nWine,96,97")
    assert "pip install xgboost" in found.unchecked["XGB"]


def test_names_sizes_and_per_cent_are_settled_and_said(tmp_path):
    rows = "Hypo,3163,95.5,96\nOdd,150,90,91\nIris plants,150,94,95\nIris,150,93,94"
    mapped = {"Ours": "KDB", "Odd": "sklearn-iris"}
    found = subject(tmp_path, f"data,rows,NB,Ours\n{rows}", mapped=mapped)
    assert datasets_of(found) == ["hypothyroid-3163", "sklearn-iris", "iris", "iris"]
    assert found.cells.value["iris", "Ours", "accuracy"] == 0.94
    assert found.space.columns["Ours"].learners == ("KDB",)
    assert "Its accuracy is taken to be in per cent." in found.notes
    assert "Iris plants and Iris are both iris, which counts once." in found.notes


@pytest.mark.parametrize("metric", ["kappa", "mcc"])
def test_a_coefficient_above_one_is_in_per_cent(tmp_path, metric):
    found = subject(tmp_path, "data,NB,AODE\niris,92.1,93.0\nhaberman,-2.5,11.0", metric)
    assert found.cells["value"].tolist() == [0.11, -0.025, 0.93, 0.921]


def test_first_words_alone_are_no_match(tmp_path):
    text = "data,NB,AODE\nPima,74,75\nGlass Identification,70,71\n"
    text += "Wine Quality Red,55,56\nHeart Failure,80,81\nIris plus noise,90,91"
    found = subject(tmp_path, text, mapped={"Iris plus noise": "iris"})
    assert datasets_of(found) == ["diabetes", "glass", "wine-quality-red", None, "iris"]


def test_each_listed_name_stands_once_and_for_datasets_of_the_catalog():
    facts = yaml.safe_load((shipped("datasets") / "names.yaml").read_bytes())
    plain = [bare(name) for each in facts["names"].values() for name in each]
    listed = [*plain, *map(bare, [*facts["shared"], *facts["usual"]])]
    assert len(listed) == len(set(listed)) and not set(plain) & set(map(bare, catalog()))
    groups = facts["names"], *facts["shared"].values(), *facts["usual"].values()
    assert {name for group in groups for name in group} <= set(catalog())


def test_a_shared_name_is_left_to_the_scores(tmp_path):
    names = ["Abalone", "Cleveland", "Thyroid", "Breast", "Waveform", "Phoneme", "Hypo"]
    rows = "".join(f"{name},80,81\n" for name in [*names, "Australian", "Crx"])
    found = subject(tmp_path, f"data,NB,AODE\n{rows}")
    assert datasets_of(found) == [*[None] * 7, "australian", "credit-a"]
    assert "Cleveland may be heart-c or cleveland-5" in " ".join(found.notes)
    with pytest.raises(BayesbenchError, match="nettalk-phoneme or phoneme-elena"):
        subject(tmp_path, "data,NB,AODE\nPhoneme,70,71\nMusk,80,81")


def test_a_usual_meaning_yields_to_a_row_that_surely_has_it(tmp_path):
    rows = "".join(f"{name},80,81\n" for name in ["Heart", "Statlog heart", "Soybean"])
    found = subject(tmp_path, f"data,NB,AODE\n{rows}")
    assert datasets_of(found) == [None, "heart-statlog", "soybean"]
    assert found.rows["Heart"].candidates == ("heart-c",)


def test_a_size_settles_a_shared_name_only_if_one_candidate_has_it(tmp_path):
    rows = "Thyroid,215,95,96\nSoybean,47,99,98\nWaveform,5000,80,81\nPhoneme,99,70,71"
    found = subject(tmp_path, f"data,rows,NB,AODE\n{rows}")
    assert datasets_of(found) == ["new-thyroid", "soybean-small", None, None]
    assert "Waveform may be waveform-21 or waveform-5000;" in " ".join(found.notes)


def test_the_stated_study_settles_a_shared_name_unless_another_row_has_that_dataset(tmp_path):
    text = "data,NB,AODE\nThyroid,95,96\nChess,87,91\nCleveland,83,82\nHypothyroid Garavan,98,99"
    found = subject(tmp_path, text, config="datasets: [kr-vs-kp, heart-c-2, hypothyroid]")
    assert datasets_of(found) == [None, "kr-vs-kp", "heart-c-2", "hypothyroid"]


def test_another_version_is_set_against_the_one_that_a_name_stands_for(tmp_path):
    stated = "datasets: [{dataset: splice-with-id, name: splice}]"
    found = subject(tmp_path, "data,NB,AODE\nSplice,95,96\nIris,94,95", config=stated)
    readings = readings_of(found, "splice", load_dataset("sklearn-iris"), 25_000)
    assert [(r.stated, r.best, r.words) for r in readings if r.choice == "version"] == [
        ("splice-with-id", "splice", "the version splice in place of splice-with-id")
    ]
