"""The page docs/review.md, run as it is written on one of its datasets."""

import re
from pathlib import Path

import pytest

import bayesbench
from tests.programs import needs_latex, pdflatex
from tests.studies import write

PAGE = (Path(__file__).parents[1] / "docs" / "review.md").read_text("utf-8")
[LEARNER], [CONFIG] = (
    re.findall(f"```{kind}\n(.*?)```", PAGE, re.S) for kind in ("python", "yaml")
)


def test_the_config_is_short():
    assert len(CONFIG.splitlines()) <= 30


@needs_latex
@pytest.mark.slow
def test_the_config_answers_the_review(tmp_path):
    write(tmp_path / "mine.py", LEARNER)
    study = write(tmp_path / "study.yaml", CONFIG)
    results = bayesbench.run(study, out=tmp_path / "out", datasets="sklearn-iris", jobs=1)
    assert not results.failures and len(results.variants) == 4
    scores = results.summary.query("metric == 'balanced_accuracy'").value
    assert len(scores) == 11 and scores.min() > 0.7
    for kind in ("tuning", "robustness", "ablation"):
        assert any(kind in name for name in results.facts.report_files)
    section = (results.folder / "section.tex").read_text("utf-8")
    assert "SMOTE" in section and "Bonferroni" in section
    tables = sorted(results.folder.glob("tables/*.tex"))
    pdflatex(tmp_path, "".join(f"\\input{{{table.as_posix()}}}\n" for table in tables))
