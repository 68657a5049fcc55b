"""Curves against scikit-learn's, and the bars of Wilcoxon-Holm against their definition."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from bayesbench.stats.ranks import cliques
from bayesbench.stats.thresholds import POINTS, precision_recall_curve, roc_curve


@pytest.mark.parametrize("levels", [1, 3, 1000])
def test_curves_and_areas_are_scikit_learns(levels):
    random = np.random.default_rng(levels)
    y = random.random(83) < 0.3
    scores = np.floor((random.random(83) + 0.5 * y) / 1.5 * levels)
    roc, recall = roc_curve(y, scores), precision_recall_curve(y, scores)
    assert roc.area == pytest.approx(metrics.roc_auc_score(y, scores), abs=1e-12)
    assert recall.area == pytest.approx(metrics.average_precision_score(y, scores), abs=1e-12)
    assert roc.heights == pytest.approx(np.interp(POINTS, *metrics.roc_curve(y, scores)[:2]))
    precisions, recalls, _ = metrics.precision_recall_curve(y, scores)
    assert recall.heights == pytest.approx([precisions[recalls >= x][-1] for x in POINTS])


def test_the_bars_are_the_longest_spans_of_rank_in_which_no_pair_differs():
    random, names = np.random.default_rng(0), list("abcdefg")
    for _ in range(100):
        ranks = np.sort(random.integers(1, 9, len(names)))
        differing = {frozenset(pair) for pair in combinations(names, 2) if random.random() < 0.15}
        spans = {
            frozenset(n for n, rank in zip(names, ranks, strict=True) if low <= rank <= high)
            for low, high in combinations(ranks, 2)
        }
        sound = {span for span in spans if not any(pair <= span for pair in differing)}
        found = cliques(pd.Series(ranks, names), differing)
        assert {frozenset(names[first : last + 1]) for first, last in found} == {
            span for span in sound if not any(span < other for other in sound)
        }
