"""The `page` key: the document class that the LaTeX output must fit."""

from typing import Literal

Page = Literal["article"]
