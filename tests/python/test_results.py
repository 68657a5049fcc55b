"""What `run`, `open_results` and `compare` return."""

import re
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure

import bayesbench
from bayesbench import BayesbenchError
from tests.studies import run

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests/fixtures/release-0.1.0/study/results"
SCORES = pd.DataFrame(
    {"<b>A</b>": [0.9, 0.8, 0.7, 0.6], "B": [0.8, 0.7, 0.6, 0.7], "C": [0.5, 0.4, 0.3, 0.2]},
    index=pd.Index(["one", "<i>two", "three", "four"], name="dataset"),
)


@pytest.fixture(scope="module")
def compared():
    return bayesbench.compare(SCORES, metric="accuracy", quiet=True)


def test_a_folder_of_the_last_release_gives_the_table_that_it_holds():
    results = bayesbench.open_results(str(RELEASED))
    held = pd.read_csv(RELEASED / "tables/zero_one_loss.csv")
    pd.testing.assert_frame_equal(results.table(learners=list(held)[1:]), held, check_names=False)


def test_a_paper_stands_for_its_main_study():
    results = bayesbench.open_results(ROOT / "results/kdf")
    assert results.folder.name == "main"
    assert set(results.table("win_draw_loss", learner="KDF").a) == {"KDF"}


def test_variants_are_results_and_a_later_run_leaves_them_as_they_were(tmp_path):
    study = {"datasets": "sklearn-iris", "learners": "sklearn.dummy:DummyClassifier", "report": []}
    study |= {"protocol": {"folds": 2}, "variants": {"more": {"protocol": {"folds": 3}}}}
    run(study, tmp_path)
    results = bayesbench.open_results(tmp_path)
    run(study | {"datasets": "sklearn-wine"}, tmp_path)
    more = results.variants["more"]
    assert list(more.table().dataset) == list(more.folds.dataset.unique()) == ["sklearn-iris"]


def test_scores_from_elsewhere_give_tables_and_figures(compared):
    table = compared.table("win_draw_loss", pairs=[("<b>A</b>", "B")])
    assert table[["win", "draw", "loss"]].to_numpy().tolist() == [[3, 0, 1]]
    figure = compared.figure("critical_difference")
    assert isinstance(figure, Figure) and figure._repr_png_()[0].startswith(b"\x89PNG")


def test_scores_from_elsewhere_have_no_predictions(compared):
    with pytest.raises(BayesbenchError, match="a table of scores holds none"):
        compared.predictions("one")


def test_compare_writes_nothing_and_names_its_own_keywords(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    SCORES.to_csv("scores.csv")
    with pytest.raises(bayesbench.BayesbenchError, match="Pass lower_is_better=False"):
        bayesbench.compare("scores.csv", metric="merit")
    bayesbench.compare("scores.csv", metric="merit", lower_is_better=False)
    assert "higher is better" in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["scores.csv"]


def test_a_notebook_gets_the_finding_and_the_table_with_names_as_text(compared):
    html = compared._repr_html_()
    assert "&lt;b&gt;A&lt;/b&gt; has the best" in html and "<td>&lt;i&gt;two</td>" in html
    assert "<b>A" not in html and "<i>" not in html


@pytest.mark.parametrize(
    ("method", "kind", "keys", "message"),
    [
        ("table", "win_draw_los", {}, "table: kind: 'win_draw_los' is not known. Did you mean"),
        ("table", "table", {"metrc": "x"}, "table: metrc: unknown key. Did you mean 'metric'?"),
        ("table", "wilcoxon", {"learner": "D"}, "table: learner: the study has no learner 'D'"),
        ("table", "table", {"datasets": "five"}, "the study has no dataset 'five'"),
        ("table", "scatter", {}, "scatter is a figure"),
        ("figure", "friedman", {}, "friedman is a table"),
        ("figure", "scatter", {"learners": "B"}, "scatter has nothing to show"),
        ("table", "table", {"subset": {"largest": 2}}, "needs the sizes of the datasets"),
        ("table", "win_draw_loss", {"draw": "t_test:0.05"}, "needs the accuracy of each fold"),
    ],
)
def test_a_mistake_in_an_item_is_explained(compared, method, kind, keys, message):
    with pytest.raises(BayesbenchError, match=re.escape(message)):
        getattr(compared, method)(kind, **keys)


@pytest.mark.parametrize(
    ("scores", "message"),
    [([1], "takes a DataFrame"), (RELEASED, "open_results"), ("absent.csv", "absent.csv")],
)
def test_compare_says_what_it_takes(scores, message):
    with pytest.raises(BayesbenchError, match=message):
        bayesbench.compare(scores)
