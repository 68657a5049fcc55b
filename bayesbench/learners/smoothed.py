"""The base of the learners that estimate probabilities from counts."""

from typing import Any

from bayesbench.counts._smoothing import smoothing_terms
from bayesbench.learners.base import NominalLearner


class Smoothed(NominalLearner):
    """A learner with the parameters of naive Bayes."""

    def __init__(
        self,
        *,
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
    ) -> None:
        super().__init__(discretize=discretize, bins=bins, nominal=nominal)
        self.smoothing = smoothing
        self.m = m
        self.prior_smoothing = prior_smoothing

    def _terms(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """The smoothing terms of the attributes, and those of the prior."""
        prior = self.prior_smoothing or self.smoothing
        return smoothing_terms(self.smoothing, self.m), smoothing_terms(prior, self.m)
