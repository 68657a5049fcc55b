"""A2DE with a mean of posteriors."""

from bayesbench.counts._ande import POSTERIORS
from bayesbench.learners.averaged.ande import Averaged, pooled_together


class PA2DE(Averaged):
    """A2DE's models, averaged as posteriors P(y | x) where A2DE averages their joints P(y, x).

    Every pair of parents then has the same say, however unlikely it finds the row. The paper
    (section 4.4) says no more. Our reading keeps the rest of A2DE: a pair is used only if the row
    has both values and they occurred together in training, and a row with no such pair backs off
    to the mean posterior of single parents, and then to naive Bayes.

    Parameters
    ----------
    smoothing, m, prior_smoothing, min_count, memory_mb, discretize, bins, nominal, classes
        As for `AnDE`.

    Attributes
    ----------
    parent_sets_, classes_, cut_points_
        As for `AnDE`.

    References
    ----------
    Webb, Boughton, Zheng, Ting and Salem (2012). Machine Learning 86.

    Examples
    --------
    Of the row's pairs, two occurred in class 0 and give odds of 2 * 1/3 to 1 * 1/2. The third
    occurred in class 1, and gives the reverse. The mean of 4/7, 4/7 and 3/7 is 11/21.

    >>> X = [[0, 0, 1], [0, 1, 0], [1, 0, 0]]
    >>> model = PA2DE(smoothing="laplace").fit(X, [0, 0, 1])
    >>> (model.predict_proba([[0, 0, 0]]) * 21).round(9).tolist()
    [[11.0, 10.0]]
    """

    n = 2
    # P(y | x) is the mean, over the usable sets s, of P_s(y, x) / P_s(x).
    _pooling = POSTERIORS
    _together = staticmethod(pooled_together)
