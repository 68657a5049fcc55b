"""The top of a verdict's page, for a reader from outside the field."""

from collections.abc import Iterator
from typing import NamedTuple

from bayesbench.replication.truth import HOLDS, REVERSED, UNDECIDED, WEAKER
from bayesbench.replication.verdict import INCOMPLETE, VERDICTS, Tally, Verdict
from bayesbench.stats.prediction import LEVEL

MEANINGS = {
    "As fitted": "With the open points settled so as to fit its numbers",
    "As stated": "Following its words to the letter",
}
_WORDS = {
    HOLDS: "confirmed",
    WEAKER: "weaker than it says",
    UNDECIDED: "that the data cannot decide",
    REVERSED: "contradicted",
}


class Answer(NamedTuple):
    parts: list[tuple[str, int]]  # of a bar: each one's look and size
    text: str


def opening(verdict: Verdict) -> str:
    text = "We ran this paper's experiments again with our own programs, on many random splits."
    return text if verdict.is_complete else f"{text} {INCOMPLETE}"


def answers(verdict: Verdict) -> list[tuple[str, list[Answer | None]]]:
    """Each question, with its answer under each reading."""
    questions = (
        "Are its conclusions true?",
        "Do we get its counts of wins and losses?",
        "Do we get the scores in its tables?",
    )
    by_question = zip(*map(_answers, verdict.tallies), strict=True)
    return [
        (q, list(found)) for q, found in zip(questions, by_question, strict=False) if any(found)
    ]


def _answers(tally: Tally) -> Iterator[Answer | None]:
    counts = [(verdict, tally.conclusions[verdict]) for verdict in VERDICTS]
    words = ", ".join(f"{n} {_WORDS[verdict]}" for verdict, n in counts if n)
    yield Answer(counts, words) if words else None
    for fitting, total in (tally.records, tally.cells):
        luck = (1 - LEVEL) * total
        text = f"{fitting:,} of {total:,}; luck alone would cost up to {luck:.{luck < 10:d}f}"
        yield Answer([("yes", fitting), ("no", total - fitting)], text) if total else None
