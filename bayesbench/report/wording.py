"""Numbers, settings and notes, as a report words them."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any

import pandas as pd

from bayesbench.config.preprocess import Preprocess, preparation_of
from bayesbench.metrics.table import FIT_TIMES
from bayesbench.preprocess.preparation import Preparation
from bayesbench.protocols.table import read_protocol
from bayesbench.report.output import NO_VALUE, Entry
from bayesbench.report.view import View
from bayesbench.storage.manifest import Manifest

_OPENING_WORDS = {"A", "Against", "Each", "For", "From", "Generated", "Left", "No", "Of", "On"}
_OPENING_WORDS |= {"Every", "The", "There", "These", "Versions"}
_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def fixed(value: float, decimals: int) -> str:
    return NO_VALUE if math.isnan(value) else f"{value:z.{decimals}f}"


def p_text(p: float) -> str:
    return "<0.0001" if p < 0.0001 else f"{p:.4f}"


def p_entry(p: float, alpha: float = 0.05) -> Entry:
    return Entry(p_text(p), p <= alpha)


def p_clause(p: float) -> str:
    return "p < 0.0001" if p < 0.0001 else f"p = {p:.4f}"


def percent(share: float) -> str:
    return f"{100 * share:g}%"


def standing(ranks: pd.Series, learner: str) -> str:
    """Return the learner's place in words that cannot be read as its place on every dataset."""
    place, is_shared = int(ranks.rank(method="min")[learner]), (ranks == ranks[learner]).sum() > 1
    which = "best" if place == 1 else f"{ordinal(place)}-best"
    return f"{'shares' if is_shared else 'has'} the {which} mean rank"


def ordinal(number: int) -> str:
    """
    >>> [ordinal(number) for number in (2, 9, 11, 21, 42, 113)]
    ['second', 'ninth', '11th', '21st', '42nd', '113th']
    """
    if number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    is_teen = number // 10 % 10 == 1
    return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def listing(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def metrics_text(views: list[View]) -> str:
    return listing([in_sentence(view.metric.title) for view in views])


def direction_note(view: View) -> str:
    """Return a sentence to append if the release that stored the metric assumed its direction."""
    better = f" A {'lower' if view.metric.lower_is_better else 'higher'} {view.metric.name}"
    return f"{better} is taken as better." * bool(view.metric.direction_assumed)


def versions_note(view: View, where: str = "") -> str:
    """Return a sentence to append, which names the datasets that were counted as one."""

    def named(versions: list[str]) -> str:
        groups = Counter(view.datasets[name].group for name in versions)
        names = {
            f"{groups[group]} copies of {group}" if groups[group] > 1 else name: None
            for name in versions
            for group in [view.datasets[name].group]
        }
        return listing(list(names))

    if not view.versions:
        return ""
    sets = "; ".join(map(named, view.versions))
    return f" Versions of one dataset count once{f' in {where}' * bool(where)}: {sets}."


def uncorrected_note(pairs: int) -> str:
    return f" No p is corrected for there being {pairs:,} pairs." * (pairs > 1)


def scope_text(view: View, versions_once: bool = False) -> str:
    subset = f" ({view.item.subset.title})" if view.item.subset else ""
    number = view.n_counted if versions_once else len(view.datasets)
    text = count(number, "dataset") + subset + (", at full size" * view.is_curve)
    stand_ins = len(view.stand_ins)
    return text + (f", with {count(stand_ins, 'generated stand-in')}" if stand_ins else "")


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_sentence(title: str) -> str:
    return uncapitalised(title.removesuffix(" (s)"))


def uncapitalised(title: str) -> str:
    """Return a title as within a sentence: "Bias" loses its capital, and "RMSE" keeps them."""
    return title[0].lower() + title[1:] if title[1:2].islower() else title


def within_sentence(sentence: str) -> str:
    """Return one of our sentences as it follows a comma. One that opens with a name stays."""
    first = sentence.partition(" ")[0]
    return first.lower() + sentence[len(first) :] if first in _OPENING_WORDS else sentence


def key_text(key: str) -> str:
    """Return a key of `vary` in words.

    >>> key_text("preprocess.label_noise"), key_text("learners.KDB.params.k")
    ('label noise', 'KDB.k')
    """
    section, _, rest = key.partition(".")
    if section in ("learners", "datasets"):
        return rest.replace(".params.", ".")
    return (rest or section).replace("_", " ")


def protocol_text(manifest: Manifest) -> str:
    others = [dataset for dataset in manifest.datasets if not dataset.own_splits]
    if not others:
        return "each dataset's own training and test rows"
    study = read_protocol(manifest.protocol).describe_on([dataset.grouped for dataset in others])
    is_mixed = len(others) < len(manifest.datasets)
    return f"{study}, or a dataset's own training and test rows" if is_mixed else study


def preprocess_text(key: dict[str, Any]) -> str:
    """Return the steps of a manifest in words, and what they leave to each learner."""
    left = ["missing values left to each learner"] * (key["missing"] == "keep")
    return _steps_text(Preparation.from_key(key), left)


def steps_text(key: dict[str, Any]) -> str:
    """Return only the steps of a manifest that do anything, or "" if there is none."""
    return _steps_text(Preparation.from_key(key).effective(), [])


def _steps_text(preparation: Preparation, remarks: list[str]) -> str:
    """Return the steps in words, with the rows that they were fitted on."""
    kept = [step.wording() for step in preparation.of_dataset if not step.learns] + remarks
    preparation = Preparation(
        tuple(step for step in preparation.steps if step.learns or not step.changes_test_rows)
    )
    stages = {"all": preparation.fitted_on("all"), "the training": preparation.fitted_on("train")}
    fitted = [rows for rows, steps in stages.items() if any(step.learns for step in steps)]
    if len(fitted) > 1:
        parts = [", ".join(step.wording() for step in stages[rows]) for rows in fitted]
        both = f"{parts[0]}, fitted on all rows, and then {parts[1]}, fitted on the training rows"
        return ", ".join([*kept, both])
    steps = sorted(preparation.steps, key=lambda s: (not s.changes_test_rows, s.name != "missing"))
    return ", ".join(
        [*kept, *(s.wording() for s in steps), *(f"fitted on {r} rows" for r in fitted)]
    )


def own_leaks(manifest: Manifest) -> Iterator[str]:
    """Yield a sentence for each step that only some datasets or learners fit on all rows."""
    config = manifest.config
    study = Preprocess(**config.get("preprocess", {}))
    datasets, learners = (
        [None, *(Preprocess(**e["preprocess"]) for e in config[part] if e.get("preprocess"))]
        for part in ("datasets", "learners")
    )
    layered = (preparation_of(study, *own) for own in product(datasets, learners))
    stated, *others = ([s.wording() for s in p.fitted_on("all") if s.learns] for p in layered)
    for words in dict.fromkeys(w for each in others for w in each if w not in stated):
        yield f"For some datasets or learners, this step is fitted on all rows: {words}."


def metric_notes(views: list[View]) -> list[str]:
    """Return what a caption must add for the metrics' values to be read rightly."""
    return list(dict.fromkeys(note for view in views for note in _notes(view)))


def sharing_note(view: View) -> str:
    """Return a sentence on the learners that shared their work, and so lack later times."""
    if not view.is_run or view.metric.name not in FIT_TIMES:
        return ""
    folds = view.results.folds
    timed = view.rows(folds).groupby(["dataset", "learner"])["repeat"].nunique()
    is_short = timed.lt(folds.groupby("dataset")["repeat"].nunique(), level="dataset")
    lacking = is_short.groupby("learner").any()
    if not (sharing := [name for name in view.learners if lacking.get(name, False)]):
        return ""
    return f" The times of {listing(sharing)} leave out the splits in which they shared a fit."


def _notes(view: View) -> Iterator[str]:
    by_class: dict[str | None, list[str]] = {}
    for name, facts in view.datasets.items():
        if name in view.metric.positive_on:
            by_class.setdefault(facts.positive, []).append(name)
    if by_class:
        each = (f"\u201c{label}\u201d in {listing(names)}" for label, names in by_class.items())
        yield f"The positive class is {'; '.join(each)}."
    if note := direction_note(view):
        yield note.strip()
    manifest = view.results.facts
    has_search = view.metric.name == "train_time" and "tune_time" not in manifest.metric_names
    if has_search and (tuned := [name for name in view.learners if name in manifest.tunings]):
        yield f"The time to fit {listing(tuned)} includes the search for parameters."
    if note := sharing_note(view):
        yield note.strip()
    if pooled := [name for name in view.datasets if name in view.metric.pooled_on]:
        yield (
            f"On {listing(pooled)}, some test folds lack a class, so "
            f"{in_sentence(view.metric.title)} is taken over all the rows of a repeat, and any "
            "spread is over repeats."
        )
