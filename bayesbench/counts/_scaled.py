"""Numbers held as a mantissa and a power of two, so that a long product cannot underflow."""

import numpy as np

from bayesbench.counts._simd import (
    LANES,
    Vector,
    exponent_of,
    larger,
    load,
    power_of_two,
    spread,
    store,
)
from bayesbench.support.kernels import borrowing_kernel, kernel

NO_EXPONENT = -1e300  # that of a sum of nothing; finite, so that differences are numbers


@kernel(inline=True)
def rescaled(mantissa: Vector, exponent: Vector) -> tuple[Vector, Vector]:
    """The same numbers, exactly, with the mantissas in [1, 2). A mantissa of 0 stays 0."""
    shift = exponent_of(mantissa)
    return mantissa * power_of_two(spread(0.0) - shift), exponent + shift


@borrowing_kernel
def drop_exponents(numbers: np.ndarray, start: int, width: int) -> float:
    """Bring `width` mantissas to the highest of the exponents that follow them, and return it."""
    top = NO_EXPONENT
    for place in range(start, start + width):
        if numbers[np.uint64(place)] > 0:
            top = max(top, numbers[np.uint64(place + width)])
    for place in range(start, start + width, LANES):
        # The exponent of a mantissa of 0 may lie above the top.
        drop = larger(spread(top) - load(numbers, place + width), spread(0.0))
        store(numbers, place, load(numbers, place) * power_of_two(spread(0.0) - drop))
    return top
