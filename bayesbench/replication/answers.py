"""The top of a verdict's page, for a reader from outside the field."""

from collections.abc import Iterator
from typing import NamedTuple

from bayesbench.replication.truth import VERDICTS
from bayesbench.replication.verdict import INCOMPLETE, Tally, Verdict

MEANINGS = {
    "As fitted": "With the open points settled so as to fit its numbers",
    "As stated": "Following its words to the letter",
}


class Answer(NamedTuple):
    parts: list[tuple[str, int]]  # of a bar: each one's look and size
    text: str


def opening(verdict: Verdict) -> str:
    text = (
        "We ran this paper's experiments again with our own programs. Scores move a little with "
        "each random split of the data, so we ran them many times. Even of a faultless paper, "
        "about one printed figure in a hundred would not be reproduced."
    )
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
    yield Answer(counts, tally.verdicts()) if tally.conclusions else None
    for fitting, total in (tally.records, tally.cells):
        text = f"{fitting:,} of {total:,} are reproduced"
        yield Answer([("yes", fitting), ("no", total - fitting)], text) if total else None
