"""The name that release 0.1.0 gave to `BayesianClassifier`."""

from bayesbench.learners.bayesian import BayesianClassifier

Smoothed = BayesianClassifier
