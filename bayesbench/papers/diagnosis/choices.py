"""The choices that a paper may have made, and the study that each combination stands for.

A choice has the name that findings.csv gives it: `folds` for the whole table, and `kNN: scale`
for one column.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from bayesbench.papers.diagnosis.columns import (
    AS_THE_TABLE,
    CHOICES,
    TUNE_FOLDS,
    Column,
    Entry,
    takes,
)
from bayesbench.preprocess.cuts import METHODS
from bayesbench.preprocess.preparation import NO_CUTS, takes_bins

Move = dict[str, Any]  # new values for some choices
Options = dict[str, tuple[Any, ...]]
HOLDOUT = "holdout"

# The choices of a whole table. The first value is that of a study that says nothing.
OPTIONS: Options = {
    "discretizer": tuple(METHODS),
    "bins": (10, 2, 3, 4, 5, 7, 15, 20),  # and one more or one fewer than the best
    "fit_on": ("train", "all"),
    "missing": ("keep", "impute", "category", "drop"),
    "smoothing": ("m", "laplace"),
    "folds": (10, 2, 3, 5),
    "stratified": (True, False),
    "shuffle": (True, False),
    "kind": ("cross_validation", HOLDOUT),
    "test_size": (1 / 3, 0.2, 0.5, 0.8, 0.95),
    "resample": ("none", "smote", "over", "under"),
    "select": ("all", 10, 5, 20),
}
DEFAULTS = {choice: values[0] for choice, values in OPTIONS.items()}
SPLITS = ("kind", "folds", "test_size", "stratified", "shuffle")
_STEPS = ("resample", "select")
_AS_SHIPPED = "defaults"  # marks a candidate whose learners take nothing from the stated study
_LIBRARY_ITERATIONS = 100  # scikit-learn's, which unscaled input uses up


class Candidate(Mapping[str, Any]):
    """A value for each choice that has an effect."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = dict(values)

    def __getitem__(self, choice: str) -> Any:
        return self._values[choice]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(frozenset(self._values.items()))

    def __repr__(self) -> str:
        return repr(self._values)

    def differences(self, other: "Candidate") -> list[str]:
        """Return the choices of this candidate that the other lacks, or makes otherwise."""
        return [choice for choice, value in self.items() if other.get(choice) != value]

    def of(self, column: str) -> dict[str, Any]:
        """Return a column's own choices by their plain names, or for "" those of the table."""
        return {split(c)[1]: value for c, value in self.items() if split(c)[0] == column}

    @property
    def is_leaky(self) -> bool:
        """Whether the test rows' classes reach the preprocessing."""
        supervised = self.get("discretizer") == "mdl" or _has_steps(self)
        return supervised and self["fit_on"] == "all"


def own(column: str, name: str) -> str:
    """Return the name of a column's own choice."""
    return f"{column}: {name}"


def split(choice: str) -> tuple[str, str]:
    """Return a choice's column, which is empty for the whole table, and its plain name."""
    column, _, name = choice.rpartition(": ")
    return column, name


def _has_steps(values: Mapping[str, Any]) -> bool:
    return any(values[step] != DEFAULTS[step] for step in _STEPS)


@dataclass(frozen=True)
class Space:
    """All the candidates for a table."""

    columns: Mapping[str, Column]
    metrics: list[str]
    stated: Mapping[str, Any] = field(default_factory=dict)  # choices of the whole table
    kept: Mapping[str, Any] = field(default_factory=dict)  # its sections `scale` and `encode`

    @property
    def start(self) -> Candidate:
        return self.candidate({})

    def candidate(self, wanted: Mapping[str, Any]) -> Candidate:
        """Return the candidate with these values, and with the stated ones for other choices."""
        values: dict[str, Any] = {}
        for title, column in self.columns.items():
            learner = wanted.get(own(title, "learner"), column.learners[0])
            options = self._own_options(column, learner)
            chosen = {name: wanted.get(own(title, name), each[0]) for name, each in options.items()}
            values |= {
                own(title, n): value for n, value in _effective(column, chosen, options).items()
            }
        table = {c: wanted.get(c, self.stated.get(c, usual)) for c, usual in DEFAULTS.items()}
        is_cut = any(self.is_discretized(values, title) for title in self.columns)
        learners = [values[own(title, "learner")] for title in self.columns]
        is_holdout = table["kind"] == HOLDOUT
        has_effect = {
            "discretizer": is_cut,
            "bins": is_cut and takes_bins(table["discretizer"]),
            "fit_on": is_cut or table["missing"] == "impute" or _has_steps(table),
            "smoothing": any(takes(learner, "smoothing") for learner in learners),
            "folds": not is_holdout,
            "shuffle": not is_holdout,
            "test_size": is_holdout,
        }
        return Candidate({c: v for c, v in table.items() if has_effect.get(c, True)} | values)

    def changed(self, candidate: Candidate, move: Move) -> Candidate:
        """Return the candidate after a move. Another learner starts from its own defaults."""
        anew = {split(c)[0] for c in move if split(c)[1] == "learner" and move[c] != candidate[c]}
        return self.candidate(
            {c: v for c, v in candidate.items() if split(c)[0] not in anew} | move
        )

    def options(self, candidate: Candidate) -> Options:
        """Return the values of each choice of the candidate, with the stated one first."""
        options = {
            choice: tuple(dict.fromkeys([self.stated.get(choice, values[0]), *values]))
            for choice, values in OPTIONS.items()
        }
        for title, column in self.columns.items():
            found = self._own_options(column, candidate[own(title, "learner")])
            options |= {own(title, name): values for name, values in found.items()}
        return {choice: options[choice] for choice in candidate}

    def sound(self, protocol: Candidate, readings: Candidate) -> Candidate:
        """Return the learners of `readings` with our defaults, under `protocol` less any leak."""
        values = {choice: protocol[choice] for choice in (*SPLITS, *_STEPS) if choice in protocol}
        values["missing"] = "drop" if protocol["missing"] == "drop" else "keep"
        learners = {own(t, "learner"): readings[own(t, "learner")] for t in self.columns}
        return Candidate(values | learners | {_AS_SHIPPED: True})

    def contradictions(self, candidate: Candidate) -> list[str]:
        """Return the columns' own choices in which the candidate is against the stated study."""
        found = []
        for title, column in self.columns.items():
            entry = column.stated or {}
            given = {*self.kept, *entry.get("preprocess", ()), *entry.get("params", ())}
            given |= {"learner"} if entry else set()
            found += [own(title, name) for name in given]
            # A paper that discretizes may still leave the numbers to its trees.
            found += [own(title, "learner")] * ("discretizer" in self.stated)
        start = self.start
        return [c for c in candidate.differences(start) if c in found and c in start]

    def is_discretized(self, values: Mapping[str, Any], title: str) -> bool:
        """Return whether the column's learner gets the bins of the table's discretizer."""
        learner = values[own(title, "learner")]
        if "discretize" in self.columns[title].entry(learner).get("preprocess", {}):
            return False
        return takes(learner, "discretize") or values.get(own(title, "discretize"), False)

    def study(
        self, candidate: Candidate, datasets: list[Entry], titles: Iterable[str], repeats: int
    ) -> dict[str, Any]:
        if _AS_SHIPPED in candidate:
            steps = _steps(candidate, is_cut=False)
            learners = [
                self.columns[t].plain(candidate[own(t, "learner")]) | {"name": t} for t in titles
            ]
        else:
            is_cut = {title: self.is_discretized(candidate, title) for title in titles}
            steps = {**self.kept, **_steps(candidate, any(is_cut.values()))}
            learners = [
                self._learner(candidate, t, "discretize" in steps and not is_cut[t]) for t in is_cut
            ]
        protocol = {choice: candidate[choice] for choice in SPLITS if choice in candidate}
        protocol["repeats"] = repeats if candidate.get("shuffle", True) else 1
        return {
            "datasets": datasets,
            "preprocess": steps,
            "protocol": protocol,
            "learners": learners,
            "metrics": self.metrics,
        }

    def _own_options(self, column: Column, learner: str) -> Options:
        entry = column.entry(learner)
        steps = {**self.kept, **entry.get("preprocess", {})}
        given = {name: method_of(steps[name]) for name in ("scale", "encode") if name in steps}
        given |= entry.get("params", {})
        options: Options = {"learner": column.learners}
        for name, values in CHOICES.get(learner, {}).items():
            if name not in column.fixed and name not in entry.get("tune", ()):
                first = values[0] if given.get(name) is None else given[name]
                options[name] = tuple(dict.fromkeys([first, *values]))
        if sum(takes(each.learners[0], "smoothing") for each in self.columns.values()) < 2:
            options.pop("smoothing", None)  # the table's is then this column's own
        # On bins, a Gaussian naive Bayes would only be one more reading of NB.
        is_other_nb = learner == "GaussianNB" and entry is not column.stated
        if not (takes(learner, "discretize") or "discretize" in steps or is_other_nb):
            is_stated = "discretizer" in self.stated
            options["discretize"] = (is_stated, not is_stated)
        if column.grid(learner):
            options["tune"] = (False, True)
        return options

    def _learner(self, candidate: Candidate, title: str, skips_cuts: bool) -> Entry:
        column, chosen = self.columns[title], candidate.of(title)
        learner = chosen["learner"]
        entry, options = column.entry(learner), self._own_options(column, learner)
        params, steps = dict(entry.get("params", {})), dict(entry.get("preprocess", {}))
        if skips_cuts:
            steps.setdefault("discretize", NO_CUTS)
        for name, value in chosen.items():
            if name in ("learner", "discretize", "tune") or (value,) == options.get(name, ())[:1]:
                continue
            if takes(learner, name):
                params[name] = value
                if name in self.kept or name in steps:
                    steps[name] = "none"
            else:
                steps[name] = value
        smoothing = candidate.get("smoothing")
        follows = chosen.get("smoothing", AS_THE_TABLE) == AS_THE_TABLE
        if (
            follows
            and takes(learner, "smoothing")
            and smoothing != self.stated.get("smoothing", "m")
        ):
            params["smoothing"] = smoothing
        if learner == "Logistic" and _is_searched_unscaled(chosen, options):
            params.setdefault("max_iter", _LIBRARY_ITERATIONS)
        if chosen.get("tune"):
            grid = column.grid(learner)
            entry = entry | {"tune": grid, "tune_folds": TUNE_FOLDS}
            params = {name: value for name, value in params.items() if name not in grid}
        whole = entry | {"name": title, "params": params, "preprocess": steps}
        return {key: value for key, value in whole.items() if value != {}}


def method_of(section: Any) -> Any:
    """Return the method of a step's section, which may be that word alone."""
    return section.get("method") if isinstance(section, dict) else section


def _effective(column: Column, chosen: dict[str, Any], options: Options) -> dict[str, Any]:
    """Drop a column's choices that others leave without effect, or would make run for minutes."""
    learner, idle = chosen["learner"], set()
    if chosen.get("tune"):
        idle |= {*column.grid(learner), "kernel"}
    elif chosen.get("kernel") == "linear":
        idle |= {"C", "gamma"}
    if idle and _is_searched_unscaled(chosen, options):
        chosen = chosen | {"scale": "standard"}
    if chosen.get("reading") == "weka":
        idle.add("encode")
    if chosen.get("discretize"):
        idle.add("scale")
    return {name: value for name, value in chosen.items() if name not in idle}


def _is_searched_unscaled(chosen: Mapping[str, Any], options: Options) -> bool:
    return chosen.get("scale") == "none" and options["scale"][0] != "none"


def _steps(candidate: Candidate, is_cut: bool) -> dict[str, Any]:
    rows = {"fit_on": candidate.get("fit_on", "train")}
    missing = candidate["missing"]
    steps = {"missing": {"method": missing} | rows if missing == "impute" else missing}
    if is_cut:
        bins = {"bins": candidate["bins"]} if "bins" in candidate else {}
        steps["discretize"] = {"method": candidate["discretizer"]} | bins | rows
    for step, key in (("resample", "method"), ("select", "k")):
        if candidate[step] != DEFAULTS[step]:
            steps[step] = {key: candidate[step]} | rows
    return steps
