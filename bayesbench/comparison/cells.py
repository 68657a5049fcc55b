"""The grammar of a cell: a score, then perhaps a deviation, a rank and marks, and nothing else."""

import math
import re
from decimal import Decimal
from typing import NamedTuple

from bayesbench.data.raw_table import to_number
from bayesbench.data.scores import NO_SCORE

MARKS = "*•◦∘○●†‡§↑↓▲▼△▽✓✗⊕⊖≈\u2217"
RECORD = r"\d+ ?[/:–-] ?\d+ ?[/:–-] ?\d+"
_NUMBER = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+−]?\d+)?"
_MARK = rf"(?: *[{MARKS}]+| ?\([-+=]\)| v\b)*"
_RANK = r" ?\(\d+(?:\.5)?\)"
SCORE = (
    rf"[{MARKS}_]*(?P<value>[-+−]?{_NUMBER})(?P<percent> ?%)?_*{_MARK}"
    rf"(?: *(?:±|\+/?-|(?<! )[+\x01-\x08](?! )) *(?P<spread>{_NUMBER})(?: ?%)?)?"
    rf"(?: *[(\[] ?(?P<plusminus>± ?|(?i:s[de]|std) ?[=:] ?)?(?P<bracket>{_NUMBER}) ?%?[)\]])?"
    rf"(?P<rank>{_RANK})?_*{_MARK}[-+=]?"
)
_CELL = re.compile(rf"{SCORE}(?: [-+=])?")


class Cell(NamedTuple):
    value: float = math.nan
    deviation: float = math.nan
    unit: float = math.nan  # of the last printed digit
    percent: bool = False
    decimal_mark: str = ""
    is_ranked: bool = False


def is_blank(text: str) -> bool:
    """Return whether a text says that there is no score. It may still give a rank, as in NA (7)."""
    return re.sub(rf" ?(±|\+/?-?) ?nan$|(?<=\S){_RANK}$", "", text.casefold()) in NO_SCORE


def is_score(text: str) -> bool:
    return _CELL.fullmatch(text) is not None


def is_fraction(text: str) -> bool:
    """Return whether a text is a score with decimals, which a name or a count hardly is."""
    return bool((cell := parse(text)) and cell.decimal_mark)


def parse(text: str) -> Cell | None:
    """Read a printed score or a blank, and return None for any other text."""
    if is_blank(text):
        return Cell()
    if not (found := _CELL.fullmatch(text.replace("−", "-"))):
        return None
    value, spread, bracket = found["value"], found["spread"], found["bracket"]
    mark = next((mark for mark in ".," if mark in value), "")
    # A whole number in brackets after a fraction is a rank, or counts in the last digit.
    if not spread and bracket and (found["plusminus"] or not mark or not bracket.isdigit()):
        spread = bracket
    unit = float(f"1e{Decimal(value.replace(',', '.')).as_tuple().exponent}")
    is_ranked = bool(bracket and not spread)
    return Cell(to_number(value), to_number(spread or "nan"), unit, "%" in text, mark, is_ranked)
