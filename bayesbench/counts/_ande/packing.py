"""Vectors of counts in an array of uint16: a word each if they are small and whole, else four."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from bayesbench.counts._simd import LANES, VECTOR_TYPE, Vector, address, define

SMALL_LIMIT = 2**16
FULL_WORDS = 4 * LANES

_WORDS = ir.VectorType(ir.IntType(16), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_FLOATS = ir.VectorType(ir.DoubleType(), LANES)


def load_small(words: np.ndarray, start: int) -> Vector:
    """The counts in the LANES words from `start` on."""
    return words[start : start + LANES].astype(np.float64)


def store_small(words: np.ndarray, start: int, vector: Vector) -> None:
    """The reverse of `load_small`, for whole numbers below SMALL_LIMIT."""
    words[start : start + LANES] = vector


def load_full(words: np.ndarray, start: int) -> Vector:
    """The floats whose bits are in the FULL_WORDS words from `start` on."""
    return words[start : start + FULL_WORDS].copy().view(np.float64)


def store_full(words: np.ndarray, start: int, vector: Vector) -> None:
    """The reverse of `load_full`."""
    words[start : start + FULL_WORDS] = vector.view(np.uint16)


def _emit_load_small(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    words = builder.load(address(context, builder, signature, args, _WORDS), align=2)
    return builder.sitofp(builder.zext(words, _INTEGERS), _FLOATS)


def _emit_store_small(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    words = builder.trunc(builder.fptosi(args[2], _INTEGERS), _WORDS)
    builder.store(words, address(context, builder, signature, args, _WORDS), align=2)
    return context.get_dummy_value()


def _emit_load_full(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(address(context, builder, signature, args, _FLOATS), align=2)


def _emit_store_full(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[2], address(context, builder, signature, args, _FLOATS), align=2)
    return context.get_dummy_value()


_READ = types.Array(types.uint16, 1, "C", readonly=True), types.intp
_WRITE = types.uint16[::1], types.intp, VECTOR_TYPE
define(load_small, _emit_load_small, VECTOR_TYPE, *_READ)
define(store_small, _emit_store_small, types.void, *_WRITE)
define(load_full, _emit_load_full, VECTOR_TYPE, *_READ)
define(store_full, _emit_store_full, types.void, *_WRITE)
