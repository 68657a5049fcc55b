"""Escapes names and captions for LaTeX, and measures the room that TeX gives them."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

import matplotlib

from bayesbench.config.page import Font, Geometry
from bayesbench.report.output import BETTER, WORSE

_ESCAPES = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # at the start of a row, [ and * would belong to the \\ before them
    "*": "{*}",
    "×": r"$\times$",
    "±": r"$\pm$",
    "–": "--",
    "…": r"\dots{}",
    BETTER: r"$\circ$",
    WORSE: r"$\bullet$",
}
# What pdflatex can set in any font encoding.
_PLAIN_ACCENTS = set("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327")
_PLAIN_LETTERS = "ßøØæÆœŒłŁ\u2014\u2018\u2019\u201c\u201d"

_LONG_WORD = 20  # characters
_COLUMN = 19  # ems: the line of a narrow column, with a margin for wider fonts
# In ems, where LaTeX does not take the font's character of that code.
_SIGNS = dict.fromkeys("±×<>_", 0.78) | dict.fromkeys(f"{BETTER}{WORSE}–\\{{}}~^|", 0.56)


def latex_text(text: str) -> str:
    if re.fullmatch(r"-[\d.]+", text):
        return f"$-${text[1:]}"
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if not character.isprintable():
        return " "
    if is_settable(character):
        return character
    # XeTeX and LuaTeX take any character. pdflatex would stop, so it gets the code point.
    return rf"{{\ifdefined\Umathcode {character}\else[U+{ord(character):04X}]\fi}}"


def is_settable(character: str) -> bool:
    accents = unicodedata.normalize("NFD", character)[1:]
    is_accented = ord(character) < 0x180 and bool(accents) and _PLAIN_ACCENTS.issuperset(accents)
    return (
        character.isascii() or character in _PLAIN_LETTERS or character in _ESCAPES or is_accented
    )


def latex_prose(text: str) -> str:
    """Escape running text, and allow line breaks after the signs within a long name."""
    words = unicodedata.normalize("NFC", text).split()
    return " ".join(
        r"\allowbreak{}".join(map(latex_text, pieces(word) if _is_long(word) else [word]))
        for word in words
    )


def wrapped(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Break text into lines at its spaces, and at its signs only where that is not enough."""
    lines = [""]
    for phrase in re.split("(?<= )", text):
        for piece in [phrase] if fits(phrase.strip()) else pieces(phrase):
            if lines[-1] and not fits((lines[-1] + piece).strip()):
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


def pieces(text: str) -> list[str]:
    """Split text after each space or sign. Only a word that no column could hold is split within.

    >>> pieces("HistGradientBoostingClassifier(trees=1,000, max_depth=5)")
    ['HistGradientBoostingClassifier(', 'trees=', '1,000, ', 'max_', 'depth=', '5)']
    """
    words = filter(None, re.split(r"(?<=[ =(/_-])|(?<=,)(?![\d ])", text))
    return [
        piece
        for word in words
        for piece in (re.findall("(?s).{1,4}", word) if ems(word, "times") > _COLUMN else [word])
    ]


def _is_long(word: str) -> bool:
    return sum(1 if is_settable(each) else len("[U+0000]") for each in word) > _LONG_WORD


_SIGNS |= {" ": 0.34, "…": 1.34}
_MINUS = 0.45  # more than a hyphen
# Computer Modern is drawn wider in its small sizes, and matplotlib has only its 10 point roman.
_WIDENING = {7: 1.15, 8: 1.07, 9: 1.035}
_BOLD = 1.16
_MARGIN = 1.01  # for kerns
_CAPTION_SKIPS = 24.0


def em(font: Font, size: int) -> float:
    """Return the points in one unit of `ems`, for this font and size."""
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
    """Estimate a caption's points generously, as classes may use bold, capitals or an indent."""
    length = ems(f"Figure 10: {caption}", page.font, bold=True) * page.caption_size * 1.15
    return (length // width + 2) * page.caption_size * 1.2 + _CAPTION_SKIPS


@cache
def _widths(name: str) -> dict[str, float]:
    text = Path(matplotlib.get_data_path(), "fonts", "afm", f"{name}.afm").read_text("latin-1")
    found = re.findall(r"(?m)^C (\d+) ; WX ([\d.]+)", text)
    return {chr(int(code)): float(wide) / 1000 for code, wide in found if int(code) < 127} | _SIGNS
