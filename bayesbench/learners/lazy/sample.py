"""Where pickles of release 0.1.0 look for LBR's training rows."""

from bayesbench.learners.lazy.rows import LeaveOneOutRows as Sample

__all__ = ["Sample"]
