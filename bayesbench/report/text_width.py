"""How much room TeX gives a text, from the font metrics that come with matplotlib."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import matplotlib

from bayesbench.config.page import Font, Geometry
from bayesbench.report.latex_text import is_settable
from bayesbench.report.output import BETTER, WORSE

# In ems, where LaTeX does not take the font's character of that code.
_SIGNS = dict.fromkeys("±×<>_", 0.78) | dict.fromkeys(f"{BETTER}{WORSE}–\\{{}}~^|", 0.56)
_SIGNS |= {" ": 0.34, "…": 1.34}
_MINUS = 0.45  # more than a hyphen
# Computer Modern is drawn wider in its small sizes, and matplotlib has only its 10 point roman.
_WIDENING = {7: 1.15, 8: 1.07, 9: 1.035}
_BOLD = 1.16
_MARGIN = 1.01  # for kerns
_CAPTION_SKIPS = 24.0


def em(font: Font, size: int) -> float:
    """The points in one unit of `ems`."""
    return size * _MARGIN * (_WIDENING[size] if font == "computer_modern" else 1)


@lru_cache(maxsize=2**16)
def ems(text: str, font: Font, bold: bool = False) -> float:
    if font == "times":
        widths, scale = _widths("ptmb8a" if bold else "ptmr8a"), 1.0
    else:
        widths, scale = _widths("cmr10"), _BOLD if bold else 1.0
    shown = "".join(
        unicodedata.normalize("NFD", each)[0] if is_settable(each) else f"[U+{ord(each):04X}]"
        for each in unicodedata.normalize("NFC", text)
    )
    return scale * sum(widths.get(each, 1) for each in shown) + _MINUS * text.startswith("-")


def caption_height(caption: str, page: Geometry, width: float) -> float:
    """With room to spare, since classes set captions in bold or capitals, or indent them."""
    length = ems(f"Figure 10: {caption}", page.font, bold=True) * page.caption_size * 1.15
    return (length // width + 2) * page.caption_size * 1.2 + _CAPTION_SKIPS


@cache
def _widths(name: str) -> dict[str, float]:
    text = Path(matplotlib.get_data_path(), "fonts", "afm", f"{name}.afm").read_text("latin-1")
    found = re.findall(r"(?m)^C (\d+) ; WX ([\d.]+)", text)
    return {chr(int(code)): float(wide) / 1000 for code, wide in found if int(code) < 127} | _SIGNS
