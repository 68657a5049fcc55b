"""Where a study's results go when the user gives no folder."""

import os
from contextlib import suppress
from pathlib import Path

from bayesbench.config.study import Config
from bayesbench.errors import BayesbenchError
from bayesbench.planning.code import digest
from bayesbench.planning.plan import Plan
from bayesbench.storage.store import STORE, Store
from bayesbench.support.files import safe_name

_MOST_NEIGHBOURS = 20  # so that a loop over many studies does not slow down as it goes


def is_unnamed(config: Config) -> bool:
    """Return whether it is a dict with neither `name` nor `out`. A file's name names its study."""
    return "name" not in config.study.model_fields_set and not config.study.out


def default_folder(config: Config, plans: list[Plan]) -> Path:
    """Return the config's `out`, or else a folder under results/ that is the study's own."""
    if config.study.out:
        return config.origin.folder / Path(config.study.out).expanduser()
    suffix = f"-{digest([*map(_definition, plans)])[:8]}" if is_unnamed(config) else ""
    return Path("results", safe_name(config.study.name) + suffix)


def claim_folder(config: Config, folder: Path, store: Store) -> None:
    """Refuse a config file without `name` the default folder of another file of that name."""
    file = Path(config.origin.file)
    if config.study.out or ("name",) in config.origin.lines or not config.origin.lines:
        return
    other = folder.resolve() / store.config_file
    if other.is_file() and not other.samefile(file):
        raise BayesbenchError(
            f"{folder} holds the results of {other.resolve()}, which those of {file} would "
            f"replace. Give {file} a `name` of its own, or choose a folder with `--out`."
        )
    with suppress(ValueError):  # it is on another drive, or its path is not text
        store.config_file = Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix()


def unnamed_neighbours(folder: Path) -> list[Path]:
    """Return the latest folders of other unnamed studies, which may be drafts of this one."""
    name = folder.name.rpartition("-")[0]
    patterns = name, f"{name}-{'[0-9a-f]' * 8}"  # releases up to 0.2.0 wrote to the first
    stores = [store for each in patterns for store in folder.parent.glob(f"{each}/{STORE}")]
    stores.sort(key=lambda store: store.stat().st_mtime_ns, reverse=True)
    return [store.parent for store in stores if store.parent != folder][:_MOST_NEIGHBOURS]


def _definition(plan: Plan) -> object:
    """Return what tells it from another study. Objects of one shape differ in their keys."""
    config = plan.config.study.model_dump(mode="json", exclude_defaults=True, exclude={"variants"})
    keys = [result.key for result in plan.results]
    return [plan.variant, config, plan.protocol.repeats, keys, plan.stored_as]
