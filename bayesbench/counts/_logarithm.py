"""A logarithm of four floats at a time, since the searches take millions of them."""

from math import log, sqrt

from bayesbench.counts._simd import Vector, exponent_of, power_of_two, spread
from bayesbench.support.kernels import kernel

_LOG_2, _ROOT_2 = log(2), sqrt(2)


@kernel(inline=True)
def vector_log(x: Vector) -> Vector:
    """The natural logarithm of positive normal floats, to about 1e-15. It is finite at 0."""
    one = spread(1.0)
    exponent = exponent_of(x * spread(_ROOT_2))
    near_one = x * power_of_two(spread(0.0) - exponent)
    # log(t) = 2 (s + s^3 / 3 + s^5 / 5 + ...) for s = (t - 1) / (t + 1), here below 0.172.
    s = (near_one - one) / (near_one + one)
    s2 = s * s
    s4 = s2 * s2
    s8 = s4 * s4
    low = spread(2.0) + spread(2 / 3) * s2 + (spread(2 / 5) + spread(2 / 7) * s2) * s4
    high = spread(2 / 9) + spread(2 / 11) * s2 + (spread(2 / 13) + spread(2 / 15) * s2) * s4
    return exponent * spread(_LOG_2) + s * (low + (high + spread(2 / 17) * s8) * s8)
