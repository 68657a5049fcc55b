"""AODE's models, mixed with weights that are fitted to the posterior."""

from typing import Any

import numpy as np

from bayesbench.counts._ande import Models
from bayesbench.counts._ande.held_out import held_out_joints
from bayesbench.counts._ande.mixture import fit_shares
from bayesbench.data.table import Table
from bayesbench.learners.averaged.ande import Averaged


class MAPLMG(Averaged):
    """Maximum a posteriori linear mixture of generative distributions: AODE with fitted weights.

    P(y | x) is proportional to the sum, over the parents u, of w_u P(y, x_u) times the product of
    P(x_i | y, x_u). The estimates, the usable parents and the backing off are those of `AODE`,
    which equal weights give exactly.

    Webb et al. say only that the weights maximise the posterior probabilities of the training
    data, and we could not consult the original. So the rest is our reading. The weights maximise
    the sum of ln P(y | x) over the training rows, each left out of the counts in turn, plus the
    logarithm of a symmetric Dirichlet prior. A row that then has no usable parent is dropped.
    The objective need not be concave, and we take the maximum that is reached from equal weights.

    Parameters
    ----------
    concentration : float, default=2.0
        The Dirichlet prior's parameter, above 1. A larger one keeps the weights more equal.
    smoothing, m, prior_smoothing, min_count, memory_mb, discretize, bins, nominal, classes
        As for `AnDE`.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features,)
        The weight of each column as the parent. They are positive, and add up to 1.
    parent_sets_, classes_, cut_points_
        As for `AnDE`.

    Notes
    -----
    A sample weight counts as repetition. So leaving a row out takes 1 from each count that it
    fed, down to 0 at the least, and not its whole weight. Fitting holds two floats for each
    distinct row and column. After a second `partial_fit`, it waits until the weights are needed.

    References
    ----------
    Cerquides and Lopez de Mantaras (2005). Robust Bayesian linear classifier ensembles. ECML.

    Webb, Boughton, Zheng, Ting and Salem (2012). Machine Learning 86.

    Examples
    --------
    The class is the exclusive or of the first two columns. Only they can see that as parents.

    >>> X = [[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)] * 5
    >>> MAPLMG().fit(X, [a ^ b for a, b, _ in X]).weights_.round(2).tolist()
    [0.48, 0.48, 0.04]
    """

    n = 1

    def __init__(
        self,
        *,
        concentration: float = 2.0,
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        min_count: float = 0.0,
        memory_mb: float = 512.0,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(
            smoothing=smoothing,
            m=m,
            prior_smoothing=prior_smoothing,
            min_count=min_count,
            memory_mb=memory_mb,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
            classes=classes,
        )
        self.concentration = concentration

    @property
    def weights_(self) -> np.ndarray:
        """The weight of each column as the parent."""
        return self._fitted_shares().copy()

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        super()._fit(table, y, weights)
        self._fitted_shares()

    def _update(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        super()._update(table, y, weights)
        self._pull = float(self.concentration) - 1
        self._shares: np.ndarray | None = None

    def _fitted_shares(self) -> np.ndarray:
        """The w that maximises the sum over rows of ln(w . A / w . B), plus the log prior.

        By parent u, A holds P_u(y, x) for the row's own class and B holds P_u(x), both without the
        row. The log prior is (concentration - 1) times the sum of ln w_u.
        """
        if self._shares is None:
            a, b, row_weights = held_out_joints(self._counted(), super()._models(1))
            self._shares = fit_shares(a, b, row_weights, self._pull)
        return self._shares

    def _models(self, n: int) -> Models:
        """AODE's models, each times the weight w_u of its parent."""
        return super()._models(n)._replace(weights=self._fitted_shares())
