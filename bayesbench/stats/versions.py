"""Counts the versions of one dataset once, since they are no independent evidence."""

from collections.abc import Mapping

import pandas as pd


def averaged(values: pd.DataFrame, counted_as: Mapping[str, str]) -> pd.DataFrame:
    """Return the table with one row, their mean, for the datasets that count under one name.

    A learner that lacks a version which another has gets no mean: the two would not compare.
    """
    if not counted_as:
        return values
    names = _names(values.index, counted_as)
    lacks = values.isna().mul(values.notna().any(axis=1), axis=0).groupby(names, sort=False).any()
    return values.groupby(names, sort=False).mean().mask(lacks)


def by_majority(outcomes: pd.Series, counted_as: Mapping[str, str], otherwise: object) -> pd.Series:
    """Return for each dataset the outcome on more than half of its versions that have one."""

    def winner(own: pd.Series) -> object:
        shares = own.value_counts(normalize=True)
        if shares.empty:
            return own.iloc[0]
        return shares.index[0] if shares.iloc[0] > 0.5 else otherwise

    if not counted_as:
        return outcomes
    return outcomes.groupby(_names(outcomes.index, counted_as), sort=False).agg(winner)


def _names(datasets: pd.Index, counted_as: Mapping[str, str]) -> pd.Index:
    return pd.Index([counted_as.get(name, name) for name in datasets], name=datasets.name)
