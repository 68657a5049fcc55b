"""Where shipped files and caches live."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parents[1]


def shipped(folder: str) -> Path:
    """`configs`, `datasets` or `results`: inside an installed package, beside it in a checkout."""
    inside = PACKAGE / "_shipped" / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


def cache_dir() -> Path:
    """Holds downloads, parsed datasets and compiled kernels. It is safe to delete."""
    chosen = os.environ.get("BAYESBENCH_CACHE_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("bayesbench")
