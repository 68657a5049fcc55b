"""Plans a study again from its manifest, whose config has `extends` and the variants resolved."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, suppress
from dataclasses import replace
from importlib import invalidate_caches
from pathlib import Path
from typing import Any

from bayesbench.config.metrics import choose_metrics
from bayesbench.config.study import Config, config_from
from bayesbench.data.catalog import unmarked
from bayesbench.data.load import Request, check_entry, load
from bayesbench.data.remote.network import Downloader
from bayesbench.errors import BayesbenchError, Unavailable
from bayesbench.planning.plan import Plan
from bayesbench.planning.planner import Planner
from bayesbench.planning.selection import Selection, requests_of
from bayesbench.storage.manifest import MANIFEST, Manifest
from bayesbench.storage.results import Results, is_paper_folder, with_variants
from bayesbench.support.documents import Origin, Unquoted
from bayesbench.usercode.reference import OBJECT, home_of, is_users

FILE_TARGET = re.compile(r"\s*(.+\.py)\s*:\s*([\w.]+)\s*")
_IN_MEMORY = re.compile(rf"{OBJECT}:.*|<\w+ in memory, .*>")
_FOLDER_VARIABLES = ("BAYESBENCH_DATA_DIR", "BAYESBENCH_CACHE_DIR")


def study_folders(folder: Path) -> list[Path]:
    """Return the folder or, if it is a paper's, those of its studies."""
    if not is_paper_folder(folder):
        return [folder]
    return sorted(file.parent for file in folder.glob(f"*/{MANIFEST}"))


def texts_in(part: Any) -> Iterator[str]:
    """Yield each text among the values of some plain data."""
    if isinstance(part, str):
        yield part
    elif isinstance(part, dict | list):
        for each in part.values() if isinstance(part, dict) else part:
            yield from texts_in(each)


def with_texts(part: Any, change: Callable[[str], str]) -> Any:
    """Return plain data with each text among its values changed."""
    if isinstance(part, dict):
        return {key: with_texts(value, change) for key, value in part.items()}
    if isinstance(part, list):
        return [with_texts(each, change) for each in part]
    return change(part) if isinstance(part, str) else part


def data_paths(entry: dict[str, Any]) -> list[str]:
    """Return the paths that an entry of `datasets` names."""
    return [each["path"] for each in (entry, entry.get("test") or {}) if "path" in each]


def keys_of(facts: Manifest) -> dict[str, Any]:
    """Return the keys of a config that computes these results itself."""
    keys = {key: value for key, value in facts.config.items() if key not in ("reuse", "extends")}

    def typed(part: Any, place: list[str | int], is_setting: bool) -> Any:
        """Undo what JSON does to a parameter such as `class_weight: {0: 1, 1: 5}`."""
        if isinstance(part, list):
            return [typed(each, [*place, index], is_setting) for index, each in enumerate(part)]
        if not isinstance(part, dict):
            return part
        found = {}
        for key, value in part.items():
            is_text = not is_setting or [*place, key] in facts.quoted_keys
            holds_settings = is_setting or key in ("params", "grid", "tune") or ".params." in key
            found[key if is_text else Unquoted(key).guess()] = typed(
                value, [*place, key], holds_settings
            )
        return found

    return typed(keys, [], False)


def config_of(results: Results, home: Path, label: str = "") -> Config:
    """Return the config of the learners and the metrics that ran, with its paths from `home`."""
    facts, origin = results.facts, Origin(label or str(results.folder / MANIFEST), home)
    left_out = ("report", "page", "vary", "predictions")
    config = config_from({k: v for k, v in keys_of(facts).items() if k not in left_out}, origin)
    names = facts.metric_names  # with those that only the report asked for
    study = config.study
    metrics = choose_metrics(study.metrics, [((), name) for name in names], study.protocol, origin)
    return replace(
        config,
        learners=[each for each in config.learners if each.name in facts.learner_names],
        metrics=[each for each in metrics if each.name in names],
    )


def check_no_objects(study: Results) -> None:
    for results in with_variants(study):
        for text in filter(_IN_MEMORY.fullmatch, texts_in(results.facts.config)):
            raise BayesbenchError(
                f"{results.folder} was run with a Python object, {text.removeprefix(f'{OBJECT}:')}"
                ", which no file holds. Save data as a file under `path`, name code as "
                "file.py:Name, and run the study again."
            )


def plan_again(
    study: Results, home: Path, downloader: Downloader, label: str = ""
) -> dict[Results, Plan]:
    """Plan what ran of a study and its variants. Raise Unavailable unless the data are the same."""
    planner, plans = Planner(Selection(), downloader), {}
    for variant, results in {"": study, **study.variants}.items():
        config = config_of(results, home, label)
        requests = _requests_that_ran(config, results.facts, downloader)
        try:
            plans[results] = planner.plan(variant, config, requests)
        except BayesbenchError:
            for request in requests:  # to tell a fault of the data from one of the code
                try:
                    load(request, downloader)
                except BayesbenchError as error:
                    raise Unavailable(f"{request.name} cannot be loaded. {error}") from None
            raise
        _check_data(results.facts, plans[results])
    return plans


def _requests_that_ran(config: Config, facts: Manifest, downloader: Downloader) -> list[Request]:
    known = []
    for entry in config.study.datasets:
        with suppress(BayesbenchError):  # it is missed later, unless the run left it out
            check_entry(entry)
            known.append(entry)
    config = replace(config, study=config.study.model_copy(update={"datasets": known}))
    names = {unmarked(name) for name in facts.dataset_names}
    return [request for request in requests_of(config, downloader) if request.name in names]


def _check_data(facts: Manifest, plan: Plan) -> None:
    found = {each.request.name: each.dataset.fingerprint for each in plan.datasets}
    faults = []
    for dataset in facts.datasets:
        name = unmarked(dataset.name)
        if name not in found:
            why = plan.unavailable.get(name) or (
                f"Allow the download or, if it is a file, put {name}.arff in the folder that "
                "BAYESBENCH_DATA_DIR names."
            )
            faults.append(f"{name} is missing. {why}")
        elif found[name] != dataset.fingerprint:
            faults.append(
                f"{name} has the fingerprint {found[name][:12]}, but the scores are of "
                f"{dataset.fingerprint[:12]}. Use the copy that the study ran on."
            )
    if faults:
        raise Unavailable("\n".join(faults))


def import_folders(study: Results, home: Path) -> list[Path]:
    """Return `home` if a learner came from a module there, which a script beside it can import."""
    tops = {top for r in with_variants(study) for each in r.facts.learners for top in each.code}
    files = (home / name for top in tops if not home_of(top) for name in (top, f"{top}.py"))
    return [home] if any(file.exists() for file in files) else []


@contextmanager
def surroundings(
    working: Path, imports: Sequence[Path] = (), unset: Sequence[str] = ()
) -> Iterator[None]:
    """Work in that folder, with the modules in `imports` first and without those variables."""
    path, environment = list(sys.path), dict(os.environ)
    tops = {each.stem for folder in imports for each in folder.glob("*")}

    def take_modules() -> dict[str, Any]:
        names = [name for name in sys.modules if name.partition(".")[0] in tops]
        own = [name for name in names if is_users(getattr(sys.modules[name], "__file__", None))]
        return {name: sys.modules.pop(name) for name in own}

    hidden = take_modules()
    sys.path[:] = [str(entry.absolute()) for entry in (*imports, *map(Path, path))]
    invalidate_caches()
    for name in filter(os.environ.get, _FOLDER_VARIABLES):
        os.environ[name] = str(Path(os.environ[name]).expanduser().absolute())
    for name in unset:
        os.environ.pop(name, None)
    try:
        with chdir(working):
            yield
    finally:
        take_modules()
        sys.modules.update(hidden)
        sys.path[:] = path
        os.environ.update(environment.items() - os.environ.items())
