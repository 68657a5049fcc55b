"""A job's predicted classes and probabilities, in the form that the store keeps."""

import zlib

import numpy as np


def label_type(n_classes: int) -> np.dtype:
    return np.min_scalar_type(n_classes).newbyteorder("<")


def pack_labels(predicted: np.ndarray, n_classes: int) -> bytes:
    return zlib.compress(predicted.astype(label_type(n_classes)).tobytes(), 1)


def unpack_labels(packed: bytes, n_classes: int) -> np.ndarray:
    return np.frombuffer(zlib.decompress(packed), label_type(n_classes))


def pack_probabilities(proba: np.ndarray | None) -> bytes:
    """Whole doubles, so that a later metric gets the bits that the job had. Empty for none."""
    return b"" if proba is None else proba.astype("<f8", copy=False).tobytes()


def unpack_probabilities(packed: bytes | None, n_classes: int) -> np.ndarray | None:
    return np.frombuffer(packed, "<f8").reshape(-1, n_classes) if packed else None
