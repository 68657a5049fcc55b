import re
from itertools import permutations

import pytest

from tests.report.made_up import results_of, texts_of

TABLE = {"kind": "table", "decimals": 0}


def numbers_of(results):
    found = re.findall(r"\\bbdefine\{(.*?)\}\{(.*)\}%", texts_of(results)["numbers.tex"])
    assert len(found) == len(dict(found))
    return dict(found)


@pytest.mark.parametrize("order", list(permutations(["NB", "NB*", "NB-2"])))
def test_a_name_that_needs_no_change_keeps_its_key(tmp_path, order):
    row = {"NB": 1, "NB*": 2, "NB-2": 3, "k*": 4}
    results = results_of(tmp_path, [TABLE | {"learners": [*order, "k*"]}], rmse={"d": row})
    expected = {"rmse/d/NB": "1", "rmse/d/NB-3": "2", "rmse/d/NB-2": "3", "rmse/d/k": "4"}
    assert numbers_of(results) == expected


def test_a_missing_score_lends_its_key_to_no_other(tmp_path):
    rmse = {"d": {"NB*": 1, "NB": 2}, "e": {"NB*": 3}}
    numbers = numbers_of(results_of(tmp_path, [TABLE], rmse=rmse))
    assert numbers["rmse/e/NB-2"] == "3" and not {"rmse/e/NB", "rmse/Mean/NB"} & set(numbers)


@pytest.mark.parametrize(("name", "ours"), [("Mean", "6"), ("Mean-rank", "1.00")])
def test_a_summary_row_keeps_its_key(tmp_path, name, ours):
    report = [TABLE | {"summary": ["mean", "rank"]}]
    results = results_of(tmp_path, report, rmse={"d": {"NB": 4}, "e": {"NB": 8}})
    results.summary["dataset"] = results.summary["dataset"].replace("d", name)
    results.facts.datasets[0].name = name
    numbers = numbers_of(results)
    assert (numbers[f"rmse/{name}/NB"], numbers[f"rmse/{name}/NB-2"]) == (ours, "4")


def test_files_labels_and_anchors_go_to_the_name_that_needs_no_change(tmp_path):
    names = [None, "a b", "a_b", "a-b", "a-b-2", "rmse", "how-it-was-run"]
    report = [TABLE | {"name": name, "decimals": place} for place, name in enumerate(names)]
    texts = texts_of(results_of(tmp_path, report, rmse={"d": {"NB": 1}}))
    files = ["rmse-2", "a-b-3", *names[2:]]
    labels = ["rmse-2", "a-b-3", "a-b-4", *names[3:]]
    for place, (file, label) in enumerate(zip(files, labels, strict=True)):
        assert f"d & {1:.{place}f} " in texts[f"tables/{file}.tex"]
        assert rf"\label{{tab:{label}}}" in texts[f"tables/{file}.tex"]
    anchors = re.findall('<section id="(.*?)"', texts["report.html"])
    assert anchors == [*files, "how-it-was-run-2"]


def test_a_blank_of_a_triangle_holds_no_key(tmp_path):
    report = [{"kind": "win_draw_loss", "layout": "triangle", "name": "t"}]
    results = results_of(tmp_path, report, rmse={"d": {"NB*": 2, "NB": 1, "AODE": 3}})
    assert numbers_of(results)["t/NB/NB"] == "1/0/0"
