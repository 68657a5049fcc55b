"""A2DE with a vote, which is Feating of naive Bayes."""

from bayesbench.counts._ande import VOTES
from bayesbench.learners.averaged.ande import Averaged, pooled_together


class FA2DE(Averaged):
    """Feating of naive Bayes: each of A2DE's models votes for its most probable class.

    The paper (sections 3 and 4.4) takes the mode of the votes. The rest is our reading. A class's
    probability is its share of the votes, so it can be exactly 0. A model whose classes tie votes
    for the one declared first. As in A2DE, a pair votes only if the row has both values and they
    occurred together in training, and a row with no such pair backs off to single parents, and
    then to the one vote of naive Bayes.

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

    Ting, Wells, Tan, Teng and Webb (2011). Feature-subspace aggregating: ensembles for stable and
    unstable learners. Machine Learning 82.

    Examples
    --------
    Two of the row's pairs occurred in class 0 and vote for it. The third votes for class 1.

    >>> X = [[0, 0, 1], [0, 1, 0], [1, 0, 0]]
    >>> model = FA2DE(smoothing="laplace").fit(X, [0, 0, 1])
    >>> (model.predict_proba([[0, 0, 0]]) * 3).round(9).tolist()
    [[2.0, 1.0]]
    """

    n = 2
    # P(y | x) is the share of the usable sets s for which y has the highest P_s(y, x).
    _pooling = VOTES
    _together = staticmethod(pooled_together)
