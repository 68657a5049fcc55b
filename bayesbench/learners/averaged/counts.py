"""Where pickles of release 0.1.0 look for a batch of AnDE's counts."""

from bayesbench.counts._ande.batch import CountBatch as Counts

__all__ = ["Counts"]
