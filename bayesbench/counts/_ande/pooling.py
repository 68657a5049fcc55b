"""Adding one group's joints, posteriors or votes to the sums of its test rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayesbench.counts._ande.estimates import Tables
from bayesbench.counts._ande.groups import CACHED_OFFSETS, look_ahead
from bayesbench.counts._ande.layout import STEP, ListedRows, read_four
from bayesbench.counts._ande.prefetch import prefetch
from bayesbench.counts._rows import TIE
from bayesbench.counts._scaled import NO_EXPONENT, drop_exponents, rescaled
from bayesbench.counts._simd import (
    LANES,
    Vector,
    aligned,
    first_reaching,
    larger,
    largest,
    load,
    one_hot,
    power_of_two,
    spread,
    store,
    summed,
)
from bayesbench.support.kernels import borrowing_kernel, lean

JOINTS, POSTERIORS, VOTES = range(3)  # what each model adds to a row's sums
_UNWANTED = -1
_CACHE_LINE = 8  # floats


class Sums(NamedTuple):
    """What the models have added up, by row, pooling and class."""

    floats: np.ndarray
    stride: int  # from one row to the next
    starts: tuple[int, int, int]  # of each pooling within a row, or _UNWANTED


def start_sums(n_rows: int, width: int, poolings: Sequence[int], plain: bool) -> Sums:
    """Zeros for these poolings. Joints that are not `plain` are followed by their exponents."""
    starts, stride = [_UNWANTED] * 3, 0
    for pooling in sorted(set(poolings)):
        starts[pooling] = stride
        stride += width * (1 + (pooling == JOINTS and not plain))
    floats = aligned(n_rows * stride)
    if JOINTS in poolings and not plain:
        floats.reshape(n_rows, stride)[:, width : 2 * width] = NO_EXPONENT
    return Sums(floats, stride, (starts[JOINTS], starts[POSTERIORS], starts[VOTES]))


@borrowing_kernel
def add_narrow(
    sums: Sums,
    rows: ListedRows,
    members: np.ndarray,
    first_member: int,
    last_member: int,
    tables: Tables,
) -> None:
    """For plain joints whose classes fit in one vector, and so stay in a register."""
    ratios, modal_joint = tables.ratios, load(tables.modal_joint, 0)
    starts, offsets = rows.starts, rows.offsets
    for member in range(first_member, last_member):
        if len(offsets) > CACHED_OFFSETS:
            _prefetch_row(sums, look_ahead(members, member, starts, offsets))
        row = members[np.uint64(member)]
        joint, item, last = modal_joint, starts[row], starts[np.uint64(row + 1)]
        while item < last:
            joint = joint * _product(ratios, read_four(offsets, item), 0)
            item += STEP
        if sums.starts[JOINTS] != _UNWANTED:
            _add(sums, row, JOINTS, 0, joint)
        if sums.starts[POSTERIORS] != _UNWANTED:
            _add(sums, row, POSTERIORS, 0, joint / summed(joint))
        if sums.starts[VOTES] != _UNWANTED:
            _add(
                sums,
                row,
                VOTES,
                0,
                one_hot(first_reaching(joint, largest(joint) * spread(1 - TIE))),
            )


@borrowing_kernel
def add_wide(
    sums: Sums,
    rows: ListedRows,
    members: np.ndarray,
    first_member: int,
    last_member: int,
    tables: Tables,
) -> None:
    """For plain joints of more classes than that."""
    ratios, modal_joint, width = tables.ratios, tables.modal_joint, len(tables.real)
    starts, offsets, joints = rows.starts, rows.offsets, tables.joints
    for member in range(first_member, last_member):
        if len(offsets) + len(sums.floats) > CACHED_OFFSETS:
            _prefetch_row(sums, look_ahead(members, member, starts, offsets))
        row = members[np.uint64(member)]
        first, last = starts[row], starts[np.uint64(row + 1)]
        # Reading the list once for two or three vectors saves most of its cost.
        lane = 0
        while lane < width:
            one, two, item = load(modal_joint, lane), load(modal_joint, lane + LANES), first
            if width - lane == 3 * LANES:
                three = load(modal_joint, lane + 2 * LANES)
                while item < last:
                    value_ids = read_four(offsets, item)
                    one = one * _product(ratios, value_ids, lane)
                    two = two * _product(ratios, value_ids, lane + LANES)
                    three = three * _product(ratios, value_ids, lane + 2 * LANES)
                    item += STEP
                store(joints, lane + 2 * LANES, three)
                done = 3 * LANES
            else:
                while item < last:
                    value_ids = read_four(offsets, item)
                    one = one * _product(ratios, value_ids, lane)
                    two = two * _product(ratios, value_ids, lane + LANES)
                    item += STEP
                done = 2 * LANES
            store(joints, lane, one)
            store(joints, lane + LANES, two)
            lane += done
        if sums.starts[JOINTS] != _UNWANTED:
            for lane in range(0, width, LANES):
                _add(sums, row, JOINTS, lane, load(joints, lane))
        _add_shares(sums, row, joints, width)


@borrowing_kernel
def add_scaled(
    sums: Sums,
    rows: ListedRows,
    members: np.ndarray,
    first_member: int,
    last_member: int,
    tables: Tables,
    run: int,
) -> None:
    """For joints with exponents. So have their sums, though not those of posteriors or votes."""
    floats, (own, posteriors, votes) = sums.floats, sums.starts
    ratios, modal_joint, width = tables.ratios, tables.modal_joint, len(tables.real)
    starts, offsets, joints = rows.starts, rows.offsets, tables.joints
    for member in range(first_member, last_member):
        _prefetch_row(sums, look_ahead(members, member, starts, offsets))
        row = members[np.uint64(member)]
        first, last = starts[row], starts[np.uint64(row + 1)]
        lane = 0
        while lane < width:
            joint, exponent = load(modal_joint, lane), load(modal_joint, width + lane)
            item = first
            while item < last:
                stop = min(item + run, last)
                while item < stop:
                    joint = joint * _product(ratios, read_four(offsets, item), lane)
                    item += STEP
                joint, exponent = rescaled(joint, exponent)

            if own != _UNWANTED:
                place = row * sums.stride + own + lane
                so_far = load(floats, place + width)
                top = larger(so_far, exponent)
                total = load(floats, place) * power_of_two(so_far - top)
                store(floats, place, total + joint * power_of_two(exponent - top))
                store(floats, place + width, top)
            store(joints, lane, joint)
            store(joints, width + lane, exponent)
            lane += LANES
        if posteriors != _UNWANTED or votes != _UNWANTED:
            drop_exponents(joints, 0, width)
            _add_shares(sums, row, joints, width)


@lean
def _product(ratios: np.ndarray, value_ids: tuple[int, int, int, int], lane: int) -> Vector:
    """The ratios of four values, multiplied."""
    left = load(ratios, value_ids[0] + lane) * load(ratios, value_ids[1] + lane)
    return left * (load(ratios, value_ids[2] + lane) * load(ratios, value_ids[3] + lane))


@lean
def _add_shares(sums: Sums, row: int, joints: np.ndarray, width: int) -> None:
    """Add a model's posterior and its vote, where they are wanted, for any number of classes."""
    if sums.starts[POSTERIORS] != _UNWANTED:
        total = spread(0.0)
        for lane in range(0, width, LANES):
            total = total + load(joints, lane)
        scale = spread(1.0) / summed(total)
        for lane in range(0, width, LANES):
            _add(sums, row, POSTERIORS, lane, load(joints, lane) * scale)
    if sums.starts[VOTES] != _UNWANTED:
        top = spread(0.0)
        for lane in range(0, width, LANES):
            top = larger(top, load(joints, lane))
        bound, best = largest(top) * spread(1 - TIE), 0
        for lane in range(width - LANES, -1, -LANES):
            found = first_reaching(load(joints, lane), bound)
            best = lane + found if found < LANES else best
        for lane in range(0, width, LANES):
            _add(sums, row, VOTES, lane, one_hot(best - lane))


@lean
def _add(sums: Sums, row: int, pooling: int, lane: int, amount: Vector) -> None:
    place = row * sums.stride + sums.starts[pooling] + lane
    store(sums.floats, place, load(sums.floats, place) + amount)


@lean
def _prefetch_row(sums: Sums, row: int) -> None:
    for place in range(row * sums.stride, (row + 1) * sums.stride, _CACHE_LINE):
        prefetch(sums.floats, place)
