"""Seeds derived from named axes, never from the order in which work is done."""

import hashlib
import json
import secrets

import numpy as np


def seed_of(random_state: int | None) -> int:
    """A learner's own seed, or a fresh one if it has none."""
    return secrets.randbits(64) if random_state is None else int(random_state)


def derive_seed(*axes: int | str) -> int:
    """A seed below 2**31, which every library accepts."""
    return int.from_bytes(hashlib.sha256(json.dumps(axes).encode()).digest()[:4], "big") >> 1


def frozen_stream(*axes: int | str) -> np.random.RandomState:
    """numpy promises that this generator, unlike its newer ones, never changes its stream."""
    return np.random.RandomState(derive_seed(*axes))
