"""The steps by which the search leaves a candidate, and what each departure costs it."""

from collections.abc import Iterator
from itertools import product

from bayesbench.papers.diagnosis.choices import (
    DEFAULTS,
    HOLDOUT,
    SPLITS,
    Candidate,
    Move,
    Space,
    own,
    split,
)
from bayesbench.papers.diagnosis.columns import AS_THE_TABLE
from bayesbench.preprocess.preparation import takes_bins

# The log-likelihood that a candidate must gain to depart from the stated protocol in one choice.
DEPARTURE = 1.5
_RARE_STEP = 2.5  # more, for what few papers do without saying so
_RARE = {"kind", "resample", "select"}
_QUICKEST = {"resample": "over", "select": 10}  # in each split; the others are a move further
SMALL_TRAINING = 0.8  # the least test size that no number of folds can stand for
_FEW_AND_MANY = 5, 15  # bins


def moves(space: Space, around: Candidate) -> Iterator[Move]:
    """Yield each change of one choice, with the changes that it brings along.

    Tuning is left out, since it costs as much as a whole search.
    """
    options = space.options(around)
    if bins := around.get("bins"):
        near = [n for n in (*options["bins"], bins - 1, bins + 1) if 0.5 <= n / bins <= 2]
        options["bins"] = tuple(n for n in dict.fromkeys(near) if n > 1)
    for choice, values in options.items():
        others = [value for value in values if value != around[choice]]
        if choice == "kind" and HOLDOUT in others:
            sizes = space.options(space.changed(around, {"kind": HOLDOUT}))["test_size"]
            small = [size for size in sizes if SMALL_TRAINING <= size < 1]
            yield from ({"kind": HOLDOUT, "test_size": size} for size in small)
        elif choice == "shuffle" and around[choice]:
            # Unshuffled scores hang on the number of folds, so the usual numbers are tried along.
            for folds in dict.fromkeys([around["folds"], 5, 10]):
                yield {"shuffle": False, "stratified": True, "folds": folds}
            yield {"shuffle": False, "stratified": False}
        elif choice in ("resample", "select") and around[choice] == DEFAULTS[choice]:
            yield from ({choice: value, "fit_on": "all"} for value in others)
            yield {choice: _QUICKEST[choice], "fit_on": "train"}
        elif choice == "smoothing":
            # The columns that may have their own can also stay behind.
            staying = {c: around[choice] for c in around if around[c] == AS_THE_TABLE}
            for value in others:
                yield {choice: value}
                yield from [{choice: value} | staying] if staying else []
        elif split(choice)[1] != "tune":
            yield from ({choice: value} for value in others)


def first_moves(space: Space, start: Candidate) -> Iterator[Move]:
    """Yield the moves of the first round: also every discretizer, and every form of naive Bayes."""
    yield from moves(space, start)
    options = space.options(space.changed(start, {"discretizer": "equal_width"}))
    for method in options.get("discretizer", ()):
        choice = "bins" if takes_bins(method) else "fit_on"
        yield from ({"discretizer": method, choice: value} for value in options[choice])
    for title, column in space.columns.items():
        if "GaussianNB" in column.learners:
            for encode in ("one_hot", "codes"):
                form = {"learner": "GaussianNB", "reading": "scikit-learn", "encode": encode}
                yield {own(title, name): value for name, value in form.items()}


def at_other_folds(space: Space, around: Candidate) -> Iterator[Move]:
    """Yield cuts and estimates at distant folds, as poor ones can pass for fewer rows."""
    options = space.options(around)
    if {"discretizer", "folds"} <= options.keys():
        far = max(options["folds"], key=lambda folds: abs(1 / folds - 1 / around["folds"]))
        smoothings = options.get("smoothing", ["m"])
        for method, bins, each in product(options["discretizer"], _FEW_AND_MANY, smoothings):
            yield {"discretizer": method, "bins": bins, "smoothing": each, "folds": far}


def is_shared(move: Move) -> bool:
    """Return whether a move changes the rows of every column, and so runs each one again."""
    return bool(move.keys() & {*SPLITS, "missing", "resample", "select"})


def is_usual(around: Candidate, move: Move, is_thorough: bool) -> bool:
    """Return whether a move is tried at once. The others wait until nothing else fits."""
    if move.get("kind") == HOLDOUT or ("select" in move and around["select"] == DEFAULTS["select"]):
        return False
    if "resample" in move and around["resample"] == DEFAULTS["resample"]:
        return move == {"resample": "smote", "fit_on": "all"}  # the others lie close to it
    return is_thorough or not (move.keys() == {"stratified"} or move == {"missing": "category"})


def price(space: Space, candidate: Candidate, is_final: bool = True) -> float:
    """Return what a candidate must gain, for each choice in which it is not the stated one.

    A leak or a rare step costs more in the final choice, which has all the datasets to pay with.
    """
    options = space.options(candidate)
    changed = {choice for choice, values in options.items() if candidate[choice] != values[0]}
    # Bins go with their discretizer, unless their number is odd, and a test size with its holdout.
    changed -= {"bins"} if "discretizer" in changed else set()
    changed -= {"test_size"} if "kind" in changed else set()
    is_odd = "bins" in candidate and candidate["bins"] not in options["bins"]
    total = DEPARTURE * (len(changed) + is_odd)
    is_new_leak = candidate.is_leaky and not space.start.is_leaky
    return total + is_final * (DEPARTURE * is_new_leak + _RARE_STEP * len(changed & _RARE))
