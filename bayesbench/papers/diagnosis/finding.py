"""A diagnosis in words. They say what the numbers fit, and never what anybody did."""

from collections.abc import Iterator

import pandas as pd

from bayesbench.metrics.table import METRICS
from bayesbench.papers.diagnosis.cells import NOT_CHECKED
from bayesbench.papers.diagnosis.choices import HOLDOUT, OPTIONS, own, split
from bayesbench.papers.diagnosis.diagnosis import ColumnFinding, Diagnosis, standing_out
from bayesbench.papers.diagnosis.fit import ColumnFit, without
from bayesbench.papers.diagnosis.phrases import phrases, topic
from bayesbench.papers.diagnosis.soundness import Means
from bayesbench.preprocess.preparation import NO_CUTS
from bayesbench.report.wording import count, in_sentence, listing

IDENTIFIED, UNDETERMINED = "identified", "undetermined"
FITS, NOTHING_FITS = "fits", "nothing fits"
_TAKEN_FOR_GRANTED = ("shuffle", "resample", "select", "kind")  # unless the numbers say otherwise


def findings_table(diagnosis: Diagnosis) -> pd.DataFrame:
    """Return each choice's stated value (if a study was given), best value and status."""
    subject, best, known = diagnosis.subject, diagnosis.best, diagnosis.identified
    stated = {"discretizer": NO_CUTS, **subject.space.start} if subject.stated else {}
    options = subject.space.options(best)
    choices = [
        own(title, name)
        for title in diagnosis.columns
        for name in best.of(title)
        if len(options[own(title, name)]) > 1
    ]
    rows = [
        [
            choice,
            _value(stated.get(choice)),
            _value({"discretizer": NO_CUTS, **best}.get(choice)),
            IDENTIFIED if choice in known else UNDETERMINED,
        ]
        for choice in (*OPTIONS, *choices)
    ]
    for row in (row for row in subject.rows if row in subject.fitted_rows):
        if name := subject.rows[row].usual:
            rows.append([f"{row}: dataset", "", name, IDENTIFIED])
    for each in diagnosis.rows.readings:
        if reading := each.reading:
            status = IDENTIFIED if each.is_identified else UNDETERMINED
            rows.append([f"{each.dataset}: {reading.choice}", reading.stated, reading.best, status])
    return pd.DataFrame(rows, columns=["choice", "stated", "best", "status"])


def column_lines(diagnosis: Diagnosis) -> dict[str, tuple[str, str]]:
    """Return the verdict and the line of each printed column."""
    subject, lines = diagnosis.subject, {}
    for title in subject.table.cells["learner"].unique():
        if (found := diagnosis.columns.get(title)) and not diagnosis.is_mirrored:
            verdict = FITS if found.fit.fits else NOTHING_FITS
            lines[title] = verdict, " ".join(_column(diagnosis, title, found))
        else:
            lines[title] = NOT_CHECKED, f"Not checked, since {_why_not(diagnosis, title)}."
    return lines


def finding(diagnosis: Diagnosis) -> list[str]:
    """Return the paragraphs on the table as a whole."""
    if diagnosis.is_mirrored:
        title = in_sentence(METRICS[diagnosis.subject.table.metric].title)
        return [f"Nothing fits. The table looks like one less the {title}: check --metric."]
    parts = _protocol, _rows, _datasets, _leak, _variants
    return [text for part in parts if (text := " ".join(part(diagnosis)))]


def not_tried(diagnosis: Diagnosis) -> list[str]:
    scope, found = diagnosis.scope, diagnosis.found
    n_choosing = len(found.searched & scope.choosing)
    n_tried = len({each for tried in found.tried.values() for each in tried})
    lines = [
        f"The search ran {count(n_tried, 'reading')}, and {listing(found.voters)} chose the "
        f"protocol. It chose on {count(n_choosing, 'dataset')} and confirmed on "
        f"{len(found.searched) - n_choosing} others. It tried no other combination, and no split "
        "that comes with a dataset."
    ] * bool(found.voters)
    lines += [f"{name} could not be had: {why}" for name, why in scope.unavailable.items()]
    names = diagnosis.subject.datasets
    if large := [n for n in names if n not in scope.loaded and n not in scope.unavailable]:
        lines.append(
            f"Datasets of over {scope.limit:,} rows: {listing(large)}. `--max-rows` moves that."
        )
    for title, run in scope.affordable(diagnosis.best, diagnosis.columns).items():
        if slow := [name for name in scope.datasets_of(title) if name not in run]:
            lines.append(f"{title} is slow on {listing(slow)}. `--learners` runs it there too.")
    return lines


def size_notes(diagnosis: Diagnosis) -> list[str]:
    loaded = diagnosis.scope.loaded
    return [
        f"The table gives {name} {rows:,} rows, and ours has {len(loaded[name]):,}."
        for name, rows in diagnosis.subject.sizes.items()
        if name in loaded and rows != len(loaded[name])
    ]


def score_text(diagnosis: Diagnosis, value: float) -> str:
    """Return a mean or a gap on the table's own scale."""
    scale = diagnosis.subject.table.scale
    return f"{value / scale:z.{3 if scale == 1 else 1}f}"


def _why_not(diagnosis: Diagnosis, title: str) -> str:
    scope = diagnosis.scope
    if title in diagnosis.subject.unchecked:
        return diagnosis.subject.unchecked[title]
    if diagnosis.is_mirrored:
        return "the metric is in doubt"
    if scope.datasets_of(title) and not scope.affordable(diagnosis.best, [title])[title]:
        return "it is slow here, unless `--learners` names it"
    refusal = scope.trials.refusals.get(title, "").rstrip(".")
    return f"we have no score of it on these datasets{': ' * bool(refusal)}{refusal}"


def _column(diagnosis: Diagnosis, title: str, found: ColumnFinding) -> Iterator[str]:
    best, fit, space = diagnosis.best, found.fit, diagnosis.subject.space
    options, learner = space.options(best), own(title, "learner")
    choices = [own(title, name) for name in best.of(title) if name != "learner"]
    departures = [choice for choice in choices if best[choice] != options[choice][0]]
    name = best[learner]
    if len(options[learner]) > 1 and name == "NB":
        name = "NB on bins"
    cells = f"{fit.reproduced} of {count(fit.cells, 'cell')}"
    if len(space.metrics) > 1:
        cells += f" in {count(len(space.metrics), 'metric')}"
    if misplaced := diagnosis.rows.misplaced:
        cells += f", not counting {len(misplaced)} rows that seem misplaced"
    if fit.fits:
        vague = diagnosis.present - diagnosis.identified
        shown = {c for c in diagnosis.identified if c in departures or _is_input(c)} | vague
        known = [choice for choice in choices if choice in shown]
        # The input of a learner that scales matters so much that it is said even if it is ours.
        told = [
            c for c in choices if c in departures or (_is_input(c) and "scale" in best.of(title))
        ]
        guessed = [choice for choice in told if choice not in known]
        details = [f" with {listing(phrases(best, known, vague))}"] * bool(known)
        details += [f", perhaps with {listing(phrases(best, guessed))}"] * bool(guessed)
        yield f"The numbers fit {name}{''.join(details)}, which reproduces {cells}."
    else:
        details = [f" with {listing(phrases(best, departures))}"] * bool(departures)
        yield f"Nothing fits. Our closest reading, {name}{''.join(details)}, reproduces {cells}."
        if not fit.is_level and pd.notna(fit.lean):
            side = "better" if fit.lean > 0 else "worse"
            gap = score_text(diagnosis, abs(fit.lean))
            yield f"The printed scores are {side} by {gap} in the median."
        elif not fit.is_near:
            yield "The gaps are wider on the whole than chance would make them."
        yield "Our learner may not be theirs."
    if far := [name for name in fit.left_out if name not in _standouts(diagnosis)]:
        yield f"It is far off on {_printed_names(diagnosis, far)}."
    if means := found.with_defaults:
        verdict = ", so this baseline looks weak" * (means.sign < 0 and diagnosis.has_protocol)
        yield (
            f"Its mean over {count(means.datasets, 'dataset')} is "
            f"{score_text(diagnosis, means.printed)}, and with sound defaults it is "
            f"{score_text(diagnosis, means.ours)}{verdict}."
        )
    if excess := found.excess:
        lead = score_text(diagnosis, excess.sound.lead.mean)
        yield f"It beats every sound reading that we tried, and the best of them by {lead}."
        if excess.on_test_rows:
            yield _on_test_rows(diagnosis, list(excess.grid), excess.on_test_rows)


def _is_input(choice: str) -> bool:
    return choice.endswith((": scale", ": encode", ": k"))


def _on_test_rows(diagnosis: Diagnosis, params: list[str], means: Means) -> str:
    return (
        f"Choosing {listing(params)} on the test rows would give "
        f"{score_text(diagnosis, means.ours)} on {count(means.datasets, 'dataset')}, where the "
        f"table has {score_text(diagnosis, means.printed)}."
    )


def _protocol(diagnosis: Diagnosis) -> Iterator[str]:
    subject, best, start = diagnosis.subject, diagnosis.best, diagnosis.subject.space.start
    if not diagnosis.fitting:
        yield "No protocol that we tried fits any column that we can run."
        return
    table, vague = list(best.of("")), diagnosis.present - diagnosis.identified
    sure = diagnosis.identified | vague
    options = subject.space.options(best)
    moved = [choice for choice in table if best[choice] != options[choice][0]]
    known = [
        choice
        for choice in table
        if choice in sure and (choice in moved or choice not in _TAKEN_FOR_GRANTED)
    ]
    changes = [choice for choice in moved if choice in known]
    if subject.stated and changes:
        shown = changes + ["bins"] * ("discretizer" in changes and "bins" in known)
        stated = listing(phrases(start, shown)) or "what is stated"
        yield f"The numbers fit {listing(phrases(best, shown, vague))}, in place of {stated}."
        known = [choice for choice in known if choice not in shown]
    elif subject.stated:
        yield _against_stated(diagnosis, bool(moved))
    if known:
        opening = "They confirm" if subject.stated else "The numbers fit"
        yield f"{opening} {listing(phrases(best, known, vague))}."
    elif not subject.stated:
        yield "The numbers fit several protocols, and single out none."
    if guessed := [choice for choice in moved if choice not in sure]:
        yield f"They suggest {listing(phrases(best, guessed))}, which is not confirmed."
    if best["kind"] == HOLDOUT and not subject.repeats:
        yield f"The gaps are judged as those of {count(diagnosis.scope.holdouts, 'holdout')}."
    columns = diagnosis.columns.values()
    yield f"The best reading reproduces {_cells([c.fit for c in columns])}" + (
        f", and {'the stated one' if subject.stated else 'our defaults'} "
        f"{_cells([c.as_stated for c in columns])}."
        if best != start
        else "."
    )
    unknown = [c for c in table if c not in {*sure, *guessed, "kind"}]
    if unknown:
        yield f"Undetermined: {listing([topic(choice) for choice in unknown])}."


def _against_stated(diagnosis: Diagnosis, has_moved: bool) -> str:
    """Judge the stated protocol, where no choice of the whole table is clearly another."""
    against = diagnosis.subject.space.contradictions(diagnosis.best)
    against = [choice for choice in against if split(choice)[0] in diagnosis.fitting]
    if sure := [c for c in against if c in diagnosis.identified | diagnosis.present]:
        titles = listing(list(dict.fromkeys(split(choice)[0] for choice in sure)))
        return f"For {titles}, the numbers fit another reading than the stated one."
    as_stated = all(diagnosis.columns[title].as_stated.fits for title in diagnosis.fitting)
    if as_stated or not (has_moved or against):
        return "The numbers fit the stated protocol."
    return "The numbers neither confirm the stated protocol, nor show clearly what differs."


def _cells(fits: list[ColumnFit]) -> str:
    cells = sum(fit.cells for fit in fits)
    return f"{sum(fit.reproduced for fit in fits):,} of {count(cells, 'cell')}"


def _printed_names(diagnosis: Diagnosis, datasets: list[str]) -> str:
    return listing([row for name, row in diagnosis.subject.datasets.items() if name in datasets])


def _standouts(diagnosis: Diagnosis) -> list[str]:
    fits = {title: each.fit for title, each in diagnosis.columns.items()}
    return standing_out(fits, without(diagnosis.as_best, diagnosis.rows.misplaced))


def _rows(diagnosis: Diagnosis) -> Iterator[str]:
    subject, rows = diagnosis.subject, diagnosis.rows
    printed = subject.datasets
    if rows.out_of_step:
        pairs = [f"{printed[a]} fit {b}" for a, b in rows.out_of_step.items()]
        yield f"The names seem to be out of step with the scores: those of {listing(pairs)}."
        yield f"The fit leaves out {_printed_names(diagnosis, rows.moved)}."
    for a, b in rows.swapped:
        yield f"The rows {printed[a]} and {printed[b]} seem to be swapped."
    if rows.swapped:
        yield "The fit leaves them out."
    fitted = [f"{name} for {row}" for name, row in printed.items() if row in subject.fitted_rows]
    if fitted:
        yield f"The numbers fit {listing(fitted)}. The scores chose that, so it is fitted."
    if merged := [row for row in rows.merged if not subject.rows[row].usual]:
        yield (
            f"Not checked: {listing(merged)}. Papers often merge classes into two, and the scores "
            "do not show that all classes were kept. `--map` or a config's `datasets` settles that."
        )
    for row, name in rows.refused.items():
        yield f"{row} does not fit {name}, and may be another dataset, so it is not checked."


def _datasets(diagnosis: Diagnosis) -> Iterator[str]:
    by_words: dict[tuple[str, bool], list[str]] = {}
    odd = _standouts(diagnosis)
    for each in diagnosis.rows.readings:
        if each.reading and (each.is_identified or each.dataset in odd):
            by_words.setdefault((each.reading.words, each.is_identified), []).append(each.dataset)
    for (words, is_identified), names in sorted(by_words.items(), key=lambda item: not item[0][1]):
        rows = _printed_names(diagnosis, names)
        if is_identified:
            yield f"On {rows} the numbers fit {words}."
        else:
            yield f"On {rows} they suggest {words}, which is not confirmed."
    if diagnosis.rows.samples:
        yield "Our sample would not be theirs, so such a row is not checked."
    if odd:
        yield (
            f"The fit leaves out what stands out: {_printed_names(diagnosis, odd)}. Our data or "
            "our learner may not be theirs."
        )


def _leak(diagnosis: Diagnosis) -> Iterator[str]:
    if not (leak := diagnosis.leak):
        return
    metric = in_sentence(METRICS[diagnosis.subject.table.metric].title)
    means = sorted(gap.mean for gap in leak.gains.values())
    span = " to ".join(dict.fromkeys(score_text(diagnosis, mean) for mean in (means[0], means[-1])))
    if any(gap.sign("one") > 0 for gap in leak.gains.values()):
        dataset, learner, most = leak.largest
        flatters = "flatters" if "fit_on" in diagnosis.identified else "would flatter"
        yield (
            f"Preprocessing on all rows {flatters} the learners' mean {metric} by {span}, and "
            f"that of {learner} on {dataset} by {score_text(diagnosis, most)}."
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
    for name, measured in diagnosis.variants.items():
        close = diagnosis.scope.fit.reproduced(without(measured, diagnosis.rows.misplaced))
        yield f"The variant {name} reproduces {close.sum():,} of {count(len(close), 'cell')}."


def _value(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3g}"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
