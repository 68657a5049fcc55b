"""The page opens with a title, one finding, and a figure of the scores that the finding ranks."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from bayesbench.report.finding import headline
from bayesbench.report.formats import render_page, to_markdown
from bayesbench.report.item_list import items_of
from bayesbench.report.output import Entry, FormattedTable, ReportOutput
from bayesbench.report.standings import standings
from bayesbench.storage.manifest import Failure
from tests.programs import in_browser, needs_browser
from tests.report.made_up import results_of, texts_of

RMSE = {
    "d": {"A": 0.1, "B": 0.2, "C": 0.4},
    "e": {"A": 0.3, "B": 0.3, "C": 0.4},
    "f": {"A": 0.1, "B": 0.5, "C": 0.4},
}
LONG = "Pipeline(StandardScaler_then_RandomForest<b>_with_500_trees_and_no_limit_on_their_depth)"
CLASSES = [f"RandomForestClassifier(max_depth={depth})" for depth in range(11)]


def figure_of(folder, scores, report=()):
    results = results_of(folder, list(report), rmse=scores)
    return standings(headline(results, items_of(results)))


def shown(figure):
    return [(row.name, row.value, row.at) for row in figure.rows]


def test_the_figure_has_the_ranks_of_the_finding(tmp_path):
    figure = figure_of(tmp_path, RMSE, [{"kind": "win_draw_loss", "learner": "B"}])
    assert shown(figure) == [("A", "1.17", 8.33), ("B", "2.17", 58.33), ("C", "2.67", 83.33)]
    assert [row.is_focus for row in figure.rows] == [False, True, False]
    (second, once), (third, twice) = figure.rows[2].circles
    assert (second, third) == (50, 100) and (twice / once) ** 2 == pytest.approx(2, abs=0.02)
    assert figure.ticks == [(0, "1"), (50, "2"), (100, "3")]


def test_one_dataset_or_one_learner_gets_bars_from_zero(tmp_path):
    figure = figure_of(tmp_path, {"f": RMSE["f"]})
    assert (figure.title, figure.zero, figure.ticks[-1]) == ("RMSE on f", 0, (100, "0.5"))
    assert shown(figure) == [("A", "0.1000", 20), ("C", "0.4000", 80), ("B", "0.5000", 100)]
    figure = figure_of(tmp_path, {"d": {"A": -0.5}, "e": {"A": -0.1}})
    assert (figure.title, figure.zero) == ("RMSE of A", 100)
    assert shown(figure) == [("d", "-0.5000", 0), ("e", "-0.1000", 80)]


def test_a_score_of_zero_has_an_axis_and_an_infinite_one_no_bar(tmp_path):
    results = results_of(tmp_path, [], rmse={"d": {"A": 0, "B": 1}})
    results.summary["value"] = [0, math.inf]
    assert shown(standings(headline(results, []))) == [("A", "0.0000", 0), ("B", "inf", None)]


def test_what_is_missing_or_leaks_is_on_the_first_screen(tmp_path):
    results = results_of(tmp_path, [{"kind": "leaderboard"}], rmse=RMSE | {"g": {"A": 0.1}})
    results.facts.failures = [Failure(dataset="g", learner="B", reason="It ran out of memory.")]
    page = BeautifulSoup(texts_of(results)["report.html"], "html.parser")
    for words in ("results are missing", "Left out for missing scores: g.", "fitted on all rows"):
        assert words in page.header.text
    assert "B on g: It ran out" in page.find(id=page.header.a["href"][1:]).text
    assert "On the leaderboard" not in page.header.text
    assert page.find("h2", string="Further findings").find_next("p").text.startswith("On the lead")


def test_a_note_follows_its_table_as_text(tmp_path):
    table = FormattedTable(["Learner"], [[Entry("A")]], pd.DataFrame())
    output = ReportOutput("t", "Title", "A caption.", table, note="The <method>.")
    assert to_markdown(output, table).endswith("| A |\n\nA caption.\n\nThe \\<method\\>.\n")
    page = render_page(results_of(tmp_path, [], rmse=RMSE), [output], {"tables/t.tex": b""})
    assert BeautifulSoup(page, "html.parser").table.find_next("p").text == "The <method>."


def crowded_page(folder, n_learners, n_datasets, names=()):
    names = [*names, *(f"Learner-{n}" for n in range(n_learners))][:n_learners]
    values = np.random.default_rng(0).random((n_datasets, n_learners))
    scores = {f"breast-cancer-{i}": dict(zip(names, v, strict=True)) for i, v in enumerate(values)}
    table = {"kind": "table", "spread": "sd", "marks": {"against": names[0], "draw": "exact"}}
    results = results_of(folder, [table], rmse=scores)
    results.summary["sd"] = 0.0123
    (page := folder / "report.html").write_text(texts_of(results)["report.html"], "utf-8")
    return page


@needs_browser
@pytest.mark.slow
@pytest.mark.parametrize(
    ("learners", "datasets", "names"),
    [
        (1, 12, []),
        (2, 12, []),
        (6, 12, []),
        (11, 12, CLASSES),
        (43, 12, []),
        (3, 1, [LONG, "日本語"]),
    ],
)
def test_the_figure_and_a_table_fit_a_window_of_1400_pixels(tmp_path, learners, datasets, names):
    script = """
        const fits = part => part.scrollWidth <= part.clientWidth;
        const names = [...document.querySelectorAll(".standings .name")];
        return JSON.stringify({
            bottom: document.querySelector("figure").getBoundingClientRect().bottom,
            names: names.filter(fits).length,
            page: fits(document.documentElement),
            table: fits(document.querySelector(".scroll")),
        });
    """
    page = crowded_page(tmp_path, learners, datasets, names)
    found = json.loads(in_browser(page, script, tmp_path, width=1400))
    assert found["bottom"] < 900 and found["page"]
    assert found["names"] == (learners if learners > 1 else datasets)
    assert found["table"] == (learners <= 11)
