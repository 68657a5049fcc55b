"""Smoothed probabilities from counts."""

import math
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import NamedTuple, overload

import numpy as np

from bayesbench.counts import _dense, _sparse
from bayesbench.counts._counts import AttributeCounts, Counts, Shape, array_shape
from bayesbench.counts._naive import class_prior, conditionals
from bayesbench.counts._smoothing import smoothing_terms
from bayesbench.counts._training import require
from bayesbench.errors import BayesbenchError

_METHODS = ("m", "laplace")


@dataclass(frozen=True)
class Smoothing:
    """How a count becomes a probability. `BayesianClassifier` hands one to `_estimate`.

    Parameters
    ----------
    method : {"m", "laplace"}, default="m"
        For one of k outcomes, seen f times in n: (f + m / k) / (n + m), or (f + 1) / (n + k).
    m : float, default=1.0
        The weight of the m-estimate's uniform prior.
    prior_method : {"m", "laplace"}, default=None
        The estimate of P(y), if it differs from `method`.

    Examples
    --------
    >>> from bayesbench.counts import Rows, count
    >>> classes = count(Rows([[0], [0]], [1], [0, 0], 2), [])
    >>> conditional(classes, Smoothing("laplace")).to_numpy().round(9).tolist()
    [0.75, 0.25]
    """

    method: str = "m"
    m: float = 1.0
    prior_method: str | None = None

    def __post_init__(self) -> None:
        for method in (self.method, self.prior_method or self.method):
            if method not in _METHODS:
                raise BayesbenchError(f"Smoothing is by 'm' or 'laplace', not {method!r}.")
        if not isinstance(self.m, Real) or not 0 < float(self.m) < math.inf:
            raise BayesbenchError(f"Smoothing's m must be a number above 0, not {self.m!r}.")

    @cached_property
    def _terms(self) -> tuple[float, float]:
        return smoothing_terms(self.method, self.m)

    @cached_property
    def _prior_terms(self) -> tuple[float, float]:
        return smoothing_terms(self.prior_method or self.method, self.m)


class OnDemand(NamedTuple):
    """A sparse table's counts, which are smoothed only when they are read."""

    seen: _sparse.Seen
    terms: tuple[float, float]
    back_off: bool
    joint: tuple[float, float] = (0.0, 0.0)


@dataclass(eq=False, repr=False)
class ProbabilityTable:
    """Probabilities, as `conditional` and `joint` give them. `log_factor` reads them for rows.

    Attributes
    ----------
    attributes : tuple of int
        The attributes that were counted.
    """

    attributes: tuple[int, ...]
    _shape: Shape
    _logs: np.ndarray | OnDemand  # if dense, a row per combination and a column per class
    _prior: np.ndarray | None = None  # P(y) before its logarithm rounds it, if that is the table

    def to_numpy(self) -> np.ndarray:
        """The probabilities, with an axis for each attribute and a last one for the class."""
        if self._prior is not None:
            return self._prior.copy()
        shape = array_shape(self.attributes, self._shape)
        if isinstance(self._logs, np.ndarray):
            return np.exp(self._logs.ravel()[: math.prod(shape)]).reshape(shape)
        columns = np.indices(shape[:-1], self._logs.seen.keys.dtype).reshape(len(shape) - 1, -1)
        logs = np.empty((columns.shape[1], shape[-1]))
        self._write_logs(columns, tuple(range(len(columns))), logs)
        return np.exp(logs).reshape(shape)

    def _write_logs(self, columns: np.ndarray, family: tuple[int, ...], out: np.ndarray) -> None:
        """Read a sparse table, whose attributes are at the places `family` of `columns`."""
        assert isinstance(self._logs, OnDemand)
        seen, terms, back_off, whole = self._logs
        places, size = np.array(family, dtype=np.int32), self._shape[self.attributes[-1]] or 1
        _sparse.write_logs(seen, columns, places, size, terms, back_off, whole, out)


@dataclass(eq=False, repr=False)
class AttributeTables:
    """P(x_i | y) for every attribute i, as `conditional` gives it. Its factor is their product."""

    _shape: Shape
    _offsets: np.ndarray
    _values: np.ndarray

    def to_numpy(self) -> np.ndarray:
        """The probabilities, with a row for each value of one attribute after another."""
        return self._values.copy()

    @cached_property
    def _logs(self) -> np.ndarray:
        return np.log(self._values)


@overload
def conditional(
    counts: Counts, smoothing: Smoothing, *, back_off: bool = False
) -> ProbabilityTable: ...
@overload
def conditional(
    counts: AttributeCounts, smoothing: Smoothing, *, back_off: bool = False
) -> AttributeTables: ...
def conditional(
    counts: Counts | AttributeCounts, smoothing: Smoothing, *, back_off: bool = False
) -> ProbabilityTable | AttributeTables:
    """P(last attribute | the others, y), or P(y) if no attribute was counted.

    Parameters
    ----------
    counts : Counts or AttributeCounts
        From `count`; or from `count_each`, which gives P(x_i | y) for every attribute.
    smoothing : Smoothing
        The estimate.
    back_off : bool, default=False
        Where the others' values never occurred together, drop them from the last until they did.
        Otherwise every value is as likely as any other there.

    Examples
    --------
    Both rows of class 0 have the value 0, which Laplace's estimate makes 3 in 4.

    >>> from bayesbench.counts import Rows, count
    >>> counts = count(Rows([[0], [0]], [2], [0, 0], 2), [0])
    >>> conditional(counts, Smoothing("laplace")).to_numpy().round(9).tolist()
    [[0.75, 0.5], [0.25, 0.5]]
    """
    require(counts, (Counts, AttributeCounts), "conditional takes what count or count_each gives")
    require(smoothing, Smoothing, "conditional takes a Smoothing")
    shape, terms = counts._shape, smoothing._terms
    if isinstance(counts, AttributeCounts):
        offsets = counts._offsets
        return AttributeTables(shape, offsets, conditionals(counts._values, offsets, *terms))
    family, values = counts.attributes, counts._values
    if not isinstance(values, np.ndarray):
        return ProbabilityTable(family, shape, OnDemand(values, terms, bool(back_off)))
    if not family:
        prior = class_prior(values[0], *smoothing._prior_terms)
        return ProbabilityTable((), shape, np.log(prior)[None], prior)
    fans = [shape[i] for i in family[:-1] if shape[i] > 1] if back_off else []
    logs = values.copy()
    _dense.smooth(logs, shape[family[-1]] or 1, np.array(fans, dtype=np.int64), *terms)
    return ProbabilityTable(family, shape, logs)


def joint(counts: Counts, smoothing: Smoothing) -> ProbabilityTable:
    """P(attributes, y), smoothed over all their combinations of values and class.

    Parameters
    ----------
    counts : Counts
        From `count`.
    smoothing : Smoothing
        The estimate.

    Examples
    --------
    Laplace's estimate adds a row to each of the four combinations.

    >>> from bayesbench.counts import Rows, count
    >>> counts = count(Rows([[0], [0]], [2], [0, 0], 2), [0])
    >>> (joint(counts, Smoothing("laplace")).to_numpy() * 6).round(9).tolist()
    [[3.0, 1.0], [1.0, 1.0]]
    """
    require(counts, Counts, "joint takes what count gives")
    require(smoothing, Smoothing, "joint takes a Smoothing")
    family, shape, values = counts.attributes, counts._shape, counts._values
    if not family:
        return conditional(counts, smoothing)
    if isinstance(values, np.ndarray):
        logs = np.log(class_prior(values.ravel(), *smoothing._terms))
        return ProbabilityTable(family, shape, logs.reshape(values.shape))
    whole = float(values.counts.sum()), shape[-1] * math.prod(float(shape[i] or 1) for i in family)
    return ProbabilityTable(family, shape, OnDemand(values, smoothing._terms, False, whole))
