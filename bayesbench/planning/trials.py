"""Decides which combinations of parameters a tuned learner tries."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

from bayesbench.config.learners import ConfiguredLearner, grid_points
from bayesbench.config.ranges import AUTO, Range, Space, has_ranges, stated_values
from bayesbench.config.study import Study
from bayesbench.errors import BayesbenchError
from bayesbench.learners.registry import SPECS
from bayesbench.learners.spaces import space_of
from bayesbench.planning.code import StudyCode
from bayesbench.planning.keys import defaults_of, own_defaults
from bayesbench.planning.plan import Search
from bayesbench.support.documents import Origin
from bayesbench.support.sections import Section, validate
from bayesbench.support.seeds import frozen_stream
from bayesbench.usercode.instances import Cloner
from bayesbench.usercode.reference import Reference
from bayesbench.workers.job import DEFAULT

DEFAULT_BUDGET = 20
_DRAWS_PER_TRIAL = 100  # after which a space is taken to have no new combination left
_OWN_RANGES = "list values or ranges, as in `tune: {name: {log: [0.01, 100]}}`"

Trial = dict[str, Any]


class _Declared(Section):
    search_space: Space


def search_of(
    learner: ConfiguredLearner, reference: Reference, study: Study, code: StudyCode
) -> Search:
    """Return a tuned learner's search, which is the same on every dataset and split."""
    budget = study.tune_budget or DEFAULT_BUDGET
    if learner.entry.tune == AUTO:
        space, defaults = _own_space(learner, reference, code)
        first = {key: _plain(defaults.get(key, DEFAULT)) for key in space}
        return _sampled(space, [first], budget, study.seed)
    space = learner.entry.space
    if has_ranges(space):
        return _sampled(space, [], budget, study.seed)
    points = grid_points(stated_values(space))
    if not study.tune_budget or len(points) <= budget:
        return Search(space, points, False, False)
    # They stay in their listed order, which breaks ties.
    kept = sorted(frozen_stream("tune", study.seed).permutation(len(points))[:budget])
    return Search(space, [points[place] for place in kept], True, False)


def _own_space(
    learner: ConfiguredLearner, reference: Reference, code: StudyCode
) -> tuple[Space, dict[str, Any]]:
    """Return a learner's own space without what the config fixes, and its defaults."""
    name = learner.entry.learner
    if name in SPECS:
        declared, defaults = space_of(name, learner.params), own_defaults(reference.target)
    else:
        name = reference.attribute
        with code.loaded(reference) as factory:
            model = factory.estimator if isinstance(factory, Cloner) else None
            declared = getattr(factory if model is None else model, "search_space", {})
            defaults = defaults_of(factory) if model is None else model.get_params(deep=True)
        if not declared:
            raise BayesbenchError(
                f"{name} has no space of its own to search. Give it the attribute `search_space`, "
                f"or {_OWN_RANGES}."
            )
    space = validate(_Declared, {"search_space": declared}, Origin(name)).search_space
    if free := {key: values for key, values in space.items() if key not in learner.params}:
        return free, defaults
    raise BayesbenchError(
        f"{name} has nothing to tune{' with these parameters' * bool(learner.params)}. Remove "
        f"`tune`, or {_OWN_RANGES}."
    )


def _plain(default: Any) -> Any:
    """Return a default if a key and a table can hold it, and otherwise the mark that leaves it."""
    is_number = type(default) in (int, float) and math.isfinite(default)
    return default if is_number or default is None or type(default) in (str, bool) else DEFAULT


def _sampled(space: Space, first: list[Trial], budget: int, seed: int) -> Search:
    """Return `first`, then distinct draws up to the budget, or the whole of a smaller space."""
    whole = _whole(space, budget)
    if whole is not None and len(trials := _distinct(iter(first + whole), budget + 1)) <= budget:
        return Search(space, trials, False, bool(first))
    draws = itertools.islice(_draws(space, seed), _DRAWS_PER_TRIAL * budget)
    return Search(space, _distinct(itertools.chain(first, draws), budget), True, bool(first))


def _whole(space: Space, most: int) -> list[Trial] | None:
    """Return every combination, or None if there are more than `most`."""
    listed: dict[str, Sequence[Any]] = {}
    for key, values in space.items():
        if not isinstance(values, Range):
            listed[key] = values
        elif values.is_whole:
            listed[key] = range(values.ends[0], values.ends[1] + 1)
        else:
            return None
    if math.prod(map(len, listed.values())) > most:
        return None
    return grid_points({key: list(values) for key, values in listed.items()})


def _draws(space: Space, seed: int) -> Iterator[Trial]:
    # With a stream for each parameter, fixing one leaves the others' draws as they were.
    streams = {key: frozen_stream("tune", seed, key) for key in space}
    while True:
        yield {key: _at(space[key], float(each.random_sample())) for key, each in streams.items()}


def _at(values: list[Any] | Range, share: float) -> Any:
    return values.at(share) if isinstance(values, Range) else values[int(share * len(values))]


def _distinct(trials: Iterator[Trial], most: int) -> list[Trial]:
    found: dict[str, Trial] = {}
    for trial in trials:
        found.setdefault(repr(trial), trial)
        if len(found) == most:
            break
    return list(found.values())
