"""Writes section.tex: the paragraph on how a study was run, its floats and its references."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from bayesbench.config.draw import DrawRule
from bayesbench.config.report import Item
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import DECOMPOSITION
from bayesbench.report.inputs import input_sentences
from bayesbench.report.latex import FEW_FLOATS, figure_label, figure_to_latex, label_of, room_for
from bayesbench.report.latex_text import latex_prose
from bayesbench.report.output import ReportOutput
from bayesbench.report.searches import searches_text
from bayesbench.report.view import View
from bayesbench.report.wording import (
    count,
    listing,
    metric_notes,
    own_leaks,
    preprocess_text,
    protocol_text,
    versions_note,
)
from bayesbench.storage.manifest import LearnerFacts, Manifest
from bayesbench.storage.results import Results

_PREFIX = "bb-"  # BibTeX stops at a key that the paper's own bibliography has too
SIGNATURE = "% Written by bayesbench, which overwrites this file."
_MACROS = [
    r"\begingroup",
    r"\edef\bbfolder{\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi}",
    r"\def\bbcite{\ifdefined\citep\expandafter\citep\else\expandafter\cite\fi}",
]
# Each test's words, and the works to cite for it.
_SIGN = "the sign test", "demsar2006"
_RANKS = "Friedman's test with Nemenyi's post-hoc test", "demsar2006"
_WILCOXON = "Wilcoxon's signed-rank test with Holm's correction", "wilcoxon1945", "holm1979"
_TESTS_OF_ITEMS: dict[str, list[tuple[str, ...]]] = {
    "win_draw_loss": [_SIGN],
    "ratios": [_SIGN],
    "sensitivity": [_SIGN],
    "friedman": [_RANKS],
    "critical_difference": [_RANKS],
    "wilcoxon": [_WILCOXON],
    "leaderboard": [("mean ranks over the datasets",)],
    "effect_size": [("intervals for the mean and the median difference",)],
    "ablation": [("intervals with Bonferroni's correction for the number of parts",)],
    "bayesian": [("Bayesian tests with a region of practical equivalence", "benavoli2017")],
    "mcnemar": [
        ("McNemar's exact test with Holm's correction", "mcnemar1947", "dietterich1998", "holm1979")
    ],
}
_TESTS_OF_RULES: dict[str, tuple[str, ...]] = {
    "t_test": ("the paired t-test over splits",),
    "corrected_t_test": ("the corrected resampled t-test", "nadeau2003"),
    "5x2cv": (r"the combined 5$\times$2cv F-test", "dietterich1998", "alpaydin1999"),
}


class Citations:
    def __init__(self) -> None:
        self._keys: set[str] = set()

    def cite(self, *keys: str) -> str:
        """Return a citation in LaTeX, to follow a word."""
        self._keys.update(keys)
        return rf"~\bbcite{{{','.join(_PREFIX + key for key in keys)}}}" if keys else ""

    def cite_learner(self, name: str) -> str:
        """Return a learner's citation, or "" for one that is not built in."""
        key = key_of(SPECS[name].citation) if name in SPECS else ""
        return self.cite(key) if key in library() else ""

    def entries(self) -> list[str]:
        return [library()[key].replace("{", "{" + _PREFIX, 1) for key in sorted(self._keys)]


def key_of(citation: str) -> str:
    """
    >>> key_of("Robnik-Šikonja and Kononenko (2003). Theoretical and empirical analysis")
    'robnik2003'
    """
    plain = unicodedata.normalize("NFD", citation).encode("ascii", "ignore").decode()
    return re.sub(r"(?s)([a-z]+).*?\((\d{4})\).*", r"\1\2", plain.lower())


@cache
def library() -> dict[str, str]:
    text = files("bayesbench.report").joinpath("library.bib").read_text("utf-8")
    return {found[1]: found[0] for found in re.finditer(r"(?ms)^@\w+\{(\w+),.*?^\}", text)}


def section_and_references(
    results: Results, outputs: list[ReportOutput], tables: dict[str, str]
) -> tuple[str, str]:
    """Return a paper's section and its references. `tables` has LaTeX, by the output's name."""
    citations, floats, waiting = Citations(), 0, False
    body = []
    for output in outputs:
        if table := tables.get(output.name):
            is_long = r"\begin{longtable}" in table
            # A longtable does not float, and would overtake the floats or overfill their page.
            body += [r"\clearpage"] * (is_long and waiting)
            body.append(rf"\input{{\bbfolder tables/{output.name}.tex}}")
            floats, waiting = floats + table.count(r"\begin{table"), not is_long
        if output.figure_width:
            body.append(figure_to_latex(output, r"\bbfolder ").strip())
            floats, waiting = floats + (output.fit.parts if output.fit else 1), True
    has_longtable = any(r"\begin{longtable}" in table for table in tables.values())
    lines = [SIGNATURE, rf"% Needs \usepackage{{booktabs,graphicx{',longtable' * has_longtable}}}"]
    lines += [*_MACROS, *room_for(floats), r"\sloppy"]
    lines += [*setup_text(results, outputs, citations), *_pointers(outputs), "", *body]
    lines += [r"\clearpage"] * (floats > FEW_FLOATS) + [r"\endgroup"]
    return "\n".join(lines) + "\n", "\n\n".join([SIGNATURE, *citations.entries()]) + "\n"


def _pointers(outputs: list[ReportOutput]) -> list[str]:
    labels = {
        "Table": [label_of(output) for output in outputs if output.table],
        "Figure": [figure_label(output) for output in outputs if output.figure_width],
    }
    places = [
        f"{kind}{'s' * (len(each) > 1)}~" + listing([rf"\ref{{{label}}}" for label in each])
        for kind, each in labels.items()
        if each
    ]
    return [f"The results are in {', and in '.join(places)}."] if places else []


def setup_text(results: Results, outputs: list[ReportOutput], citations: Citations) -> list[str]:
    manifest = results.facts
    if "kind" in manifest.protocol:  # or else they are scores that `compare` has read
        sentences = [*_datasets(manifest, outputs), _learners(manifest, citations)]
        sentences += _protocol(manifest, citations)
        views = [View(results, Item(), name) for name in manifest.metric_names]
        sentences += map(latex_prose, metric_notes(views))
    else:
        sentences = _scores_from_elsewhere(manifest)
    return [*sentences, *_gaps(results), *_tests(results, outputs, citations)]


def _scores_from_elsewhere(manifest: Manifest) -> list[str]:
    """Describe scores from outside, whose method is unknown and whose names may not be ours."""
    return [
        latex_prose(
            f"We compare the given scores of {count(len(manifest.learners), 'learner')} "
            f"({listing(manifest.learner_names)}) on {count(len(manifest.datasets), 'dataset')} "
            f"({listing(manifest.dataset_names)})."
        ),
        "% The scores were computed elsewhere. State their protocol and cite their learners.",
    ]


def _datasets(manifest: Manifest, outputs: list[ReportOutput]) -> Iterator[str]:
    datasets, shapes = manifest.datasets, []
    for fact in ("rows", "attributes", "classes"):
        values = sorted({getattr(dataset, fact) for dataset in datasets})
        if values and values[0]:
            span = f"{values[0]:,}" + f" to {values[-1]:,}" * (len(values) > 1)
            shapes.append(f"{span} {fact}")
    whole_tables = [
        output
        for output in outputs
        if output.item and output.item.kind == "datasets" and output.table
        if len(output.table.rows) == len(datasets)
    ]
    names = f": {latex_prose(listing(manifest.dataset_names))}"
    if whole_tables:
        names = rf" (Table~\ref{{{label_of(whole_tables[0])}}})"
    sizes = f" of {listing(shapes)}" if shapes else ""
    yield f"We use {count(len(datasets), 'dataset')}{sizes}{names}."
    if stand_ins := [dataset.name for dataset in datasets if dataset.stand_in]:
        yield latex_prose(f"Generated data stands in for {listing(stand_ins)}.")


def _learners(manifest: Manifest, citations: Citations) -> str:
    groups: dict[str, list[LearnerFacts]] = {}
    for learner in manifest.learners:
        groups.setdefault(learner.group, []).append(learner)
    described = []
    for group, points in groups.items():
        first = points[0]
        name = first.name if len(points) == 1 else group
        code = first.learner.rpartition(":")[2]
        notes = [code] * (code != group) + [*_settings(manifest, points)]
        words = name + f" ({'; '.join(notes)})" * bool(notes)
        described.append(latex_prose(words) + citations.cite_learner(first.learner))
    return f"The learner{' is' if len(described) == 1 else 's are'} {listing(described)}."


def _settings(manifest: Manifest, points: list[LearnerFacts]) -> Iterator[str]:
    first = points[0]
    for key in first.params:
        values = dict.fromkeys(str(point.params.get(key)) for point in points)
        yield f"{key} = {', '.join(values)}"
    yield from searches_text(manifest, [point.name for point in points])


def _protocol(manifest: Manifest, citations: Citations) -> Iterator[str]:
    config = manifest.config
    yield latex_prose(
        f"They are evaluated by {protocol_text(manifest)}, on the same splits for every learner, "
        f"with the seed {config['seed']}."
        if len(manifest.learners) > 1
        else f"It is evaluated by {protocol_text(manifest)}, with the seed {config['seed']}."
    )
    steps = latex_prose(preprocess_text(manifest.preprocess))
    steps += citations.cite("fayyad1993") if manifest.preprocess["method"] == "mdl" else ""
    if any(entry.get("preprocess") for entry in config["datasets"] + config["learners"]):
        steps += ", except where a dataset or a learner has its own"
    yield f"The data is prepared as follows: {steps}."
    yield from map(latex_prose, own_leaks(manifest))
    entries = {learner.name: manifest.entry_of(learner) for learner in manifest.learners}
    yield from map(latex_prose, input_sentences(manifest, entries))
    yield from _libraries(manifest, citations)
    if set(DECOMPOSITION) & set(manifest.metric_names):
        yield f"Bias and variance are Kohavi and Wolpert's{citations.cite('kohavi1996bias')}."


def _libraries(manifest: Manifest, citations: Citations) -> Iterator[str]:
    versions = {
        spec.library: learner.code[spec.library]
        for learner in manifest.learners
        if (spec := SPECS.get(learner.learner)) and spec.library in learner.code
    }
    named = [
        latex_prose(f"{'scikit-learn' if library == 'sklearn' else library} {version}")
        + (citations.cite("pedregosa2011") if library == "sklearn" else "")
        for library, version in versions.items()
    ]
    if named:
        yield f"The baselines run with {listing(named)}."


def _gaps(results: Results) -> Iterator[str]:
    manifest = results.facts
    scored = results.summary.dropna(subset="value")[["dataset", "learner"]].drop_duplicates()
    pairs = len(manifest.datasets) * len(manifest.learners)
    if missing := pairs - len(scored):
        verb = "has" if missing == 1 else "have"
        yield f"Of the {pairs:,} pairs of a learner and a dataset, {missing:,} {verb} no score."


def _tests(results: Results, outputs: list[ReportOutput], citations: Citations) -> Iterator[str]:
    tests: list[tuple[str, ...]] = []
    for output in outputs:
        if item := output.item:
            is_holm = getattr(item, "post_hoc", "") == "wilcoxon_holm"
            tests += [_WILCOXON] if is_holm else _TESTS_OF_ITEMS.get(item.kind, [])
            if item.kind in ("effect_size", "ablation") and "Nadeau and Bengio's" in output.caption:
                tests.append(("corrected intervals over each dataset's splits", "nadeau2003"))
            if item.kind != "table" or _has_marks(results, item):
                rules = [DrawRule.parse(text).kind for text in item.draw_rules().values()]
                tests += [_TESTS_OF_RULES[rule] for rule in rules if rule in _TESTS_OF_RULES]
    if named := [words + citations.cite(*keys) for words, *keys in dict.fromkeys(tests)]:
        yield f"Differences are judged by {listing(named)}."
        if note := versions_note(View(results, Item()), "a test over datasets"):
            yield latex_prose(note.strip())


def _has_marks(results: Results, item: Item) -> bool:
    """Return whether an item has marks: not on a learning curve, nor without their learner."""
    against = {name for place, name in item.named("learner") if "against" in place}
    return "size" not in results.summary and against <= set(results.facts.learner_names)
