"""Dates become numbers: days since 1970, in UTC."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

_DAY = np.timedelta64(1, "D")


def days_since_1970(moments: "pd.Series | pd.DatetimeIndex") -> np.ndarray:
    return _since_1970(moments) / _DAY


def rest_of_days(moments: "pd.Series | pd.DatetimeIndex") -> np.ndarray:
    """Return what `days_since_1970` rounds away, which is up to a microsecond, in days."""
    spans = _since_1970(moments)
    with np.errstate(invalid="ignore"):  # of missing dates
        return (spans % _DAY) / _DAY - (spans / _DAY - spans // _DAY)


def _since_1970(moments: "pd.Series | pd.DatetimeIndex") -> np.ndarray:
    stamps = pd.DatetimeIndex(pd.to_datetime(moments, utc=True)).tz_localize(None).to_numpy()
    return stamps - np.datetime64("1970-01-01")


def as_moments(texts: Sequence[str], date_format: str) -> pd.DatetimeIndex:
    return pd.to_datetime(list(texts), format=date_format, errors="coerce", utc=True)


def parse_dates(texts: Sequence[str], date_format: str) -> np.ndarray:
    """NaN where a text does not fit the format."""
    try:
        parsed = as_moments(texts, date_format)
    except (ValueError, re.error):
        return np.full(len(texts), np.nan)
    return days_since_1970(parsed)
