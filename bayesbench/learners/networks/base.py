"""What the network classifiers share: their parameters, and the structures that they show."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesbench.counts import Parents, Rows
from bayesbench.counts._structure import information_of
from bayesbench.errors import BayesbenchError, suggest
from bayesbench.learners.networks.missing import FillsMissing
from bayesbench.learners.networks.network import Network

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MEASURES = ("avg_cmi", "diversity")


class NetworkLearner(FillsMissing):
    """A learner of one network or of several."""

    back_off: bool = False

    def __init__(
        self,
        *,
        back_off: bool = False,
        missing: str = "impute",
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(
            smoothing=smoothing,
            m=m,
            prior_smoothing=prior_smoothing,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
            classes=classes,
        )
        self.back_off = back_off
        self.missing = missing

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
            families = chain.from_iterable(map(enumerate, self._structures))
            arcs = [weight for family in families for weight in self._arc_weights[family]]
            return float(np.mean(arcs)) if arcs else 0.0
        if X is None or not len(table := self._encode(X)):
            raise BayesbenchError("Diversity is measured on rows. Pass at least one as X.")
        return self._diversity(self._filled(table.codes))

    def _diversity(self, codes: np.ndarray) -> float:
        return 0.0

    def _keep_structure(self, rows: Rows, *structures: Sequence[Sequence[int]]) -> None:
        """Record each network's parents, for `network_` or `networks_` and for `measure`."""
        information = information_of(rows)
        self._structures = [_ordered(parents, rows.n_attributes) for parents in structures]
        self._relevance = information.with_class
        self._arc_weights = {
            (child, parents): tuple(
                [information.between_given_class.item(child, i) for i in parents]
            )
            for child, parents in dict.fromkeys(chain(*map(enumerate, self._structures)))
        }

    def _network(self, member: int) -> Network:
        parents = self._structures[member]
        return Network(
            names=self.schema_.names,
            order=parents.order,
            parents=tuple(parents),
            arc_weights=tuple(self._arc_weights[family] for family in enumerate(parents)),
            class_weights=tuple(self._relevance.tolist()),
        )


class NetworkClassifier(NetworkLearner):
    """A `BayesianClassifier` that learns one network, in which the class is a parent of all.

    Missing values are filled before the hooks see them. A subclass's `_estimate` calls
    `self._keep_structure(rows, parents)` with a list of each attribute's parents, and so gains
    `network_`, `to_dot`, `draw` and `measure`.

    Parameters
    ----------
    back_off, missing, smoothing, m, prior_smoothing, discretize, bins, nominal, classes
        As for `TAN`. A subclass hands `back_off` on to `conditional`.
    """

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


def _ordered(parents: Sequence[Sequence[int]], n_attributes: int) -> Parents:
    """The parents, with an order in which each attribute follows its own."""
    if isinstance(parents, Parents):
        return parents
    listed = Parents(tuple(map(int, its_parents)) for its_parents in parents)
    if len(listed) != n_attributes or not set(chain(*listed)) <= set(range(n_attributes)):
        raise BayesbenchError(
            f"A structure lists column positions for each of the {n_attributes} attributes."
        )
    try:
        listed.order = tuple(TopologicalSorter(dict(enumerate(listed))).static_order())
    except CycleError as error:
        raise BayesbenchError(f"The parents form a cycle: {error.args[1]}.") from None
    return listed
