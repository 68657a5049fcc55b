"""The sparse format of LIBSVM and SVMlight: a class, then `index:value` for what is not 0."""

import io
import itertools
import re

import numpy as np

from bayesbench.data.raw_table import Column, RawTable
from bayesbench.data.readers.text_column import NUMBER
from bayesbench.data.table import MISSING
from bayesbench.errors import BayesbenchError

MAX_COLUMNS, MAX_VALUES = 100_000, 250_000_000
_ROW = re.compile(rf"{NUMBER}(\s+qid:\d+)?(\s+(0|[1-9]\d*):({NUMBER}|nan))*")


def is_libsvm(text: str) -> bool:
    """Recognise the format from the start of a text, which may end within a line."""
    rows = list(_rows(text).values())[:20]
    # A first line of another form is a table's header, unless the rows leave no doubt.
    if sum(bool(re.search(r"\s1:\S+\s+2:\S", row)) for row in rows) > len(rows) / 2:
        return all(re.match(r"[-+\d.,]+\s", row) for row in rows[len(rows) // 2 :])
    return any(":" in row for row in rows) and bool(_ROW.fullmatch(" ".join(rows[0].split()[:50])))


def read_libsvm(text: str, file: str) -> RawTable:
    from sklearn.datasets import load_svmlight_file

    rows = _rows(text)
    try:
        content = io.BytesIO("\n".join(rows.values()).encode())
        sparse, y = load_svmlight_file(content, zero_based=True)
    except (ValueError, OverflowError):
        line = next((number for number, row in rows.items() if not _is_sound(row)), min(rows))
        raise BayesbenchError(
            f"{file}, line {line}: LIBSVM's format has one number for the class, then "
            "`index:value` with rising indices. Correct the line, leave it out with "
            "`skip_lines`, or set `separator` if the file is a table."
        ) from None
    n_rows, width = sparse.shape
    if width > MAX_COLUMNS + 1 or n_rows * (width - 1) > MAX_VALUES:
        raise BayesbenchError(
            f"{file} has {n_rows:,} rows of {width - 1:,} attributes, but a LIBSVM file may have "
            f"{MAX_COLUMNS:,} attributes and {MAX_VALUES:,} values, zeros included. Use part of it."
        )
    dense = sparse.toarray(order="F")
    first = 0 if (sparse.indices == 0).any() else 1
    columns = [Column(f"V{index}", dense[:, index]) for index in range(first, width)]
    _, examples, codes = np.unique(y, return_index=True, return_inverse=True)
    texts = list(rows.values())
    labels = [texts[row].split()[0] for row in examples]  # as written: +1 stays +1
    columns.append(Column("class", np.where(np.isnan(y), MISSING, codes), tuple(labels)))
    note = "the file is read in LIBSVM's format; `separator` reads it as a table."
    return RawTable(
        file, columns, np.array(list(rows), dtype=np.int64), "class", [note], is_sparse=True
    )


def _rows(text: str) -> dict[int, str]:
    """Return the lines that are not empty, by line number and without comments."""
    lines = (line.partition("#")[0].strip() for line in text.split("\n"))
    return {number: line for number, line in enumerate(lines, 1) if line}


def _is_sound(row: str) -> bool:
    indices = [int(index) for index in re.findall(r"\s(\d{1,18}):", row)]
    rising = all(a < b for a, b in itertools.pairwise([*indices, 2**31]))
    return rising and bool(_ROW.fullmatch(row))
