"""Repairs what web pages, terminals and word processors do to text. Line numbers stay the same."""

import re
import unicodedata

_FENCED = re.compile(r"\A(\s*)```\w*[ \t]*(\n.*\n)```\s*\Z", re.DOTALL)


def without_fence(text: str) -> str:
    """Without a Markdown code fence around the whole."""
    fenced = "```" in text[:100] and _FENCED.match(text)
    return fenced[1] + fenced[2] if fenced else text


def without_invisibles(text: str) -> str:
    """Without colour codes and zero-width marks."""
    return re.sub(r"\x1b\[[\d;]*m|[\u200b\ufeff]", "", text)


def normalised(text: str) -> str:
    """With accents joined to their letters, and plain blanks for non-breaking ones."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")


def with_yaml_spacing(text: str) -> str:
    """Without the trailing blanks and the tabs that YAML would reject or misread."""
    text = re.sub(r"(?m)[ \t]+$", "", text)
    return re.sub(r"(?<=[:,-])\t+|\t+(?=#)", " ", text)


def within_curly_quotes(text: str) -> str | None:
    """What a pair of curly quotes encloses, or None if the text is not so quoted."""
    if len(text) > 1 and text[0] in "\u201c\u2018\u201e" and text[-1] in "\u201d\u2019\u201c":
        return text[1:-1]
    return None
