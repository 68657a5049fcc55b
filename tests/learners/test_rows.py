from collections import defaultdict

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesbench.counts._rows import collapse, distinct_rows, normalise_logs
from tests.learners.tables import random_case


@pytest.mark.parametrize(("n_rows", "n_attributes"), [(0, 2), (1, 2), (900, 3), (300, 30)])
def test_merging_rows_equals_a_dictionary(n_rows, n_attributes):
    case = random_case(0, n_rows=n_rows, n_attributes=n_attributes)
    rows = list(map(tuple, case.codes.tolist()))
    first, inverse = distinct_rows(case.codes)
    assert first.tolist() == [rows.index(row) for row in dict.fromkeys(rows)]
    assert (case.codes[first][inverse] == case.codes).all()

    totals = defaultdict(float)
    for row, c, weight in zip(rows, case.y, case.weights, strict=True):
        totals[row, c] += weight
    codes, y, weights = collapse(case.codes, case.y, case.weights)
    assert list(zip(map(tuple, codes.tolist()), y, strict=True)) == list(totals)
    assert_allclose(weights, list(totals.values()))


def test_normalising_survives_extreme_scores():
    scores = np.array([[-5000, -5000 + np.log(3)], [-np.inf, 900], [-np.inf, -np.inf]])
    assert_allclose(normalise_logs(scores), [[0.25, 0.75], [0, 1], [0.5, 0.5]])
