"""Weights that maximise the conditional likelihood, or minimise the squared error."""

from functools import cache
from typing import Any

import numpy as np
from scipy.optimize import Bounds, minimize
from threadpoolctl import ThreadpoolController

from bayesbench.counts import Rows, Smoothing, conditional, count_each, log_product, weight_gradient
from bayesbench.learners import Explained

_STOP = {"ftol": 1e-12, "gtol": 1e-7, "maxcor": 20}  # for the mean over the rows
_thread_pools = cache(ThreadpoolController)


class WANBIA(Explained):
    """Naive Bayes with the weights in [0, 1] that best predict the training rows' classes.

    L-BFGS-B starts from all ones, which is naive Bayes, so a weight that makes no difference stays
    at 1. In our reading there is no penalty, and the tables are not renormalised once they are
    raised to their powers.

    Parameters
    ----------
    objective : {"cll", "mse"}, default="cll"
        Maximise the sum of ln P(y | x), which is concave in the weights, or minimise the squared
        error of all the classes' probabilities, for which the search may end at a local minimum.
        From its section 5.4 on, the source means "mse" by WANBIA.
    weights : {"each", "single"} or float, default="each"
        Learn a weight for each attribute, or a single one for all (the source's WANBIA-S). A
        number from 0 to 1 is that single weight, and nothing is searched.
    smoothing, m, prior_smoothing, discretize, bins, nominal, classes
        As for `NB`.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features,)
        The weight of each column.

    References
    ----------
    Zaidi, Cerquides, Carman and Webb (2013). Alleviating naive Bayes attribute independence
    assumption by attribute weighting. Journal of Machine Learning Research 14.

    Examples
    --------
    Two copies of a column share the weight that one would have.

    >>> X = [["sun", "sun"]] * 400 + [["rain", "rain"]] * 400
    >>> y = ["out"] * 300 + ["in"] * 400 + ["out"] * 100
    >>> WANBIA().fit(X, y).weights_.round(2).tolist()
    [0.5, 0.5]
    """

    def __init__(
        self,
        *,
        objective: str = "cll",
        weights: str | float = "each",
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
        self.objective = objective
        self.weights = weights

    def _estimate(self, rows: Rows, smoothing: Smoothing) -> None:
        rows = rows.merged(sort=True)  # so that the order of the rows cannot steer the search
        counts = count_each(rows)
        self._prior = conditional(counts.classes, smoothing)  # P(y)
        self._likelihoods = conditional(counts, smoothing)  # P(x_i | y), for every i
        found = self._search(rows) if isinstance(self.weights, str) else float(self.weights)
        self.weights_ = np.full(rows.n_attributes, found)

    def _search(self, rows: Rows) -> np.ndarray:
        start, bounds = np.ones(rows.n_attributes if self.weights == "each" else 1), Bounds(0, 1)
        # The optimiser's matrices are tiny, and waking threads for them costs more than the fit.
        with _thread_pools().limit(limits=1, user_api="blas"):
            return minimize(
                self._loss, start, (rows,), "L-BFGS-B", jac=True, bounds=bounds, options=_STOP
            ).x

    def _product(self) -> list[Any]:
        return [self._prior, self._likelihoods]

    def _joint_log_likelihood(self, codes: np.ndarray) -> np.ndarray:
        return self._weighted_logs(codes, self.weights_)

    def _weighted_logs(self, codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """ln P(y) + sum_i w_i ln P(x_i | y)."""
        return log_product([self._prior, self._likelihoods], codes, [1, weights])

    def _loss(self, free: np.ndarray, rows: Rows) -> tuple[float, np.ndarray]:
        """The mean loss over the rows, and its gradient in the weights or in the single one."""
        weights = np.full(rows.n_attributes, free)
        scores = self._weighted_logs(rows.codes, weights).T.copy()  # numpy sums columns sooner
        scores -= scores.max(axis=0)
        odds, true_class = np.exp(scores), (rows.y, np.arange(len(rows)))
        totals, n_rows = odds.sum(axis=0), rows.weights.sum()

        # The slope of -ln P(y | x) in a class's score is P(y | x), less 1 for the row's own class.
        slopes = odds * (rows.weights / totals)
        slopes[true_class] -= rows.weights
        if self.objective == "cll":
            loss = (rows.weights * (np.log(totals) - scores[true_class])).sum()
        else:  # those slopes are also the errors, times the rows' weights
            errors, proba = slopes, odds / totals
            loss = (errors**2 / rows.weights).sum() / 2
            slopes = proba * (errors - (proba * errors).sum(axis=0))
        gradient = weight_gradient(self._likelihoods, rows.codes, slopes.T) / n_rows
        return loss / n_rows, gradient if self.weights == "each" else gradient.sum(keepdims=True)
