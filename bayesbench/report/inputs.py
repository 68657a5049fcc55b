"""Says how the input of each baseline, and of each user's class, was prepared."""

from collections.abc import Iterator
from typing import Any

from bayesbench.config.preprocess import Preprocess, preparation_of
from bayesbench.learners.registry import SPECS
from bayesbench.report.wording import listing
from bayesbench.storage.manifest import LearnerFacts, Manifest

_TUNED = "tuned"
_NO_SCALING = "scale: none"  # stands among the names of steps
_ENCODED = {
    "one_hot": "one-hot encoded",
    "codes": "coded as integers",
    _TUNED: "encoded as tuning chose",
}
_SCALED = {
    "standard": "standardized",
    "minmax": "scaled to lie from 0 to 1",
    "none": "unscaled",
    _TUNED: "scaled as tuning chose",
}
_IMPUTED = {
    "one_hot": "a missing number became the mean, and a missing label set no indicator",
    "codes": "a missing value became the mean or the mode",
    _TUNED: "a missing number became the mean",
}
_KEPT = {
    "one_hot": "a missing number was left to the learner, and a missing label set no indicator",
    "codes": "a missing value was left to the learner",
    _TUNED: "a missing number was left to the learner",
}
_AS_THEY_ARE = "nominal, numeric and missing values were taken as they were"
_RESCALING_STEPS = {"scale", "discretize", "steps"}


def input_sentences(manifest: Manifest, entries: dict[str, dict[str, Any]]) -> Iterator[str]:
    """Yield a sentence for each way to prepare input. `entries` are the config's, by learner."""
    baselines: dict[str, list[str]] = {}
    unscaled: dict[str, list[str]] = {}
    has_numbers = any(dataset.numeric for dataset in manifest.datasets)
    for learner in manifest.learners:
        steps = _steps_by_dataset(manifest, entries[learner.name])
        if spec := SPECS.get(learner.learner):
            if spec.is_baseline and learner.learner != "Majority":  # which reads no input
                baselines.setdefault(_of_baseline(learner, steps), []).append(learner.name)
        elif has_numbers and entries[learner.name].get("input") != "codes":
            is_raw = [each.isdisjoint(_RESCALING_STEPS) for each in steps]
            if any(is_raw):
                where = "" if all(is_raw) else ", except where a dataset has its own steps"
                unscaled.setdefault(where, []).append(learner.name)
    for words, names in baselines.items():
        yield f"For {listing(names)}, {words}."
    if baselines.keys() - {_AS_THEY_ARE}:
        yield "This came after any steps above, and was fitted on the training rows."
    for where, names in unscaled.items():
        yield f"The input of {listing(names)} was not scaled beforehand{where}."


def _steps_by_dataset(manifest: Manifest, entry: dict[str, Any]) -> list[set[str]]:
    """Return the names of the steps that the learner got, for each entry of `datasets`."""
    found = []
    for dataset in manifest.config["datasets"]:
        parts = manifest.config, dataset, entry
        layers = [Preprocess(**part["preprocess"]) for part in parts if part.get("preprocess")]
        names = {step.name for step in preparation_of(*layers).effective().steps}
        if "scale" not in names and any("scale" in layer.stated() for layer in layers):
            names.add(_NO_SCALING)
        found.append(names)
    return found


def _of_baseline(learner: LearnerFacts, steps: list[set[str]]) -> str:
    matrix = SPECS[learner.learner].matrix
    params = learner.params | dict.fromkeys(learner.tuning.grid if learner.tuning else (), _TUNED)
    if matrix is None:
        return _AS_THEY_ARE
    condition = ""
    if matrix.only_with:
        key, value = matrix.only_with
        if params.get(key) not in (value, _TUNED):
            return _AS_THEY_ARE
        condition = f"where tuning chose {key} = {value}, " * (params[key] == _TUNED)
    encode = params.get("encode", "one_hot")
    scaled = _SCALED[params.get("scale") or matrix.scale]
    by_study = ["scale" in each for each in steps]
    is_off = [_NO_SCALING in each for each in steps]
    if all(by_study) and params.get("scale") in (None, "none"):
        scaled = "scaled by the preprocessing alone"
    elif all(is_off) and not params.get("scale"):
        scaled = _SCALED["none"]
    elif (any(by_study) and params.get("scale") in (None, "none")) or (
        any(is_off) and not params.get("scale")
    ):
        scaled += " unless a dataset's preprocessing said otherwise"
    numbers = "all columns" if encode == "codes" and not any(by_study) else "numeric columns"
    return (
        f"{condition}nominal columns were {_ENCODED[encode]} and {numbers} were {scaled}; "
        f"{(_KEPT if matrix.takes_missing else _IMPUTED)[encode]}"
    )
