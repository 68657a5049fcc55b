"""The annotations of a user's code, which from Python 3.14 on are evaluated when first read."""

import sys
from types import FunctionType
from typing import Any

ARE_LAZY = sys.version_info >= (3, 14)
# What a class keeps in order to evaluate them. That takes in its whole body, and its line number.
LAZY_MEMBERS = {"__annotate__", "__annotate_func__", "__annotations_cache__", "__classdictcell__"}


def annotations_of(thing: type | FunctionType) -> dict[str, Any]:
    """Return the annotations' values, or their text if one of them cannot be evaluated.

    Values come first since code may read them, so that an edit to one must change a digest.
    """
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        try:
            return get_annotations(thing)
        except Exception:
            return get_annotations(thing, format=Format.STRING)
    if isinstance(thing, type):
        return vars(thing).get("__annotations__", {})
    return thing.__annotations__
