import pytest

from bayesbench.artifact import verifying
from bayesbench.experiment.runner import Runner
from tests.studies import InProcess


@pytest.fixture
def in_process(monkeypatch, tmp_path):
    """`verify` runs its jobs here, with `tmp_path` as the working folder."""
    executor = InProcess()
    monkeypatch.setattr(verifying, "Runner", lambda *given: Runner(*given, executor=executor))
    monkeypatch.chdir(tmp_path)
    return executor
