"""Says how each learner's numeric, nominal and missing values were prepared."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from bayesbench.config.preprocess import Preprocess, preparation_of
from bayesbench.learners.registry import SPECS
from bayesbench.learners.spec import LearnerSpec, Matrix
from bayesbench.report.citations import Citations
from bayesbench.report.latex_text import latex_prose
from bayesbench.report.wording import listing
from bayesbench.storage.manifest import LearnerFacts, Manifest

_TUNED = "tuned"
# These two stand among the names of steps.
_NO_SCALING, _FILLED = "scale: none", "missing: none left"
_LEFT = "left to the learner"
_MDL = "discretized by MDL"
_UNKNOWN = "prepared as the learner's code asks"
_ENCODED = {
    "one_hot": "one-hot encoded",
    "codes": "coded as integers",
    _TUNED: "encoded as tuning chose",
}
_SCALED = {
    "standard": "standardized",
    "minmax": "scaled to lie from 0 to 1",
    "none": "left unscaled",
    _TUNED: "scaled as tuning chose",
}
_IMPUTED = {
    "one_hot": "replaced by the mean or by all-zero indicators",
    "codes": "replaced by the mean or the mode",
    _TUNED: "replaced by the mean, or as the tuned encoding has it",
}
_KEPT = {
    "one_hot": "left to the learner if numeric, and else given all-zero indicators",
    "codes": _LEFT,
    _TUNED: "left to the learner if numeric, and else as the tuned encoding has it",
}
_OF_NETWORKS = {
    "impute": _IMPUTED["codes"],
    "category": "made a value of their own",
    "skip": _LEFT,
    _TUNED: "treated as tuning chose",
}
_WRAPPERS = "sklearn.pipeline", "sklearn.model_selection", "sklearn.calibration"
_SUBJECTS = "numeric attributes", "nominal attributes", "missing values"
_MOST_NAMED = 3  # learners of the most common treatment, before it is given as "otherwise"

_Steps = list[set[str]]  # the names of those that a learner got, for each entry of `datasets`


class _Input(NamedTuple):
    """What becomes of each kind of value, to follow "are"; "" if the steps leave none."""

    numeric: str = _LEFT
    nominal: str = _LEFT
    missing: str = _LEFT


def input_sentences(manifests: Sequence[Manifest], citations: Citations) -> Iterator[str]:
    """Yield a sentence in LaTeX for each kind of value that the datasets have.

    It covers every learner as it first ran. A study in which one ran otherwise gets a sentence too.
    """
    datasets = [dataset for manifest in manifests for dataset in manifest.datasets]
    occurs = (
        any(dataset.numeric for dataset in datasets),
        any(dataset.attributes > dataset.numeric for dataset in datasets),
        any(dataset.missing for dataset in datasets),
    )
    inputs = [{each.name: _input_of(facts, each) for each in facts.learners} for facts in manifests]
    sentences = []
    for kind, subject in enumerate(_SUBJECTS):
        if not occurs[kind]:
            continue
        usual: dict[str, str] = {}
        for name, found in (pair for each in inputs for pair in each.items()):
            usual[name] = usual.get(name) or found[kind]
        if words := _by_treatment(usual, citations, is_everyone=all(usual.values())):
            sentences.append(f"{subject.capitalize()} are {words}.")
        for manifest, each in zip(manifests, inputs, strict=True):
            changed = {name: own[kind] for name, own in each.items() if own[kind] != usual[name]}
            if words := _by_treatment(changed, citations, is_everyone=False):
                study = latex_prose(manifest.config["name"])
                sentences.append(rf"In \emph{{{study}}}, {subject} are {words}.")
    if sentences:
        yield "A last step, fitted on the training rows alone, prepares each learner's input."
        yield from sentences
    if unknown := {n: None for each in inputs for n, own in each.items() if _UNKNOWN in own}:
        yield f"% State how the input of {latex_prose(listing(list(unknown)))} was prepared."


def _by_treatment(treatments: dict[str, str], citations: Citations, is_everyone: bool) -> str:
    """Return each treatment with its learners. Of everyone, the most common needs no names."""
    groups: dict[str, list[str]] = {}
    for name, words in treatments.items():
        if words:
            cited = citations.cite("fayyad1993") if words == _MDL else ""
            groups.setdefault(latex_prose(words) + cited, []).append(name)
    if not groups:
        return ""
    common = max(groups, key=lambda words: len(groups[words]))
    if is_everyone and len(groups) == 1:
        return common
    is_unnamed = is_everyone and len(groups[common]) > _MOST_NAMED
    clauses = [
        f"{words} for {latex_prose(listing(names))}"
        for words, names in groups.items()
        if not (is_unnamed and words == common)
    ]
    *others, last = clauses + [f"otherwise {common}"] * is_unnamed
    return "; ".join([*others, "and " * bool(others) + last])


def _input_of(manifest: Manifest, learner: LearnerFacts) -> _Input:
    entry = manifest.entry_of(learner)
    steps = _steps_by_dataset(manifest, entry)
    if spec := SPECS.get(learner.learner):
        tuning = manifest.tunings.get(learner.name)
        found = _of_ours(
            spec, learner.params | dict.fromkeys(tuning.grid if tuning else (), _TUNED), steps
        )
    else:
        found = _of_outside(entry.get("input") or _default_form(learner), steps)
    if steps and all(
        "discretize" in each and each.isdisjoint({"encode", "steps"}) for each in steps
    ):
        found = found._replace(numeric="")
    if steps and all("encode" in each and "steps" not in each for each in steps):
        found = found._replace(nominal="")
    return found._replace(missing="") if steps and all(_FILLED in each for each in steps) else found


def _steps_by_dataset(manifest: Manifest, entry: dict[str, Any]) -> _Steps:
    found = []
    for dataset in manifest.config["datasets"]:
        parts = manifest.config, dataset, entry
        layers = [Preprocess(**part["preprocess"]) for part in parts if part.get("preprocess")]
        steps = preparation_of(*layers).effective().steps
        names = {step.name for step in steps}
        if "scale" not in names and any("scale" in layer.stated() for layer in layers):
            names.add(_NO_SCALING)
        if any(step.methods in (("impute",), ("drop",)) for step in steps):
            names.add(_FILLED)
        found.append(names)
    return found


def _of_ours(spec: LearnerSpec, params: dict[str, Any], steps: _Steps) -> _Input:
    if spec.matrix:
        return _of_baseline(spec.matrix, params, steps)
    numeric = missing = _LEFT
    if "discretize" in spec.params:
        method, bins = params.get("discretize", "mdl"), params.get("bins", 10)
        numeric = {"mdl": _MDL, _TUNED: "discretized as tuning chose"}.get(method) or (
            f"cut into {'a tuned number of' if bins == _TUNED else bins} bins of "
            + method.replace("_", " ")
        )
    if "missing" in spec.params:
        missing = _OF_NETWORKS[params.get("missing", "impute")]
    return _Input(numeric, _LEFT, missing)


def _of_baseline(matrix: Matrix, params: dict[str, Any], steps: _Steps) -> _Input:
    condition = ""
    if matrix.only_with:
        key, value = matrix.only_with
        if params.get(key) not in (value, _TUNED):
            return _Input()
        condition = f" where tuning chose {key} = {value}" * (params[key] == _TUNED)
    encode, scale = params.get("encode", "one_hot"), params.get("scale")
    if not scale:  # a study's own `scale`, even as none, replaces the default
        is_replaced = [not each.isdisjoint({"scale", _NO_SCALING}) for each in steps]
        scale = "none" if all(is_replaced) else matrix.scale
        unless = " unless a dataset's preprocessing says otherwise"
        condition_of_scale = unless * (any(is_replaced) and scale != "none")
    else:
        condition_of_scale = ""
    numeric = _unscaled(steps) if scale == "none" else _SCALED[scale] + condition_of_scale
    nominal = _ENCODED[encode] + " and scaled like numbers" * (
        encode == "codes" and scale != "none"
    )
    missing = (_KEPT if matrix.takes_missing else _IMPUTED)[encode]
    return _Input(*(words + condition for words in (numeric, nominal, missing)))


def _unscaled(steps: _Steps) -> str:
    is_scaled = any(not each.isdisjoint({"scale", "steps"}) for each in steps)
    return "not scaled further" if is_scaled else _SCALED["none"]


def _of_outside(form: str | None, steps: _Steps) -> _Input:
    if form == "one_hot":
        return _Input(_unscaled(steps), _ENCODED[form], _IMPUTED[form])
    if form == "codes":
        return _Input(_MDL, _ENCODED[form], _OF_NETWORKS["category"])
    return _Input() if form else _Input(_UNKNOWN, _UNKNOWN, _UNKNOWN)


def _default_form(learner: LearnerFacts) -> str | None:
    """Return the input of an outside learner that names none, or None if that is not on record.

    Only one of our learners, a subclass or a pipeline that ends in one gets the table as it is.
    """
    if learner.takes_tables is not None:
        return "table" if learner.takes_tables else "one_hot"
    is_plain = learner.learner.startswith("sklearn.") and not learner.learner.startswith(_WRAPPERS)
    return "one_hot" if is_plain else None
