import html
import re

import pytest

from bayesbench.papers.challenge import Challenger, challenge_study
from bayesbench.report.finding import finding
from bayesbench.report.item_list import items_of
from tests.report.made_up import headline_of, results_of, texts_of

RMSE = {
    "d": {"A": 0.10, "B": 0.20, "C": 0.9},
    "copy": {"A": 0.10, "B": 0.20, "C": 0.9},
    "e": {"A": 0.31, "B": 0.30, "C": 0.9},
}
OTHER = {name: {"A": 1 - row["A"], "B": 1 - row["B"], "C": 0.99} for name, row in RMSE.items()}
RECORDS = {"kind": "win_draw_loss", "learner": "A", "name": "records"}
DISTINCT = {"subset": {"name": "distinct", "without": ["copy"]}}


@pytest.mark.parametrize(
    ("keys", "record", "words"),
    [
        ({}, "2/0/1", "Of 3 learners, A has the best mean rank in RMSE over 3 datasets, at 1.33."),
        (DISTINCT, "1/0/1", "over 2 of the 3 datasets (distinct), at 1.50"),
        ({"datasets": ["e"]}, "0/0/1", "over 1 of the 3 datasets, at"),
        ({"learners": ["A", "C"]}, "3/0/0", "Of 2 chosen learners, A has the best"),
        ({"metric": "other"}, "1/0/2", "in other over"),
        ({"draw": "absolute:0.05"}, "2/1/0", "0.05"),
    ],
)
def test_the_finding_counts_as_its_table_does(tmp_path, keys, record, words):
    texts = texts_of(results_of(tmp_path, [RECORDS | keys], rmse=RMSE, other=OTHER))
    assert f"| {record} |" in texts["tables/records.md"] and words in headline_of(texts)
    assert re.search("{} wins?, {} draws? and {} loss".format(*record[::2]), headline_of(texts))


def test_the_notes_follow_the_finding_and_stay_on_the_first_screen(tmp_path):
    results = results_of(tmp_path, [RECORDS | DISTINCT], rmse=RMSE)
    texts, note = texts_of(results), " The subset 'distinct' leaves out copy."
    assert finding(results, items_of(results)) == headline_of(texts) + note
    assert len(re.findall(r"\.( |$)", headline_of(texts))) == 3
    assert note in html.unescape(texts["report.html"].partition("</header>")[0])


@pytest.mark.parametrize(
    "report",
    [
        [RECORDS | {"metric": "other", "name": "first"}, RECORDS | {"draw": "absolute:0.05"}],
        [{"kind": "ratios", "learner": "A", "draw": "absolute:0.05"}],
        [{"kind": "sensitivity", "pair": ["A", "B"], "draw": "absolute:0.05"}],
    ],
)
def test_the_draw_rule_is_that_of_the_records_in_the_same_metric(tmp_path, report):
    texts = texts_of(results_of(tmp_path, report, rmse=RMSE, other=OTHER))
    assert "2 wins, 1 draw and 0 losses" in headline_of(texts)


def test_ranks_and_records_each_follow_their_own_table(tmp_path):
    texts = texts_of(results_of(tmp_path, [RECORDS, {"kind": "friedman"} | DISTINCT], rmse=RMSE))
    assert "| A | 1.50 |" in texts["tables/friedman-rmse-distinct.md"]
    assert "(distinct), at 1.50" in headline_of(texts)
    assert "2 wins, 0 draws and 1 loss, counted on 3 datasets" in headline_of(texts)


def test_missing_scores_are_left_out_as_in_the_tables(tmp_path):
    lacking = {"rmse": RMSE | {"copy": {"A": 0.1, "B": 0.2}}, "other": OTHER}
    table = {"kind": "table", "metrics": ["rmse", "other"], "summary": "rank", "name": "t"}
    texts = texts_of(results_of(tmp_path, [table], **lacking))
    assert "2 in RMSE and 3 in other" in texts["tables/t.md"]
    assert "Of 3 learners, A shares the best mean rank in RMSE over 2 datasets" in headline_of(
        texts
    )
    assert "counted on 3 datasets" in headline_of(texts)
    texts = texts_of(
        results_of(tmp_path, [{"kind": "friedman", "leave_out": "learners"}], **lacking)
    )
    assert "Of 2 learners, A has the best mean rank in RMSE over 3 datasets" in headline_of(texts)


def test_a_lone_learners_mean_counts_the_datasets_that_it_has(tmp_path):
    results = results_of(
        tmp_path, [], rmse={"d": {"A": 0.1}, "e": {"A": 0.3}}, other={"f": {"A": 1}}
    )
    assert headline_of(texts_of(results)) == "A has a mean RMSE of 0.2000 on 2 datasets."


def test_a_field_challenge_counts_wins_on_the_same_datasets_throughout(tmp_path):
    study = challenge_study(Challenger("NB", "Mine", {}, None), "field", tmp_path, False)
    counting = [item for item in study["report"] if item["kind"] not in ("table", "scatter")]
    assert {"goal_difference", "win_draw_loss"} < {item["kind"] for item in counting}
    assert all("house-votes-84" in item["subset"]["without"] for item in counting)
