"""Where pickles of release 0.1.0 look for AnDE's counts."""

from bayesbench.counts._ande.frequencies import Frequencies

__all__ = ["Frequencies"]
