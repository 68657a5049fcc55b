"""What a caption must add for a metric's values to be read rightly."""

from collections.abc import Iterator

from bayesbench.report.view import View
from bayesbench.report.wording import in_sentence, listing


def metric_notes(views: list[View]) -> list[str]:
    """Return sentences that name the positive classes, and the datasets where rows are pooled."""
    return list(dict.fromkeys(note for view in views for note in _notes(view)))


def _notes(view: View) -> Iterator[str]:
    by_class: dict[str | None, list[str]] = {}
    for name, facts in view.datasets.items():
        if name in view.metric.positive_on:
            by_class.setdefault(facts.positive, []).append(name)
    if by_class:
        each = (f"\u201c{label}\u201d in {listing(names)}" for label, names in by_class.items())
        yield f"The positive class is {'; '.join(each)}."
    if pooled := [name for name in view.datasets if name in view.metric.pooled_on]:
        yield (
            f"On {listing(pooled)}, some test folds lack a class, so "
            f"{in_sentence(view.metric.title)} is taken over all the rows of a repeat, and any "
            "spread is over repeats."
        )
