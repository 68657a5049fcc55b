"""The two lines that Orange puts under a table's names: each column's type, then its role."""

import re
from dataclasses import dataclass, field

_TYPE = r"c|continuous|d|discrete|s|string|text|t|time|"
_FLAG = r"c|class|m|meta|i|ignore|w|weight|\S+=.*"


@dataclass(frozen=True)
class Declared:
    """The positions of the columns that a file declares to be of each kind."""

    nominal: list[int] = field(default_factory=list)
    numeric: list[int] = field(default_factory=list)
    classes: list[int] = field(default_factory=list)
    unused: list[int] = field(default_factory=list)


def read_declarations(types: list[str], flags: list[str], rows: list[list[str]]) -> Declared | None:
    """None if the two lines may as well be data, like the `rows` under them."""
    roles = [set(re.split(r"(?<!\\) +", cell)) - {""} for cell in flags]
    is_type = [bool(re.fullmatch(_TYPE, cell)) for cell in types]
    lists_labels = [" " in cell for cell in types]
    if not all(map(max, is_type, lists_labels)):
        return None
    if not all(re.fullmatch(_FLAG, flag) for role in roles for flag in role):
        return None
    recurs = any(row[i : i + 1] == [cell] for row in rows for i, cell in enumerate(types) if cell)
    is_spelled_out = "continuous" in types or any(role & {"class", "meta"} for role in roles)
    is_bare = all(types) and all(is_type) and sum(map(bool, roles)) < len(types)
    if not ((is_spelled_out and (not recurs or "class" in flags)) or (is_bare and not recurs)):
        return None
    declared = Declared()
    for position, kind in enumerate(types):
        role = roles[position] if position < len(roles) else set()
        is_text = kind in ("s", "string", "text")
        if kind in ("c", "continuous"):
            declared.numeric.append(position)
        elif is_text or kind in ("d", "discrete") or lists_labels[position]:
            declared.nominal.append(position)
        if role & {"c", "class"}:
            declared.classes.append(position)
        elif is_text or role & {"m", "meta", "i", "ignore", "w", "weight"}:
            declared.unused.append(position)
    return declared
