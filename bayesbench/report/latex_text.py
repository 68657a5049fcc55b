"""Names and captions as LaTeX in which they stay text."""

import re
import unicodedata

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

_LONGEST_WORD = 20  # characters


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
    """A line may break within a long name, which TeX cannot hyphenate."""
    words = unicodedata.normalize("NFC", text).split()
    return " ".join(
        r"\allowbreak{}".join(map(latex_text, pieces(word) if _is_long(word) else [word]))
        for word in words
    )


def pieces(text: str) -> list[str]:
    """Between which a line may break: after a space or a sign, or within a very long word."""
    words = filter(None, re.split(r"(?<=[ =(/_-])|(?<=,)(?![\d ])", text))
    return [
        piece
        for word in words
        for piece in (re.findall("(?s).{1,4}", word) if _is_long(word) else [word])
    ]


def _is_long(word: str) -> bool:
    return sum(1 if is_settable(each) else len("[U+0000]") for each in word) > _LONGEST_WORD
