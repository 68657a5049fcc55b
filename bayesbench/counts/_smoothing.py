"""The m-estimate and Laplace's estimate, as one formula.

With `f` the count of an outcome, `n` the count of all `k` outcomes, and two numbers that
choose the method, an estimate is `(f + pseudocount + mass / k) / (n + pseudocount * k + mass)`.
"""

from bayesbench.support.kernels import kernel


def smoothing_terms(smoothing: str, m: float) -> tuple[float, float]:
    """`(pseudocount, mass)`. For the class prior, pass `prior_smoothing or smoothing`.

    >>> smoothing_terms("laplace", 2), smoothing_terms("m", 2)
    ((1.0, 0.0), (0.0, 2.0))
    """
    return {"laplace": (1.0, 0.0), "m": (0.0, float(m))}[smoothing]


@kernel(inline=True)
def estimate(f: float, n: float, k: float, pseudocount: float, mass: float) -> float:
    """The smoothed probability of one of `k` outcomes, seen `f` times in `n`."""
    return (f + pseudocount + mass / k) / (n + pseudocount * k + mass)
