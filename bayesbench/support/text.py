"""Turns bytes into text, and repairs what pasting does to it. Line numbers stay the same."""

import re
import unicodedata

from charset_normalizer import from_bytes

from bayesbench.errors import BayesbenchError

# The likeliest first. The library ranks by resemblance to prose, which a table of symbols lacks,
# so its order decides only between those of one rank.
_RANKS = {"utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}
_FENCED = re.compile(r"\A(\s*)```\w*[ \t]*(\n.*\n)```\s*\Z", re.DOTALL)


def decode(
    content: bytes, file: str, hint: str, encoding: str | None = None
) -> tuple[str, list[str]]:
    """The text, with plain line ends, and a note if it was taken for anything but UTF-8.

    `hint` tells the user how to settle the encoding.
    """
    chosen = encoding or _detect(content, file, hint)
    try:
        text = content.decode(chosen)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(chosen, "replace").count("\n") + 1
        raise BayesbenchError(f"{file}, line {line}: this is not {chosen} text. {hint}") from None
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if "\r" in text:
        text = re.sub(r"\r+\n", "\n", text).replace("\r", "\n")
    if encoding or chosen == "utf-8":
        return text, []
    return text, [f"the file is not UTF-8, and was read as {chosen}. {hint}"]


def _detect(content: bytes, file: str, hint: str) -> str:
    # All the bytes must decode, but only the first are judged, and so leniently that little
    # fails but UTF-16 read a byte at a time.
    matches = from_bytes(
        content,
        steps=1,
        chunk_size=64,
        threshold=3,
        cp_isolation=list(_RANKS),
        preemptive_behaviour=False,  # a config's `encoding: cp1252` speaks of another file
    )
    if not matches:
        raise BayesbenchError(f"{file} is not UTF-8, UTF-16 or Western Windows text. {hint}")
    return min((match.encoding for match in matches), key=_RANKS.__getitem__).replace("_", "-")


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
