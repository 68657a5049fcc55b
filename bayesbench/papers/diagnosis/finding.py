"""A diagnosis in words. They say what the numbers fit, and never what anybody did."""

from collections.abc import Iterator

import pandas as pd

from bayesbench.metrics.table import METRICS, is_rate
from bayesbench.papers.diagnosis.choices import OPTIONS
from bayesbench.papers.diagnosis.diagnosis import Diagnosis
from bayesbench.papers.diagnosis.search import NORMAL_MEDIAN
from bayesbench.report.wording import count, in_sentence, listing

IDENTIFIED, UNDETERMINED = "identified", "undetermined"
_TOPICS = {
    "discretizer": "the discretizer",
    "bins": "the number of bins",
    "fit_on": "which rows the preprocessing saw",
    "missing": "missing values",
    "smoothing": "the smoothing",
    "folds": "the number of folds",
    "stratified": "stratification",
}


def findings_table(diagnosis: Diagnosis) -> pd.DataFrame:
    """Return each choice's stated value (if a study was given), best value and status."""
    subject, rows = diagnosis.subject, []
    for choice in OPTIONS:
        stated, best = (getattr(each, choice) for each in (subject.stated, diagnosis.best))
        values = [_value(stated if subject.config else None), _value(best)]
        rows.append(
            [choice, *values, IDENTIFIED if choice in diagnosis.identified else UNDETERMINED]
        )
    for each in diagnosis.datasets:
        if reading := each.reading:
            status = IDENTIFIED if each.is_identified else UNDETERMINED
            rows.append([f"{each.dataset}: {reading.choice}", reading.stated, reading.best, status])
    return pd.DataFrame(rows, columns=["choice", "stated", "best", "status"])


def finding(diagnosis: Diagnosis) -> list[str]:
    if not diagnosis.fits:
        return [" ".join(_nothing_fits(diagnosis)), *_variants(diagnosis)]
    parts = _protocol(diagnosis), _datasets(diagnosis), _leak(diagnosis), _variants(diagnosis)
    return [text for sentences in parts if (text := " ".join(sentences))]


def not_tried(diagnosis: Diagnosis) -> list[str]:
    scope = diagnosis.scope
    search = (
        f"The search ran {count(diagnosis.outcome.n_tried, 'protocol')} with "
        f"{listing(scope.searched)}. It chose on {count(len(scope.halves[0]), 'dataset')} and "
        f"confirmed on {len(scope.halves[1])} others. It tried no other combination, no other "
        "parameter of a learner, and no protocol but cross-validation."
    )
    return [search, *scope.untried]


def cells_text(diagnosis: Diagnosis, measured: pd.DataFrame) -> str:
    reproduced = diagnosis.fit.reproduced(measured)
    return f"{reproduced.sum():,} of {count(len(reproduced), 'cell')}"


def _protocol(diagnosis: Diagnosis) -> Iterator[str]:
    subject, best, known = diagnosis.subject, diagnosis.best, diagnosis.identified
    moved = best.differences(subject.stated)
    if subject.config and not known.intersection(moved):
        is_good = diagnosis.fit.is_good(diagnosis.outcome.measured[subject.stated])
        yield (
            "The numbers fit the stated protocol."
            if is_good
            else ("The numbers do not fit the stated protocol, but they do not show what differs.")
        )
    elif subject.config:
        changes = [choice for choice in moved if choice in known]
        shown = changes + ["bins"] * ("discretizer" in changes and "bins" in known)
        stated = listing(subject.stated.describe(shown)) or subject.stated.words("discretizer")
        yield f"The numbers fit {listing(best.describe(shown))}, in place of {stated}."
        known = known - set(shown)
    if known:
        opening = "They confirm" if subject.config else "The numbers fit"
        yield f"{opening} {listing(best.describe([*known]))}."
    elif not subject.config:
        yield "The numbers fit several protocols, and single out none."
    compared = "the stated one" if subject.config else "our defaults"
    yield f"The best protocol reproduces {cells_text(diagnosis, diagnosis.as_best)}" + (
        f", and {compared} {cells_text(diagnosis, diagnosis.as_stated)}." if moved else "."
    )
    open_choices = [
        c for c in OPTIONS if c not in diagnosis.identified and getattr(best, c) is not None
    ]
    if open_choices:
        yield f"Undetermined: {listing([_TOPICS[choice] for choice in open_choices])}."


def _nothing_fits(diagnosis: Diagnosis) -> Iterator[str]:
    measured, metric = diagnosis.outcome.measured[diagnosis.best], diagnosis.subject.table.metric
    yield (
        f"Nothing fits. The closest of {count(diagnosis.outcome.n_tried, 'protocol')} reproduces "
        f"{cells_text(diagnosis, measured)} of {listing(diagnosis.scope.searched)}, and its gaps "
        f"are {diagnosis.fit.median_distance(measured) / NORMAL_MEDIAN:.1f} times those of chance."
    )
    gaps = diagnosis.fit.gaps(measured).xs(metric, level="metric")
    mirrored = diagnosis.fit.gaps(measured.assign(mean=1 - measured["mean"])).xs(
        metric, level="metric"
    )
    if is_rate(metric) and mirrored.abs().median() < gaps.abs().median():
        title = in_sentence(METRICS[metric].title)
        yield f"The table looks like one less the {title}: check --metric."
    else:
        yield "The learners, the data or the protocol may differ in a way that we did not try."


def _datasets(diagnosis: Diagnosis) -> Iterator[str]:
    by_words: dict[tuple[str, bool], list[str]] = {}
    for each in diagnosis.datasets:
        key = (each.reading.words if each.reading else "", each.is_identified)
        by_words.setdefault(key, []).append(each.dataset)
    for (words, is_identified), names in sorted(by_words.items(), key=lambda item: not item[0][1]):
        if is_identified:
            yield f"On {listing(names)} the numbers fit {words}."
        elif words:
            yield f"On {listing(names)} they suggest {words}, which is not confirmed."
    if odd := by_words.get(("", False)):
        yield f"No reading that we tried explains {listing(odd)}."


def _leak(diagnosis: Diagnosis) -> Iterator[str]:
    if not (leak := diagnosis.leak):
        return
    metric = in_sentence(METRICS[diagnosis.subject.table.metric].title)
    means = sorted(gap.mean for gap in leak.gains.values())
    span = " to ".join(dict.fromkeys(f"{mean:z.4f}" for mean in (means[0], means[-1])))
    if any(gap.sign("one") > 0 for gap in leak.gains.values()):
        dataset, learner, most = leak.largest
        flatters = "flatters" if "fit_on" in diagnosis.identified else "would flatter"
        yield (
            f"Preprocessing on all rows {flatters} the learners' mean {metric} by {span}, and "
            f"that of {learner} on {dataset} by {most:z.4f}."
        )
    else:
        yield f"Preprocessing on all rows flatters no learner's mean {metric} clearly ({span})."
    if leak.changed:
        tests = count(leak.n_pairs, "sign test")
        yield f"Without it, {len(leak.changed)} of {tests} would conclude otherwise."
    elif leak.n_pairs:
        yield "Without it, no sign test between the learners would conclude otherwise."
    for a, b, before, after in leak.changed:
        yield f"{a} against {b} goes from {before} to {after}."


def _variants(diagnosis: Diagnosis) -> Iterator[str]:
    learners = listing(diagnosis.scope.searched)
    for name, candidate in diagnosis.subject.variants.items():
        cells = cells_text(diagnosis, diagnosis.outcome.measured[candidate])
        yield f"The variant {name} reproduces {cells} of {learners}."


def _value(value: object) -> str:
    return "" if value is None else str(value).lower()
