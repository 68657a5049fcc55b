"""Where pickles of release 0.1.0 look for the layout of AnDE's counts."""

from bayesbench.counts._ande.layout import Layout

__all__ = ["Layout"]
