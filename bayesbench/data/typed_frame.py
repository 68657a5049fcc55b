"""A DataFrame that says which of its columns were declared numeric.

A categorical declares a nominal column, but no type of pandas declares a numeric one. Without
that, a learner would take a column of a few whole numbers for codes.
"""

import json
from typing import TYPE_CHECKING

from bayesbench.data.table import Table

if TYPE_CHECKING:
    import pandas as pd

_KEY = "bayesbench_numeric"


def typed_frame(table: Table) -> "pd.DataFrame":
    """Return the table as a DataFrame whose `attrs` name the numeric columns."""
    frame = table.to_frame()
    # As one text, because pandas makes a deep copy of `attrs` for every column that is read.
    frame.attrs[_KEY] = json.dumps([table.schema.names[i] for i in table.schema.numeric])
    return frame


def declared_numeric(frame: "pd.DataFrame") -> set[str]:
    """Return the numeric columns of a `typed_frame`, or of rows and columns taken from one."""
    return set(json.loads(frame.attrs.get(_KEY, "[]")))
