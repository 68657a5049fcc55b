"""Turns bytes into text, and repairs what pasting does to it. Line numbers stay the same."""

import re
import unicodedata

from bayesbench.errors import BayesbenchError

_UNMARKED = ("utf-8", "cp1252")  # tried in this order on a file without a byte order mark
_FENCED = re.compile(r"\A(\s*)```\w*[ \t]*(\n.*\n)```\s*\Z", re.DOTALL)


def decode(
    content: bytes, file: str, hint: str, encoding: str | None = None
) -> tuple[str, list[str]]:
    """Return the text, with plain line ends, and a note if it was not read as UTF-8.

    `hint` tells the user how to settle the encoding.
    """
    chosen = encoding or (_detect(content, file, hint) if content else "utf-8")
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
    from bs4 import UnicodeDammit  # slow to import, and a worker reads no text

    found = UnicodeDammit(content, user_encodings=_UNMARKED)
    name = found.original_encoding or "utf-8"
    # Any other name is the library's guess. UTF-16 without a mark passes for text full of zeros.
    is_guess = name not in (found.detector.sniffed_encoding, *_UNMARKED)
    if is_guess or "\0" in (found.unicode_markup or "")[:1000]:
        line = 1 if is_guess else content.partition(b"\0")[0].count(b"\n") + 1
        raise BayesbenchError(
            f"{file}, line {line}: this is not UTF-8, Western Windows text, or UTF-16 with a byte "
            f"order mark. {hint}"
        )
    return name


def bare(name: str) -> str:
    """Return a name's letters and digits in lower case, by which its spellings compare."""
    return re.sub(r"[\W_]", "", name.casefold())


def without_fence(text: str) -> str:
    """Remove a Markdown code fence around the whole text."""
    fenced = "```" in text[:100] and _FENCED.match(text)
    return fenced[1] + fenced[2] if fenced else text


def without_invisibles(text: str) -> str:
    """Remove colour codes and zero-width marks."""
    return re.sub(r"\x1b\[[\d;]*m|[\u200b\ufeff]", "", text)


def normalised(text: str) -> str:
    """Join accents to their letters, and put plain blanks for non-breaking ones."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")


def with_yaml_spacing(text: str) -> str:
    """Remove the trailing blanks and the tabs that YAML would reject or misread."""
    text = re.sub(r"(?m)[ \t]+$", "", text)
    return re.sub(r"(?<=[:,-])\t+|\t+(?=#)", " ", text)
