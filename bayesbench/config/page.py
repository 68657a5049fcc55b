"""The `page` key: the document class that the LaTeX output must fit."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, model_validator

from bayesbench.support.sections import Label, Section, config_error

INCH = 72.27  # TeX's points
_UNITS = {"in": INCH, "cm": INCH / 2.54, "mm": INCH / 25.4, "pt": 1.0}
_GUTTER = 24.0  # between two columns, unless their width is given

Font = Literal["computer_modern", "times"]


@dataclass(frozen=True)
class Geometry:
    """The sizes of a page, in points. With one column, the two widths are equal."""

    column_width: float
    text_width: float
    text_height: float
    caption_size: float = 10
    font: Font = "computer_modern"
    largest_type: int = 9  # of a table
    has_longtable: bool = False

    @property
    def columns(self) -> int:
        return 1 if self.column_width == self.text_width else 2


# As TeX reports them. Where a class has several layouts, each is the least of them.
CLASSES = {
    "article": Geometry(345, 345, 550, has_longtable=True),
    "ieee": Geometry(252, 516, 672, 8, "times", largest_type=8),
    "acm": Geometry(241.1, 506.2, 626, 9),  # its Libertine is narrower than Computer Modern
    "lncs": Geometry(347.1, 347.1, 549.1, 9),
    "elsevier": Geometry(222, 345, 548.5),
    "jmlr": Geometry(433.6, 433.6, 614.2, 11),
}


def _points(length: str) -> float:
    found = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*(in|cm|mm|pt)", length.strip().lower())
    if not found:
        raise config_error(f"'{length}' is no length. Write it like 3.5in, 8.9cm, 89mm or 252pt.")
    return float(found[1]) * _UNITS[found[2]]


def _checked_length(length: str) -> str:
    if not 2 * INCH <= _points(length) <= 50 * INCH:
        raise config_error(f"{length} is not between 2in and 50in. Check its unit.")
    return length


Length = Annotated[Label, AfterValidator(_checked_length)]


class Page(Section):
    """A class, and whatever differs from it."""

    like: Literal["article", "ieee", "acm", "lncs", "elsevier", "jmlr"] = "article"
    columns: int | None = None
    text_width: Length | None = None
    column_width: Length | None = None
    text_height: Length | None = None
    font: Font | None = None

    @classmethod
    def expand(cls, shorthand: Any) -> Any:
        return {"like": shorthand.lower()} if isinstance(shorthand, str) else shorthand

    @model_validator(mode="after")
    def _columns_fit(self) -> Self:
        if self.columns not in (None, 1, 2):
            raise config_error("a page has 1 or 2 columns.", "columns")
        if self.columns == 1 and self.column_width:
            raise config_error("give the width of one column as `text_width`.", "column_width")
        page = self.geometry
        if self.column_width and 2 * page.column_width > page.text_width:
            raise config_error(
                f"two such columns do not fit in a text of {page.text_width:.0f}pt. Give the "
                "width of both together as `text_width`.",
                "column_width",
            )
        if page.column_width < 2 * INCH - _GUTTER:
            raise config_error("this is too narrow for two columns.", "text_width")
        return self

    @property
    def geometry(self) -> Geometry:
        base = CLASSES[self.like]
        columns = self.columns or (2 if self.column_width else base.columns)
        text = _points(self.text_width) if self.text_width else base.text_width
        if self.column_width:
            column = _points(self.column_width)
        elif (columns, text) == (base.columns, base.text_width):
            column = base.column_width
        else:
            column = text if columns == 1 else (text - _GUTTER) / 2
        return replace(
            base,
            column_width=column,
            text_width=text,
            text_height=_points(self.text_height) if self.text_height else base.text_height,
            font=self.font or base.font,
            has_longtable=base.has_longtable and columns == 1,
        )
