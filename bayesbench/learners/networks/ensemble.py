"""The mean posterior of a network for each root."""

from collections.abc import Sequence
from functools import cache
from itertools import starmap

import numpy as np

from bayesbench.counts import Parents, ProbabilityTable, Rows, Smoothing, conditional, count
from bayesbench.counts._networks import log_products
from bayesbench.counts._rows import distinct_rows, first_best, normalise_logs
from bayesbench.data.table import Table
from bayesbench.learners.networks.base import NetworkLearner
from bayesbench.learners.networks.network import Network


class NetworkEnsemble(NetworkLearner):
    """P(y | x) is the mean of P(y | x) over the networks that a subclass's `_search` finds."""

    @property
    def networks_(self) -> list[Network]:
        """The members. Member i has column i as its root."""
        self._require_fit()
        return [self._network(member) for member in range(len(self._structures))]

    def _search(self, rows: Rows) -> Sequence[Parents]:
        raise NotImplementedError

    def _estimate(self, rows: Rows, smoothing: Smoothing) -> None:
        structures = self._search(rows)
        self._keep_structure(rows, *structures)
        if len(self._arc_weights) > 3 * rows.n_attributes:  # enough tables to repay the merging
            rows = rows.merged()

        @cache  # members share a table wherever they give an attribute the same parents
        def table(child: int, parents: tuple[int, ...]) -> ProbabilityTable:
            return conditional(count(rows, [*parents, child]), smoothing, back_off=self.back_off)

        prior = conditional(count(rows, []), smoothing)
        self._members = [[prior, *starmap(table, enumerate(parents))] for parents in structures]

    def _joint_log_likelihood(self, codes: np.ndarray) -> np.ndarray:
        logs = np.empty((len(codes), self.n_classes_))
        for block, scores in log_products(self._members, codes):
            scores -= np.logaddexp.reduce(scores, axis=2, keepdims=True)
            logs[block] = np.logaddexp.reduce(scores, axis=0)
        return logs

    def _proba(self, table: Table) -> np.ndarray:
        if self._overrides(NetworkEnsemble, "_joint_log_likelihood"):
            return super()._proba(table)
        codes = self._filled(table.codes)
        first, inverse = distinct_rows(codes)  # a row costs far more to score than to hash
        proba = np.empty((len(first), self.n_classes_))
        for block, scores in log_products(self._members, codes.take(first, axis=0)):
            proba[block] = _posteriors(scores).reshape(scores.shape).mean(axis=0)
        return proba.take(inverse, axis=0)

    def _diversity(self, codes: np.ndarray) -> float:
        """The entropy of the members' votes, as a mean over the rows."""
        total = 0.0
        for _, scores in log_products(self._members, codes):
            n_members, n_rows, n_classes = scores.shape
            votes = first_best(_posteriors(scores)).reshape(n_members, -1)
            counts = np.bincount((votes + n_classes * np.arange(n_rows)).ravel())
            shares = counts[counts > 0] / n_members
            total += (shares * np.log2(1 / shares)).sum()
        return float(total / len(codes))


def _posteriors(scores: np.ndarray) -> np.ndarray:
    return normalise_logs(scores.reshape(-1, scores.shape[-1]))
