"""Correlation-based feature selection: the order of its greedy search, and the subset it keeps."""

import numpy as np

from bayesbench.counts import Rows
from bayesbench.counts._rows import TIE
from bayesbench.counts._search import ranking
from bayesbench.counts._structure import information_of
from bayesbench.support.kernels import kernel


def cfs_ranks(rows: Rows) -> np.ndarray:
    """The turn, from 1, at which each attribute is the one that gives the highest merit."""
    return _ranks(*_correlations(rows))


def cfs_subset(rows: Rows) -> np.ndarray:
    """Flags the attributes taken while the merit rises, and then the locally predictive ones."""
    relevance, redundancy = _correlations(rows)
    kept = np.zeros(rows.n_attributes, dtype=bool)
    above = below = merit = 0.0
    for i in _ranks(relevance, redundancy).argsort():
        above += relevance[i]
        below += 1 + 2 * redundancy[i, kept].sum()
        if above / np.sqrt(below) <= merit + TIE:
            break
        kept[i], merit = True, above / np.sqrt(below)
    for i in ranking(relevance):
        if relevance[i] > 0 and (redundancy[i, kept] <= relevance[i] + TIE).all():
            kept[i] = True
    return kept


def _correlations(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """The symmetric uncertainty of each attribute with the class, and with each attribute."""
    information = information_of(rows)
    entropy = information.entropy
    relevance = _uncertainty(information.with_class, entropy + information.class_entropy)
    redundancy = _uncertainty(information.between, np.add.outer(entropy, entropy))
    return relevance, np.ascontiguousarray(redundancy)


def _uncertainty(shared: np.ndarray, entropies: np.ndarray) -> np.ndarray:
    return 2 * shared / np.where(entropies > 0, entropies, np.inf)


@kernel
def _ranks(relevance: np.ndarray, redundancy: np.ndarray) -> np.ndarray:
    n_attributes = len(relevance)
    ranks, overlap = np.zeros(n_attributes), np.zeros(n_attributes)
    above = below = 0.0
    for rank in range(1, n_attributes + 1):
        best, top = 0, -1.0
        for i in range(n_attributes):
            merit = (above + relevance[i]) / np.sqrt(below + 1 + 2 * overlap[i])
            if ranks[i] == 0 and merit > top + TIE:
                best, top = i, merit
        ranks[best] = rank
        above += relevance[best]
        below += 1 + 2 * overlap[best]
        for i in range(n_attributes):
            overlap[i] += redundancy[best, i]
    return ranks
