"""Adding one group's joints, posteriors or votes to the sums of its test rows."""

import numpy as np

from bayesbench.counts._ande.estimates import Tables
from bayesbench.counts._ande.groups import CACHED_OFFSETS, look_ahead
from bayesbench.counts._ande.layout import STEP, ListedRows, read_four
from bayesbench.counts._ande.prefetch import prefetch
from bayesbench.counts._rows import TIE
from bayesbench.counts._scaled import drop_exponents, rescaled
from bayesbench.counts._simd import (
    LANES,
    Vector,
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
from bayesbench.support.kernels import borrowing_kernel, kernel, lean

JOINTS, POSTERIORS, VOTES = range(3)  # what each model adds to a row's sums


@borrowing_kernel
def add_narrow(
    sums: np.ndarray,
    rows: ListedRows,
    members: np.ndarray,
    first_member: int,
    last_member: int,
    tables: Tables,
    pooling: int,
) -> None:
    """For plain joints whose classes fit in one vector, and so stay in a register."""
    ratios, modal_joint = tables.ratios, load(tables.modal_joint, 0)
    starts, offsets = rows.starts, rows.offsets
    for member in range(first_member, last_member):
        if len(offsets) > CACHED_OFFSETS:
            prefetch(sums, look_ahead(members, member, starts, offsets) * LANES)
        row = members[np.uint64(member)]
        joint, item, last = modal_joint, starts[row], starts[np.uint64(row + 1)]
        while item < last:
            joint = joint * _product(ratios, read_four(offsets, item), 0)
            item += STEP
        store(sums, row * LANES, load(sums, row * LANES) + _contribution(joint, pooling))


@borrowing_kernel
def add_wide(
    sums: np.ndarray,
    rows: ListedRows,
    members: np.ndarray,
    first_member: int,
    last_member: int,
    tables: Tables,
    pooling: int,
) -> None:
    """For plain joints of more classes than that."""
    ratios, modal_joint, width = tables.ratios, tables.modal_joint, len(tables.real)
    starts, offsets, joints = rows.starts, rows.offsets, tables.joints
    for member in range(first_member, last_member):
        if len(offsets) + len(sums) > CACHED_OFFSETS:
            due = look_ahead(members, member, starts, offsets)
            prefetch(sums, due * width)
            prefetch(sums, (due + 1) * width - 1)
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
        _pool(sums, row * width, joints, width, pooling)


@borrowing_kernel
def add_scaled(
    sums: np.ndarray,
    rows: ListedRows,
    members: np.ndarray,
    first_member: int,
    last_member: int,
    tables: Tables,
    pooling: int,
    run: int,
) -> None:
    """For joints with exponents. So have their sums, though not those of posteriors or votes."""
    ratios, modal_joint, width = tables.ratios, tables.modal_joint, len(tables.real)
    starts, offsets, joints = rows.starts, rows.offsets, tables.joints
    for member in range(first_member, last_member):
        prefetch(sums, look_ahead(members, member, starts, offsets) * 2 * width)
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

            if pooling == JOINTS:
                place = row * 2 * width + lane
                so_far = load(sums, place + width)
                top = larger(so_far, exponent)
                total = load(sums, place) * power_of_two(so_far - top)
                store(sums, place, total + joint * power_of_two(exponent - top))
                store(sums, place + width, top)
            else:
                store(joints, lane, joint)
                store(joints, width + lane, exponent)
            lane += LANES
        if pooling != JOINTS:
            drop_exponents(joints, 0, width)
            _pool(sums, row * width, joints, width, pooling)


@kernel(inline=True)
def _product(ratios: np.ndarray, value_ids: tuple[int, int, int, int], lane: int) -> Vector:
    """The ratios of four values, multiplied."""
    left = load(ratios, value_ids[0] + lane) * load(ratios, value_ids[1] + lane)
    return left * (load(ratios, value_ids[2] + lane) * load(ratios, value_ids[3] + lane))


@lean
def _contribution(joint: Vector, pooling: int) -> Vector:
    """What a model adds to a row's sums, if the classes fit in one vector."""
    if pooling == POSTERIORS:
        return joint / summed(joint)
    if pooling == VOTES:
        return one_hot(first_reaching(joint, largest(joint) * spread(1 - TIE)))
    return joint


@kernel(inline=True)
def _pool(sums: np.ndarray, place: int, joints: np.ndarray, width: int, pooling: int) -> None:
    """Add a model's contribution to a row's sums, for any number of classes."""
    gathered = spread(0.0)
    if pooling == VOTES:
        for lane in range(0, width, LANES):
            gathered = larger(gathered, load(joints, lane))
        bound, best = largest(gathered) * spread(1 - TIE), 0
        for lane in range(width - LANES, -1, -LANES):
            found = first_reaching(load(joints, lane), bound)
            best = lane + found if found < LANES else best
        for lane in range(0, width, LANES):
            store(sums, place + lane, load(sums, place + lane) + one_hot(best - lane))
    else:
        scale = spread(1.0)
        if pooling == POSTERIORS:
            for lane in range(0, width, LANES):
                gathered = gathered + load(joints, lane)
            scale = scale / summed(gathered)
        for lane in range(0, width, LANES):
            store(sums, place + lane, load(sums, place + lane) + load(joints, lane) * scale)
