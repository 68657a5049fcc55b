import json

import pandas as pd
import pytest

from bayesbench.config.report import learners_named
from bayesbench.errors import BayesbenchError
from tests.studies import bayesbench, run, write

STUDY = {
    "datasets": ["sklearn-iris"],
    "learners": ["NB", {"name": "M", "learner": "NB", "grid": {"m": [5, 50]}}],
    "protocol": {"folds": 2},
}


def test_a_grids_name_stands_for_its_points(tmp_path):
    def study(*learners):
        marks = {"against": "M(m=5)", "draw": "exact"}
        return STUDY | {"report": [{"kind": "table", "learners": learners, "marks": marks}]}

    def columns():
        return list(pd.read_csv(out / "tables/zero_one_loss.csv", index_col=0))

    out = run(json.loads(json.dumps(study("M"))), tmp_path / "out").folder
    assert columns() == ["M(m=5)", "M(m=50)"]
    edited = write(tmp_path / "s.yaml", json.dumps(study("M(m=50)", "M", "NB")))
    assert bayesbench("report", out, "--config", edited).exit_code == 0
    assert columns() == ["M(m=50)", "M(m=5)", "NB"]
    compared = bayesbench("compare", out, "--learners", "M", "--format", "csv").stdout
    assert "M(m=5),M(m=50)" in compared and "NB" not in compared


def test_a_learners_own_name_comes_before_a_grids():
    assert learners_named(["NB"], {"NB": "NB", "NB(m=5)": "NB"}) == ["NB"]


@pytest.mark.parametrize(
    "item",
    [
        {"kind": "scatter", "learner": "M"},
        {"kind": "table", "marks": "M"},
        {"kind": "win_draw_loss", "pairs": [["NB", "M"]]},
        {"kind": "sensitivity", "pair": ["M", "NB"]},
    ],
)
def test_a_grid_is_refused_where_one_learner_is_needed(tmp_path, item):
    with pytest.raises(BayesbenchError, match=r"'M' is the name of a grid.*'M\(m=5\)'"):
        run(STUDY | {"report": [item]}, tmp_path)
