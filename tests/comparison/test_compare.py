import io

import pandas as pd
import pytest

from bayesbench import compare
from tests.reference import DATA, needs_reference
from tests.studies import SMALL, bayesbench, run, write

LONG = (
    "dataset,learner,value\nd1,A,0.1\nd1,B,0.2\nd2,A,0.3\nd2,B,0.3\nd3,A,0.2\nd3,B,0.4\nd4,A,0.5\n"
)
FORMS = {
    "long": LONG,
    "wide": "Data set,A,B\nd1,0.1,0.2\nd2,0.3,0.3\nd3,0.2,0.4\nd4,0.5,\n",
    "pandas": ",A,B\nd1,0.1,0.2\nd2,0.3,0.3\nd3,0.2,0.4\nd4,0.5,NaN\n",
    "spreadsheet": "\ufeffMy scores\r\n\r\nDomain;A;B\r\nd1;0,1;0,2\r\nd2;0,3;0,30\r\n"
    "d3;0,2;0,4\r\nd4;0,5;–\r\nMean;0,1;0,9\r\n",
    "remarks": "Spare,Set,A,B,Remarks\n,d1,0.1,0.2,ok\n,d2,0.3,0.3,\n,d3,0.2,0.4,\n,d4,0.5,,slow\n",
    "per metric": LONG.replace("value", "error").replace("learner", "Classifier"),
}


def records(*arguments):
    done = bayesbench("compare", *arguments, "--format", "csv")
    assert done.exit_code == 0, done.stderr
    return pd.read_csv(io.StringIO(done.stdout)), done.stderr


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_record_and_counts_the_gap(tmp_path, form):
    (tmp_path / "a.csv").write_bytes(FORMS[form].encode())
    found, messages = records(tmp_path / "a.csv", "--metric", "error")
    assert found.to_numpy().tolist() == [
        ["error", "A", "B", 2, 1, 0, 0.5],
        ["error", "B", "A", 0, 1, 2, 0.5],
    ]
    assert "1 left out for a missing score" in messages


def test_the_direction_comes_from_the_name_or_a_flag(tmp_path):
    file = write(tmp_path / "a.csv", LONG)
    assert records(file, "--metric", "accuracy_percent")[0].win[0] == 0
    assert records(file, "--higher-is-better")[0].win[0] == 0
    assert records(file, "--lower-is-better")[0].win[0] == 2


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        ("dataset,learner,k,error\nd,A,1,0.1\nd,A,2,0.2\n", [], "the column 'k' differs"),
        (LONG + "d5,A,0.7 or so\n", [], "line 9, column 'value': '0.7 or so' is not a number"),
        (LONG + "d5,A,70%\n", [], "other scores are in per cent"),
        (LONG, ["--ignore", "valeu"], "Did you mean 'value'"),
        (LONG + 'd5,A,"1,234"\n', [], "line 9, column 'value': other rows have a decimal point"),
        (FORMS["per metric"], ["--draw", "t_test:0.05"], "needs the error of each fold"),
        (FORMS["per metric"], ["--learners", "A,C"], "the scores have no 'C'"),
        (FORMS["per metric"], ["--learners", "A"], "only one learner"),
        ("d,0.1,0.2\ne,0.3,0.4\n", [], "Add a first line of names"),
        ("dataset,learner\nd1,A\n", [], "give the columns"),
    ],
)
def test_bad_scores_are_refused(tmp_path, text, flags, words):
    done = bayesbench("compare", write(tmp_path / "a.csv", text), *flags)
    assert done.exit_code == 2 and words in done.stderr
    assert "`" not in done.stderr or "--draw" in flags


def test_a_folder_and_its_files_give_the_reports_records(tmp_path):
    rule = "corrected_t_test:0.05"
    run(SMALL | {"report": [{"kind": "win_draw_loss", "name": "ours", "draw": rule}]}, tmp_path)
    expected = pd.read_csv(tmp_path / "tables/ours.csv")
    for source in (tmp_path, tmp_path / "folds.csv.gz"):
        found, _ = records(source, "--metric", "zero_one_loss", "--draw", rule)
        pd.testing.assert_frame_equal(found, expected)
    for form, words in (("text", "Wilcoxon"), ("md", "| AODE | NB |"), ("tex", r"\toprule")):
        assert words in bayesbench("compare", tmp_path, "--format", form).stdout


def test_no_mean_is_taken_over_a_part_of_the_folds(tmp_path):
    text = "dataset,learner,fold,value\nd,A,1,0.1\nd,A,2,0.9\nd,B,1,0.2\ne,A,1,0.1\ne,B,1,0.2\n"
    found, messages = records(write(tmp_path / "a.csv", text), "--lower-is-better")
    assert found.loc[0, ["win", "draw", "loss"]].tolist() == [1, 0, 0]
    assert "lack of some folds: 1 of 4" in messages


def test_versions_of_a_dataset_count_once_unless_asked(tmp_path):
    file = write(tmp_path / "a.csv", "dataset,A,B\nvote,1,2\nhouse-votes-84,1,3\niris,1,4\n")
    found, messages = records(file, "--lower-is-better")
    assert found.win[0] == 2 and "vote and house-votes-84 count as one" in messages
    found, messages = records(file, "--lower-is-better", "--count-versions-apart")
    assert found.win[0] == 3 and "count as one" not in messages
    results = compare(file, lower_is_better=True, count_versions_apart=True)
    assert results.table("win_draw_loss").win.max() == 3


def test_two_runs_show_what_changed(tmp_path):
    data = write(tmp_path / "mine.csv", "x,class\n" + "a,p\nb,q\n" * 6)
    first = SMALL | {"datasets": ["tic-tac-toe", data], "metrics": ["rmse"]}
    run(first, tmp_path / "a")
    assert records(tmp_path / "a", tmp_path / "a")[0].empty
    write(data, "x,class\n" + "a,p\nb,q\n" * 7)
    learners = ["NB", {"learner": "AODE", "params": {"m": 9000}}, "TAN"]
    run(first | {"learners": learners}, tmp_path / "b")
    found, _ = records(tmp_path / "a", tmp_path / "b")
    changed = found.groupby("part").what.agg(set)
    assert changed["config"] == {"learners.AODE.params.m", "learners.TAN"}
    assert changed["data"] == {"mine"}
    assert "tic-tac-toe, AODE, rmse" in changed["cells"]
    assert "tic-tac-toe, NB, rmse" not in changed["cells"]
    assert changed["records"] == {"AODE against NB, rmse"}


@needs_reference
@pytest.mark.parametrize(
    ("paper", "rule", "rebuilt", "printed"),
    [("kdf", "relative:0.05", 46, 46), ("ande", "decimals:4", 68, 72)],
)
def test_the_printed_cells_rebuild_the_printed_records(paper, rule, rebuilt, printed):
    cells = DATA.parent / "published" / f"{paper}-cells.csv"
    sizes = pd.read_csv(DATA / "papers.csv").query("paper == @paper")
    largest = ",".join(sizes.nlargest(10, "paper_rows").paper_name)
    flags = (cells, "--draw", rule, "--count-versions-apart")
    found = {False: records(*flags)[0], True: records(*flags, "--datasets", largest)[0]}
    theirs = pd.read_csv(cells.with_name(f"{paper}-win-draw-loss.csv"))
    same = sum(
        len(part.merge(found[is_ten]))
        for is_ten, part in theirs.groupby(theirs.datasets == "ten largest")
    )
    assert (same, len(theirs)) == (rebuilt, printed)
