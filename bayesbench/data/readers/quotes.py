"""Values in single quotes, as Weka, SQL and Python write them in a CSV file."""

import re

_IN_DOUBLE_QUOTES = r'"(?:[^"]|"")*+"'


def with_double_quotes(text: str, separator: str, wanted: bool | None) -> tuple[str, list[str]]:
    """The text with CSV's own quotes in place of single ones, and a note on what was assumed."""
    if wanted is False:
        return text, []
    mark = re.escape(separator)
    end = rf"(?= *(?:{mark}|$))"
    inside = rf"(?:\\.|''|[^'\\\n]|'(?!{end}))*+"
    field = rf"(?m)(?<![^{mark}\n]) *(?:{_IN_DOUBLE_QUOTES}|'({inside})'{end}|('))"
    closed = unclosed = 0

    def requote(found: re.Match[str]) -> str:
        nonlocal closed, unclosed
        if found[1] is None:
            unclosed += bool(found[2])
            return found[0]
        closed += 1
        value = re.sub(r"""[\\'](')|\\([\\"%])""", r"\1\2", found[1])
        return '"' + value.replace('"', '""') + '"'

    changed = re.sub(field, requote, text)
    if wanted or not closed:
        return changed, []
    # Apostrophes, as in '90s and 5', may pair up by chance.
    if unclosed or (_is_even(text, separator) and not _is_even(changed, separator)):
        return text, ["single quotes are kept as text; `single_quotes: true` takes them off."]
    return changed, ["single quotes are taken off the values; `single_quotes: false` keeps them."]


def _is_even(text: str, separator: str) -> bool:
    """Whether the first lines all have the same number of values."""
    lines = re.sub(_IN_DOUBLE_QUOTES, "q", "\n".join(text.split("\n", 200)[:200])).split("\n")
    return len({line.count(separator) for line in lines if separator in line}) == 1
