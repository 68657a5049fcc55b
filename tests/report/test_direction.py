"""What a report says of a metric's direction, and that it never advises the author."""

import json
import re

import pytest

from bayesbench.report.contents import build_outputs
from bayesbench.report.finding import finding
from bayesbench.report.item_list import items_of
from bayesbench.storage.results import open_results
from tests.report.made_up import results_of, texts_of
from tests.studies import SMALL, run, write

KINDS = ["table", "win_draw_loss", "ratios", "friedman", "wilcoxon"]


def said(results):
    items = items_of(results)
    return [finding(results, items), *(o.caption for o in build_outputs(results, items, {}))]


def test_only_a_direction_that_an_earlier_release_assumed_is_noted(tmp_path):
    file = write(tmp_path / "glue.py", "def my_loss(y, proba):\n    return proba.max(1).mean()\n")
    study = {"metrics": [f"{file}:my_loss"], "report": [{"kind": kind} for kind in KINDS]}
    results = run(SMALL | study, tmp_path / "out")
    assert not any("taken as better" in text for text in said(results))

    file = results.folder / "manifest.json"
    first, second = (json.loads(file.read_text("utf-8")) for _ in range(2))
    assert "direction_assumed" not in first["metrics"][0]
    del first["worker"]  # as release 0.1.0 wrote it
    second["metrics"][0]["direction_assumed"] = True
    for released in (first, second):
        file.write_text(json.dumps(released))
        texts = said(open_results(results.folder))
        assert len(texts) == len(KINDS) + 1
        assert all(text.endswith(" A lower my_loss is taken as better.") for text in texts)


@pytest.mark.parametrize(
    "protocol",
    [
        {"kind": "holdout"},
        {"kind": "leave_one_out"},
        {"kind": "sklearn.model_selection:TimeSeriesSplit"},
    ],
)
def test_no_caption_names_a_key_of_the_config(tmp_path, protocol):
    report = [{"kind": "bayesian"}, {"kind": "effect_size"}]
    results = results_of(tmp_path, report, rmse={d: {"A": 0.1, "B": 0.2} for d in "de"})
    results.facts.config["protocol"] = protocol | {"repeats": 1}
    results.facts.metrics[0].direction_assumed = True
    texts = said(results)
    assert any("no test per dataset" in text for text in texts)
    assert not any(re.search(r"`|--|lower_is_better|\b(Use|Set|Give|Add) ", t) for t in texts)


def test_a_papers_section_has_no_advice(tmp_path):
    results = results_of(tmp_path, [{"kind": "table"}], rmse={"d": {"A": 0.1, "B": 0.2}})
    results.facts.metrics[0].direction_assumed = True
    texts = texts_of(results)
    assert "is taken as better." in " ".join(texts["tables/rmse.tex"].split())
    assert not re.search(r"lower\\?_is", texts["tables/rmse.tex"] + texts["section.tex"])
