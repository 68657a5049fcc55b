"""Where pickles of release 0.1.0 look for HNB's counts."""

from bayesbench.counts._pairs import Pairs

__all__ = ["Pairs"]
