"""A copy whose fingerprint is not the catalog's never stands under the plain name."""

import pandas as pd
import pytest

import bayesbench as api
from bayesbench.planning import planner
from tests.studies import bayesbench, run, scores, write

NAME, MARKED = "balance-scale", "balance-scale (altered)"
STUDY = {
    "datasets": [NAME, "sklearn-iris"],
    "learners": ["NB"],
    "protocol": {"folds": 2},
    "predictions": True,
    "report": [{"kind": "table", "datasets": [NAME]}],
}


@pytest.fixture(autouse=True)
def reversed_classes(tmp_path, monkeypatch):
    data = api.load_dataset(NAME)
    rows = data.X.assign(**{data.target: data.y.array[::-1]})
    kinds = {
        name: "{" + ",".join(column.cat.categories) + "}" if column.dtype == "category" else "real"
        for name, column in rows.items()
    }
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    text = f"@relation r\n{header}@data\n{rows.to_csv(index=False, header=False)}"
    monkeypatch.setenv("BAYESBENCH_DATA_DIR", str(write(tmp_path / f"d/{NAME}.arff", text).parent))
    monkeypatch.setenv("BAYESBENCH_CACHE_DIR", str(tmp_path / "cache"))


def assert_is_marked(folder):
    results = api.open_results(folder)
    assert set(results.summary.dataset) == set(results.folds.dataset) == {MARKED}
    assert results.predictions(NAME).equals(results.predictions(MARKED))
    for name in ("tables/zero_one_loss.tex", "tables/zero_one_loss.csv", "section.tex"):
        text = (folder / name).read_text("utf-8")
        assert text.count(NAME) == text.count(MARKED) > 0, name


def test_results_mark_it_while_flags_and_items_find_it_by_its_plain_name(tmp_path):
    assert_is_marked(run(STUDY, tmp_path / "out", datasets=[NAME]).folder)


def test_it_is_marked_when_it_is_loaded_first_and_passed_as_an_object(tmp_path):
    with pytest.warns(UserWarning, match="differs from the catalog's"):
        data = api.load_dataset(NAME)
    assert_is_marked(run(STUDY | {"datasets": [data]}, tmp_path / "out").folder)


def test_a_folder_that_has_it_under_the_plain_name_opens_with_the_mark(tmp_path, monkeypatch):
    with monkeypatch.context() as as_released:
        as_released.setattr(planner, "marked", str)
        out = run(STUDY | {"report": []}, tmp_path / "out", datasets=[NAME]).folder
    assert MARKED not in (out / "summary.csv").read_text()
    opened = api.open_results(out)
    assert list(opened.table().iloc[:1, 0]) == [MARKED]
    assert bayesbench("report", out).exit_code == 0
    again = run(STUDY, out, datasets=[NAME])
    assert (again.folder, again.jobs, scores(again)) == (out, [], scores(opened))


@pytest.mark.slow
def test_no_printed_cell_is_judged_against_it(tmp_path):
    write(tmp_path / "p/paper.yaml", "title: T\ncitation: C")
    write(tmp_path / "p/main.yaml", f"datasets: [{NAME}]\nlearners: [NB]\nprotocol: {{folds: 2}}")
    cells = f"table,dataset,learner,metric,value\n1,{NAME},NB,zero_one_loss,0.1"
    write(tmp_path / "p/printed-cells.csv", cells)
    bayesbench("replicate", tmp_path / "p", "--out", tmp_path / "out", "--jobs", 1)
    [cell] = pd.read_csv(tmp_path / "out/p/cells.csv").itertuples()
    assert (cell.verdict, cell.ours > 0) == ("not comparable", True)
    assert cell.reason == "Our copy of the data is not the catalog's."
