"""Applies the steps that change a whole dataset, so that its splits and counts follow from them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayesbench.data.dataset import Dataset
from bayesbench.errors import BayesbenchError
from bayesbench.preprocess.missing import columns_with_missing
from bayesbench.preprocess.row_steps import Resample
from bayesbench.preprocess.step import Context, Step
from bayesbench.protocols.splits import TEST, TRAIN
from bayesbench.support.seeds import derive_seed


def changed(
    dataset: Dataset, steps: Sequence[Step], seed: int, drop_absent_classes: bool = False
) -> tuple[Dataset, np.ndarray | None]:
    """Return the dataset after the steps and, if rows came or went, each row's number.

    That is its position in the given dataset. Copies and synthetic rows are numbered on from there.
    """
    numbers, n_loaded = None, len(dataset)
    for step in steps:
        if isinstance(step, Resample):
            _check_rows_are_free(dataset)
        table, y = dataset.table, dataset.class_codes
        own_seed = derive_seed("step", step.seed_name, seed)
        context = Context(len(dataset.classes), own_seed, columns_with_missing(table), {})
        fitted = step.fit(table, y, context)
        rows = step.rows_taken(fitted)
        table, y = step.transform_train(fitted, table, y)
        if rows is not None and len(y) == len(dataset):  # nothing to drop or to balance
            continue
        counts = "" if rows is None else f", so {len(dataset):,} rows became {len(y):,}"
        dataset = replace(
            dataset,
            table=table,
            class_codes=y,
            notes=(*dataset.notes, f"{step.wording()}{counts}."),
            named_positive=dataset.positive or dataset.named_positive,  # the rarer may not stay so
        )
        if rows is not None:
            dataset = _with_roles_of(dataset, rows)
            numbers = _renumbered(numbers, rows, len(y), n_loaded)
    if numbers is not None and drop_absent_classes:
        present, codes = np.unique(dataset.class_codes, return_inverse=True)
        classes = tuple(dataset.classes[code] for code in present)
        dataset = replace(dataset, classes=classes, class_codes=codes.astype(np.int32))
    return dataset, numbers


def _check_rows_are_free(dataset: Dataset) -> None:
    ties = {
        "its own splits": dataset.own_splits,
        "`groups`": dataset.groups,
        "`order_by`": dataset.moments,
    }
    for what in (what for what, by_row in ties.items() if by_row is not None):
        raise BayesbenchError(
            f"{dataset.name} has {what}, which cannot hold for rows that are resampled before the "
            "split. Set `resample: {fit_on: train}`, which the dataset's own `preprocess` can do."
        )


def _with_roles_of(dataset: Dataset, rows: np.ndarray) -> Dataset:
    """Keep the splits, groups and times of these rows. Refuse rows that leave nothing to test."""
    cure = "Use `missing: impute` or `keep`, which the dataset's own `preprocess` can do"
    if len(np.unique(dataset.class_codes)) < 2:
        raise BayesbenchError(
            f"{dataset.name} has {len(dataset):,} complete rows, of fewer than two classes. {cure}."
        )
    if dataset.own_splits is not None:
        roles = np.ascontiguousarray(dataset.own_splits[:, :, rows])
        if not all((roles == role).any(axis=2).all() for role in (TRAIN, TEST)):
            raise BayesbenchError(
                f"a split of {dataset.name} has no complete row to train on or to test. {cure}."
            )
        dataset = replace(dataset, own_splits=roles)
    if (groups := dataset.groups) is not None:
        _, firsts, places = np.unique(groups[rows], return_index=True, return_inverse=True)
        dataset = replace(dataset, groups=firsts.argsort().argsort()[places].astype(groups.dtype))
    if (moments := dataset.moments) is not None:
        ranks = np.unique(moments[rows], return_inverse=True)[1]
        dataset = replace(dataset, moments=ranks.astype(moments.dtype))
    return dataset


def _renumbered(old: np.ndarray | None, rows: np.ndarray, n_rows: int, start: int) -> np.ndarray:
    firsts = np.unique(rows, return_index=True)[1]
    numbers = np.full(n_rows, -1)
    numbers[firsts] = rows[firsts] if old is None else old[rows[firsts]]
    numbers[numbers < 0] = start + np.arange(n_rows - len(firsts))
    return numbers
