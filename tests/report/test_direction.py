import json

from bayesbench.cli.run import show_results
from bayesbench.report.contents import build_outputs
from bayesbench.report.item_list import items_of
from bayesbench.storage.results import open_results
from tests.studies import SMALL, bayesbench, run, write

HIGHER = "A higher ece is assumed to be better"
KINDS = ["table", "win_draw_loss", "ratios", "friedman", "wilcoxon", "scatter"]


def test_an_assumed_direction_is_said_wherever_it_decides(tmp_path, capsys):
    file = write(tmp_path / "glue.py", "def ece(y, proba):\n    return proba.max(1).mean()\n")
    metrics = [
        f"{file}:ece",
        {"metric": f"{file}:ece", "name": "my_loss"},
        {"metric": f"{file}:ece", "name": "stated", "lower_is_better": False},
    ]
    report = [{"kind": kind} for kind in KINDS]
    report += [{"kind": "datasets"}, {"kind": "table", "metrics": ["stated", "rmse", "my_loss"]}]
    results = run(SMALL | {"metrics": metrics, "report": report}, tmp_path / "out")
    assert [m.direction_assumed for m in results.facts.metrics[:4]] == [True, True, False, None]
    show_results(results)
    printed = " ".join(capsys.readouterr().out.split())
    assert HIGHER in printed and "lower_is_better" in printed
    page = (results.folder / "report.html").read_text("utf-8")
    assert HIGHER in page.partition('"finding"')[2].partition("</div>")[0]

    file = results.folder / "manifest.json"
    released = json.loads(file.read_text("utf-8"))
    for metric in released["metrics"]:
        metric.pop("direction_assumed", None)
    file.write_text(json.dumps(released))
    for each in (results, open_results(results.folder)):
        *ranking, shapes, mixed = (o.caption for o in build_outputs(each, items_of(each), {}))
        assert len(ranking) == len(KINDS) and all(HIGHER in caption for caption in ranking)
        assert "assumed" not in shapes
        assert mixed.count("assumed") == 1 and "A lower my_loss is assumed" in mixed

    compare = ("compare", results.folder, "--metric", "ece", "--format", "md")
    assert HIGHER in bayesbench(*compare).stdout
    assert "assumed" not in bayesbench(*compare, "--lower-is-better").stdout


def test_compare_notes_a_direction_that_it_takes_from_a_name(tmp_path):
    file = write(tmp_path / "s.csv", "dataset,A,B\nd,1,2\ne,2,3\n")
    done = bayesbench("compare", file, "--metric", "test_error", "--format", "csv")
    assert "A lower test_error counts as better" in done.stderr
