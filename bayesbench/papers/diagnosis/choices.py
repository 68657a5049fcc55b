"""The choices that a paper may have made, and the study that each combination stands for."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any

from bayesbench.preprocess.cuts import METHODS
from bayesbench.preprocess.preparation import NO_CUTS, describe_method, takes_bins

OPTIONS: dict[str, tuple[Any, ...]] = {
    "discretizer": tuple(METHODS),
    "bins": (2, 3, 4, 5, 7, 10, 15, 20),  # and one more or one fewer than the best
    "fit_on": ("train", "all"),
    "missing": ("keep", "impute", "category"),
    "smoothing": ("m", "laplace"),
    "folds": (2, 3, 5, 10),
    "stratified": (True, False),
}
_WORDS = {
    ("fit_on", "train"): "preprocessing fitted on the training rows",
    ("fit_on", "all"): "preprocessing fitted on all rows",
    ("missing", "keep"): "missing values left to the learner",
    ("missing", "impute"): "missing values imputed",
    ("missing", "category"): "a missing value as one more value",
    ("smoothing", "m"): "the m-estimate",
    ("smoothing", "laplace"): "Laplace's estimate",
    ("stratified", True): "stratified folds",
    ("stratified", False): "unstratified folds",
}


@dataclass(frozen=True)
class Candidate:
    """One protocol. The defaults are those of a study that says nothing."""

    discretizer: str = "mdl"
    bins: int | None = None  # None if the discretizer takes none
    fit_on: str = "train"
    missing: str = "keep"
    smoothing: str = "m"
    folds: int = 10
    stratified: bool = True

    def changed(self, **choices: Any) -> "Candidate":
        other = replace(self, **choices)
        return replace(other, bins=(other.bins or 10) if takes_bins(other.discretizer) else None)

    def differences(self, other: "Candidate") -> list[str]:
        return [f.name for f in fields(self) if getattr(self, f.name) != getattr(other, f.name)]

    def neighbours(self, options: dict[str, tuple[Any, ...]]) -> Iterator["Candidate"]:
        """Yield the candidates that differ from this in one choice."""
        adjacent = (self.bins - 1, self.bins + 1) if self.bins else ()
        for choice, values in options.items():
            for value in (*values, *(n for n in adjacent if n > 1 and choice == "bins")):
                if (other := self.changed(**{choice: value})) != self:
                    yield other

    def preprocess(self) -> dict[str, Any]:
        cuts: dict[str, Any] = {"method": self.discretizer, "fit_on": self.fit_on}
        return {
            "missing": self.missing,
            "discretize": cuts | ({"bins": self.bins} if self.bins else {}),
        }

    def words(self, choice: str) -> str:
        value = getattr(self, choice)
        if choice == "discretizer":
            if value == NO_CUTS:
                return "no discretization"
            return describe_method(value, 0).removeprefix("0 ")
        return _WORDS.get((choice, value), f"{value} {choice}")

    def describe(self, choices: list[str] | None = None) -> list[str]:
        """Return a phrase for each of these choices, or for all. Bins go with their method."""
        chosen = [c for c in OPTIONS if c in (choices or OPTIONS) and getattr(self, c) is not None]
        if {"discretizer", "bins"} <= set(chosen):
            return [describe_method(self.discretizer, self.bins or 0), *map(self.words, chosen[2:])]
        return [self.words(choice) for choice in chosen]
