import itertools
from collections import Counter

import numpy as np
import pytest
from sklearn import metrics as theirs

from bayesbench.counts._rows import first_best
from bayesbench.metrics import scores as metrics
from bayesbench.metrics.built_in import built_in_scores
from bayesbench.metrics.decomposition import bias_and_variance
from bayesbench.metrics.table import pool


def predictions(seed, present=4):
    rng = np.random.default_rng(seed)
    votes = rng.integers(1, 4, (60, 4))  # few values, so many ties
    return rng.integers(0, present, 60).astype(np.int32), votes / votes.sum(axis=1, keepdims=True)


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize(("seed", "present"), [(0, 4), (1, 4), (2, 3)])
def test_metrics_equal_scikit_learns(seed, present):
    y, proba = predictions(seed, present)
    predicted = first_best(proba)
    assert predicted.tolist() == proba.argmax(axis=1).tolist()
    loss = theirs.log_loss(y, proba, labels=range(4))
    assert metrics.label_scores(y, predicted, 4) | metrics.probability_scores(
        y, proba
    ) == pytest.approx(
        {
            "zero_one_loss": theirs.zero_one_loss(y, predicted),
            "accuracy": theirs.accuracy_score(y, predicted),
            "balanced_accuracy": theirs.balanced_accuracy_score(y, predicted),
            "macro_f1": theirs.f1_score(y, predicted, average="macro"),
            "rmse": np.sqrt(((proba - np.eye(4)[y]) ** 2).mean()),
            "log_loss": loss,
            "cll": -60 * loss,
        }
    )


@pytest.mark.parametrize("present", [4, 3, 2])
def test_both_aucs_equal_their_definitions(present):
    y, proba = predictions(present, present)

    def ranked(i, j):
        if i >= present or j >= present:
            return 1.0 if min(i, j) < present else 0.5
        return np.mean([(a > b) + (a == b) / 2 for a in proba[y == i, i] for b in proba[y == j, i]])

    assert metrics.auc_scores(y, proba) == pytest.approx(
        {
            "auc": np.mean([ranked(*pair) for pair in itertools.permutations(range(present), 2)]),
            "auc_declared_pairs": np.mean(
                [ranked(*p) for p in itertools.combinations(range(4), 2)]
            ),
        }
    )


def plain_calibration_error(y, predicted, proba):
    rows = [(p[said], said == truth) for p, said, truth in zip(proba, predicted, y, strict=True)]
    error = 0
    for step in range(15):
        if inside := [row for row in rows if step / 15 < row[0] <= (step + 1) / 15]:
            confidence, accuracy = np.mean(inside, axis=0)
            error += len(inside) / len(rows) * abs(accuracy - confidence)
    return error


@pytest.mark.parametrize(
    ("classes", "present", "rows"), [(2, 2, 60), (4, 4, 60), (4, 3, 60), (2, 2, 120_000)]
)
def test_agreement_precision_and_calibration_equal_their_twins(classes, present, rows):
    rng = np.random.default_rng(classes + present)
    y = rng.integers(0, present, rows).astype(np.int32)
    votes = rng.integers(0, 4, (rows, classes)) + np.eye(classes)[y]  # ties, also on bins' edges
    proba = votes / votes.sum(axis=1, keepdims=True)
    predicted = first_best(proba)
    areas = [theirs.average_precision_score(y == c, proba[:, c]) for c in range(present)]
    expected = {
        "mcc": theirs.matthews_corrcoef(y, predicted),
        "kappa": theirs.cohen_kappa_score(y, predicted),
        "average_precision": areas[1] if classes == 2 else np.mean(areas),
        "brier": theirs.brier_score_loss(y, proba, labels=range(classes)),
        "ece": plain_calibration_error(y, predicted, proba),
    }
    found = built_in_scores(y, predicted, proba, classes, expected, 1 if classes == 2 else None)
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-10)


def test_one_class_has_no_kappa_and_no_precision_of_the_other():
    y = np.zeros(3, np.int32)
    found = built_in_scores(y, y, np.array([[0.9, 0.1]] * 3), 2, ["average_precision"], 1)
    assert (found["mcc"], found["kappa"], found["average_precision"]) == (0, None, None)


def test_auc_is_undefined_with_one_class():
    assert metrics.auc_scores(*predictions(0, 1))["auc"] is None


@pytest.mark.parametrize("row", [[np.nan, 1], [0.5, 0.6], [1.5, -0.5], [np.inf, 0]])
def test_invalid_probabilities_are_refused(row):
    assert "add up to 1" in metrics.fault_of(np.array([[1.0, 0], row]))


def test_a_tie_goes_to_the_class_declared_first():
    assert first_best(np.array([[0.5 - 1e-14, 0.5 + 1e-14], [0.49, 0.51]])).tolist() == [
        0,
        1,
    ]


def plain_decomposition(predicted, y):
    bias = variance = 0
    for labels, truth in zip(predicted.T, y, strict=True):
        counts = Counter(labels.tolist())
        shares = [counts[label] / len(labels) for label in range(3)]
        bias += sum((share - (label == truth)) ** 2 for label, share in enumerate(shares)) / 2
        variance += (1 - sum(share**2 for share in shares)) / 2
    return np.array([bias, variance]) / len(y)


def test_bias_variance_and_their_jackknife_equal_the_plain_formulas():
    rng = np.random.default_rng(0)
    predicted, y = rng.integers(0, 3, (7, 40)).astype(np.uint8), rng.integers(0, 3, 40)
    without = np.array([plain_decomposition(np.delete(predicted, r, 0), y) for r in range(7)])
    errors = np.sqrt(6 / 7 * ((without - without.mean(axis=0)) ** 2).sum(axis=0))
    found = bias_and_variance(predicted, y, 3)
    expected = np.column_stack([plain_decomposition(predicted, y), errors])
    np.testing.assert_allclose([found["bias"], found["variance"]], expected, atol=1e-12)


def test_folds_are_pooled_by_their_rows():
    assert pool("counts", [1 / 3, 0.5], [3, 2])[0] == 2 / 5
    assert pool("root", [0.3, 0.4], [1, 3])[0] == pytest.approx(((0.09 + 3 * 0.16) / 4) ** 0.5)
    assert pool("folds", [0.5, 1.0], [1, 3]) == pytest.approx((0.75, 0.125**0.5))
