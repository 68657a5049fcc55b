"""The committed results: they are what today's code gives, and they compile and open."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from bayesbench.config.study import load_config
from bayesbench.papers.replication.conclusions import VERDICTS
from bayesbench.papers.replication.paper import load_paper
from bayesbench.papers.replication.run import reopen_verdict
from bayesbench.papers.replication.tables import csv_tables
from bayesbench.report.build import render
from bayesbench.report.reopen import reopen
from bayesbench.storage.results import open_results
from tests.programs import in_browser, needs_browser, needs_latex, pdflatex
from tests.reference import DATA, needs_reference
from tests.studies import bayesbench, run, write

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "results"
PAPERS = ["ande", "kdf", "lbr", "fe-cidim", "aiswnb", "wanbia"]
# Small datasets with numbers and missing values, so that preprocessing is recomputed too.
RECOMPUTED = {
    "ande/main": "labor",
    "ande/equal-frequency": "labor",
    "kdf/main": "hepatitis",
    "kdf/bias-variance": "sick",
    "lbr/main": "colic",
    "fe-cidim/main": "ecoli",
    "aiswnb/main": "labor",
    "aiswnb/auc": "labor",
    "wanbia/main": "labor",
    "wanbia/weights": "labor",
    "field": "labor",
}


@needs_reference
@pytest.mark.parametrize(("study", "dataset"), RECOMPUTED.items())
@pytest.mark.slow
def test_a_few_results_are_recomputed(tmp_path, study, dataset):
    config = load_config(ROOT / "configs" / f"{study}.yaml")
    config.study.report = []
    config.variants.clear()
    is_decomposed = study.endswith("bias-variance")  # which has no fold values
    repeats = None if is_decomposed else min(2, config.study.protocol.repeats)
    fresh, old = (
        run(config, tmp_path / "out", datasets=[dataset], repeats=repeats),
        open_results(RESULTS / study),
    )
    assert fresh.manifest["cells"][dataset] == old.manifest["cells"][dataset]
    new, old = (r.summary.drop(columns="sd") if is_decomposed else r.folds for r in (fresh, old))
    new = new[~new.metric.str.endswith("_time")]
    both = new.merge(old, on=[key for key in new if key != "value"])
    assert len(both) == len(new) > 0
    assert both.value_x.tolist() == pytest.approx(both.value_y.tolist(), abs=1e-9)


@needs_reference
@pytest.mark.parametrize("paper", ["ande", "kdf", "fe-cidim", "aiswnb", "wanbia"])
def test_every_printed_cell_is_there_and_has_our_value_or_a_reason(paper):
    cells = pd.read_csv(RESULTS / paper / "cells.csv", dtype={"table": str})
    theirs = pd.read_csv(DATA.parent / "published" / f"{paper.removeprefix('fe-')}-cells.csv")
    scale = theirs.metric.str.rpartition("_")[2].map({"percent": 0.01, "ms": 0.001}).fillna(1)
    tabled = cells[~cells.table.str.startswith("Section")]
    assert tabled.published.tolist() == pytest.approx((theirs.value * scale).tolist())
    folder = load_paper(paper)
    learners = folder.configs["main"].learners
    skipped = {(name, each.name) for each in learners for name in each.entry.skip}
    is_skipped = pd.Series(zip(cells.dataset, cells.learner, strict=True)).isin(skipped)
    is_left_out = cells.ours.isna() & (cells.dataset.isin(folder.spec.not_comparable) | is_skipped)
    assert cells.ours[~is_left_out].notna().mean() >= 0.97
    assert cells[cells.verdict == "not comparable"].reason.notna().all()


@pytest.fixture(scope="module", params=PAPERS)
def verdict(request):
    return reopen_verdict(load_paper(request.param), RESULTS / request.param)


@pytest.mark.slow
def test_the_committed_verdicts_follow_from_the_committed_scores(verdict):
    for name, table in csv_tables(verdict).items():
        committed = pd.read_csv(RESULTS / verdict.paper.name / name, keep_default_na=False)
        column = "leans" if "leans" in table else "verdict"
        assert committed[column].tolist() == table[column].fillna("").tolist()


def readme_row(paper, verdict):
    counts = verdict.tallies[0].conclusions
    words = {each: f"{counts[each]} {each}" for each in VERDICTS if counts[each]}
    conclusions = ", ".join(words.values()).replace("holds", "hold").replace("agrees", "agree")
    shares = {
        tally.reading or "As stated": f"{tally.cells[0] / tally.cells[1]:.0%}"
        for tally in verdict.tallies
        if tally.cells[1]
    }
    cells = (shares.get(reading, "–") for reading in ("As stated", "As fitted"))
    return " | ".join([f"(results/{paper}/verdict.md)", conclusions, *cells])


@pytest.mark.slow
def test_the_readme_has_each_tally_and_a_verdicts_links_lead_somewhere(verdict):
    paper = verdict.paper.name
    assert verdict.is_complete
    assert readme_row(paper, verdict) in (ROOT / "README.md").read_text("utf-8")
    links = re.findall(r"\]\((.+?)\)", (RESULTS / paper / "verdict.md").read_text("utf-8"))
    assert len(links) > 5 and all((RESULTS / paper / link).exists() for link in links)


@needs_latex
@pytest.mark.slow
def test_all_the_latex_compiles_within_the_margins(tmp_path):
    files = []
    for number, study in enumerate([*(f"{paper}/main" for paper in PAPERS), "field"]):
        results = reopen(RESULTS / study)
        for name, content in render(results, None, results.facts.figures).files.items():
            if name.endswith(".tex") and not re.search("section|appendix|bare", name):
                files.append(write(tmp_path / str(number) / name, content.decode()))
    assert len(files) > 30
    pdflatex(tmp_path, "".join(f"\\input{{{file.as_posix()}}}\\clearpage\n" for file in files))


@needs_browser
@pytest.mark.slow
def test_the_pages_are_rebuilt_and_open_with_their_pictures_within_the_window(tmp_path):
    folder = shutil.copytree(RESULTS / "fe-cidim", tmp_path / "fe-cidim")
    assert bayesbench("report", folder).exit_code == 0 and not list(folder.rglob("*.old-*"))
    script = """
        const loaded = [...document.images].map(image => image.naturalWidth > 0);
        const root = document.documentElement;
        return [loaded.length > 0, loaded.every(Boolean), root.scrollWidth <= root.clientWidth].join();
    """  # noqa: E501
    for page in ("verdict.html", "main/report.html"):
        assert in_browser(folder / page, script, tmp_path) == "true,true,true"
