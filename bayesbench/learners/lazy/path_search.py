"""The depth-first search of a lazy decision tree's paths, for one test row after another.

The outcome below a node depends only on its rows, so a set of rows is searched once per test row.
A set is known by the xor of its rows' 64-bit keys; two sets share one with a chance of 2 ** -64.
"""

from hashlib import shake_128

import numpy as np

from bayesbench.counts._simd import LANES, load, spread, store
from bayesbench.learners.lazy.exclusions import GAIN_TIE, Training, add_rows, rank_tests, tests_of
from bayesbench.support.kernels import kernel

# The columns of the stack, which has a row per depth.
_NODE, _SIZE, _N_RANKED, _NEXT, _WINNER, _TESTS_KEY = range(6)
# The columns of a memo. An entry counts only if it is stamped with the current test row.
_STAMP, _KEY, _FOUND = range(3)

_TABLE_BYTES = 2**25  # for all the tables of a path, unless one alone takes more


def search_paths(
    data: Training, codes: np.ndarray, near_best: float, max_nodes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Per row of `codes`, its leaf's class weights, and whether the limit cut its search short."""
    n_rows, n_attributes = data.value_ids.shape
    own = tests_of(codes, data.offsets)
    leaves, limited = np.empty((len(own), data.n_classes)), np.zeros(len(own), dtype=np.bool_)
    stream = shake_128(b"keys").digest(8 * (n_rows + data.width))
    keys = np.frombuffer(stream, dtype="<i8").astype(np.int64)
    most_tables = max(_TABLE_BYTES // (8 * data.n_classes * data.width), 1)
    done, depth, room = 0, 16, 256
    while done < len(own):
        tables = np.zeros((min(depth, most_tables), data.n_classes * data.width))
        add_rows(data, np.arange(n_rows), 1.0, tables[0])
        n_done, too_deep = _search(
            data,
            own[done:],
            near_best,
            max_nodes,
            keys,
            tables,
            np.empty((depth, 6), dtype=np.int64),
            np.empty((depth, 2 * n_attributes), dtype=np.int64),
            np.empty((room, data.n_classes)),
            np.full((4 * room, 3), -1),
            np.full((4 * room, 3), -1),
            leaves[done:],
            limited[done:],
        )
        done += n_done
        depth, room = (2 * depth, room) if too_deep else (depth, 2 * room)
    return leaves, limited


@kernel
def _search(
    data: Training,
    own: np.ndarray,
    near_best: float,
    max_nodes: int,
    keys: np.ndarray,
    tables: np.ndarray,
    stack: np.ndarray,
    ranked: np.ndarray,
    outcomes: np.ndarray,
    by_rows: np.ndarray,
    by_tests: np.ndarray,
    leaves: np.ndarray,
    limited: np.ndarray,
) -> tuple[int, bool]:
    """Returns how many rows were done before space ran out, and whether it was the stack's.

    `outcomes` has the best leaf so far of each node. `by_rows` finds a node by its rows.
    `by_tests` may forget: it only saves a pass over the rows when the same tests come reordered.
    Each depth has a table while `tables` lasts. Deeper nodes take their dropped rows out of the
    last one, and put them back on the way up, which is exact because the weights are summable.
    """
    n_rows, n_attributes = data.value_ids.shape
    n_classes, width, mask = data.n_classes, data.width, len(by_rows) - 1
    rows = np.empty(n_rows, dtype=np.int64)  # a node's rows are the first so many
    for row in range(n_rows):
        rows[row] = row
    work, gains, scores = np.zeros(3 * width), np.zeros(n_attributes), np.zeros(len(stack))
    child, last = np.zeros(n_classes), len(tables) - 1

    for test_row in range(len(own)):
        depth, n_nodes, size, tests_key = 0, 0, n_rows, 0
        entering = True
        while depth >= 0:
            level = min(depth, last)
            if entering:
                for c in range(n_classes):
                    outcomes[n_nodes, c] = tables[level, c * width + width - 1]
                stack[depth, _NODE], stack[depth, _SIZE] = n_nodes, size
                stack[depth, _NEXT], stack[depth, _TESTS_KEY] = 0, tests_key
                stack[depth, _N_RANKED] = rank_tests(
                    data, tables[level], own[test_row], near_best, work, gains, ranked[depth]
                )
                scores[depth], entering = -1.0, False
                n_nodes += 1

            turn = stack[depth, _NEXT]
            if 0 < turn < stack[depth, _N_RANKED] and n_nodes >= max_nodes:
                limited[test_row] = True
                turn = stack[depth, _N_RANKED]
            found = -1
            if turn == stack[depth, _N_RANKED]:
                found = stack[depth, _NODE]
                depth -= 1
                if depth < 0:
                    break
                level = min(depth, last)
                if level == last:
                    dropped = rows[stack[depth + 1, _SIZE] : stack[depth, _SIZE]]
                    add_rows(data, dropped, 1.0, tables[last])

            i = ranked[depth, stack[depth, _NEXT]]
            value_id = ranked[depth, n_attributes + i]
            n_present = 0
            for c in range(n_classes):
                cell = tables[level, c * width + value_id]
                child[c] = cell if data.equal else tables[level, c * width + width - 1] - cell
                n_present += child[c] > 0
            if found < 0 and n_present > 1:
                tests_key = stack[depth, _TESTS_KEY] ^ keys[n_rows + value_id]
                hint = tests_key & mask
                if by_tests[hint, _STAMP] == test_row and by_tests[hint, _KEY] == tests_key:
                    found = by_tests[hint, _FOUND]
                else:
                    before = stack[depth, _SIZE]
                    size, key = _partition(
                        data.columns[i], value_id, data.equal, keys, rows, before
                    )
                    bucket = key & mask
                    while by_rows[bucket, _STAMP] == test_row and by_rows[bucket, _KEY] != key:
                        bucket = (bucket + 1) & mask
                    entering = by_rows[bucket, _STAMP] != test_row
                    found = n_nodes if entering else by_rows[bucket, _FOUND]
                    by_tests[hint, _STAMP], by_tests[hint, _KEY] = test_row, tests_key
                    by_tests[hint, _FOUND] = found
                    if entering:
                        if depth + 1 == len(stack) or n_nodes == len(outcomes):
                            return test_row, depth + 1 == len(stack)
                        by_rows[bucket, _STAMP], by_rows[bucket, _KEY] = test_row, key
                        by_rows[bucket, _FOUND] = found
                        if level == last:
                            add_rows(data, rows[size:before], -1.0, tables[last])
                        else:
                            _descend(data, rows, size, before, tables[level], tables[level + 1])
                        depth += 1
                        continue

            # The path is known: a pure child is its own leaf, and keeps all of its class.
            score = 1.0
            if found >= 0:
                majority = 0
                for c in range(n_classes):
                    if outcomes[found, c] > outcomes[found, majority] * (1 + GAIN_TIE):
                        majority = c
                score = outcomes[found, majority] / child[majority]
            tied = score >= scores[depth] - GAIN_TIE and i < stack[depth, _WINNER]
            if tied or score > scores[depth] + GAIN_TIE:
                scores[depth], stack[depth, _WINNER] = score, i
                for c in range(n_classes):
                    outcomes[stack[depth, _NODE], c] = child[c] if found < 0 else outcomes[found, c]
            stack[depth, _NEXT] += 1
        for c in range(n_classes):
            leaves[test_row, c] = outcomes[0, c]
    return len(own), False


@kernel
def _partition(
    column: np.ndarray, value_id: int, equal: bool, keys: np.ndarray, rows: np.ndarray, size: int
) -> tuple[int, int]:
    """Move to the front those of the first `size` rows that pass. Returns their number and key."""
    n_kept, key = 0, 0
    for j in range(size):
        row = rows[j]
        value = column[np.uint64(row)]
        passes = int((value >= 0) & ((value == value_id) == equal))
        rows[j] = rows[np.uint64(n_kept)]
        rows[np.uint64(n_kept)] = row
        n_kept += passes
        key ^= keys[np.uint64(row)] & -passes
    return n_kept, key


@kernel
def _descend(
    data: Training, rows: np.ndarray, size: int, before: int, parent: np.ndarray, table: np.ndarray
) -> None:
    """Fill a child's table from the rows kept or from those dropped, whichever are fewer."""
    afresh = 2 * size < before
    for start in range(0, len(table), data.width):
        last = start + data.width - 1
        if parent[last] > 0 or table[last] > 0:
            for block in range(start, last, LANES):
                store(table, block, spread(0.0) if afresh else load(parent, block))
    if afresh:
        add_rows(data, rows[:size], 1.0, table)
    else:
        add_rows(data, rows[size:before], -1.0, table)
