import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesbench.counts._logarithm import vector_log
from bayesbench.counts._simd import LANES, load, store
from bayesbench.counts._smoothing import smoothing_terms
from bayesbench.learners.lazy.leave_one_out import leave_one_out
from bayesbench.learners.lazy.rows import make_rows, make_tables
from bayesbench.support.kernels import kernel
from tests.learners.lazy import twins
from tests.learners.lazy.cases import weights_for
from tests.learners.tables import random_case


def kernel_flags(case, weights, smoothing, m):
    n, n_values, terms = len(case.y), np.array(case.n_values), smoothing_terms(smoothing, m)
    weights = np.ones(n) if weights is None else weights
    rows = case.codes, case.y, weights, np.minimum(weights, 1)
    data = make_rows(rows, n_values, n_values, case.n_classes, terms, terms)
    tables, wrong = make_tables(data), np.empty(n, dtype=bool)
    attributes, margins = np.arange(len(n_values)), np.empty(len(tables.classes))
    errors = leave_one_out(
        data, np.arange(n), np.ones(n), attributes, np.inf, tables, wrong, margins
    )
    assert errors == pytest.approx(weights[wrong].sum())
    return wrong.tolist()


@pytest.mark.parametrize("kind", ["none", "whole", "parts"])
@pytest.mark.parametrize(("smoothing", "m"), [("m", 2), ("laplace", 1)])
def test_errors_equal_exact_arithmetic(kind, smoothing, m):
    # In tables this small, many scores are tied.
    for seed in range(40):
        case = random_case(seed, n_rows=5 + seed % 9, n_attributes=3, n_classes=2 + seed % 5)
        weights, bayes = weights_for(case, kind), twins.Bayes(case, smoothing, m)
        expected = bayes.wrong(twins.examples(case, weights), bayes.attributes)
        assert kernel_flags(case, weights, smoothing, m) == expected


def test_a_tie_goes_to_the_first_class_whatever_the_order_of_the_sum():
    # Without the last row the classes mirror each other, so their factors are the same
    # numbers in opposite orders.
    for seed in range(20):
        case = random_case(seed, n_rows=9, n_attributes=30, missing=0)
        half = case.codes % 2
        codes = np.concatenate([half, half[:, ::-1], np.zeros((1, 30), dtype=np.int16)])
        for last in (0, 1):
            y = np.array([0] * 9 + [1] * 9 + [last], dtype=np.int32)
            mirrored = case._replace(codes=codes, y=y, n_values=[2] * 30, n_classes=2)
            assert kernel_flags(mirrored, None, "m", 1)[-1] == bool(last)


def test_products_too_small_for_a_float():
    case = random_case(0, n_rows=8, n_test=0, n_attributes=400, n_classes=2, max_values=9)
    weights, bayes = weights_for(case, "parts") / 2, twins.Bayes(case, "m", 2**-8)
    expected = bayes.wrong(twins.examples(case, weights), bayes.attributes)
    assert kernel_flags(case, weights, "m", 2**-8) == expected


def test_the_logarithm():
    @kernel
    def logs(values):
        for start in range(0, len(values), LANES):
            store(values, start, vector_log(load(values, start)))
        return values

    values = np.concatenate([np.geomspace(1e-300, 1e300, 2000), np.linspace(0.5, 2, 2000)])
    assert_allclose(logs(values.copy()), np.log(values), rtol=1e-15, atol=1e-15)
    assert np.isfinite(logs(np.zeros(LANES))).all()
