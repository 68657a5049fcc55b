"""No score moves while its revision stands, since the shipped results would then be wrong."""

import json

import pytest

from bayesbench.planning import revisions
from scripts import golden
from tests.reference import needs_reference
from tests.studies import run


def test_scores_are_those_of_their_revision(tmp_path):
    today = golden.by_revision(run(golden.study(), tmp_path))
    recorded = json.loads(golden.GOLDEN.read_text())
    assert today.keys() == recorded.keys(), "a revision is new: run `make golden`"
    moved = [name for name in today if today[name] != pytest.approx(recorded[name], abs=1e-9)]
    assert not moved, "if that is meant, raise the revision in planning/revisions.py"


@needs_reference
@pytest.mark.parametrize(
    ("name", "value", "rerun"),
    [("SCORING", 1, set()), ("_LEARNERS", {"NB": 9}, {"NB"}), ("SCORING", 9, {"NB", "TAN"})],
)
def test_shipped_scores_stand_only_for_their_revision(tmp_path, monkeypatch, name, value, rerun):
    monkeypatch.setattr(revisions, name, value)
    study = {"datasets": ["iris"], "learners": ["NB", "TAN"], "reuse": "field", "report": []}
    results = run(study, tmp_path)
    assert {job.task.learner.attribute for job in results.jobs} == rerun
