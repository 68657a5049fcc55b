import re
from pathlib import Path

import pandas as pd
import pytest

from bayesbench.comparison.cells import parse
from bayesbench.comparison.foreign import as_results
from bayesbench.comparison.reading import read_table
from bayesbench.comparison.roles import Overrides
from bayesbench.errors import BayesbenchError
from bayesbench.stats.ranks import mean_ranks
from tests.reference import DATA, needs_reference
from tests.studies import bayesbench

TABLES = Path(__file__).with_name("tables")
ACCURACY = {"metric": "accuracy"}
UNNAMED = "no-dataset two-key learners-in extra size summary wdl latex markdown spread"
FLAGS = {
    "learners-in-rows-unnamed.csv": ACCURACY | {"learners_in_rows": True},
    "unknown-direction.csv": {"lower_is_better": False},
    "unknown-direction-wide.csv": {"lower_is_better": False},
}
REFUSED = {
    "header-advice.csv": "Add a first line of names",
    "metrics-as-learners.csv": "are metrics, so there is only one learner",
    "resample-columns-Alpha_accuracy.csv": "are resamples, so there is only one learner",
}
PASTED = """\
Some running head

Data set        Rows      NB   Big RF     TAN
Monks 1          556   0.251             0.25
Heart disease    303    0.17   0.1875   0.190
Mush           8,124       0        0
Zoo              101   0.071   0.0743   0.093
Iris             150   0.055    0.056   0.058
Mean                   0.109   0.0795   0.148
W/D/L                      -    1/1/2   1/0/3

        Table 2: Error
             17
"""


def cells(reading, column="value"):
    return reading.scores.dropna(subset=column).set_index(["dataset", "learner"])[column].to_dict()


@pytest.mark.parametrize("name", sorted({file.name for file in TABLES.iterdir()} - set(REFUSED)))
def test_every_table_gives_the_same_ranks(name):
    flags = FLAGS.get(name, ACCURACY if name.startswith(tuple(UNNAMED.split())) else {})
    reading = read_table(TABLES / name, Overrides(**flags))
    (metric,) = reading.metrics.values()
    means = as_results(reading)[0].summary.pivot(index="dataset", columns="learner", values="value")
    assert len(means) == 4 and re.search("(?i)alpha", means.columns[0])
    assert mean_ranks(means, metric.lower_is_better)[means.columns].tolist() == [1.25, 2, 2.75]


@pytest.mark.parametrize("name", REFUSED)
def test_a_table_of_no_comparison_is_refused(name):
    with pytest.raises(BayesbenchError, match=REFUSED[name]):
        read_table(TABLES / name)


def test_the_reading_opens_the_output():
    sentence = (
        "Read as 4 datasets (task_id), 3 learners (learner_id); classif.ce, lower is better; "
        "left out: nr, resampling_id, iters.\n"
    )
    table = TABLES / "mlr3-aggregate.csv"
    assert bayesbench("compare", table).stdout.startswith(sentence)
    assert bayesbench("compare", table, "--format", "csv").stderr.startswith(sentence)


def test_pasted_text_is_placed_by_position_and_its_extras_are_kept(read):
    reading = read(PASTED, metric="error")
    found = cells(reading)
    assert len(found) == 13 and found["Monks 1", "TAN"] == 0.25 and found["Mush", "Big RF"] == 0
    assert reading.metrics["error"].unit == 0.0001
    assert (reading.sizes["Mush"], reading.sizes["Heart disease"]) == (8124, 303)
    assert reading.summaries["value"].tolist() == [0.109, 0.0795, 0.148]
    assert reading.records.iloc[1].tolist() == ["W/D/L", "TAN", "error", 1, 0, 3]


def test_a_second_page_is_read_and_a_second_table_is_refused(read):
    page = "Name    A     B\naa    0.1   0.2\nbb    0.3   0.4\n\n  7\n"
    assert len(cells(read(page + page.replace("aa", "cc").replace("bb", "dd")))) == 8
    with pytest.raises(BayesbenchError, match="line 7: a second score for A on aa"):
        read(page + page.replace("0.", "1."))


def test_a_column_may_name_both_learner_and_metric(read):
    reading = read("dataset,A_acc,A_time,B_acc,B_time\nd,0.9,2.5,0.8,4.5\n", metric="acc")
    assert cells(reading) == {("d", "A"): 0.9, ("d", "B"): 0.8}


def test_a_learner_with_bad_scores_is_not_dropped(read):
    assert len(cells(read("dataset,A,B,C\nd,0.1,0.2,7.5\n"))) == 3
    with pytest.raises(BayesbenchError, match="'timeout' is not a number"):
        read("dataset,A,B\nd,0.1,timeout\ne,0.1,crash\nf,0.2,0.3\n")


def test_a_short_row_without_positions_is_refused(read):
    text = "Name A B C\naa 0.1 0.2 0.3\nbb 0.1 0.3\ncc 0.2 0.3 0.4\n"
    with pytest.raises(BayesbenchError, match="line 3: 2 scores for 3 columns"):
        read(text)
    assert cells(read(text.replace("0.1 0.3", "0.1 - 0.3")))["bb", "C"] == 0.3


@needs_reference
@pytest.mark.parametrize("number", [20, 21, 22, 23])
def test_a_papers_appendix_gives_its_published_cells(read, number):
    pages = (DATA.parent / "papers/wanbia.txt").read_text("utf-8").split("\f")
    reading = read(next(page for page in pages if f"Table {number}:" in page))
    printed = pd.read_csv(DATA.parent / "published/wanbia-cells.csv").query("table == @number")
    theirs = {"AODE": "A1DE", "WANBIA-CLL": "WANBIACLL", "WANBIA-MSE": "WANBIAMSE"}
    expected = printed.replace({"learner": theirs}).set_index(["dataset", "learner"])["value"]
    assert cells(reading) == pytest.approx(expected.to_dict())
    assert set(reading.summaries["label"]) == {"Mean", "Mean Rank"}


@pytest.mark.parametrize(
    "text",
    [
        "dataset,A,sd,B,sd\nd,91,1.5,85,2.5\n",
        "dataset,A_mean,B_mean,A_std,B_std\nd,91,85,1.5,2.5\n",
        "dataset,learner,acc,acc_std\nd,A,91,1.5\nd,B,85,2.5\n",
        "dataset,A,B\nd,91% ± 1.5% •,**85 (2.5)**\n",
        "Dataset A B\nd 91.0 ± 1.5 85.0 ± 2.5 •\nMean 91.0 85.0\n",
        r"Data & A & B \\ \hline d & $\mathbf{91}_{\pm 1.5}$ & 85\,$\pm$\,2.5$^{a}$ \\",
        r"& \multicolumn{2}{c}{A} & \multicolumn{2}{c}{B} \\ Data & mean & sd & mean & sd \\"
        r"\cmidrule(lr){2-3} d & 91 & 1.5 & 85 & 2.5 \\",
    ],
)
def test_a_deviation_stays_with_its_score(read, text):
    reading = read(text)
    assert cells(reading) == {("d", "A"): 91, ("d", "B"): 85}
    assert cells(reading, "deviation") == {("d", "A"): 1.5, ("d", "B"): 2.5}
    assert [metric.percent for metric in reading.metrics.values()] == ["%" in text]


def test_a_rank_in_brackets_is_no_deviation():
    assert pd.isna(parse("0.91 (2)").deviation)


@pytest.mark.parametrize(
    ("text", "metric"),
    [
        (
            "mean_fit_time,mean_score_time,param_k,params,split0_test_score,split1_test_score,"
            "mean_test_score,std_test_score,rank_test_score\n"
            "0.1,0.1,1,A,0.8,1.0,0.9,0.1,1\n0.2,0.1,2,B,0.6,0.8,0.7,0.1,2\n",
            "test_score",
        ),
        (
            "id,task,framework,constraint,fold,result,metric,duration,seed,acc\n"
            "t/1,d,A,1h,0,0.8,auc,3.5,11,0.1\nt/1,d,A,1h,1,1.0,auc,3.1,12,0.1\n"
            "t/1,d,B,1h,0,0.6,auc,3.2,21,0.2\nt/1,d,B,1h,1,0.8,auc,3.3,22,0.2\n",
            "auc",
        ),
        ("dataset,learner,auc\nd,A,1\nd,A,1\nd,A,0.7\n" + "d,B,0.7\n" * 3, "auc"),
    ],
)
def test_runs_are_averaged(read, text, metric):
    reading = read(text)
    assert {name: m.lower_is_better for name, m in reading.metrics.items()} == {metric: False}
    assert as_results(reading)[0].summary["value"].tolist() == pytest.approx([0.9, 0.7])


def test_flags_undo_each_guess(read):
    text = "dataset,learner,k,error\nd,A,1,0.1\nd,A,2,0.3\n"
    assert set(cells(read(text, learner_columns=["learner", "k"]))) == {("d", "A 1"), ("d", "A 2")}
    assert set(cells(read(text, dataset_columns=["dataset", "k"]))) == {("d 1", "A"), ("d 2", "A")}
    assert as_results(read(text, ignore=["k"]))[0].summary["value"].tolist() == [0.2]
    text = "dataset,A,Best\nd,0.1,0.2\nWins,0.3,0.4\n"
    assert len(cells(read(text))) == 1 and len(cells(read(text, keep=["Best", "Wins"]))) == 4


def test_a_frame_reads_as_a_file_does():
    frame = pd.DataFrame({"A": [0.1, 0.2], "B": [0.3, None]}, index=["d", "e"])
    assert cells(read_table(frame)) == {("d", "A"): 0.1, ("e", "A"): 0.2, ("d", "B"): 0.3}


def test_the_encoding_is_said(tmp_path):
    (tmp_path / "t.csv").write_bytes("dataset,A,B\ncafé,0.1,0.2\n".encode("cp1252"))
    note = read_table(tmp_path / "t.csv").notes[0]
    assert "cp1252" in note and "`" not in note
