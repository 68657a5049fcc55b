"""What the network classifiers share: all but the search for a structure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesbench.counts._information import Information
from bayesbench.counts._naive import class_prior, value_offsets
from bayesbench.counts._rows import distinct_rows, first_best, normalise_logs
from bayesbench.counts._search import NONE
from bayesbench.data.table import MISSING, Table
from bayesbench.errors import BayesbenchError, suggest
from bayesbench.learners.networks.committee import Committee
from bayesbench.learners.networks.network import Network
from bayesbench.learners.smoothed import Smoothed
from bayesbench.preprocess.missing import fit_means

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Structure = tuple[np.ndarray, np.ndarray]  # an order and the parents, as `search` makes them

_MEASURES = ("avg_cmi", "diversity")


class NetworkLearner(Smoothed):
    """The mean posterior of the networks that a subclass's `_search` finds."""

    def __init__(
        self,
        *,
        back_off: bool,
        missing: str,
        smoothing: str,
        m: float,
        prior_smoothing: str | None,
        discretize: str,
        bins: int,
        nominal: Any,
    ) -> None:
        super().__init__(
            smoothing=smoothing,
            m=m,
            prior_smoothing=prior_smoothing,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
        )
        self.back_off = back_off
        self.missing = missing

    def _search(self, information: Information) -> Sequence[Structure]:
        raise NotImplementedError

    def measure(self, name: str, X: Any = None) -> float:
        """One of the two measures of Duan and Wang (2017), in bits.

        That paper names no base for its logarithms, and prints diversity as a sum over rows but
        plots an average. Bits and the average are our reading.

        Parameters
        ----------
        name : {"avg_cmi", "diversity"}
            "avg_cmi" is the mean of I(X_i; X_j | Y) over the arcs between attributes, in all the
            networks together, or 0 if there are none. "diversity" is the entropy of the networks'
            votes, averaged over the rows of `X`; it is 0 for a single network.
        X : DataFrame, array-like or Table of shape (n_rows, n_features), default=None
            The rows to vote on. Only "diversity" needs them.
        """
        if name not in _MEASURES:
            owner = type(self).__name__
            raise BayesbenchError(f"{owner} has no measure '{name}'. {suggest(name, _MEASURES)}")
        self._require_fit()
        if name == "avg_cmi":
            arcs = self._arc_weights[self._parents != NONE]
            return float(arcs.mean()) if len(arcs) else 0.0
        if X is None or not len(table := self._encode(X)):
            raise BayesbenchError("Diversity is measured on rows. Pass at least one as X.")
        total = 0.0
        for _, scores in self._committee.log_joints(self._filled(table.codes)):
            n_members, n_rows, n_classes = scores.shape
            votes = first_best(normalise_logs(scores.reshape(-1, n_classes))).reshape(n_members, -1)
            tallies = np.bincount((votes + n_classes * np.arange(n_rows)).ravel())
            shares = tallies[tallies > 0] / n_members
            total += (shares * np.log2(1 / shares)).sum()
        return float(total / len(table))

    def _fit_preparation(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        self._means = None
        if self.missing == "impute" and table.numbers.size:
            self._means = fit_means(table, weights)
        super()._fit_preparation(self._with_means(table), y, weights)

    def _prepare(self, table: Table) -> Table:
        return super()._prepare(self._with_means(table))

    def _with_means(self, table: Table) -> Table:
        if self._means is None:
            return table
        numbers = np.where(np.isnan(table.numbers), self._means, table.numbers)
        return Table(table.schema, table.codes, numbers)

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        codes, n_values, information = self._survey(table, y, weights)
        orders, parents = zip(*self._search(information), strict=True)
        self._keep_structures(np.array(orders), np.array(parents), information)

        terms, prior_terms = self._terms()
        prior = class_prior(np.bincount(y, weights, self.n_classes_), *prior_terms)
        committee = Committee(self._parents, n_values, prior, terms, self.back_off)
        self._committee = committee.fit(codes, y, weights)

    def _survey(
        self, table: Table, y: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, Information]:
        """Choose the code that stands for missing in each column.

        Returns the codes so filled, each column's number of values, and their information.
        """
        codes, declared = table.codes, table.schema.n_values
        n_values = np.maximum(declared, 1)
        information = Information(codes, n_values, y, self.n_classes_, weights)
        self._fills = _modes(information.frequencies, value_offsets(n_values)).astype(codes.dtype)
        if codes.min(initial=0) == MISSING:
            if self.missing == "category":
                gaps = codes.min(axis=0) == MISSING
                self._fills[gaps], n_values = declared[gaps], declared + gaps
            codes = self._filled(codes)
            information = Information(codes, n_values, y, self.n_classes_, weights)
        return codes, n_values, information

    def _keep_structures(
        self, orders: np.ndarray, parents: np.ndarray, information: Information
    ) -> None:
        self._orders, self._parents = orders, parents
        self._relevance = information.with_class
        self._arc_weights = np.zeros(parents.shape)
        if parents.size:
            children = np.arange(parents.shape[1])[:, None]
            self._arc_weights = information.between_given_class[children, parents]

    def _filled(self, codes: np.ndarray) -> np.ndarray:
        return codes if codes.min(initial=0) >= 0 else np.where(codes < 0, self._fills, codes)

    def _proba(self, table: Table) -> np.ndarray:
        codes, inverse = self._filled(table.codes), None
        n_members = self._committee.n_members
        if n_members * self.n_classes_ >= 16:  # a row then costs far more to score than to hash
            first, inverse = distinct_rows(codes)
            codes = codes.take(first, axis=0)
        proba = np.empty((len(codes), self.n_classes_))
        for rows, scores in self._committee.log_joints(codes):
            posteriors = normalise_logs(scores.reshape(-1, self.n_classes_)).reshape(scores.shape)
            proba[rows] = posteriors[0] if n_members == 1 else posteriors.mean(axis=0)
        return proba if inverse is None else proba.take(inverse, axis=0)

    def _log_proba(self, table: Table) -> np.ndarray:
        logs = np.empty((len(table), self.n_classes_))
        for rows, scores in self._committee.log_joints(self._filled(table.codes)):
            scores -= np.logaddexp.reduce(scores, axis=2, keepdims=True)
            logs[rows] = np.logaddexp.reduce(scores, axis=0) - np.log(len(scores))
        return logs

    def _network(self, member: int) -> Network:
        arcs = self._parents[member] != NONE

        def listed(values: np.ndarray) -> tuple[Any, ...]:
            return tuple(tuple(row[kept].tolist()) for row, kept in zip(values, arcs, strict=True))

        return Network(
            names=self.schema_.names,
            order=tuple(self._orders[member].tolist()),
            parents=listed(self._parents[member]),
            arc_weights=listed(self._arc_weights[member]),
            class_weights=tuple(self._relevance.tolist()),
        )


class SingleNetwork(NetworkLearner):
    """A learner of one network."""

    @property
    def network_(self) -> Network:
        """The order, the parents and the weights that were learned."""
        self._require_fit()
        return self._network(0)

    def to_dot(self, *, show_class: bool = True) -> str:
        """The network in Graphviz's DOT language. See `Network.to_dot`."""
        return self.network_.to_dot(show_class=show_class)

    def draw(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the network with matplotlib. See `Network.draw`."""
        return self.network_.draw(ax)


class NetworkPerRoot(NetworkLearner):
    """A learner of one network for each attribute."""

    @property
    def networks_(self) -> list[Network]:
        """The members. Member i has column i as its root."""
        self._require_fit()
        return [self._network(member) for member in range(len(self._orders))]


def _modes(counts: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Each attribute's commonest value; the first declared, on a tie."""
    starts = offsets[:-1]
    highest = np.maximum.reduceat(counts, starts).repeat(offsets[1:] - starts)
    candidates = np.flatnonzero(counts >= highest * (1 - 1e-12))
    return candidates[candidates.searchsorted(starts)] - starts
