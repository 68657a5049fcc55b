"""CSV whose names a spreadsheet does not take for formulas."""

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# A name that already starts with the guard gets one more, so that every name can be read back.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def to_csv(table: "pd.DataFrame") -> str:
    guarded = table.copy()
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            column = table.iloc[:, position]
            if risky := {name: _guard(name) for name in column.unique() if _is_risky(name)}:
                guarded.isetitem(position, column.replace(risky))
    return guarded.rename(columns=_guard).to_csv(index=False, lineterminator="\n")


def unguard(name: str) -> str:
    return name[1:] if name.startswith("'") and _is_risky(name) else name


def _is_risky(name: Any) -> bool:
    return isinstance(name, str) and _FORMULA.match(name) is not None


def _guard(name: Any) -> Any:
    return f"'{name}" if _is_risky(name) else name
