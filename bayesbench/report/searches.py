"""What a results folder says of its learners' searches, and the words for that."""

from typing import Any

import pandas as pd

from bayesbench.config.ranges import Range
from bayesbench.metrics.table import TUNE_TIME
from bayesbench.report.view import View
from bayesbench.report.wording import count, in_sentence, listing
from bayesbench.storage.manifest import TuningFacts


def values_text(values: list[Any] | dict[str, Any]) -> str:
    """Return a parameter's list or range in words, to follow "in"."""
    if isinstance(values, list):
        return f"{{{', '.join(map(str, values))}}}"
    drawn = Range(**values)
    low, high = (str(end).removesuffix(".0") for end in drawn.ends)
    kinds = ["whole numbers"] * drawn.is_whole + ["log scale"] * drawn.is_log
    return f"[{low}, {high}]" + f" ({', '.join(kinds)})" * bool(kinds)


def space_text(tuning: TuningFacts) -> str:
    return listing([f"{key} in {values_text(values)}" for key, values in tuning.grid.items()])


def way_text(tuning: TuningFacts) -> str:
    """Return how a learner is tuned, to follow "is"."""
    goal = f" for {in_sentence(tuning.metric)}" if tuning.metric else ""
    text = f"tuned{goal} by {tuning.folds}-fold cross-validation within the training rows"
    if tuning.is_random:
        text += f", over {count(tuning.n_trials, 'trial')} of random search"
    return text + ", starting from the defaults" * tuning.starts_at_defaults


def search_seconds(view: View) -> pd.DataFrame:
    """Return the time of each search, by dataset, for the learners whose search was timed apart."""
    if TUNE_TIME not in view.results.facts.metric_names:
        return pd.DataFrame(index=list(view.datasets))
    return view.of(TUNE_TIME).values().dropna(axis=1, how="all")


def search_note(view: View, learners: list[str], apart: str = "is left out") -> str:
    """Return a sentence to append, on whether these learners' training times hold their search.

    `apart` says what becomes of a search that has a time of its own.
    """
    facts = view.results.facts
    if not (tuned := [name for name in learners if name in facts.tunings]):
        return ""
    if TUNE_TIME not in facts.metric_names:
        return f" The time to fit {listing(tuned)} includes the search for parameters."
    return (
        f" The time to fit {listing(tuned)} is that of the final fit. The search for parameters, "
        f"which fits and tests every trial on every inner fold, {apart}."
    )
