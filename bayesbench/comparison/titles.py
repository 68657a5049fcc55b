"""Finds the learner, dataset, metric and fold in titles, and chooses the columns to compare."""

import re
from statistics import median

from bayesbench.comparison import vocabulary as names
from bayesbench.comparison.cells import is_fraction, parse
from bayesbench.comparison.roles import Roles
from bayesbench.metrics.directions import words
from bayesbench.support.text import bare

Titles = dict[str, dict[str, str]]  # for each column of scores, the keys that its title gives


def read_titles(roles: Roles) -> Titles:
    titles = _of_metrics(roles) if roles.across == "metric" else _of_names(roles)
    if not titles:
        raise roles.grid.error("give the columns dataset, learner and value, or one per learner")
    return titles


def _of_metrics(roles: Roles) -> Titles:
    columns, wanted, values = roles.columns("scores"), roles.flags.metric, roles.columns("value")
    titles = {c: {"fold": r[0], "metric": r[1]} for c in columns if (r := names.resample_of(c))}
    titles = titles or {c: {"metric": c if names.stem(c) else ""} for c in columns}
    metrics = [title["metric"] for title in titles.values()]
    if asked := names.matching(wanted, metrics):
        roles.give("bookkeeping", roles.columns("value", "metric"))
    main = [m for m in metrics if re.fullmatch(roles.producer.main_metric, bare(m))]
    chosen = asked or (main if not wanted else []) or metrics
    titles = {column: title for column, title in titles.items() if title["metric"] in chosen}
    titles = {column: {} for column in values} if values and not asked else titles
    for column in columns:
        is_outcome = roles.producer.signature or names.mentions_metric(column)
        roles.give("bookkeeping" if is_outcome else "fact", [column])
    roles.give("scores", list(titles))
    return titles


def _of_names(roles: Roles) -> Titles:
    roles.give("scores", roles.columns("value"))
    unsure = [column for column in roles.columns("scores") if column not in roles.flags.keep]
    is_numbered = re.match("(?i)folds?|resample", roles.rows.columns[0])
    if unsure and unsure == roles.columns("scores") and roles.across == "learner":
        are_folds = all(names.is_resample(c) or (is_numbered and c.isdigit()) for c in unsure)
        if are_folds or all(map(names.is_metric, unsure)):
            raise roles.grid.error(
                f"the columns {', '.join(unsure[:5])} are {'resamples' if are_folds else 'metrics'}"
                ", so there is only one learner. A comparison needs two. If a column names the "
                "learners, give it with --learner-column; if these are learners, use --keep"
            )
    roles.give("bookkeeping", list(filter(names.is_time, unsure)))
    roles.give("summary", list(filter(names.is_summary, unsure)))
    roles.give("fact", [c for c in unsure if c[0] in "Δ∆" and names.mentions_metric(c[1:])])
    titles = _split(roles)
    if len({title["metric"] for title in titles.values()}) == 1 and not roles.columns("metric"):
        roles.give("fact", [column for column in _facts(roles) if column in unsure])
    parts = {column: "".join(roles.grid.parts[column]) for column in roles.columns("scores")}
    for column, own in parts.items():
        if column in unsure and (not own or list(parts.values()).count(own) > 1):
            raise roles.grid.error("give these numbers a title of their own", column=column)
    return {column: titles[column] for column in roles.columns("scores")}


def _split(roles: Roles) -> Titles:
    """Split titles by the header's line that names metrics, or else by their words."""
    parts = {column: roles.grid.parts[column] for column in roles.columns("scores")}
    levels = [i for own in parts.values() for i, p in enumerate(own) if names.metric_in(p)]
    titles = {}
    for column, own in parts.items():
        text = column
        if column in roles.deviations:
            text = re.sub(r"(?i)^(mean|avg)[ _.]|[ _.](mean|avg)$", "", text)
        fold, text = names.resample_of(text) or ("", text)
        name, metric = names.name_and_metric(text or column)
        if levels and len(own) > 1:
            metric = own[levels[0]]
            name = text.replace(metric, "", 1).strip()
        titles[column] = {roles.across: name, "metric": metric, "fold": fold}
    found = [title[roles.across] for title in titles.values()]
    asked = names.matching(roles.flags.metric, [title["metric"] for title in titles.values()])
    # One title such as "Focal loss" is a learner's name, unless "Focal" comes again.
    if not levels and not all(title["metric"] for title in titles.values()):
        for column in (c for c, name in zip(titles, found, strict=True) if found.count(name) == 1):
            if (titles[column]["metric"] or titles[column]["fold"]) and not asked:
                titles[column] = {roles.across: column, "metric": ""}
    if asked:
        _set_unnamed_aside(titles, roles)
    return titles


def _set_unnamed_aside(titles: Titles, roles: Roles) -> None:
    """Leave out the titles without a metric beside those with it, unless they may hold it too."""
    owners = {frozenset(words(own[roles.across])) for own in titles.values() if own["metric"]}
    spelled = {frozenset(words(column)) for column in titles}
    for column in (c for c in titles if not titles[c]["metric"] and c not in roles.flags.keep):
        titles[column]["metric"], own = names.UNNAMED, set(words(column))
        # Words that each learner has, as in `A_purity` and `B_purity`, name another metric.
        rests = [own - owner for owner in owners if owner < own and len(owners) > 1]
        is_other = any(all(owner | rest in spelled for owner in owners) for rest in rests)
        is_other |= any(c != column and t[roles.across] == column for c, t in titles.items())
        if not is_other and roles.rows[column].map(is_fraction).any():
            cure = f"Pass --keep '{column}' if it holds {roles.flags.metric}, or else --ignore"
            raise roles.grid.error(f"unlike others, it names no metric. {cure}", column=column)


def _facts(roles: Roles) -> list[str]:
    """Return the columns that hold counts past the others' range, or signed differences, or that
    come after each of three learners or more, under one title or under the learner's own."""
    texts = {column: roles.rows[column] for column in roles.columns("scores")}
    values = {
        c: [p.value for t in texts[c] if (p := parse(t)) and p.unit > 0] or [0] for c in texts
    }
    whole = [c for c in texts if all(value % 1 == 0 for value in values[c])]
    tops = [max(values[column]) for column in texts if column not in whole]
    is_bounded = len(tops) > 1 and max(tops) <= 100 and not names.is_time(roles.flags.metric or "")
    limit = (1 if max(tops) <= 1 else 100) if is_bounded else float("inf")
    facts = [c for c in whole if median(values[c]) > limit]
    signed = [column for column in texts if texts[column].str.match(r"\+\.?\d").any()]
    facts += signed if 2 * len(signed) < len(texts) else []
    pairs = list(zip(list(texts)[::2], list(texts)[1::2], strict=False))
    is_small = all(3 * median(values[b]) < median(values[a]) for a, b in pairs)
    if is_small and names.is_share(roles.flags.metric or "") and len(pairs) > 2:
        facts += [b for _, b in pairs] * (len({b.removeprefix(a) for a, b in pairs}) == 1)
    parts = [roles.grid.parts[column] for column in texts]
    again = [i for i, own in enumerate(parts) if any(own) and parts.count(own) > 2]
    return facts + [list(texts)[i] for i in again if not any(j + 1 in again for j in again)]
