"""A job's predicted classes and probabilities, in the form that the store keeps."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# A last byte after the doubles, where they are no probabilities.
_DECISION, _FAULT = b"d", b"!"


class Answer(NamedTuple):
    """What a learner says of some test rows. Classes are positions in their declared order."""

    predicted: np.ndarray
    proba: np.ndarray | None = None
    decision: np.ndarray | None = None  # in place of `proba`: it ranks the rows, but no more
    fault: str = ""  # why the probabilities that it gave are left out


def joined(answers: Sequence[Answer]) -> Answer:
    """Return one answer for the rows of all. It has only what each of them has."""

    def stacked(parts: list[np.ndarray | None]) -> np.ndarray | None:
        known = [part for part in parts if part is not None]
        return np.concatenate(known) if len(known) == len(parts) else None

    return Answer(
        np.concatenate([each.predicted for each in answers], dtype=np.int32),
        stacked([each.proba for each in answers]),
        stacked([each.decision for each in answers]),
        next((each.fault for each in answers if each.fault), ""),
    )


def label_type(n_classes: int) -> np.dtype:
    return np.min_scalar_type(n_classes).newbyteorder("<")


def pack_labels(predicted: np.ndarray, n_classes: int) -> bytes:
    return zlib.compress(predicted.astype(label_type(n_classes)).tobytes(), 1)


def unpack_labels(packed: bytes, n_classes: int) -> np.ndarray:
    return np.frombuffer(zlib.decompress(packed), label_type(n_classes))


def pack_probabilities(answer: Answer) -> bytes:
    """Return whole doubles, so that a later metric gets the bits that the job had, or else b""."""
    if answer.decision is not None:
        return answer.decision.astype("<f8", copy=False).tobytes() + _DECISION
    if answer.proba is None:
        return _FAULT if answer.fault else b""
    return answer.proba.astype("<f8", copy=False).tobytes()


def unpack_answer(labels: bytes, packed: bytes | None, n_classes: int) -> Answer:
    predicted = unpack_labels(labels, n_classes)
    if not packed:
        return Answer(predicted)
    if packed == _FAULT:
        return Answer(predicted, fault="predict_proba gave values that are no probabilities")
    doubles = np.frombuffer(packed, "<f8", len(packed) // 8).reshape(-1, n_classes)
    return Answer(predicted, decision=doubles) if len(packed) % 8 else Answer(predicted, doubles)
