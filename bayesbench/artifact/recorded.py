"""Plans a study again from its manifest, whose config has `extends` and the variants resolved."""

import os
import re
import sys
import tempfile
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
from bayesbench.storage.store import open_store
from bayesbench.support.documents import Origin, Unquoted, read_document
from bayesbench.usercode.reference import OBJECT, home_of, is_users

FILE_TARGET = re.compile(r"\s*(.+\.py)\s*:\s*([\w.]+)\s*")
_IN_MEMORY = re.compile(rf"{OBJECT}:.*|<\w+ in memory, .*>")
_LEVELS = 4  # of folders above the results, in which their config is looked for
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
    return _with_typed_keys(keys)


def _with_typed_keys(part: Any, is_setting: bool = False) -> Any:
    """Undo what JSON does to a parameter such as `class_weight: {0: 1, 1: 5}`."""
    if isinstance(part, list):
        return [_with_typed_keys(each, is_setting) for each in part]
    if not isinstance(part, dict):
        return part
    return {
        Unquoted(key).guess() if is_setting else key: _with_typed_keys(
            value, is_setting or key in ("params", "grid", "tune") or ".params." in key
        )
        for key, value in part.items()
    }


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


def find_home(study: Results, configs: Sequence[Path]) -> Path:
    """Return the folder from which the study's paths lead. A manifest does not record it."""
    name = str(study.facts.config["name"])
    if given := [file for file in configs if _is_config_of(file, name)] or configs:
        read_document(given[0])  # which refuses one that is not there
        return given[0].resolve().parent
    folder, here = study.folder.resolve(), Path.cwd()
    if not (paths := _relative_paths(study)):
        return here
    with open_store(folder, to_write=False) as store:
        if store.config_file and (file := folder / store.config_file).is_file():
            return file.resolve().parent

    def has_files(place: Path) -> bool:
        return any(os.path.isfile(place / path) for path in paths)  # noqa: PTH113, it never raises

    shared = {Path(tempfile.gettempdir()).resolve(), *Path.home().parents}  # others write there
    above = [folder, *folder.parents][: _LEVELS + 1]
    near = [
        place for place in dict.fromkeys([here, *above]) if place == here or place not in shared
    ]
    for depth in ("", "*/", "*/*/"):
        for place in near:
            for file in sorted(place.glob(f"{depth}*.y*ml")):
                if has_files(file.parent) and _is_config_of(file, name):
                    return file.parent
    return next(filter(has_files, near), here)  # of a dict, whose paths are from where Python ran


def _is_config_of(file: Path, name: str) -> bool:
    with suppress(BayesbenchError):
        if isinstance(given := read_document(file)[0], dict):
            return f"{name}: ".startswith(f"{given.get('name') or file.stem}: ")
    return False


def _relative_paths(study: Results) -> set[Path]:
    paths = set()
    for config in (each.facts.config for each in with_variants(study)):
        paths |= {path for entry in config["datasets"] for path in data_paths(entry)}
        for text in texts_in(config):
            if target := FILE_TARGET.fullmatch(text):
                paths.add(target[1])
            elif (target := re.fullmatch(r"(\w+)[\w.]*:[\w.]+", text)) and not home_of(target[1]):
                paths |= {f"{target[1]}.py", f"{target[1]}/__init__.py"}
    return {Path(path) for path in paths if not Path(path).expanduser().is_absolute()}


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
