"""Splits text that was copied from a page, with only blanks between its cells, into lines.

What cannot be placed is reported as a fault and kept unsplit, so that the user can correct it.
"""

import re
from bisect import bisect
from collections import Counter

from bayesbench.comparison.cells import RECORD, SCORE, is_blank, is_fraction, is_score
from bayesbench.comparison.vocabulary import is_summary, metric_in
from bayesbench.data.readers.header import Line

Piece = re.Match[str]
Span = tuple[int, int]
_PHRASE = re.compile(r"\S+(?: \S+)*")
_WORD = re.compile(r"(?i)data sets?\b|\S+")
CAPTION = re.compile(r"(?i)\s*(table|tab\.) +(\w?\d[\d.]*(?<!\.)|[IVX]+\b)")


class _TextLine:
    def __init__(self, number: int, text: str, has_signs: bool = False) -> None:
        self.number, self.text, self.is_spaced = number, text, "  " in text.strip()
        # A lone minus is an empty cell, unless the table has plus signs as marks.
        token = rf"(?:{RECORD}|{SCORE}{'(?: [-+=])?' * has_signs})(?!\S)|\S+"
        tokens = list(re.finditer(token, text))
        self.words = [token[0] for token in tokens]
        self.figures: list[Piece] = []  # those that end the line
        for last in reversed(tokens[1:]):
            if not (is_score(last[0]) or is_blank(last[0]) or re.fullmatch(RECORD, last[0])):
                break
            self.figures.insert(0, last)
        start = self.figures[0].start() - 2 if self.figures else len(text)
        if self.is_spaced and re.match(r"\S [1-9][\d-]*( |$)", text[start:]):
            del self.figures[0]  # part of a name, as in "Monks 1"
        has_scores = len(self.figures) > 1 or any(map(is_fraction, self.words[1:]))
        self.is_row = has_scores and not CAPTION.match(text)

    def names(self, width: int) -> list[Piece]:
        end = self.figures[-width:][0].start() if self.figures else len(self.text)
        return list(_PHRASE.finditer(self.text, 0, end))


def is_pasted(text: str) -> bool:
    lines = [line for line in text.split("\n", 200)[:200] if line.strip() and '"' not in text]
    plain = [line for line in lines if not re.search(r"[\t;|]|(?<!\d),|,(?!\d)", line)]
    return sum(_TextLine(0, line).is_row for line in plain) > max(1, len(lines) - len(plain))


def pasted_lines(text: str, faults: dict[int, str]) -> list[Line]:
    has_signs = bool(re.search(r"\d \+(?!\S)", text))
    numbered = enumerate(text.split("\n"), 1)
    lines = [_TextLine(n, line, has_signs) for n, line in numbered if re.search(r"\w", line)]
    rows = [line for line in lines if line.is_row]
    head = _header_lines(lines[: lines.index(rows[0])])
    counts = Counter(len(row.figures) for row in rows)
    # With single blanks a name may end in a number, so the usual count is safer than the largest.
    usual = max(counts, key=lambda count: (counts[count], count))
    width = max([usual, *(len(row.figures) for row in rows if row.is_spaced)])
    sizes = {len(line.words) for line in head + rows}
    sizes |= {len(_PHRASE.findall(line.text)) for line in head if line.is_spaced}
    if len(counts) == len(sizes) == 1:
        body = [row.words for row in rows]
        titles = [line.words for line in head]
    else:
        body, spans = _body(rows, width, faults)
        titles = _titles(head, spans, faults) if head else []
    if head and not head[-1].is_spaced and 0 < sum(map(str.isdigit, head[-1].words[1:])) < width:
        faults[head[-1].number] = (
            "a number may be a title or end one. Put two blanks between titles"
        )
        titles[-1] = [head[-1].text.strip(), *"?" * (len(body[0]) - 1)]
    is_decimal = 2 * sum(is_fraction(cells[-width]) for cells in body) > len(body)
    for row, cells in zip(rows, body, strict=True):
        if is_decimal and not row.is_spaced and re.fullmatch(r"(?!100)[1-9]\d*", cells[-width]):
            faults[row.number] = (
                f"{cells[-width]} may be a score or the end of the name. Write a score with its "
                "decimals, and - in each empty cell"
            )
            cells[-width] += " ?"
    found = dict(zip(head + rows, titles + body, strict=True))
    repeated = {tuple(line.words): found[line] for line in head}
    for line in (line for line in lines if line not in found):
        found[line] = repeated.get(tuple(line.words), [" ".join(line.words)])
        texts = _PHRASE.findall(line.text) if rows[0].is_spaced else line.words
        is_inside = rows[0].number < line.number < rows[-1].number and "±" not in line.text
        if (
            is_inside
            and len(titles) == 1
            and (texts[0], len(texts)) == (titles[0][0], len(body[0]))
        ):
            found[line] = texts  # the titles of a further part
        elif is_inside and len(found[line]) == 1 and len(texts) >= max(2, width):
            faults[line.number] = "this is no row of scores. Keep one table, or delete the line"
            found[line] += ["(?)"] * (len(body[0]) - 1)
    return [Line(line.number, found[line]) for line in lines]


def _header_lines(above: list[_TextLine]) -> list[_TextLine]:
    """Return the last lines, up to a gap or a caption. Only aligned text can have several."""
    head = above[-1:]
    for line in reversed(above[:-1]):
        if line.number + 1 < head[0].number or CAPTION.match(line.text):
            break
        if line.is_spaced or line.text.startswith("  "):
            head.insert(0, line)
    return head


def _spans(rows: list[list[Piece]]) -> list[Span]:
    columns = zip(*rows, strict=True)
    return [(min(p.start() for p in column), max(p.end() for p in column)) for column in columns]


def _under(piece: Piece, spans: list[Span]) -> list[int]:
    return [
        i for i, (left, right) in enumerate(spans) if piece.start() < right > left < piece.end()
    ]


def _placed(pieces: list[Piece], spans: list[Span]) -> list[str] | None:
    """Return a text for each column, or None unless each piece has a column to itself."""
    if len(pieces) == len(spans):
        return [piece[0] for piece in pieces]
    texts = {at[0]: piece[0] for piece in pieces if len(at := _under(piece, spans)) == 1}
    return [texts.get(i, "") for i in range(len(spans))] if len(texts) == len(pieces) else None


def _cut(line: _TextLine, spans: list[Span], share: float = 1) -> list[str] | None:
    """Return a text for each column, or None unless that share of each word lies in just one."""
    texts = [""] * len(spans)
    for word in re.finditer(r"\S+(?: = ?\S+)?", line.text):  # a setting, as k = 5, is one word
        overlaps = [min(b + 1, word.end()) - max(a - 1, word.start()) for a, b in spans]
        at = [i for i, overlap in enumerate(overlaps) if overlap >= share * len(word[0])]
        if len(at) != 1:
            return None
        texts[at[0]] = f"{texts[at[0]]} {word[0]}".strip()
    return texts


def _body(
    rows: list[_TextLine], width: int, faults: dict[int, str]
) -> tuple[list[list[str]], list[Span]]:
    """Return the cells of each row, and where the columns lie."""
    full = [row for row in rows if len(row.figures) >= width]
    most = max(len(row.names(width)) for row in full)
    name_spans = _spans([row.names(width) for row in full if len(row.names(width)) == most])
    body = []
    for row in rows:
        near = sorted(full, key=lambda other: abs(other.number - row.number))[:8]  # pages differ
        names, figures = row.names(width), row.figures[-width:] if width else []
        name = " ".join(piece[0] for piece in names)
        cells = _placed(figures, _spans([other.figures[-width:] for other in near]))
        is_placed = len(figures) == width or all(line.is_spaced for line in (row, *near))
        is_placed &= len(figures) == width or not is_score(name)  # else its name is lost
        if not (cells and is_placed) or any(map(is_fraction, name.split()[1:])):
            if not is_summary(name := name.split("  ")[0]) and not is_summary(row.words[0]):
                faults[row.number] = (
                    f"{len(figures)} scores for {width} columns, and their positions do not show "
                    "which is which. Write its name, then a score or - in each cell"
                )
            cells = [" ".join([*(figure[0] for figure in figures), "?"]), *[""] * (width - 1)]
        body.append((_placed(names, name_spans) or [*[""] * (most - 1), name]) + cells)
    return body, name_spans + _spans([row.figures[-width:] for row in full[:8]])


def _titles(head: list[_TextLine], spans: list[Span], faults: dict[int, str]) -> list[list[str]]:
    """Place the fullest line of the header by its count of titles, and the others by position."""
    main = max(reversed(head), key=lambda line: len(_PHRASE.findall(line.text)))
    splits = [list(pattern.finditer(main.text)) for pattern in (_PHRASE, _WORD)]
    # The first column may have no title, if none stands over it.
    fitting = [s for s in splits if len(s) + (s[0].start() >= spans[0][1]) == len(spans)]
    if not (fitting := fitting or [s for s in splits if len(s) == len(spans)]):
        if not (names := _placed(splits[0], spans) or _cut(main, spans, 0.6)):
            faults[main.number] = f"put two blanks between these {len(spans)} titles"
            return [[line.text.strip(), *"?" * (len(spans) - 1)] for line in head]
    else:
        own = [(0, 0)] * (len(spans) - len(fitting[0])) + [piece.span() for piece in fitting[0]]
        names = [main.text[left:right] for left, right in own]
        spans = [title if title[1] else span for title, span in zip(own, spans, strict=True)]
    titles: list[list[str]] = []
    for line in reversed(head):
        below = next((own for own in reversed(titles) if len(own) > 1), names)  # the lowest
        titles.insert(0, names if line is main else _over(line, below, spans))
    return titles


def _over(line: _TextLine, names: list[str], spans: list[Span]) -> list[str]:
    """Return what a further line of the header adds to each title, or else one heading."""
    phrases, texts = list(_PHRASE.finditer(line.text)), [""] * len(spans)
    if len(phrases) > 1 and phrases[0].start() < spans[0][1]:
        texts[0] = phrases.pop(0)[0]
    if len(phrases) == 1 and (len(_under(phrases[0], spans)) != 1 or metric_in(phrases[0][0])):
        return [phrases[0][0]]
    starts = [i for i, name in enumerate(names) if name and names.count(name) == len(phrases) > 1]
    if starts:  # a phrase for each group of titles, and each group opens with the same title
        starts = [i for i in starts if names[i] == names[starts[0]]]
        for i in range(starts[0], len(names)):
            if names[i] in names[starts[0] : starts[-1]]:
                texts[i] = phrases[bisect(starts, i) - 1][0]
        return texts
    if cut := _cut(line, spans):
        return cut
    for phrase in phrases:
        gaps = [abs(left + right - sum(phrase.span())) for left, right in spans]
        under, words = _under(phrase, spans) or [gaps.index(min(gaps))], phrase[0].split()
        for order, i in enumerate(under):
            if len(words) == len(under) or len(under) == 1 or metric_in(phrase[0]):
                texts[i] += words[order] if len(words) == len(under) else phrase[0]
    return texts
