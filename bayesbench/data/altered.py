"""The name of a copy whose values are not the catalog's, so that nobody takes it for those data."""

from collections.abc import Iterable

DIFFERS = "differs from the catalog's"  # in the note that such a copy carries
_MARK = " (altered)"  # so short that a figure's shortened label keeps it


def is_altered(notes: Iterable[str]) -> bool:
    """Return whether a dataset with these notes has another fingerprint than the catalog's."""
    return any(DIFFERS in note for note in notes)


def marked(name: str) -> str:
    """Return the name under which an altered copy stands in results."""
    return unmarked(name) + _MARK


def unmarked(name: str) -> str:
    """Return the name by which a config or a paper knows the dataset."""
    return name.removesuffix(_MARK)
