"""Weights found by an artificial immune system."""

from typing import Any, ClassVar

import numpy as np

from bayesbench.counts import Rows, Smoothing
from bayesbench.learners.weighted.affinity import Affinity
from bayesbench.learners.weighted.base import Weighted, stream_of

_DECIMALS = 12  # affinities that differ only by rounding are ties
_MOST_PIECES = 2**22  # heavier samples are split in pieces of more than one copy


class AISWNB(Weighted):
    """Naive Bayes with weights that evolve by cloning and mutation.

    A population of weight vectors starts uniform on (0, 1]. In each generation the best vector b,
    by its affinity f, replaces the worst ones. Then each w gives a mutant w + (1 - f(w)) z (b - w),
    which replaces it if its affinity is higher. The best of the last generation is the model's.

    Where the paper is silent or at odds with itself, this is our reading. z is standard normal,
    with a draw for each weight, and mutants are clipped to [0, 1]. The rows that measure affinity
    are a stratified sample of the training rows, left out of the counts until the search is over;
    if that leaves either part empty, all rows serve for both. All generations are run. Of equal
    affinities, the first is the best, or the worst. A row's weight is a number of copies.

    Parameters
    ----------
    affinity : {"accuracy", "auc", "cll"}, default="accuracy"
        What the search raises: accuracy, Hand and Till's AUC over the classes present, or the
        conditional log likelihood, taken as exp(mean ln P(y | x)) so that it lies in [0, 1].
    population : int, default=50
        The number of weight vectors.
    generations : int, default=50
        The most generations.
    clone_factor : float, default=0.1
        The fraction of the population that clones replace, rounded to the nearest number. The
        paper gives no value. A copy of the best cannot mutate, so a high one ends the search early.
    step : "adaptive" or float, default="adaptive"
        The factor of z: 1 - f(w), or a constant.
    holdout : float, default=0.2
        The fraction of the rows that measures affinity. With 0, all rows both count and measure.
    threshold : float, default=None
        Stop after a generation that raises the best affinity by less than this. The paper's prose
        does so at 0.001, which often ends the search at once; its Algorithm 1 says the opposite.
    random_state : int, default=None
        The seed. With None, every fit differs.
    smoothing, m, prior_smoothing, discretize, bins, nominal, classes
        As for `NB`.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features,)
        The weight of each column.
    history_ : ndarray of shape (n_generations + 1,)
        The best affinity at the start, and after each generation.

    References
    ----------
    Wu, Pan, Zhu, Cai, Zhang and Zhang (2015). Self-adaptive attribute weighting for naive Bayes
    classification. Expert Systems with Applications 42.

    Examples
    --------
    >>> X = [["sun", "mon"], ["sun", "tue"], ["rain", "mon"], ["rain", "tue"]] * 10
    >>> model = AISWNB(generations=3, random_state=0).fit(X, ["out", "out", "in", "in"] * 10)
    >>> model.history_.tolist(), model.predict([["rain", "tue"]]).tolist()
    ([1.0, 1.0, 1.0, 1.0], ['in'])
    """

    _exemptions: ClassVar = {"test_column_order": "weights are drawn in the order of the columns"}
    _test_params: ClassVar = {"population": 12, "generations": 5}

    def __init__(
        self,
        *,
        affinity: str = "accuracy",
        population: int = 50,
        generations: int = 50,
        clone_factor: float = 0.1,
        step: str | float = "adaptive",
        holdout: float = 0.2,
        threshold: float | None = None,
        random_state: int | None = None,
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
        self.affinity = affinity
        self.population = population
        self.generations = generations
        self.clone_factor = clone_factor
        self.step = step
        self.holdout = holdout
        self.threshold = threshold
        self.random_state = random_state

    def _choose(self, rows: Rows, smoothing: Smoothing) -> np.ndarray:
        stream = stream_of(self.random_state)
        rows = rows.merged(sort=True)
        counted, held = _split(rows.y, rows.weights, self.holdout, stream)
        affinity = Affinity(
            self.affinity, rows.with_weights(counted), rows.with_weights(held), smoothing
        )

        members = 1 - stream.random_sample((self.population, rows.n_attributes))
        scores = affinity(members).round(_DECIMALS)
        history = [scores.max()]
        for _ in range(self.generations):
            self._evolve(members, scores, affinity, stream)
            history.append(scores.max())
            gain = round(history[-1] - history[-2], _DECIMALS)
            if self.threshold is not None and gain < self.threshold:
                break
        self.history_ = np.array(history)
        return members[scores.argmax()].copy()

    def _evolve(
        self,
        members: np.ndarray,
        scores: np.ndarray,
        affinity: Affinity,
        stream: np.random.RandomState,
    ) -> None:
        """One generation, in place."""
        best = members[scores.argmax()].copy()
        worst = scores.argsort(kind="stable")[: int(self.clone_factor * len(members) + 0.5)]
        members[worst], scores[worst] = best, scores.max()

        # A copy of the best is its own mutant, and soon most members are copies.
        moving = (members != best).any(axis=1).nonzero()[0]
        if not len(moving):
            return
        parents = members[moving]
        step = 1 - scores[moving, None] if self.step == "adaptive" else float(self.step)
        mutants = parents + step * stream.standard_normal(parents.shape) * (best - parents)
        mutants.clip(0, 1, out=mutants)
        reached = affinity(mutants).round(_DECIMALS)
        better = reached > scores[moving]
        members[moving[better]], scores[moving[better]] = mutants[better], reached[better]


def _split(
    y: np.ndarray, copies: np.ndarray, holdout: float, stream: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """How many copies of each row are counted, and how many are held out.

    The copies are shuffled within their classes, and taken at even intervals.
    """
    if not holdout:
        return copies, copies
    pieces = np.ceil(copies / max(copies.sum() / _MOST_PIECES, 1)).clip(min=1)
    owners = stream.permutation(np.arange(len(y)).repeat(pieces.astype(np.int64)))
    owners = owners[y[owners].argsort(kind="stable")]
    taken = np.diff(np.floor(np.arange(len(owners) + 1) * holdout + 0.5)) > 0
    if taken.all() or not taken.any():
        return copies, copies
    held = np.bincount(owners[taken], minlength=len(y))
    return (pieces - held) * (copies / pieces), held * (copies / pieces)
