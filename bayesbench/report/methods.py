"""The text on how one study was run, or on what several share and how each differs."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from bayesbench.config.draw import DrawRule
from bayesbench.config.preprocess import Preprocess, preparation_of
from bayesbench.config.report import Item
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import DECOMPOSITION
from bayesbench.protocols.learning_curve import LearningCurve
from bayesbench.protocols.table import read_protocol
from bayesbench.report.citations import Citations
from bayesbench.report.inputs import input_sentences
from bayesbench.report.latex import label_of
from bayesbench.report.latex_text import latex_prose
from bayesbench.report.output import ReportOutput
from bayesbench.report.searches import space_text, way_text
from bayesbench.report.versions import entries_of
from bayesbench.report.view import View, varied
from bayesbench.report.wording import (
    count,
    key_text,
    listing,
    metric_notes,
    own_leaks,
    percent,
    protocol_text,
    steps_text,
    versions_note,
    within_sentence,
)
from bayesbench.storage.manifest import LearnerFacts, Manifest
from bayesbench.storage.results import Results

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
_MEANINGS = {
    "preprocess.label_noise": "the share of training rows whose class is flipped",
    "preprocess.missing_rate": "the share of all values that is removed",
}
_NO_STEPS = "no preprocessing"


class Study(NamedTuple):
    results: Results
    outputs: list[ReportOutput]

    @property
    def name(self) -> str:
        return self.results.facts.config["name"]

    @property
    def mention(self) -> str:
        return rf"\emph{{{latex_prose(self.name)}}}"


class _Learner(NamedTuple):
    """One learner, or the points of a grid, in plain words."""

    name: str
    code: str  # as the config names it
    settings: tuple[str, ...]
    space: str  # that it is tuned over, if any
    way: str


def methods(studies: Sequence[Study], citations: Citations) -> list[str]:
    """Return the methods in LaTeX, a sentence to a line. Of several studies, they have headings."""
    facts = studies[0].results.facts
    if "kind" in facts.protocol:  # or else they are scores that `compare` has read
        parts = _Methods(studies, citations).parts()
    else:
        parts = {"Set-up": _scores_from_elsewhere(facts)}
    parts["Analysis"] = [*_tests(studies, citations), *_all_remarks(studies)]
    if len(studies) == 1:
        return [line for lines in parts.values() for line in lines]
    headed = (["", run_in_heading(name), *lines] for name, lines in parts.items() if lines)
    return [line for lines in headed for line in lines][1:]


def run_in_heading(text: str) -> str:
    return rf"\emph{{{latex_prose(text)}.}}"


def _all_remarks(studies: Sequence[Study]) -> list[str]:
    remarks = [_remarks(study) for study in studies]
    shared = [each for each in remarks[0] if all(each in own for own in remarks)]
    lines = list(map(latex_prose, shared))
    for study, found in zip(studies, remarks, strict=True):
        own = (within_sentence(each) for each in found if each not in shared)
        lines += (f"In {study.mention}, {latex_prose(each)}" for each in own)
    return lines


class _Methods:
    """Describes the first study in full, and each other one by what differs."""

    def __init__(self, studies: Sequence[Study], citations: Citations) -> None:
        self._studies, self._citations = studies, citations
        self._known: dict[str, _Learner] = {}  # what a bare name means: its first description
        self._cited: set[str] = set()

    def parts(self) -> dict[str, list[str]]:
        """Return the sentences by their topic."""
        first, *others = self._studies
        opening = f"We report {len(self._studies)} studies. The study {first.mention} uses"
        set_up = list(self._in_full(first, opening if others else "We use"))
        further = [line for study in others for line in self._by_difference(study)]
        if further:
            further.insert(0, f"These are set up like {first.mention}, except as follows.")
        manifests = [study.results.facts for study in self._studies]
        manifests += [
            study.results.variants[point.variant].facts
            for study in self._studies
            for point in varied(study.results)
            if point.variant in study.results.variants
        ]
        set_up += _libraries(manifests, self._citations)
        if any(set(DECOMPOSITION) & set(each.metric_names) for each in manifests):
            cited = self._citations.cite("kohavi1996bias")
            set_up.append(f"Bias and variance are Kohavi and Wolpert's{cited}.")
        inputs = list(input_sentences(manifests, self._citations))
        return {"Set-up": set_up, "Further studies": further, "The learners' input": inputs}

    def _in_full(self, study: Study, opening: str) -> Iterator[str]:
        facts = study.results.facts
        yield f"{opening} {_datasets(study)}."
        learners = _learners(facts)
        names, tuning = self._introduce(learners)
        yield f"The learner{' is' if len(learners) == 1 else 's are'} {names}."
        protocol, seed = latex_prose(_protocol(facts)), facts.config["seed"]
        if len(facts.learners) > 1:
            yield f"All are evaluated on the same splits of {protocol}, with the seed {seed}."
        else:
            yield f"It is evaluated by {protocol}, with the seed {seed}."
        yield from tuning
        if (steps := self._preparation(facts)) != _NO_STEPS:
            yield f"The data is prepared as follows: {steps}."
        if changes := _varied(study.results):
            yield f"The study {changes}."

    def _by_difference(self, study: Study) -> Iterator[str]:
        """Yield how a variant differs from its study, or a study from the first."""
        parents = [s for s in self._studies if study.results in s.results.variants.values()]
        model = (parents or self._studies)[0]
        facts, usual = study.results.facts, model.results.facts
        clauses: list[str] = []
        tuning: list[str] = []
        own, theirs = ({(d.name, d.fingerprint) for d in each.datasets} for each in (facts, usual))
        if own < theirs:
            clauses.append(f"uses only {latex_prose(listing(facts.dataset_names))}")
        elif own != theirs:
            clauses.append(f"uses other data, namely {_datasets(study)}")
        if set(learners := _learners(facts)) != set(_learners(usual)):
            names, tuning = self._introduce(learners)
            clauses.append(f"{'compares' if len(facts.learners) > 1 else 'runs'} {names}")
        if _protocol(facts) != _protocol(usual):
            clauses.append(f"is evaluated by {latex_prose(_protocol(facts))}")
        if facts.config["seed"] != usual.config["seed"]:
            clauses.append(f"has the seed {facts.config['seed']}")
        if (steps := self._preparation(facts)) != self._preparation(usual):
            clauses.append(f"has {steps}" if steps == _NO_STEPS else f"has these steps: {steps}")
        if changes := _varied(study.results):
            clauses.append(changes)
        elif varied(model.results):
            clauses.append("varies nothing")
        subject = f"The study {study.mention}"
        if parents:
            subject += f" is like {model.mention}" + ", but" * bool(clauses)
        elif not clauses:
            clauses = ["has the same set-up"]
        yield f"{subject} {'. It '.join(clauses)}".strip() + "."
        yield from tuning

    def _introduce(self, learners: list[_Learner]) -> tuple[str, list[str]]:
        """Return the list of these learners, and sentences on how the new ones are tuned."""
        described = []
        spaces: dict[str, list[str]] = {}  # by the way of searching
        for learner in learners:
            known = self._known.get(learner.name)
            if known == learner:
                described.append(latex_prose(learner.name))
                continue
            self._known.setdefault(learner.name, learner)
            notes = list(learner.settings)
            if known and known.space and not learner.space:
                notes.append("not tuned")
            if known and known.settings and not learner.settings:
                notes.append("default settings")
            words = latex_prose(learner.name + f" ({'; '.join(notes)})" * bool(notes))
            if learner.code not in self._cited:
                self._cited.add(learner.code)
                words += self._citations.cite_learner(learner.code)
            described.append(words)
            if learner.space:
                spaces.setdefault(learner.way, []).append(f"{learner.name} ({learner.space})")
        tuning = [
            latex_prose(f"{listing(each)} {'is' if len(each) == 1 else 'are'} {way}.")
            for way, each in spaces.items()
        ]
        return listing(described), tuning

    def _preparation(self, facts: Manifest) -> str:
        """Return the study's steps, and those of the datasets that have their own."""
        usual = steps_text(facts.preprocess) or _NO_STEPS
        text = latex_prose(usual)
        text += self._citations.cite("fayyad1993") if facts.preprocess["method"] == "mdl" else ""
        exceptions: dict[str, list[str]] = {}
        suites = (entry for entry in facts.config["datasets"] if "openml_suite" in entry)
        entries = entries_of(facts) | {f"the suite {e['openml_suite']}": e for e in suites}
        for name, entry in entries.items():
            if entry.get("preprocess") and (own := _own_steps(facts, entry)) != usual:
                exceptions.setdefault(own, []).append(name)
        for own, names in exceptions.items():
            text += latex_prose(f"; but on {listing(names)}, {own}")
        return text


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


def _protocol(manifest: Manifest) -> str:
    """Return the protocol in words, with a learning curve's sizes, which a caption leaves out."""
    text, protocol = protocol_text(manifest), read_protocol(manifest.protocol)
    if not isinstance(protocol, LearningCurve):
        return text
    sizes = [percent(size) if protocol.has_shares else f"{size:,}" for size in protocol.sizes]
    tested = count(protocol.test_size, "row") if protocol.test_size else "a third of the rows"
    trained = listing(sizes) + " of the remaining" * protocol.has_shares
    return f"{text} (testing on {tested}, and training on {trained} rows)"


def _datasets(study: Study) -> str:
    manifest = study.results.facts
    datasets, shapes = manifest.datasets, []
    for fact in ("rows", "attributes", "classes"):
        values = sorted({getattr(dataset, fact) for dataset in datasets})
        if values and values[0]:
            span = f"{values[0]:,}" + f" to {values[-1]:,}" * (len(values) > 1)
            shapes.append(f"{span} {fact}")
    whole_tables = [
        output
        for output in study.outputs
        if output.item and output.item.kind == "datasets" and output.table
        if output.place == "section" and len(output.table.rows) == len(datasets)
    ]
    names = f": {latex_prose(listing(manifest.dataset_names))}"
    if whole_tables:
        names = rf" (Table~\ref{{{label_of(whole_tables[0])}}})"
    sizes = f" of {listing(shapes)}" if shapes else ""
    return f"{count(len(datasets), 'dataset')}{sizes}{names}"


def _learners(manifest: Manifest) -> list[_Learner]:
    """Return the study's learners, with the points of a grid as one if they are run alike."""
    groups: dict[tuple[str, ...], list[LearnerFacts]] = {}
    tunings = manifest.tunings
    for learner in manifest.learners:
        entry, tuning = manifest.entry_of(learner), tunings.get(learner.name)
        steps = _own_steps(manifest, entry) if entry.get("preprocess") else ""
        search = (space_text(tuning), way_text(tuning)) if tuning else ("", "")
        groups.setdefault((learner.group, learner.learner, steps, *search), []).append(learner)
    found = []
    for (group, code, steps, space, way), points in groups.items():
        name, short = points[0].name if len(points) == 1 else group, code.rpartition(":")[2]
        settings = [short] * (short != name.partition("(")[0])
        for key in dict.fromkeys(key for point in points for key in point.params):
            values = dict.fromkeys(str(point.params.get(key, "its default")) for point in points)
            if not any(f"{key}={', '.join(values)}{end}" in name for end in ",)"):
                settings.append(f"{key} = {', '.join(values)}")
        if steps:
            has_others = bool(steps_text(manifest.preprocess))
            settings.append("in place of the study's steps, " * has_others + steps)
        found.append(_Learner(name, code, tuple(settings), space, way))
    return found


def _own_steps(manifest: Manifest, entry: dict[str, Any]) -> str:
    """Return the steps of a dataset or a learner whose `preprocess` overrides the study's."""
    layers = (Preprocess(**part.get("preprocess", {})) for part in (manifest.config, entry))
    return steps_text(preparation_of(*layers).key()) or _NO_STEPS


def _varied(results: Results) -> str:
    values: dict[str, list[str]] = {}
    for point in varied(results):
        values.setdefault(point.key, []).append(point.text)
    each = [
        key_text(key) + (f" ({_MEANINGS[key]})" if key in _MEANINGS else "") + f" over {listing(v)}"
        for key, v in values.items()
    ]
    return latex_prose(f"varies {', and apart from that '.join(each)}") if each else ""


def _libraries(manifests: list[Manifest], citations: Citations) -> Iterator[str]:
    versions: dict[str, dict[str, None]] = {}
    for learner in (learner for manifest in manifests for learner in manifest.learners):
        if (spec := SPECS.get(learner.learner)) and spec.library in learner.code:
            versions.setdefault(spec.library, {})[learner.code[spec.library]] = None
    named = [
        latex_prose(f"{'scikit-learn' if library == 'sklearn' else library} {' or '.join(each)}")
        + (citations.cite("pedregosa2011") if library == "sklearn" else "")
        for library, each in versions.items()
    ]
    if named:
        yield f"The baselines run with {listing(named)}."


def _remarks(study: Study) -> list[str]:
    """Return plain sentences on what a reader must know to read the study's scores rightly."""
    results, manifest = study.results, study.results.facts
    found = []
    if "kind" in manifest.protocol:
        if stand_ins := [dataset.name for dataset in manifest.datasets if dataset.stand_in]:
            found.append(f"Generated data stands in for {listing(stand_ins)}.")
        found += own_leaks(manifest)
        found += metric_notes([View(results, Item(), name) for name in manifest.metric_names])
    scored = results.summary.dropna(subset="value")[["dataset", "learner"]].drop_duplicates()
    pairs = len(manifest.datasets) * len(manifest.learners)
    if missing := pairs - len(scored):
        verb = "has" if missing == 1 else "have"
        found.append(
            f"Of the {pairs:,} pairs of a learner and a dataset, {missing:,} {verb} no score."
        )
    if any(_tests_of(study)) and (
        note := versions_note(View(results, Item()), "a test over datasets")
    ):
        found.append(note.strip())
    return found


def _tests(studies: Sequence[Study], citations: Citations) -> Iterator[str]:
    tests = dict.fromkeys(test for study in studies for test in _tests_of(study))
    if named := [words + citations.cite(*keys) for words, *keys in tests]:
        yield f"Differences are judged by {listing(named)}."


def _tests_of(study: Study) -> Iterator[tuple[str, ...]]:
    for output in study.outputs:
        if (item := output.item) and output.place:
            is_holm = getattr(item, "post_hoc", "") == "wilcoxon_holm"
            yield from [_WILCOXON] if is_holm else _TESTS_OF_ITEMS.get(item.kind, [])
            is_within = "Nadeau and Bengio's" in output.caption + output.note
            if item.kind in ("effect_size", "ablation") and is_within:
                yield "corrected intervals over each dataset's splits", "nadeau2003"
            if item.kind != "table" or _has_marks(study.results, item):
                rules = [DrawRule.parse(text).kind for text in item.draw_rules().values()]
                yield from (_TESTS_OF_RULES[rule] for rule in rules if rule in _TESTS_OF_RULES)


def _has_marks(results: Results, item: Item) -> bool:
    """Return whether an item has marks: not on a learning curve, nor without their learner."""
    against = {name for place, name in item.named("learner") if "against" in place}
    return "size" not in results.summary and against <= set(results.facts.learner_names)
