"""Where shipped files and caches live."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parents[1]


def shipped(folder: str) -> Path:
    """Return the folder `configs`, `datasets` or `results`, in the package or beside it."""
    inside = PACKAGE / "_shipped" / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


def cache_dir() -> Path:
    """Return the folder of downloads, parsed datasets and kernels. It is safe to delete."""
    chosen = os.environ.get("BAYESBENCH_CACHE_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("bayesbench")
