import numpy as np
import pytest

from bayesbench.counts import _counts, _networks


@pytest.fixture(params=["as chosen", "dense", "sparse"])
def storage(request, monkeypatch):
    """Each way in which the toolkit keeps a table."""
    if request.param == "dense":
        monkeypatch.setattr(_counts, "_SMALL_TABLE", np.inf)
    if request.param == "sparse":
        monkeypatch.setattr(_counts, "_SMALL_TABLE", 0)
        monkeypatch.setattr(_counts, "_DENSE_BUDGET", 0)
        monkeypatch.setattr(_networks, "_SCORE_BLOCK", 0)
        monkeypatch.setattr(_networks, "_SPARSE_BLOCK", 200)
        monkeypatch.setattr(_networks, "_LEAST_ROWS", 4)
