"""A job's predicted classes, in the form that the store keeps."""

import zlib

import numpy as np


def label_type(n_classes: int) -> np.dtype:
    return np.min_scalar_type(n_classes).newbyteorder("<")


def pack_labels(predicted: np.ndarray, n_classes: int) -> bytes:
    return zlib.compress(predicted.astype(label_type(n_classes)).tobytes(), 1)


def unpack_labels(packed: bytes, n_classes: int) -> np.ndarray:
    return np.frombuffer(zlib.decompress(packed), label_type(n_classes))
