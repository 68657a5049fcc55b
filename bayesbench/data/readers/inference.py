"""Decides whether a column of text holds numbers, dates or labels, and refuses to guess."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import DATES, Column, RawTable, folded, label_order
from bayesbench.data.readers.text_column import (
    NUMBER,
    TextColumn,
    as_moments,
    parse_dates,
    rest_of_days,
)
from bayesbench.errors import BayesbenchError

_MISSING = ["?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "<NA>"]
_NO_NUMBER = r"(?i)|\?|n/?a|#n/a|nan|null|<na>"  # can only mean "missing" among numbers
_NUMERALS = {
    ".": rf"{NUMBER}|[-+]?[1-9]\d{{0,2}}([, ']\d{{3}})+(\.\d*)?",
    ",": r"[-+]?(\d+(,\d+)?|,\d+)([eE][-+]?\d+)?|[-+]?[1-9]\d{0,2}([. ']\d{3})+(,\d*)?",
}
_CODE = r"[A-Z][^a-z]*\d[A-Z]*"  # QX 4410, B/2 918, C536379
_AMOUNT = r"(USD|EUR|GBP|JPY|CHF|CNY|INR|AUD|CAD|[A-Z]*[$€£]).*"
_TIME = r"([ T]\d\d?:\d\d.*)?"
_DATES = {
    rf"\d{{4}}-\d\d-\d\d{_TIME}": ["ISO8601"],
    r"\d{4}/\d\d?/\d\d?": ["%Y/%m/%d"],
    r"\d\d?\.\d\d?\.\d{4}": ["%d.%m.%Y"],
    r"\d\d? [A-Z][a-z]{2} \d{4}": ["%d %b %Y"],
    r"\d\d?/\d\d?/\d{4}": ["%d/%m/%Y", "%m/%d/%Y"],
}


class ColumnReader:
    """A reader for the columns of one file, which share a decimal mark."""

    def __init__(self, raw: RawTable, entry: DatasetEntry, columns: list[TextColumn]) -> None:
        self.raw, self.entry = raw, entry
        self.markers = ["", *(_MISSING if entry.missing_values is None else entry.missing_values)]
        settled = {marks[0] for marks in map(self._marks_that_fit, columns) if len(marks) == 1}
        self.decimal = settled.pop() if len(settled) == 1 else None

    def labels(self, name: str, column: TextColumn) -> Column:
        names: list[str | None] = [None if t in self.markers else t for t in column.texts()]
        present = [text for text in names if text is not None]
        # A program that saves 1 as 1.0, or the reverse, does not mean another label.
        if all(re.fullmatch(r"-?(0|[1-9]\d*)([.,]00?)?", text) for text in present):
            names = [text and re.sub(r"[.,]0+$", "", text) for text in names]
        return column.as_labels(name, names, label_order({n for n in names if n is not None}))

    def infer(self, name: str, column: TextColumn, must_be_numeric: bool) -> Column:
        numerals = _with_plain_digits(column)
        missing = self._missing(numerals)
        if numerals.matching(r"0\d+")[~missing].any() and not must_be_numeric:
            return self.labels(name, column)  # codes, such as 01 and 007
        if (dates := self.dates(name, column)) is not None:
            return dates
        if marks := self._marks_that_fit(column):
            return self._numbers(name, numerals, missing, self._choose_mark(name, numerals, marks))
        fits = max((numerals.matching(pattern) for pattern in _NUMERALS.values()), key=np.sum)
        if self.entry.decimal:
            fits = numerals.matching(_NUMERALS[self.entry.decimal])
        if must_be_numeric or _mostly_numbers(numerals, fits & ~missing, ~fits & ~missing):
            row = numerals.first_row(~fits & ~missing)
            if not must_be_numeric and _are_codes(numerals, fits & ~missing, ~fits & ~missing):
                self.raw.notes.append(
                    f"column '{name}' has codes such as {column.text_at(row)[:60]!r} among its "
                    "numbers, and is read as labels; `numeric` and `missing_values` change that."
                )
                return self.labels(name, column)
            raise self._doubt(
                name,
                column,
                row,
                "is not a number like the column's other values. Correct it, list it under "
                "`missing_values`, list the column under `nominal`, set `decimal`, or leave the "
                "line out with `skip_lines`.",
            )
        return self.labels(name, column)

    def holds_numbers(self, column: TextColumn) -> bool:
        return bool(self._marks_that_fit(column))

    def _missing(self, numerals: TextColumn) -> np.ndarray:
        return numerals.among(self.markers) | numerals.matching(_NO_NUMBER)

    def _marks_that_fit(self, column: TextColumn) -> list[str]:
        """Return the decimal marks under which every value is a number."""
        numerals = _with_plain_digits(column)
        missing = self._missing(numerals)
        marks = [self.entry.decimal] if self.entry.decimal else list(_NUMERALS)
        return [mark for mark in marks if (numerals.matching(_NUMERALS[mark]) | missing).all()]

    def _choose_mark(self, name: str, numerals: TextColumn, marks: list[str]) -> str:
        if len(marks) == 1 or self.decimal:
            return marks[0] if len(marks) == 1 else str(self.decimal)
        if (doubtful := numerals.matching(".*,.*") & ~self._missing(numerals)).any():
            raise self._doubt(
                name,
                numerals,
                numerals.first_row(doubtful),
                'may have a decimal or a thousands comma. Set `decimal: ","` or `decimal: "."`.',
            )
        return "."

    def _numbers(self, name: str, numerals: TextColumn, missing: np.ndarray, mark: str) -> Column:
        reading = ""
        if numerals.matching(".*[, '].*" if mark == "." else ".*[,. '].*")[~missing].any():
            grouping = re.compile("[, ']" if mark == "." else "[. ']")
            numerals = numerals.map(
                lambda t: "" if t in self.markers else grouping.sub("", t).replace(",", ".")
            )
            missing = numerals.matching(_NO_NUMBER)
            reading = "decimal comma" if mark == "," else "digits in groups"
        values, rest = numerals.as_numbers(~missing), None
        if self._is_order(name) and np.isfinite(values).all():
            rest = numerals.rest_of_numbers()
        return Column(name, values, reading=reading, rest=rest)

    def _is_order(self, name: str) -> bool:
        return folded(name) == folded(self.entry.order_by or "")

    def dates(self, name: str, column: TextColumn, others: Sequence[str] = ()) -> Column | None:
        """Read a column as dates, or return None. The formats in `others` are tried last."""
        present = ~column.among(self.markers)
        if not present.any() or column.matching(NUMBER)[present].all():
            return None
        formats = next(
            (f for form, f in _DATES.items() if column.matching(form)[present].all()), []
        )
        readings: dict[str, np.ndarray] = {}
        for candidates in (
            [self.entry.date_format] if self.entry.date_format else [],
            formats,
            others,
        ):
            parsed = {each: parse_dates(column.texts(), each) for each in candidates}
            if readings := {f: d for f, d in parsed.items() if not np.isnan(d[present]).any()}:
                break
        if not readings:
            return None
        if (differs := (np.ptp([*readings.values()], axis=0) > 0) & present).any():
            raise self._doubt(
                name,
                column,
                column.first_row(differs),
                'may have its day or its month first. Set `date_format: "%d/%m/%Y"` or '
                '"%m/%d/%Y", or list the column under `drop` or `nominal`.',
            )
        date_format, rest = next(iter(readings)), None
        if self._is_order(name):
            rest = rest_of_days(as_moments(column.texts(), date_format))[column.index]
        days = np.where(present, readings[date_format], np.nan)
        return Column(name, days[column.index], reading=DATES, rest=rest)

    def _doubt(self, name: str, column: TextColumn, row: int, why: str) -> BayesbenchError:
        place = f"{self.raw.locate(row)}, column '{name}'"
        return BayesbenchError(f"{place}: {column.text_at(row)[:60]!r} {why}")


def _with_plain_digits(column: TextColumn) -> TextColumn:
    """Replace full-width digits, narrow blanks and the typographic minus by their ASCII forms."""
    if column.matching("[ -~]*").all():
        return column
    return column.map(lambda text: unicodedata.normalize("NFKC", text).replace("−", "-"))


def _are_codes(column: TextColumn, is_number: np.ndarray, is_text: np.ndarray) -> bool:
    """Return whether the values are serial numbers, several with a prefix, not slips or units."""
    codes = (column.matching(_CODE) & ~column.matching(_AMOUNT))[is_text].sum()
    return bool(column.matching(r"\d+")[is_number].all() and codes > max(1, is_text.sum() / 2))


def _mostly_numbers(column: TextColumn, is_number: np.ndarray, is_text: np.ndarray) -> bool:
    """Return whether these are measurements with stray words, not labels like 2, 4 and `more`."""
    rows = np.bincount(column.index, minlength=len(is_number))
    numbers, texts = rows[is_number].sum(), rows[is_text].sum()
    measured = is_number.sum() >= 10 or column.matching(r".*[.,].*")[is_number].any()
    return bool(numbers > 9 * texts or (measured and numbers >= texts))
